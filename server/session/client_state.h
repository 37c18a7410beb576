/* What a connected client is doing: playing, watching or being in a room, one at a time, and
 * waiting for the result of at most one request. */
#ifndef PAKU_SERVER_SESSION_CLIENT_STATE_H
#define PAKU_SERVER_SESSION_CLIENT_STATE_H

#include "server/lobby/room_entry.h"
#include "server/session/relay_front.h"
#include "server/session/server_core.h"
#include "server/stream/owner_query.h"

/* A storage request. It outlives a client that leaves. */
struct client_request {
    struct queued_request queued;
    struct server_core *core;
    struct client_state *client; /* null once the client no longer waits for it */
    struct rate_limit_entry *rate_limit_entry;
    /* Called once, when client->request is null again. It frees the request. */
    void (*on_complete)(struct client_request *request, bool is_committed);
};

/* A call that waits for a query or a claim; one of the two is null. */
struct owner_search {
    struct join_call call;
    struct owner_query *query;
    struct key_claim *claim;
    void (*on_unowned)(struct client_state *client, const struct join_call *call);
    void (*on_claimed)(struct client_state *client, const struct join_call *call,
                       const struct claim_result *claim);
};

/* Returns a call to the server that relays the connection. */
typedef void redirect_cb(void *connection, const struct relayed_call *relayed);

struct client_state {
    struct stream_client stream;
    struct player_connection player;
    struct room_occupant occupant;              /* in a room of this server */
    struct replica_spectator replica_spectator; /* watching a room of another */
    struct relay_client relay;                  /* playing on another */
    struct server_core *core;
    struct rate_limit_entry *rate_limit_entry;
    redirect_cb *redirect;          /* null unless another server relays the connection */
    struct client_request *request; /* may be null */
    struct owner_search *search;    /* owned; may be null */
    int64_t last_request_ns;        /* when it connected, sent WATCH, or got a storage response */
    int64_t connected_at_ns;
    struct attempt_request attempt; /* from TOURNAMENT_INFO, until the next PLAY */
    bool has_player_info;
    struct player_info player_info; /* from its latest PLAYER_INFO */
    struct client_access {
        struct digest device_digest; /* zero without a device id */
        char password[PASSWORD_SIZE];
    } *access; /* from its latest ACCESS; owned; may be null */
};

void client_state_init(struct client_state *client, struct server_core *core,
                       struct client_output output, struct rate_limit_entry *rate_limit_entry,
                       int64_t connected_at_ns);

/* Returns the game that the client plays, or null. It may have ended. */
struct live_game *client_state_get_game(const struct client_state *client);

bool client_state_has_pending_request(const struct client_state *client);
void client_state_cancel_request(struct client_state *client);

/* Cancels the client's requests, and detaches it from its game or room. An interrupted player
 * keeps its seat. */
enum leave_policy { LEAVE_AND_INTERRUPT, LEAVE_AND_END };
void client_state_leave_game(struct client_state *client, enum leave_policy policy);
/* For a client that has just entered a room, or a game of another server. It ends everything else
 * that the client does, and sends no ROOM_EXITED. */
enum destination { DESTINATION_ROOM, DESTINATION_REPLICA, DESTINATION_RELAY };
void client_state_leave_previous(struct client_state *client, enum destination destination);

/* Returns for how long the client has had no game, room or request. */
int64_t client_state_get_idle_ns(const struct client_state *client, int64_t now_ns);

/* Returns null if the client has sent no PLAYER_INFO. */
static inline const struct player_info *
client_state_get_player_info(const struct client_state *client)
{
    return client->has_player_info ? &client->player_info : nullptr;
}

static inline const struct client_output *client_state_get_output(const struct client_state *client)
{
    return &client->player.output;
}

#endif
