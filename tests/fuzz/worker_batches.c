/* An input is a sequence of blobs, which the primary commits as workers' batches to an empty
 * database. Each blob is also read as the outcome of a valid batch. An empty one lets ten minutes
 * pass, and marks a worker as down. */
#include "common/base/string.h"
#include "fuzz.h"
#include "server/storage/schema.h"
#include "server/storage/workers.h"
#include "tests/support/worker_fixtures.h"

static struct database db;
static struct checkpoint_writer writer;

static void open_database(void)
{
    database_open(&db, ":memory:", SQLITE_OPEN_READWRITE);
    database_exec_script(&db, "PRAGMA foreign_keys = ON");
    schema_migrate(&db);
    database_exec_script(&db, "INSERT INTO server (id) VALUES ('fuzz')");
    checkpoint_writer_init(&writer, &db, get_driver(), &DEFAULT_RETENTION_POLICY);
    checkpoint_writer_store_assets(&writer);
    require_true(!db.has_failed);
}

static void read_as_outcome(struct byte_span bytes)
{
    struct worker_batch batch;

    generate_worker_batch(&batch, &(uint32_t){1});
    (void)worker_batch_read_outcome(bytes, &batch.contents);
    worker_batch_free(&batch);
}

/* A worker that could not read the outcome would repeat its batch for ever. */
static void check_outcome(const struct worker_request *parameters)
{
    struct worker_batch batch;

    require_true(worker_batch_read(parameters->batch, 0, &batch));
    require_true(worker_batch_read_outcome(buffer_get_span(&parameters->outcome), &batch.contents));
    worker_batch_free(&batch);
}

/* Returns false if the batch has violated a constraint. No other failure is acceptable. */
static bool commit_blob(struct byte_span bytes, int64_t now_seconds)
{
    struct worker_request parameters = {.worker.id = "worker", .batch = bytes};
    struct storage_request request = {.type = bytes.size > 0 ? REQUEST_COMMIT_WORKER_BATCH
                                                             : REQUEST_MARK_WORKER_DOWN,
                                      .worker_request = &parameters};
    struct write_batch batch = {.unix_seconds = now_seconds};
    struct byte_reader reader = byte_reader_from_span(bytes);
    struct batch_header header = {};

    if (worker_batch_read_header(&reader, &header)) {
        STRING_COPY(parameters.worker.id, header.worker_id);
    }
    const bool is_duplicate =
        database_read_int64(&db, QUERY(&db, "SELECT sequence >= ? FROM workers WHERE id = ?",
                                       SQL_INT(header.sequence), SQL_TEXT(header.worker_id)));
    write_batch_init(&batch);
    STAILQ_INSERT_TAIL(&batch.requests, &request, list_entry);
    input_journal_begin(&writer.journal, &db);
    const bool is_accepted = workers_execute_requests(&writer, &batch);
    if (is_accepted && bytes.size > 0 && parameters.status == BATCH_COMMITTED && !is_duplicate) {
        check_outcome(&parameters);
    }
    workers_end_expired_games(&writer, now_seconds);
    input_journal_advance_fold(&writer.journal, &db);
    require_true(!is_accepted || !db.has_failed);
    buffer_free(&parameters.outcome);
    return is_accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct byte_reader reader = byte_reader_from_span((struct byte_span){data, size});
    int64_t now_seconds = 1'800'000'000;

    if (!db.sqlite) {
        open_database();
    }
    database_exec_script(&db, "BEGIN");
    for (bool is_accepted = true; is_accepted && reader.remaining_size > 0 && !reader.has_failed;) {
        const struct byte_span bytes = read_blob(&reader);

        now_seconds += bytes.size == 0 ? 600 : 1;
        read_as_outcome(bytes);
        is_accepted = commit_blob(bytes, now_seconds);
    }
    database_exec_script(&db, "ROLLBACK");
    (void)database_pop_error(&db, &(struct error){});
    input_journal_free(&writer.journal);
    writer.journal = (struct input_journal){};
    return 0;
}
