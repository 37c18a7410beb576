#include "server/storage/workers.h"

#include "common/base/string.h"
#include "common/base/time.h"
#include "server/storage/batch_executor.h"
#include "server/storage/match_queries.h"
#include "server/storage/match_writer.h"
#include "server/storage/orphaned_games.h"
#include "server/storage/worker_batch.h"

/* The row of a worker that is down makes its late batches idempotent for this long. */
enum { WORKER_RETENTION_SECONDS = 7 * 24 * 3600 };

struct worker_row {
    int64_t row_id; /* 0 for an unknown worker */
    int64_t sequence;
};

/* Also sets the state and failure_count of worker. */
static struct worker_row read_worker(struct database *db, struct worker_entry *worker)
{
    sqlite3_stmt *statement =
        QUERY(db, "SELECT key, sequence, state, failure_count FROM workers WHERE id = ?",
              SQL_TEXT(worker->id));
    struct worker_row row = {};

    worker->state = WORKER_DOWN;
    worker->failure_count = 0;
    while (database_step_row(db, statement)) {
        row = (struct worker_row){sqlite3_column_int64(statement, 0),
                                  sqlite3_column_int64(statement, 1)};
        worker->state = (enum worker_state)sqlite3_column_int(statement, 2);
        worker->failure_count = (uint32_t)sqlite3_column_int(statement, 3);
    }
    return row;
}

static void mark_worker_down(struct checkpoint_writer *writer, int64_t worker_row_id,
                             int64_t now_seconds)
{
    EXECUTE(writer->db,
            "UPDATE workers SET (state, failure_count, down_since, expires) ="
            "  (?1, failure_count + 1, ?2, ?2 + ?3) WHERE key = ?4",
            SQL_INT(WORKER_DOWN), SQL_INT(now_seconds),
            SQL_INT(MAX_PAUSE_NS / NANOSECONDS_PER_SECOND), SQL_INT(worker_row_id));
    match_writer_void_running_matches(writer->db, worker_row_id);
    orphaned_games_prepare(writer, worker_row_id);
}

static int64_t register_worker(struct database *db, const char *worker_id, uint32_t failure_count,
                               int64_t now_seconds)
{
    EXECUTE(db, "DELETE FROM workers WHERE down_since < ? AND expires IS NULL",
            SQL_INT(now_seconds - WORKER_RETENTION_SECONDS));
    return database_read_int64(
        db, QUERY(db, "INSERT INTO workers (id, failure_count) VALUES (?, ?) RETURNING key",
                  SQL_TEXT(worker_id), SQL_INT(failure_count)));
}

/* For a database that lacks confirmed batches, because it has been restored from a backup. The
 * stored games of the worker cannot be continued without those, so they become the orphans of a row
 * that no worker has, and their players resume them as after a failure. */
static void detach_worker_row(struct checkpoint_writer *writer, int64_t worker_row_id,
                              int64_t now_seconds)
{
    EXECUTE(writer->db, "UPDATE workers SET id = id || '.' || key WHERE key = ?",
            SQL_INT(worker_row_id));
    mark_worker_down(writer, worker_row_id, now_seconds);
}

/* A worker that returns after its outcomes have expired has no games or matches left. */
static void write_expired_outcome(struct database *db, struct write_batch *batch,
                                  struct buffer *outcome)
{
    struct checkpoint *checkpoint = nullptr;
    struct storage_request *request = nullptr;

    STAILQ_FOREACH(checkpoint, &batch->checkpoints, list_entry)
    {
        checkpoint->intervention = INTERVENTION_SUPERSEDED;
    }
    STAILQ_FOREACH(request, &batch->requests, list_entry)
    {
        if (request->type == REQUEST_STORE_MATCH) {
            match_queries_find_match(db, request->match_write->match.id,
                                     &request->match_write->stored_match);
        } else if (request->type != REQUEST_SYNC_TOURNAMENTS) {
            request->result = RESULT_GAME_REFUSED;
            error_set(&request->denial, ERROR_UNAVAILABLE,
                      "the server was interrupted during the request; try again");
        }
    }
    worker_batch_write_outcome(outcome, batch);
}

/* The worker is up while its batch executes, so that it cannot adopt its own games. */
static void execute_batch(struct checkpoint_writer *writer, int64_t worker_row_id,
                          struct worker_batch *batch, struct buffer *outcome)
{
    struct database *db = writer->db;
    const struct batch_header *header = &batch->header;
    const struct sql_parameter worker = SQL_INT(worker_row_id);

    EXECUTE(db,
            "UPDATE workers SET (state, sequence, down_since, expires) = (?, ?, NULL, NULL) "
            "WHERE key = ?",
            SQL_INT(header->state == WORKER_ACTIVE ? WORKER_ACTIVE : WORKER_DRAINING),
            SQL_INT(header->sequence), worker);
    writer->worker_row_id = worker_row_id;
    batch_executor_run(writer, &batch->contents, batch->journal_records);
    writer->worker_row_id = 0;
    worker_batch_write_outcome(outcome, &batch->contents);
    EXECUTE(db, "DELETE FROM batch_outcomes WHERE worker = ? AND sequence <= ?", worker,
            SQL_INT(header->confirmed_sequence));
    if (outcome->size > 0) {
        EXECUTE(db, "REPLACE INTO batch_outcomes VALUES (?, ?, ?)", worker,
                SQL_INT(header->sequence), SQL_BLOB(buffer_get_span(outcome)));
    }
}

static enum batch_status commit_batch(struct checkpoint_writer *writer, struct worker_batch *batch,
                                      struct worker_request *request, int64_t now_seconds)
{
    struct database *db = writer->db;
    const struct batch_header *header = &batch->header;
    struct worker_row row = read_worker(db, &request->worker);

    if (header->sequence <= row.sequence) {
        if (!database_read_blobs(
                db,
                QUERY(db, "SELECT outcome FROM batch_outcomes WHERE worker = ? AND sequence = ?",
                      SQL_INT(row.row_id), SQL_INT(header->sequence)),
                &request->outcome)) {
            write_expired_outcome(db, &batch->contents, &request->outcome);
        }
        return BATCH_COMMITTED;
    }
    if (header->sequence != max_i64(row.sequence, header->confirmed_sequence) + 1) {
        return BATCH_OUT_OF_ORDER;
    }
    const bool lacks_batches = header->confirmed_sequence > row.sequence;
    if (row.row_id && lacks_batches) {
        detach_worker_row(writer, row.row_id, now_seconds);
    }
    if (!row.row_id || lacks_batches) {
        row.row_id = register_worker(db, header->worker_id,
                                     request->worker.failure_count + lacks_batches, now_seconds);
    }
    execute_batch(writer, row.row_id, batch, &request->outcome);
    if (header->state == WORKER_DOWN) {
        mark_worker_down(writer, row.row_id, now_seconds);
    }
    return BATCH_COMMITTED;
}

static void execute_request(struct checkpoint_writer *writer, struct storage_request *request,
                            int64_t now_seconds)
{
    struct worker_request *parameters = request->worker_request;
    struct database *db = writer->db;

    if (request->type == REQUEST_COMMIT_WORKER_BATCH && parameters->status != BATCH_MALFORMED) {
        struct worker_batch batch;

        parameters->outcome.size = 0;
        parameters->status = worker_batch_read(parameters->batch, now_seconds, &batch)
                                 ? commit_batch(writer, &batch, parameters, now_seconds)
                                 : BATCH_MALFORMED;
        worker_batch_free(&batch);
        read_worker(db, &parameters->worker);
    } else if (request->type == REQUEST_MARK_WORKER_DOWN) {
        const struct worker_row row = read_worker(db, &parameters->worker);

        if (parameters->worker.state != WORKER_DOWN) {
            mark_worker_down(writer, row.row_id, now_seconds);
            read_worker(db, &parameters->worker);
        }
    }
}

bool workers_execute_requests(struct checkpoint_writer *writer, struct write_batch *batch)
{
    const struct database *db = writer->db;

    for (struct storage_request *request = STAILQ_FIRST(&batch->requests);
         request && !db->has_failed; request = STAILQ_NEXT(request, list_entry)) {
        execute_request(writer, request, batch->unix_seconds);
        if (request->type == REQUEST_COMMIT_WORKER_BATCH && db->has_failed &&
            db->result_code == SQLITE_CONSTRAINT) {
            request->worker_request->status = BATCH_MALFORMED;
            return false;
        }
    }
    return true;
}

void workers_read_list(struct database *db, struct worker_list *list)
{
    sqlite3_stmt *statement =
        QUERY(db, "SELECT id, state, failure_count FROM workers WHERE state <> ? ORDER BY key",
              SQL_INT(WORKER_DOWN));

    list->worker_count = 0;
    while (database_step_row(db, statement)) {
        struct worker_entry worker = {.state = sqlite3_column_int(statement, 1) ? WORKER_DRAINING
                                                                                : WORKER_ACTIVE,
                                      .failure_count = (uint32_t)sqlite3_column_int(statement, 2)};

        STRING_COPY(worker.id, get_column_text(statement, 0));
        worker_list_update(list, &worker);
    }
}

/* Returns 0 if there is none. */
static int64_t find_expired_worker(struct database *db, int64_t now_seconds)
{
    return database_read_int64(
        db, QUERY(db, "SELECT key FROM workers WHERE expires <= ? LIMIT 1", SQL_INT(now_seconds)));
}

bool workers_have_expired_games(struct database *db, int64_t now_seconds)
{
    return find_expired_worker(db, now_seconds) != 0;
}

void workers_end_expired_games(struct checkpoint_writer *writer, int64_t now_seconds)
{
    const int64_t worker_row_id = find_expired_worker(writer->db, now_seconds);

    if (worker_row_id) {
        orphaned_games_end_all(writer, worker_row_id);
        /* An outcome may have the name and the inputs of a player who is deleted later. */
        EXECUTE(writer->db, "DELETE FROM batch_outcomes WHERE worker = ?", SQL_INT(worker_row_id));
        EXECUTE(writer->db, "DELETE FROM deleted_games WHERE worker = ?", SQL_INT(worker_row_id));
        EXECUTE(writer->db, "UPDATE workers SET expires = NULL WHERE key = ?",
                SQL_INT(worker_row_id));
    }
}

bool workers_need_takeover(struct database *db)
{
    return database_read_int64(db, QUERY(db,
                                         "SELECT EXISTS (SELECT * FROM workers WHERE state <> ?) OR"
                                         "  EXISTS (SELECT * FROM games WHERE worker <> 0)",
                                         SQL_INT(WORKER_DOWN)));
}

void workers_take_over_games(struct checkpoint_writer *writer, int64_t now_seconds)
{
    struct database *db = writer->db;
    struct row_id_list workers = database_read_row_ids(
        db, QUERY(db, "SELECT key FROM workers WHERE state <> ?", SQL_INT(WORKER_DOWN)));

    for (size_t i = 0; i < row_id_list_get_length(&workers); i++) {
        mark_worker_down(writer, row_id_list_get(&workers, i), now_seconds);
    }
    row_id_list_free(&workers);
    orphaned_games_adopt_all(db);
}
