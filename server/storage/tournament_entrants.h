/* A tournament's entrants, their entry codes and their attempts. */
#ifndef PAKU_SERVER_STORAGE_TOURNAMENT_ENTRANTS_H
#define PAKU_SERVER_STORAGE_TOURNAMENT_ENTRANTS_H

#include "server/storage/storage_request.h"
#include "server/storage/tournament_rows.h"

struct entrant_row {
    int64_t row_id; /* 0 if the player has not entered */
    enum entrant_status status;
    uint32_t attempt_count;
    uint32_t seed; /* 0 unless it is in the bracket */
};

struct entrant_row tournament_read_entrant(struct database *db, const struct tournament_row *row,
                                           int64_t player_id);

/* Enters the player, or asks for approval, unless that has been done. typed_code may be empty, and
 * is used up only if it is needed. On success, the entrant may still be pending. */
[[nodiscard]] bool tournament_enter_player(struct database *db, const struct tournament_row *row,
                                           int64_t player_id, const char *typed_code,
                                           int64_t now_seconds, struct entrant_row *entrant,
                                           struct error *error);

/* For an authenticated request with a first checkpoint. Returns true for an ordinary game, and for
 * an attempt that it admits. Otherwise it sets RESULT_GAME_REFUSED and the denial. */
[[nodiscard]] bool tournament_admit_attempt(struct database *db, int64_t player_id,
                                            struct storage_request *request);

/* Call it once the first checkpoint has been written. It counts the game if it is an attempt. */
void tournament_register_attempt(struct database *db, const struct storage_request *request);

/* Makes a game an ordinary one, and returns the attempt to its entrant. */
void tournament_annul_attempt(struct database *db, int64_t game_row_id);

#endif
