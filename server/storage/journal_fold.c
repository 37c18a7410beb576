#include "server/storage/journal_fold.h"

#include "common/base/util.h"

/* The work of a step is measured in bytes of journal rows. */
enum {
    MIN_STEP_SIZE = 1 << 20,
    STEP_SIZE_PER_APPENDED_BYTE = 16,
    /* The fixed costs of reading or deleting a row, and of writing a segment. */
    ROW_COST = 256,
    SEGMENT_COST = 2048,
};

static int64_t read_first_row_id(struct database *db)
{
    return database_read_int64(db, QUERY(db, "SELECT min(key) FROM input_journal", NO_PARAMETERS));
}

void journal_fold_cancel(struct journal_fold *fold)
{
    journal_index_free(&fold->index);
    *fold = (struct journal_fold){};
}

void journal_fold_start(struct journal_fold *fold, struct database *db)
{
    journal_fold_cancel(fold);
    fold->phase = FOLD_READING;
    /* This empty row outlives the fold, so that SQLite never reuses a row id. */
    fold->end_row_id = database_read_int64(
        db, QUERY(db,
                  "INSERT INTO input_journal (checksum, records) VALUES (checksum_of(x''), x'') "
                  "RETURNING key",
                  NO_PARAMETERS));
    fold->first_row_id = read_first_row_id(db);
    fold->next_row_id = fold->first_row_id;
    journal_index_load_games(&fold->index, db,
                             QUERY(db,
                                   "SELECT " INDEXED_GAME_COLUMNS " FROM games "
                                   "INDEXED BY games_by_time WHERE finished = 0 ORDER BY key",
                                   NO_PARAMETERS));
}

static void read_rows(struct journal_fold *fold, struct database *db, int64_t *budget)
{
    sqlite3_stmt *statement = QUERY(db,
                                    "SELECT key, checksum, records FROM input_journal "
                                    "WHERE key >= ? AND key < ? ORDER BY key",
                                    SQL_INT(fold->next_row_id), SQL_INT(fold->end_row_id));

    while (database_step_row(db, statement)) {
        const struct byte_span records = get_column_blob(statement, 2);

        journal_index_add_records(&fold->index, records, sqlite3_column_int64(statement, 1));
        fold->next_row_id = sqlite3_column_int64(statement, 0) + 1;
        *budget -= ROW_COST + (int64_t)records.size;
        if (*budget <= 0) {
            sqlite3_reset(statement);
            return;
        }
    }
    fold->next_game = fold->index.games;
    fold->phase = FOLD_WRITING;
}

/* Stores the game's merged record, unless the game has ended, and returns its size. A game's
 * segments apply in the order of their numbers. */
static size_t write_segment(struct database *db, const struct indexed_game *game, int64_t number)
{
    const struct journal_record record = merged_record_get(&game->record, game->id);
    struct buffer encoded = {};

    journal_record_write(&encoded, &record);
    EXECUTE(db,
            "INSERT OR IGNORE INTO input_segments SELECT key, ?1, checksum_of(?2), ?2 FROM games "
            "WHERE key = ?3 AND id = ?4 AND finished = 0",
            SQL_INT(number), SQL_BLOB(buffer_get_span(&encoded)), SQL_INT(game->row_id),
            SQL_TEXT(game->id));
    const size_t size = encoded.size;
    buffer_free(&encoded);
    return size;
}

/* The number is at least the end_row_id of each fold in progress, whose segment may lack the latest
 * records, and below that of each later fold. */
void journal_fold_replace_segments(struct database *db, const struct indexed_game *game)
{
    if (game->has_journal_records) {
        EXECUTE(db, "DELETE FROM input_segments WHERE game = ?", SQL_INT(game->row_id));
        write_segment(db, game,
                      database_read_int64(
                          db, QUERY(db, "SELECT max(key) FROM input_journal", NO_PARAMETERS)));
    }
}

/* The games are in row id order, so neighbors in `input_segments` share their page writes. */
static void write_segments(struct journal_fold *fold, struct database *db, int64_t *budget)
{
    for (; fold->next_game && *budget > 0; fold->next_game = fold->next_game->hh.next) {
        if (fold->next_game->record.has_records) {
            *budget -= SEGMENT_COST + (int64_t)write_segment(db, fold->next_game, fold->end_row_id);
        }
    }
    if (!fold->next_game) {
        journal_index_free(&fold->index);
        fold->phase = FOLD_DELETING;
    }
}

static void delete_rows(struct journal_fold *fold, struct database *db, int64_t budget)
{
    sqlite3_stmt *statement =
        QUERY(db, "SELECT key, length(records) FROM input_journal WHERE key < ? ORDER BY key",
              SQL_INT(fold->end_row_id));
    int64_t last_row_id = 0;

    while (budget > 0 && database_step_row(db, statement)) {
        last_row_id = sqlite3_column_int64(statement, 0);
        budget -= ROW_COST + sqlite3_column_int64(statement, 1);
    }
    sqlite3_reset(statement);
    EXECUTE(db, "DELETE FROM input_journal WHERE key <= ?", SQL_INT(last_row_id));
    if (budget > 0) {
        fold->phase = FOLD_IDLE;
    }
}

void journal_fold_run_step(struct journal_fold *fold, struct database *db, size_t appended_size)
{
    int64_t budget = max_i64(MIN_STEP_SIZE, (int64_t)appended_size * STEP_SIZE_PER_APPENDED_BYTE);

    /* Another process's fold has deleted rows, which would leave gaps in the segments. */
    if ((fold->phase == FOLD_READING || fold->phase == FOLD_WRITING) &&
        read_first_row_id(db) != fold->first_row_id) {
        journal_fold_start(fold, db);
    }
    if (fold->phase == FOLD_READING) {
        read_rows(fold, db, &budget);
    }
    if (fold->phase == FOLD_WRITING) {
        write_segments(fold, db, &budget);
    }
    if (fold->phase == FOLD_DELETING) {
        delete_rows(fold, db, budget);
    }
}
