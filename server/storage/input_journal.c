#include "server/storage/input_journal.h"

/* A fold writes about one page per game, so it must be rare. The size limit bounds the time that
 * recovery takes. */
enum { FOLD_INTERVAL_SECONDS = 120, MAX_UNFOLDED_SIZE = 96 << 20 };

void input_journal_begin(struct input_journal *journal, struct database *db)
{
    journal->records.size = journal->appended_size = 0;
    journal->has_deleted_games =
        database_read_int64(db, QUERY(db, "SELECT 1 FROM deleted_games LIMIT 1", NO_PARAMETERS));
}

void input_journal_append(struct input_journal *journal, struct database *db,
                          const struct journal_record *record)
{
    const struct sql_parameter game_id = {.type = SQL_PARAMETER_TEXT, .bytes = record->game_id};

    if (journal->has_deleted_games &&
        database_read_int64(db, QUERY(db, "SELECT 1 FROM deleted_games WHERE id = ?", game_id))) {
        return;
    }
    journal_record_write(&journal->records, record);
    journal->saved_at = record->progress.saved_at;
}

void input_journal_write_row(struct input_journal *journal, struct database *db,
                             int64_t worker_row_id)
{
    const struct byte_span records = buffer_get_span(&journal->records);

    if (records.size > 0) {
        EXECUTE(db,
                "INSERT INTO input_journal (worker, checksum, records) "
                "VALUES (?1, checksum_of(?2), ?2)",
                SQL_INT(worker_row_id), SQL_BLOB(records));
        journal->appended_size += records.size;
        journal->unfolded_size += records.size;
        journal->records.size = 0;
    }
}

static bool is_fold_due(const struct input_journal *journal)
{
    return journal->fold.phase == FOLD_IDLE && journal->unfolded_size > 0 &&
           (journal->unfolded_size >= MAX_UNFOLDED_SIZE ||
            journal->saved_at - journal->fold_started_at >= FOLD_INTERVAL_SECONDS);
}

void input_journal_advance_fold(struct input_journal *journal, struct database *db)
{
    if (is_fold_due(journal)) {
        journal_fold_start(&journal->fold, db);
        journal->fold_started_at = journal->saved_at;
        journal->unfolded_size = 0;
    }
    journal_fold_run_step(&journal->fold, db, journal->appended_size);
}

void input_journal_roll_back(struct input_journal *journal)
{
    if (journal->fold.phase != FOLD_IDLE) {
        journal_fold_cancel(&journal->fold);
        journal->fold_started_at = 0;
    }
}

void input_journal_free(struct input_journal *journal)
{
    journal_fold_cancel(&journal->fold);
    buffer_free(&journal->records);
}

static void add_records(struct database *db, struct journal_index *index, sqlite3_stmt *statement)
{
    while (database_step_row(db, statement)) {
        journal_index_add_records(index, get_column_blob(statement, 1),
                                  sqlite3_column_int64(statement, 0));
    }
}

void input_journal_read_segments(struct database *db, struct journal_index *index)
{
    for (const struct indexed_game *game = index->games; game; game = game->hh.next) {
        add_records(db, index,
                    QUERY(db,
                          "SELECT checksum, record FROM input_segments WHERE game = ? "
                          "ORDER BY number",
                          SQL_INT(game->row_id)));
    }
}

void input_journal_read_rows(struct database *db, struct journal_index *index,
                             int64_t worker_row_id)
{
    if (index->games) {
        add_records(
            db, index,
            QUERY(db, "SELECT checksum, records FROM input_journal WHERE worker = ? ORDER BY key",
                  SQL_INT(worker_row_id)));
    }
}
