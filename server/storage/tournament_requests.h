/* What the event loop and storage exchange about tournaments within a write batch.
 *
 * The database holds a tournament's whole state, and each change is made in the transaction that
 * causes it. The event loop only keeps rooms and games in line with that state. */
#ifndef PAKU_SERVER_STORAGE_TOURNAMENT_REQUESTS_H
#define PAKU_SERVER_STORAGE_TOURNAMENT_REQUESTS_H

#include "proto/api/player_name.h"
#include "proto/message/message.h"
#include "proto/tournament/tournament.h"

/* Part of the authentication of a game. */
struct attempt_request {
    bool is_attempt; /* false for an ordinary game */
    struct tournament_info info;
    /* Set by storage if it admits the attempt: */
    int64_t entrant_id;
    uint32_t max_pause_count;
};

/* Comes back with every batch, and tells when a tournament_sync is needed. */
struct tournament_status {
    int64_t revision; /* changes with the pairings and settings; 0 before the first tournament */
    int64_t due_at;   /* Unix seconds; 0 for never */
};

struct room_presence {
    char room_code[ROOM_CODE_SIZE];
    uint32_t side_mask; /* a bit for each of the pairing's players who is connected */
};

struct open_pairing {
    struct room_presence presence;
    struct match_rules rules;
    struct player_name players[2];
    uint32_t start_request_count; /* by the organizer */
};

/* In overtime, a player who has walked away must not keep everyone waiting. */
enum { OVERTIME_PAUSE_TIMEOUT_SECONDS = 60 };

/* An attempt in progress on the requesting server after its qualifier's end. */
struct overtime_game {
    char game_id[ID_SIZE];
    bool is_overdue;
};

/* Closes the qualifiers that are due, and reads what the event loop must provide. Each buffer is an
 * array. */
struct tournament_sync {
    bool has_player_changes;     /* bans and deletions may affect the brackets */
    struct buffer presences;     /* of struct room_presence: those that have changed */
    struct buffer unknown_games; /* of struct overtime_game: those that never started */

    /* Set by storage: */
    int64_t revision;
    struct buffer open_pairings;  /* of struct open_pairing */
    struct buffer overtime_games; /* of struct overtime_game */
};

static inline void tournament_sync_free(struct tournament_sync *sync)
{
    buffer_free(&sync->presences);
    buffer_free(&sync->unknown_games);
    buffer_free(&sync->open_pairings);
    buffer_free(&sync->overtime_games);
}

#endif
