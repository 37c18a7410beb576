#include "server/storage/tournament_sync.h"

#include "common/base/string.h"
#include "server/storage/tournament_bracket.h"
#include "server/storage/tournament_entrants.h"

#define SELECT_LIVE_ATTEMPTS(column)                                                               \
    "SELECT " column " FROM entrants e CROSS JOIN games g INDEXED BY attempts "                    \
    "WHERE tournament = ? AND status = 0 AND entrant = e.key AND finished = 0"

static_assert(STAGE_BRACKET == 1 && DECISION_NONE == 0, "the queries contain these values");

struct tournament_status tournament_read_status(struct database *db)
{
    sqlite3_stmt *statement =
        QUERY(db,
              "SELECT tournament_revision,"
              "  (SELECT min(due) FROM tournaments WHERE due IS NOT NULL) FROM server",
              NO_PARAMETERS);
    struct tournament_status status = {};

    while (database_step_row(db, statement)) {
        status.revision = sqlite3_column_int64(statement, 0);
        status.due_at = sqlite3_column_int64(statement, 1);
    }
    return status;
}

void tournament_close_qualifier_if_due(struct database *db, struct tournament_row *row,
                                       int64_t now_seconds)
{
    if (tournament_row_get_state(row, now_seconds) == TOURNAMENT_CLOSING &&
        !database_read_int64(
            db, QUERY(db, SELECT_LIVE_ATTEMPTS("1") " LIMIT 1", SQL_INT(row->row_id)))) {
        tournament_bracket_seed(db, row, now_seconds);
    }
}

static void read_overtime_games(struct database *db, const struct tournament_row *row,
                                int64_t worker_row_id, int64_t now_seconds, struct buffer *games)
{
    sqlite3_stmt *statement = QUERY(db, SELECT_LIVE_ATTEMPTS("g.id") " AND worker = ?",
                                    SQL_INT(row->row_id), SQL_INT(worker_row_id));

    while (database_step_row(db, statement)) {
        struct overtime_game *game = (struct overtime_game *)buffer_extend(games, sizeof *game);

        game->is_overdue = now_seconds >= row->settings.ends_at + row->settings.overtime_seconds;
        STRING_COPY(game->game_id, get_column_text(statement, 0));
    }
}

static void advance_due_tournaments(struct database *db, struct tournament_sync *sync,
                                    int64_t worker_row_id, int64_t now_seconds)
{
    struct row_id_list tournaments = database_read_row_ids(
        db, QUERY(db, "SELECT key FROM tournaments WHERE due <= ?", SQL_INT(now_seconds)));

    for (size_t i = 0; i < row_id_list_get_length(&tournaments); i++) {
        struct tournament_row row = tournament_row_read(db, row_id_list_get(&tournaments, i));

        if (row.stage == STAGE_BRACKET) {
            row.stage = STAGE_CANCELED;
            tournament_row_write(db, &row, now_seconds);
        } else {
            read_overtime_games(db, &row, worker_row_id, now_seconds, &sync->overtime_games);
            tournament_close_qualifier_if_due(db, &row, now_seconds);
        }
    }
    row_id_list_free(&tournaments);
}

static void settle_brackets(struct database *db, int64_t now_seconds)
{
    struct row_id_list tournaments = database_read_row_ids(
        db, QUERY(db, "SELECT key FROM tournaments WHERE due IS NOT NULL AND stage = 1",
                  NO_PARAMETERS));

    for (size_t i = 0; i < row_id_list_get_length(&tournaments); i++) {
        struct tournament_row row = tournament_row_read(db, row_id_list_get(&tournaments, i));

        tournament_bracket_settle(db, &row, now_seconds);
    }
    row_id_list_free(&tournaments);
}

static void store_observations(struct database *db, const struct tournament_sync *sync,
                               int64_t worker_row_id)
{
    const struct room_presence *presences = (const struct room_presence *)sync->presences.data;
    const struct overtime_game *games = (const struct overtime_game *)sync->unknown_games.data;

    for (size_t i = 0; i < sync->presences.size / sizeof *presences; i++) {
        EXECUTE(db, "UPDATE pairings SET presence = ? WHERE room = ?",
                SQL_INT(presences[i].side_mask), SQL_TEXT(presences[i].room_code));
    }
    for (size_t i = 0; i < sync->unknown_games.size / sizeof *games; i++) {
        tournament_annul_attempt(
            db,
            database_read_int64(
                db, QUERY(db, "SELECT key FROM games WHERE id = ? AND NOT finished AND worker = ?",
                          SQL_TEXT(games[i].game_id), SQL_INT(worker_row_id))));
    }
}

#define SELECT_SEED_NAME(seed)                                                                     \
    "(SELECT name FROM entrants JOIN players ON players.key = player"                              \
    "  WHERE tournament = t.key AND seed = " seed ")"

static void read_open_pairings(struct database *db, struct buffer *pairings)
{
    sqlite3_stmt *statement =
        QUERY(db,
              "SELECT room, presence, start_requests, mode, ruleset, seconds, "
              "levels, " SELECT_SEED_NAME("seed_1") ", " SELECT_SEED_NAME(
                  "seed_2") " "
                            "FROM tournaments t CROSS JOIN pairings ON tournament = t.key "
                            "WHERE due IS NOT NULL AND NOT hidden AND decision = 0 AND room IS NOT "
                            "NULL",
              NO_PARAMETERS);

    while (database_step_row(db, statement)) {
        struct open_pairing *pairing =
            (struct open_pairing *)buffer_extend(pairings, sizeof *pairing);

        *pairing = (struct open_pairing){
            .presence.side_mask = get_column_u32(statement, 1),
            .start_request_count = get_column_u32(statement, 2),
            .rules = {.mode = get_column_u32(statement, 3) % MATCH_MODE_COUNT,
                      .duration_seconds = get_column_u32(statement, 5),
                      .level_count = get_column_u32(statement, 6)},
            .players = {player_name_from_string(get_column_text(statement, 7)),
                        player_name_from_string(get_column_text(statement, 8))}};
        STRING_COPY(pairing->presence.room_code, get_column_text(statement, 0));
        STRING_COPY(pairing->rules.ruleset, get_column_text(statement, 4));
    }
}

void tournament_execute_sync(struct database *db, struct tournament_sync *sync,
                             int64_t worker_row_id, int64_t now_seconds)
{
    sync->open_pairings.size = sync->overtime_games.size = 0;
    store_observations(db, sync, worker_row_id);
    if (sync->has_player_changes) {
        settle_brackets(db, now_seconds);
    }
    advance_due_tournaments(db, sync, worker_row_id, now_seconds);
    read_open_pairings(db, &sync->open_pairings);
    sync->revision = tournament_read_status(db).revision;
}
