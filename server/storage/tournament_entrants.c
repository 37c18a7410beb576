#include "server/storage/tournament_entrants.h"

#include <string.h>

struct entrant_row tournament_read_entrant(struct database *db, const struct tournament_row *row,
                                           int64_t player_id)
{
    sqlite3_stmt *statement = QUERY(
        db, "SELECT key, status, attempts, seed FROM entrants WHERE player = ? AND tournament = ?",
        SQL_INT(player_id), SQL_INT(row->row_id));
    struct entrant_row entrant = {};

    while (database_step_row(db, statement)) {
        entrant = (struct entrant_row){.row_id = sqlite3_column_int64(statement, 0),
                                       .status = get_column_u32(statement, 1),
                                       .attempt_count = get_column_u32(statement, 2),
                                       .seed = get_column_u32(statement, 3)};
    }
    return entrant;
}

[[nodiscard]] static bool check_entry_period(const struct tournament_row *row, int64_t now_seconds,
                                             struct error *error)
{
    const enum tournament_state state = tournament_row_get_state(row, now_seconds);

    if (state == TOURNAMENT_CANCELED) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "the tournament has been canceled");
    }
    return state == TOURNAMENT_SCHEDULED || state == TOURNAMENT_QUALIFYING ||
           FAIL(error, ERROR_INVALID_ARGUMENT, "the tournament's qualifier has ended");
}

/* Returns true if the player is admitted without approval. */
static bool redeem_code(struct database *db, const struct tournament_row *row, const char *code)
{
    return row->settings.entry_policy == ENTRY_OPEN ||
           database_read_int64(
               db,
               QUERY(db, "DELETE FROM entry_codes WHERE tournament = ? AND code = ? RETURNING 1",
                     SQL_INT(row->row_id), SQL_TEXT(code)));
}

[[nodiscard]] static bool check_capacity(struct database *db, const struct tournament_row *row,
                                         struct error *error)
{
    return database_read_int64(db, QUERY(db, "SELECT entries FROM tournaments WHERE key = ?",
                                         SQL_INT(row->row_id))) < MAX_TOURNAMENT_ENTRANTS ||
           FAIL(error, ERROR_LIMIT_EXCEEDED, "the tournament is full, with %d entrants",
                MAX_TOURNAMENT_ENTRANTS);
}

bool tournament_enter_player(struct database *db, const struct tournament_row *row,
                             int64_t player_id, const char *typed_code, int64_t now_seconds,
                             struct entrant_row *entrant, struct error *error)
{
    char code[CODE_SIZE];

    *entrant = tournament_read_entrant(db, row, player_id);
    if (entrant->status == ENTRANT_DISQUALIFIED) {
        return FAIL(error, ERROR_PERMISSION_DENIED,
                    "the organizer has excluded you from this tournament");
    }
    if (!check_entry_period(row, now_seconds, error) ||
        (!entrant->row_id && !check_capacity(db, row, error))) {
        return false;
    }
    if (entrant->row_id && entrant->status == ENTRANT_ENTERED) {
        return true;
    }
    tournament_normalize_code(typed_code, code, sizeof code);
    const bool is_admitted = redeem_code(db, row, code);
    if (!is_admitted && (code[0] || row->settings.entry_policy == ENTRY_BY_CODE)) {
        return FAIL(error, ERROR_PERMISSION_DENIED, "%s",
                    code[0] ? "that entry code is wrong or has been used"
                            : "this tournament needs an entry code from its organizer");
    }
    if (!entrant->row_id) {
        EXECUTE(db, "UPDATE tournaments SET entries = entries + 1 WHERE key = ?",
                SQL_INT(row->row_id));
    }
    entrant->status = is_admitted ? ENTRANT_ENTERED : ENTRANT_PENDING;
    entrant->row_id = database_read_int64(
        db, QUERY(db,
                  "INSERT INTO entrants (tournament, player, status) VALUES (?1, ?2, ?3) "
                  "ON CONFLICT DO UPDATE SET status = ?3 RETURNING key",
                  SQL_INT(row->row_id), SQL_INT(player_id), SQL_INT(entrant->status)));
    return true;
}

[[nodiscard]] static bool check_game(const struct tournament_row *row,
                                     const struct game_metadata *game, int64_t now_seconds,
                                     struct error *error)
{
    const struct tournament_settings *settings = &row->settings;

    if (tournament_row_get_state(row, now_seconds) == TOURNAMENT_SCHEDULED) {
        const long long wait_seconds = settings->starts_at - now_seconds;

        return FAIL(error, ERROR_INVALID_ARGUMENT, "the qualifier starts in %lld:%02lld:%02lld",
                    wait_seconds / 3600, wait_seconds / 60 % 60, wait_seconds % 60);
    }
    if (strcmp(game->ruleset, settings->rules.ruleset) != 0 ||
        game->ranking_status != RANKING_RANKED) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "this tournament is played with the ruleset %s, and its own settings",
                    settings->rules.ruleset);
    }
    return settings->allows_bots || !game->is_bot ||
           FAIL(error, ERROR_PERMISSION_DENIED, "this tournament admits no bots or routes");
}

[[nodiscard]] static bool check_entrant(const struct tournament_row *row,
                                        const struct entrant_row *entrant, struct error *error)
{
    if (entrant->status == ENTRANT_PENDING) {
        return FAIL(error, ERROR_PERMISSION_DENIED,
                    "your entry is waiting for the organizer's approval");
    }
    return entrant->attempt_count < row->settings.max_attempt_count ||
           FAIL(error, ERROR_LIMIT_EXCEEDED, "you have no attempts left; this tournament allows %u",
                row->settings.max_attempt_count);
}

bool tournament_admit_attempt(struct database *db, int64_t player_id,
                              struct storage_request *request)
{
    struct attempt_request *attempt = &request->attempt;
    struct error *error = &request->denial;
    struct tournament_row row;
    struct entrant_row entrant;

    if (!attempt->is_attempt) {
        return true;
    }
    if (!tournament_row_read_visible(db, attempt->info.tournament_id, &row, error) ||
        !check_game(&row, &request->first_checkpoint->metadata, request->unix_seconds, error) ||
        !tournament_enter_player(db, &row, player_id, attempt->info.entry_code,
                                 request->unix_seconds, &entrant, error) ||
        !check_entrant(&row, &entrant, error)) {
        request->result = RESULT_GAME_REFUSED;
        return false;
    }
    attempt->entrant_id = entrant.row_id;
    attempt->max_pause_count = row.settings.max_pause_count;
    return true;
}

void tournament_register_attempt(struct database *db, const struct storage_request *request)
{
    const struct sql_parameter entrant = SQL_INT(request->attempt.entrant_id);

    if (!request->attempt.is_attempt) {
        return;
    }
    EXECUTE(db, "UPDATE games SET entrant = ? WHERE id = ?", entrant,
            SQL_TEXT(request->first_checkpoint->metadata.id));
    EXECUTE(db, "UPDATE entrants SET attempts = attempts + 1 WHERE key = ?", entrant);
}

void tournament_annul_attempt(struct database *db, int64_t game_row_id)
{
    EXECUTE(db,
            "UPDATE entrants SET attempts = attempts - 1 "
            "WHERE key = (SELECT entrant FROM games WHERE key = ?)",
            SQL_INT(game_row_id));
    EXECUTE(db, "UPDATE games SET entrant = NULL WHERE key = ?", SQL_INT(game_row_id));
}
