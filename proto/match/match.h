/* A match: its rules, its players and its games. The server, the clients and the JSON share it. */
#ifndef PAKU_PROTO_MATCH_MATCH_H
#define PAKU_PROTO_MATCH_MATCH_H

#include "common/frame/frame.h"
#include "proto/format/game_metadata.h"

enum {
    MIN_MATCH_PLAYERS = 2,
    MAX_MATCH_PLAYERS = 16,
    MAX_VERSUS_PLAYERS = 1 + GHOST_COUNT,
    MAX_MATCH_FRAMES = (1 << 20) - 1, /* an encoded input change has 20 bits for its frame */
};

/* The values of these enums are stored and sent. */
enum match_mode { MATCH_RACE, MATCH_VERSUS, MATCH_MODE_COUNT };
enum match_state { MATCH_RUNNING, MATCH_FINISHED, MATCH_VOID };
enum player_outcome {
    OUTCOME_COMPLETED,
    OUTCOME_INCOMPLETE,  /* did not clear the race's levels, and ranks by progress */
    OUTCOME_ABSENT,      /* did not return; keeps the score, and loses a rated match */
    OUTCOME_PACE_FAILED, /* ranks last */
};

/* For JSON and the command line. */
extern const char *const MATCH_MODE_NAMES[MATCH_MODE_COUNT];

struct match_rules {
    enum match_mode mode;
    char ruleset[RULESET_SIZE]; /* of the built-in game */
    uint32_t duration_seconds;  /* of a race for score, or of a versus round; 0 with level_count */
    uint32_t level_count;       /* to clear in a race for time; otherwise 0 */
};

struct match_player {
    char name[NAME_SIZE];
    bool is_bot;
    uint32_t rank; /* from 1, and shared in a tie; 0 unless the match is finished */
    uint32_t score;
    uint32_t finish_frame; /* in which the race's levels were cleared; otherwise 0 */
    uint32_t progress;     /* the dots eaten in a race, on all levels */
    enum player_outcome outcome;
    int32_t old_rating, new_rating; /* rounded; 0 unless the match is finished and rated */
};

/* Players are in seat order. Game i is player i's race, or the round in which player i is
 * Pac-Man. */
struct match {
    char id[ID_SIZE];
    struct match_rules rules;
    enum match_state state;
    bool is_rated;
    int64_t started_at, ended_at; /* Unix seconds */
    uint32_t player_count;
    struct match_player players[MAX_MATCH_PLAYERS];
    char game_ids[MAX_MATCH_PLAYERS][ID_SIZE]; /* empty for a round that has not started */
};

/* Returns 0 for Pac-Man, or 1 + an enum ghost_id. Indices start at 0. */
unsigned match_get_versus_role(const struct match *match, unsigned round_index,
                               unsigned seat_index);

/* Several seats can have the same server bot. For display, the second becomes "Casual bot 2".
 * namesake_count is the number of earlier seats with the name. */
void append_bot_number(char name[static NAME_SIZE], unsigned namesake_count);
void match_number_bots(struct match *match);

#endif
