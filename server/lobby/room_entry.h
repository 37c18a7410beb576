/* Lets clients into rooms, as players or spectators, and limits their guesses of codes. */
#ifndef PAKU_SERVER_LOBBY_ROOM_ENTRY_H
#define PAKU_SERVER_LOBBY_ROOM_ENTRY_H

#include "server/lobby/lobby.h"

enum { MAX_ROOM_SPECTATORS = 1000 };

struct entry_request {
    enum join_intent intent;
    char code[ROOM_CODE_SIZE]; /* canonical, or empty */
    struct room_settings settings;
    struct room_player player;
    /* In a cluster, a room with a given code may be created only while this server has its key. */
    int64_t creation_deadline_ns;
    int64_t prior_search_ns; /* of a quick match, on other servers */
};

/* Why a client may not enter, as it is sent. */
struct entry_error {
    enum protocol_error_code code;
    struct error reason;
};

/* Sets error, and returns false. */
bool room_entry_refuse_unknown_code(const char *code, struct entry_error *error);

enum entry_status {
    ENTRY_REFUSED,
    ENTRY_NEEDS_AUTHENTICATION,
    ENTRY_AUTHENTICATED, /* by the token of the player's seat, so storage is not needed */
};

/* Validates a ROOM_JOIN, and fills the rest of request, except for the player's ratings. Set the
 * player's name and token_digest, and creation_deadline_ns. It changes no room. */
[[nodiscard]] enum entry_status lobby_prepare_entry(struct lobby *lobby,
                                                    const struct room_occupant *occupant,
                                                    const struct join_request *join,
                                                    struct entry_request *request,
                                                    struct entry_error *error);

/* These move the occupant out of its current room only if they succeed. */

/* request->player has been authenticated. */
[[nodiscard]] bool lobby_seat_occupant(struct lobby *lobby, struct room_occupant *occupant,
                                       const struct entry_request *request,
                                       struct entry_error *error);
/* typed_code is as people type it. An occupant without a rate_limit_entry, such as the relay to the
 * edges, is not limited. */
[[nodiscard]] bool lobby_add_spectator(struct lobby *lobby, struct room_occupant *occupant,
                                       const char *typed_code, struct entry_error *error);

#endif
