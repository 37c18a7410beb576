/* Sends one live game to its player, to its spectators on this server, and to the edges. */
#ifndef PAKU_SERVER_GAME_GAME_BROADCAST_H
#define PAKU_SERVER_GAME_GAME_BROADCAST_H

#include "server/game/live_game.h"
#include "server/game/write_queue.h"
#include "server/stream/spectator_group.h"

/* Embedded in a client's state. Initialize output, and zero the rest. */
struct player_connection {
    struct client_output output;
    struct game_broadcast *broadcast; /* null while it plays no game */
    uint32_t resume_count;            /* RESUME messages received since GAME was sent */
    int64_t detached_at_ns;
};

struct game_broadcast;

/* What the broadcasts of one server share. */
struct broadcast_services {
    struct spectator_queue *spectator_queue;
    const struct write_queue *write_queue;
    /* A receiver has joined, or the player has left, so the deadline may have become earlier. */
    void (*on_receivers_changed)(struct game_broadcast *broadcast);
    int64_t
        encoding_usage_ns; /* when the full allowance for encoding on demand is available again */
};

/* Initialize game and the last two fields, and zero the rest. While the game is PENDING, receivers
 * can join but are sent nothing. Frames are encoded only while a receiver needs them. */
struct game_broadcast {
    struct live_game *game;
    struct player_connection *player;   /* null while disconnected, and for a server bot */
    struct spectator_group *spectators; /* null while nobody watches on this server */
    struct stream_publisher *publisher; /* null while no edge subscribes */
    int64_t last_status_ns;
    int64_t next_check_ns;
    bool was_watched; /* according to the last status that the player was sent */

    struct broadcast_services *services;
    struct byte_span compressed_assets;
};

/* Sends GAME, the open chunk's frames if the server simulates, and STATE. */
void game_broadcast_attach_player(struct game_broadcast *broadcast,
                                  struct player_connection *player);
/* Does nothing if there is no player. If error is not null, the player is sent it as a rejection.
 */
void game_broadcast_detach_player(struct game_broadcast *broadcast, const struct error *error);

/* Send the player of a server-simulated game the frames that it lacks. The first skips a player
 * whose socket is full. */
void game_broadcast_send_frames(struct game_broadcast *broadcast);
void game_broadcast_flush_frames(struct game_broadcast *broadcast);

/* Sends STATE to the player. */
void game_broadcast_send_status(struct game_broadcast *broadcast);
/* Sends NAME to a player that has sent PLAYER_INFO; an older one does not expect it. */
void game_broadcast_send_name(const struct game_broadcast *broadcast);
/* Sends a WebSocket ping to the player of a server-simulated game, whose pongs count as activity.
 */
void game_broadcast_send_ping(const struct game_broadcast *broadcast);

void game_broadcast_add_spectator(struct game_broadcast *broadcast, struct spectator *spectator);
/* request has the type CLUSTER_SUBSCRIBE. */
void game_broadcast_add_subscription(struct game_broadcast *broadcast,
                                     const struct cluster_message *request);
/* Counts those on the edges too. */
unsigned game_broadcast_get_spectator_count(const struct game_broadcast *broadcast);
unsigned game_broadcast_get_edge_spectator_count(const struct game_broadcast *broadcast);

/* Passes new frames and status to the spectators and the edges. */
void game_broadcast_publish_update(struct game_broadcast *broadcast);

/* The periodic work: statuses that no report prompts, pings during a pause, the publisher's
 * heartbeats, and releasing what nobody watches. The deadline is INT64_MAX if there is none. */
int64_t game_broadcast_get_deadline_ns(const struct game_broadcast *broadcast);
void game_broadcast_handle_deadline(struct game_broadcast *broadcast);

/* Sends final_message to everyone, and detaches them. If it is null, the edges are told nothing,
 * and wait for the game to be restored. */
void game_broadcast_close(struct game_broadcast *broadcast, const struct message *final_message);

/* For a game that another server has. It closes the connections of the player and the spectators,
 * who then reconnect. */
void game_broadcast_disconnect(struct game_broadcast *broadcast);

#endif
