/* A room: its seats, its host, and the clients that are attached to it. Performs no I/O.
 *
 * These functions only change the room. The lobby then updates it, which publishes its state,
 * starts its match or closes it. */
#ifndef PAKU_SERVER_LOBBY_ROOM_H
#define PAKU_SERVER_LOBBY_ROOM_H

#include "server/lobby/match_runner.h"
#include "server/lobby/room_summary.h"

enum { MAX_REMOVED_PLAYERS = 64 };

/* Embedded in a client's state. Set the first three fields and receiver.output, and zero the rest.
 */
struct room_occupant {
    struct rate_limit_entry *rate_limit_entry;
    int64_t connected_at_ns;
    struct room_receiver receiver;
    struct room *room; /* null unless it is in one */
    struct seat *seat; /* null for a spectator */
    int64_t detached_at_ns;
    bool is_guess_limit_reached; /* on the server that relays its connection */
};

/* An authenticated player, or a server bot. */
struct room_player {
    struct player_name name;
    struct digest token_digest; /* zero for a server bot */
    bool is_bot;
    unsigned bot_strength; /* 0 unless it is a server bot */
    int32_t ratings[MATCH_MODE_COUNT];
};

struct removed_player {
    struct player_name name;
    struct digest token_digest;
};

struct seat {
    struct room *room;
    uint32_t id;
    struct room_player player;
    struct room_occupant *occupant; /* null while disconnected, and for a server bot */
    int64_t disconnected_at_ns;
    bool is_ready;
    uint32_t win_count;
    uint32_t player_number;                    /* as in struct seat_state */
    int64_t chat_usage;                        /* of LIMIT_CHAT_LINES */
    struct rate_limit_entry *rate_limit_entry; /* charged for the seat */
    UT_hash_handle hh;                         /* in quick_match_seats */
};

/* What the rooms of one server share. */
struct room_services {
    struct match_services matches;
    struct seat *quick_match_seats; /* the people in ROOM_QUICK_MATCH rooms, by normalized name */
    size_t seat_count, spectator_count;
    enum lobby_state {
        LOBBY_OPEN,
        LOBBY_DRAINING,
        LOBBY_SHUT_DOWN
    } state; /* only an open one starts matches */
    /* The room has changed other than by a call from the lobby. This may free it. */
    void (*on_room_changed)(struct room *room);
};

/* For a room that the server creates, such as a tournament's. */
struct room_reservation {
    char code[ROOM_CODE_SIZE]; /* canonical; empty for a random one */
    struct match_rules rules;
    bool is_rated;
    unsigned player_count;
    struct player_name players[MAX_MATCH_PLAYERS];
    /* Called after each match's result has been committed. It may release the room, or be null. */
    void (*on_result)(void *user_data, const char *room_code, const struct match *result);
    void *user_data;
};

struct room {
    struct scheduler_entry scheduler_entry;
    struct room_stream *stream;
    struct match_runner *runner; /* from the countdown until the result has been committed */
    struct room_services *services;

    char code[ROOM_CODE_SIZE];
    enum room_type type;
    struct room_settings settings;
    struct room_reservation
        *reservation; /* owned; null unless it is ROOM_RESERVED and unreleased */
    struct rate_limit_entry *rate_limit_entry; /* charged for the room; may be null */
    int64_t last_activity_ns, last_result_ns;
    bool is_evicted; /* nobody can enter it, and it closes once its match is stored */
    /* Empty unless it was transferred on eviction. It then stays until close_deadline_ns, so that
     * calls find the successor, and nobody creates a second room with its code. */
    char successor_id[ID_SIZE];
    int64_t close_deadline_ns;
    unsigned relay_count;          /* among the stream's spectators */
    unsigned edge_spectator_count; /* set by the relay to the edges */

    unsigned seat_count;
    struct seat *seats[MAX_MATCH_PLAYERS]; /* in the order of arrival */
    struct seat *host;                     /* may be null */
    uint32_t last_seat_id, finished_match_count;
    struct removed_player *removed_players; /* a ring buffer; null until the first removal */
    unsigned removed_player_count;

    bool is_start_requested;   /* by the host, whatever the ready flags */
    int64_t start_deadline_ns; /* 0 unless the match is waiting for capacity */
    int64_t search_start_ns;   /* 0 unless a quick match is waiting for an opponent */
    int64_t prior_search_ns;   /* on other servers; it counts toward the next search */
    bool is_bot_offered;

    LIST_ENTRY(room) search_entry;
    struct timer timer;
    UT_hash_handle hh;
};

static inline int64_t room_get_time_ns(const struct room *room)
{
    return room->services->matches.manager->context->now.monotonic_ns;
}

static inline bool seat_is_server_bot(const struct seat *seat)
{
    return seat->player.bot_strength > 0;
}

static inline bool seat_is_in_running_match(const struct seat *seat)
{
    return seat->room->runner && seat->player_number > 0;
}

/* settings must be valid. */
struct room *room_new(struct room_services *services, const char *code, enum room_type type,
                      const struct room_settings *settings);
/* Sends EXIT_CLOSED to the remaining occupants. */
void room_free(struct room *room);

void room_set_settings(struct room *room, const struct room_settings *settings);
void room_clear_ready_flags(struct room *room);

/* These return null if there is no such seat. The first never finds a server bot. */
struct seat *room_find_seat_by_name(const struct room *room, const struct player_name *name);
struct seat *room_find_seat_by_id(const struct room *room, uint32_t seat_id);
bool room_is_full(const struct room *room);
bool room_has_people(const struct room *room);

/* The room must not be full, and LIMIT_SEATS must have been acquired from rate_limit_entry. */
struct seat *room_add_seat(struct room *room, const struct room_player *player,
                           struct rate_limit_entry *rate_limit_entry);
/* Frees the seat. Its occupant, if any, is sent reason. */
void room_remove_seat(struct seat *seat, enum exit_reason reason);
/* Moves a connected seat that is in no match to a room that is not full. */
void room_move_seat(struct seat *seat, struct room *destination);
void room_rename_seat(struct seat *seat, const struct player_name *name);

/* Remembers the player's name and token, up to MAX_REMOVED_PLAYERS of them. */
void room_exclude_player(struct room *room, const struct room_player *player);
bool room_is_player_excluded(const struct room *room, const struct room_player *player);

/* Sends ROOM_ENTERED to an occupant that is in no room. seat is null for a spectator. An occupant
 * that has the seat already is sent EXIT_REPLACED. */
void room_attach_occupant(struct room *room, struct room_occupant *occupant, struct seat *seat);
/* Sends nothing, and keeps the seat. */
void room_detach_occupant(struct room_occupant *occupant);
/* Sends ROOM_EXITED, and keeps the seat. */
void room_dismiss_occupant(struct room_occupant *occupant, enum exit_reason reason);

/* Frees the seats that have been disconnected for too long, and replaces an absent host. */
void room_expire_seats(struct room *room);

/* Sets the state in the stream. */
void room_publish_state(struct room *room);
struct room_summary room_get_summary(const struct room *room);

#endif
