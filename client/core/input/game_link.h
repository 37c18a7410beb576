/* Parses the links to runs, live games, players, rooms, matches and tournaments that docs/web.md
 * describes. */
#ifndef PAKU_CLIENT_CORE_INPUT_GAME_LINK_H
#define PAKU_CLIENT_CORE_INPUT_GAME_LINK_H

#include "common/base/error.h"
#include "proto/message/message.h"

enum { MAX_LINK_SIZE = 1024 };

enum game_link_type {
    GAME_LINK_RUN,        /* /replay?run=ID, /api/runs/ID with any extension, or an id alone */
    GAME_LINK_GAME,       /* /watch?game=ID */
    GAME_LINK_PLAYER,     /* /watch?player=NAME */
    GAME_LINK_TV,         /* /watch */
    GAME_LINK_ROOM,       /* /room/CODE */
    GAME_LINK_MATCH,      /* /match/ID or /api/matches/ID */
    GAME_LINK_TOURNAMENT, /* /tournament/ID, /tournament/ID/broadcast or /api/tournaments/ID */
};

struct game_link {
    enum game_link_type type;
    char base_url[MAX_LINK_SIZE]; /* the server's, not validated; empty for an id alone */
    char target[NAME_SIZE]; /* a valid id, a room code, a decoded name, or empty for GAME_LINK_TV */
    uint32_t frame, level;  /* 0 if absent; with a level, frame is relative to its start */
    bool show_ai_overlay;
    char entry_code[CODE_SIZE]; /* of a tournament; may be empty */
};

/* Returns true if text starts with an http or https scheme. */
bool game_link_has_scheme(const char *text);

/* Ignores surrounding whitespace, a fragment and unknown parameters. */
[[nodiscard]] bool game_link_parse(const char *text, struct game_link *link, struct error *error);

/* Accepts only a link to a tournament, or its id alone in any letter case. */
[[nodiscard]] bool game_link_parse_tournament(const char *text, struct game_link *link,
                                              struct error *error);

struct link_string {
    char string[MAX_LINK_SIZE];
};

/* base_url has no trailing slash. */
struct link_string game_link_format_tournament(const char *base_url, const char *tournament_id);

#endif
