#include "server/storage/orphaned_games.h"

#include "server/storage/run_queries.h"
#include "server/storage/saved_games.h"

/* The second condition selects the partial index. */
#define SELECT_WORKER_GAMES                                                                        \
    "SELECT " INDEXED_GAME_COLUMNS " FROM games WHERE worker = ? AND worker <> 0"

static void end_game(struct checkpoint_writer *writer, struct indexed_game *game)
{
    struct database *db = writer->db;
    struct interrupted_game interrupted = saved_game_extract(db, game);
    struct checkpoint *result = saved_game_create_result(&interrupted);
    const int64_t author_row_id = writer->worker_row_id;

    writer->worker_row_id = database_read_int64(
        db, QUERY(db, "SELECT worker FROM games WHERE key = ?", SQL_INT(game->row_id)));
    saved_game_store_result(writer, result);
    writer->worker_row_id = author_row_id;
    checkpoint_free(result);
}

void orphaned_games_prepare(struct checkpoint_writer *writer, int64_t worker_row_id)
{
    struct database *db = writer->db;
    struct journal_index index =
        saved_games_load(db, QUERY(db, SELECT_WORKER_GAMES, SQL_INT(worker_row_id)));

    input_journal_read_rows(db, &index, worker_row_id);
    for (struct indexed_game *game = index.games; game; game = game->hh.next) {
        if (saved_game_is_resumable(db, game)) {
            journal_fold_replace_segments(db, game);
        } else {
            end_game(writer, game);
        }
    }
    journal_index_free(&index);
}

/* The revision must grow even if NATS has lost its data, and so restarted its own revisions. */
static void transfer_game(struct database *db, struct indexed_game *game, int64_t worker_row_id,
                          int64_t claimed_revision)
{
    game->revision = max_i64(claimed_revision, game->revision + 1);
    game->record.progress.revision = game->revision;
    EXECUTE(db, "UPDATE games SET (worker, revision) = (?, ?) WHERE key = ?",
            SQL_INT(worker_row_id), SQL_INT(game->revision), SQL_INT(game->row_id));
    journal_fold_replace_segments(db, game);
}

static void adopt_game(const struct checkpoint_writer *writer, int64_t game_row_id,
                       struct interrupted_game *adopted)
{
    struct database *db = writer->db;
    struct journal_index index =
        saved_games_load(db, QUERY(db, "SELECT " INDEXED_GAME_COLUMNS " FROM games WHERE key = ?",
                                   SQL_INT(game_row_id)));

    if (index.games) {
        transfer_game(db, index.games, writer->worker_row_id, adopted->resume_state.revision);
        interrupted_game_free(adopted);
        *adopted = saved_game_extract(db, index.games);
    }
    journal_index_free(&index);
}

void orphaned_games_execute_request(struct checkpoint_writer *writer,
                                    struct storage_request *request)
{
    struct database *db = writer->db;
    /* A commit that was reported as failed may have succeeded and transferred the game. */
    const bool is_retry =
        request->type == REQUEST_ADOPT_GAME && request->adopted_game->metadata.id[0];
    /* The primary knows its own games, so it has no use for the row of one that it lacks. */
    sqlite3_stmt *statement =
        QUERY(db,
              "SELECT key, token = ?1, worker = ?5 AND ?4 OR"
              "  (SELECT state = ?2 FROM workers WHERE key = worker) FROM games "
              "WHERE id = ?3 AND NOT finished AND NOT hidden AND (worker <> 0 OR ?5 <> 0 OR ?4)",
              SQL_DIGEST(&request->token_digest), SQL_INT(WORKER_DOWN), SQL_TEXT(request->run.id),
              SQL_INT(is_retry), SQL_INT(writer->worker_row_id));
    int64_t game_row_id = 0;

    request->result = RESULT_DENIED;
    while (database_step_row(db, statement)) {
        game_row_id = sqlite3_column_int64(statement, 0);
        request->result =
            sqlite3_column_int(statement, 2) ? RESULT_GAME_ORPHANED : RESULT_GAME_HOSTED;
        if (!sqlite3_column_int(statement, 1)) {
            request->result = RESULT_WRONG_TOKEN;
        }
    }
    if (request->result != RESULT_GAME_ORPHANED) {
        return;
    }
    run_queries_read_metadata(db, game_row_id, ANY_GAME, &request->run);
    if (request->type == REQUEST_ADOPT_GAME) {
        adopt_game(writer, game_row_id, request->adopted_game);
        request->result = RESULT_GAME_ADOPTED;
    }
}

void orphaned_games_adopt_all(struct database *db)
{
    struct journal_index index = saved_games_load(
        db,
        QUERY(db, "SELECT " INDEXED_GAME_COLUMNS " FROM games WHERE worker <> 0", NO_PARAMETERS));

    for (struct indexed_game *game = index.games; game; game = game->hh.next) {
        transfer_game(db, game, 0, 0);
    }
    journal_index_free(&index);
}

static void end_games(struct checkpoint_writer *writer, sqlite3_stmt *statement)
{
    struct journal_index index = saved_games_load(writer->db, statement);

    for (struct indexed_game *game = index.games; game; game = game->hh.next) {
        end_game(writer, game);
    }
    journal_index_free(&index);
}

void orphaned_games_end_all(struct checkpoint_writer *writer, int64_t worker_row_id)
{
    end_games(writer, QUERY(writer->db, SELECT_WORKER_GAMES, SQL_INT(worker_row_id)));
}

void orphaned_games_end_overtime(struct checkpoint_writer *writer, int64_t now_seconds)
{
    end_games(writer,
              QUERY(writer->db,
                    "SELECT " INDEXED_GAME_COLUMNS " FROM games INDEXED BY worker_games "
                    "WHERE worker <> 0 AND worker IN"
                    "  (SELECT key FROM workers WHERE expires IS NOT NULL AND down_since <= ?1) "
                    "AND EXISTS (SELECT * FROM entrants e JOIN tournaments t ON t.key = tournament"
                    "  WHERE e.key = entrant AND due <= ?2)",
                    SQL_INT(now_seconds - OVERTIME_PAUSE_TIMEOUT_SECONDS), SQL_INT(now_seconds)));
}
