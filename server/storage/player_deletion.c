#include "server/storage/player_deletion.h"

#include "server/storage/journal_fold.h"
#include "server/storage/retention.h"
#include "server/storage/run_sync.h"
#include "server/storage/short_transactions.h"

/* The matches remain for their other players. */
static void detach_match_seats(struct database *db, int64_t player_id)
{
    uint64_t deadline_ns = get_transaction_deadline();

    while (database_read_int64(
        db, QUERY(db,
                  "UPDATE match_players SET player = NULL WHERE (match_key, seat) IN"
                  "  (SELECT match_key, seat FROM match_players WHERE player = ? LIMIT 100) "
                  "RETURNING 1",
                  SQL_INT(player_id)))) {
        limit_transaction_time(db, &deadline_ns);
    }
}

static void delete_live_games(struct database *db, int64_t player_id)
{
    struct row_id_list games = database_read_row_ids(
        db,
        QUERY(db, "SELECT key FROM games WHERE player = ? AND finished = 0", SQL_INT(player_id)));

    EXECUTE(db,
            "INSERT OR IGNORE INTO deleted_games SELECT id, worker FROM games "
            "WHERE player = ? AND finished = 0",
            SQL_INT(player_id));
    for (size_t i = 0; i < row_id_list_get_length(&games); i++) {
        retention_delete_game(db, row_id_list_get(&games, i));
    }
    row_id_list_free(&games);
}

/* The list of runs is read without the write lock. */
static void delete_runs(struct database *db, int64_t player_id)
{
    database_exec_script(db, "COMMIT");
    struct row_id_list runs = run_sync_list_games(db, player_id);
    database_exec_script(db, "BEGIN IMMEDIATE");

    uint64_t deadline_ns = get_transaction_deadline();
    for (size_t i = 0; i < row_id_list_get_length(&runs) && !db->has_failed; i++) {
        const int64_t game_row_id = row_id_list_get(&runs, i);

        limit_transaction_time(db, &deadline_ns);
        /* A server may have deleted the game, and reused its row id. */
        if (database_read_int64(db, QUERY(db, "SELECT player FROM games WHERE key = ?",
                                          SQL_INT(game_row_id))) == player_id) {
            retention_delete_game(db, game_row_id);
        }
    }
    row_id_list_free(&runs);
}

/* A fold drops the records of deleted games. */
static void fold_input_journal(struct database *db)
{
    struct journal_fold fold = {};
    uint64_t deadline_ns = 0;

    journal_fold_start(&fold, db);
    while (fold.phase != FOLD_IDLE && !db->has_failed) {
        limit_transaction_time(db, &deadline_ns);
        journal_fold_run_step(&fold, db, 0);
    }
    journal_fold_cancel(&fold);
}

void player_deletion_run(struct database *db, int64_t player_id)
{
    detach_match_seats(db, player_id);
    delete_live_games(db, player_id);
    delete_runs(db, player_id);
    fold_input_journal(db);
    EXECUTE(db, "DELETE FROM ratings WHERE player = ?", SQL_INT(player_id));
    EXECUTE(db, "DELETE FROM openings WHERE player = ?", SQL_INT(player_id));
    EXECUTE(db, "DELETE FROM former_names WHERE player = ?", SQL_INT(player_id));
    EXECUTE(db, "DELETE FROM players WHERE key = ?", SQL_INT(player_id));
}
