/* Opens the database and defines the write transactions. The SQL is in the other modules. */
#include "server/storage/storage.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/storage/batch_executor.h"
#include "server/storage/entry_blocks.h"
#include "server/storage/integrity_check.h"
#include "server/storage/moderation.h"
#include "server/storage/periods.h"
#include "server/storage/recovery.h"
#include "server/storage/run_sync.h"
#include "server/storage/schema.h"
#include "server/storage/storage_connections.h"
#include "server/storage/tournament_sync.h"
#include "server/storage/workers.h"

#include <stdlib.h>

#define WRITER_PRAGMAS "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;" CACHE_SIZE_PRAGMA

/* The most time that a batch spends on the runs of a renamed or banned player. */
static constexpr uint64_t RUN_SYNC_STEP_NS = 20 * NANOSECONDS_PER_MILLISECOND;

struct storage {
    struct connection_pool connections;
    struct checkpoint_writer checkpoint_writer;
    struct recovery recovery;
    struct run_sync run_sync;
    bool is_initialized; /* the startup transaction has been committed */
    char server_id[ID_SIZE];
};

/* The startup transaction is idempotent. */
[[nodiscard]] static bool commit_startup_transaction(struct storage *storage, struct error *error)
{
    struct database *db = &storage->connections.writer;
    char server_id[ID_SIZE];

    /* The WAL grows while a backup is reading. journal_size_limit truncates it afterwards. */
    database_exec_script(
        db, "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 67108864;" WRITER_PRAGMAS
            "BEGIN IMMEDIATE");
    schema_migrate(db);
    checkpoint_writer_store_assets(&storage->checkpoint_writer);
    generate_random_id(server_id, sizeof server_id);
    EXECUTE(db, "INSERT INTO server (id) SELECT ? WHERE NOT EXISTS (SELECT * FROM server)",
            SQL_TEXT(server_id));
    periods_record_time_zone(db);
    recovery_finish(&storage->recovery, &storage->checkpoint_writer);
    database_exec_script(db, "COMMIT");
    connection_pool_record_wal_inode(&storage->connections);
    return database_pop_error(db, error);
}

/* Opens the write connection and commits the startup transaction, unless that has been done. */
[[nodiscard]] static bool prepare_writer(struct storage *storage, struct error *error)
{
    if (!connection_pool_ensure_writer(&storage->connections, error)) {
        return false;
    }
    if (!storage->is_initialized) {
        storage->is_initialized = commit_startup_transaction(storage, error);
    }
    if (storage->is_initialized) {
        recovery_free(&storage->recovery);
    }
    return storage->is_initialized;
}

[[nodiscard]] static bool read_server_id(struct storage *storage, struct error *error)
{
    struct database *db = connection_pool_begin_read(&storage->connections);
    sqlite3_stmt *statement = QUERY(db, "SELECT id FROM server", NO_PARAMETERS);

    while (database_step_row(db, statement)) {
        STRING_COPY(storage->server_id, get_column_text(statement, 0));
    }
    return connection_pool_end_read(&storage->connections, db, error);
}

[[nodiscard]] static bool open_exclusive(struct storage *storage, struct error *error)
{
    int64_t version = 0;

    if (!connection_pool_open_exclusive(&storage->connections, &version, error)) {
        return false;
    }
    /* On a full disk, a database that needs no migration can still be read. */
    if (!prepare_writer(storage, error) &&
        (version < SCHEMA_VERSION || !connection_pool_is_out_of_space(&storage->connections))) {
        return false;
    }
    connection_pool_prepare_readers(&storage->connections);
    return read_server_id(storage, error);
}

[[nodiscard]] static bool open_shared(struct storage *storage, bool is_writable,
                                      struct error *error)
{
    struct database *db = &storage->connections.writer;

    if (!connection_pool_open_shared(&storage->connections, is_writable, error)) {
        return false;
    }
    periods_adopt_time_zone(db);
    database_exec_script(db, is_writable ? WRITER_PRAGMAS "PRAGMA busy_timeout = 10000"
                                         : "PRAGMA query_only = ON");
    return database_pop_error(db, error);
}

static struct storage *create_storage(const char *path)
{
    struct storage *storage = xcalloc(sizeof *storage);

    connection_pool_init(&storage->connections, path);
    return storage;
}

struct storage *storage_open(const char *path, const struct machine_driver *drivers,
                             const struct retention_policy *retention, struct error *error)
{
    struct storage *storage = create_storage(path);

    checkpoint_writer_init(&storage->checkpoint_writer, &storage->connections.writer, drivers,
                           retention);
    if (!open_exclusive(storage, error)) {
        add_database_error_context(error, path);
        storage_close(storage);
        return nullptr;
    }
    return storage;
}

struct storage *storage_open_shared(const char *path, bool is_writable, struct error *error)
{
    struct storage *storage = create_storage(path);

    if (!open_shared(storage, is_writable, error)) {
        add_database_error_context(error, path);
        storage_close(storage);
        return nullptr;
    }
    return storage;
}

void storage_close(struct storage *storage)
{
    if (!storage) {
        return;
    }
    connection_pool_close(&storage->connections);
    recovery_free(&storage->recovery);
    run_sync_reset(&storage->run_sync);
    input_journal_free(&storage->checkpoint_writer.journal);
    free(storage);
}

const char *storage_get_server_id(const struct storage *storage)
{
    return storage->server_id;
}

struct connection_pool *storage_get_connections(struct storage *storage)
{
    return &storage->connections;
}

bool storage_recover_games(struct storage *storage, restore_cb *restore, void *user_data,
                           struct error *error)
{
    struct database *db = connection_pool_begin_read(&storage->connections);

    recovery_restore_games(&storage->recovery, db, restore, user_data);
    if (!connection_pool_end_read(&storage->connections, db, error)) {
        return false;
    }
    /* The startup transaction ends the unrestored games. On a full disk, each batch retries it. */
    storage->is_initialized = false;
    return prepare_writer(storage, error) || connection_pool_is_out_of_space(&storage->connections);
}

bool storage_read_workers(struct storage *storage, struct worker_list *list, struct error *error)
{
    struct database *db = connection_pool_begin_read(&storage->connections);

    workers_read_list(db, list);
    return connection_pool_end_read(&storage->connections, db, error);
}

bool storage_take_over_workers(struct storage *storage, int64_t now_seconds, struct error *error)
{
    struct database *db = connection_pool_begin_read(&storage->connections);
    const bool is_needed = workers_need_takeover(db);

    if (!connection_pool_end_read(&storage->connections, db, error)) {
        return false;
    }
    if (!is_needed) {
        return true;
    }
    if (!prepare_writer(storage, error)) {
        return false;
    }
    db = &storage->connections.writer;
    database_exec_script(db, "BEGIN IMMEDIATE");
    workers_take_over_games(&storage->checkpoint_writer, now_seconds);
    database_exec_script(db, "COMMIT");
    return database_pop_error(db, error);
}

/* Rolls back, and discards the state that was derived from the transaction. */
static void abandon_transaction(struct storage *storage, struct error *error)
{
    (void)database_pop_error(&storage->connections.writer, error);
    run_sync_reset(&storage->run_sync);
    input_journal_roll_back(&storage->checkpoint_writer.journal);
}

static void begin_write_transaction(struct storage *storage, const struct write_batch *batch,
                                    bool has_expired_rows)
{
    struct database *db = &storage->connections.writer;

    database_exec_script(db, "BEGIN IMMEDIATE");
    if (has_expired_rows) {
        moderation_expire_rows(db, batch->unix_seconds);
    }
    if (batch->is_probe) {
        EXECUTE(db, "UPDATE server SET probes = probes + 1", NO_PARAMETERS);
    }
    input_journal_begin(&storage->checkpoint_writer.journal, db);
}

static void execute_batch(struct storage *storage, struct write_batch *batch, bool has_expired_rows)
{
    struct database *db = &storage->connections.writer;
    struct checkpoint_writer *writer = &storage->checkpoint_writer;

    begin_write_transaction(storage, batch, has_expired_rows);
    while (!workers_execute_requests(writer, batch)) {
        abandon_transaction(storage, &(struct error){});
        begin_write_transaction(storage, batch, has_expired_rows);
    }
    workers_end_expired_games(writer, batch->unix_seconds);
    batch_executor_run(writer, batch, (struct byte_span){});
    input_journal_advance_fold(&writer->journal, db);
    batch->has_backlog = run_sync_run_step(&storage->run_sync, db, uv_hrtime() + RUN_SYNC_STEP_NS);
    entry_blocks_refresh_one(db);
}

[[nodiscard]] static bool commit_batch(struct storage *storage, struct write_batch *batch,
                                       struct error *error)
{
    struct database *db = &storage->connections.writer;

    if (!prepare_writer(storage, error) ||
        !connection_pool_check_files(&storage->connections, error)) {
        return false;
    }
    const bool has_expired_rows = moderation_has_expired_rows(db, batch->unix_seconds);
    batch->has_backlog = false;
    if (write_batch_is_poll(batch) && !has_expired_rows && !run_sync_has_work(db) &&
        !workers_have_expired_games(db, batch->unix_seconds)) {
        database_exec_script(db, "BEGIN");
    } else {
        execute_batch(storage, batch, has_expired_rows);
    }
    batch->moderation_count = moderation_read_command_count(db);
    batch->tournament_status = tournament_read_status(db);
    database_exec_script(db, "COMMIT");
    if (db->has_failed) {
        abandon_transaction(storage, error);
        return false;
    }
    return connection_pool_check_files(&storage->connections, error);
}

void storage_write_batch(struct storage *storage, struct write_batch *batch)
{
    batch->is_committed = commit_batch(storage, batch, &batch->error);
}

bool storage_execute_admin_command(struct storage *storage, struct admin_command *command,
                                   struct error *error)
{
    return moderation_execute_command(&storage->connections.writer, command, error);
}

json_t *storage_read_moderation_list(struct storage *storage, const struct moderation_query *query,
                                     struct error *error)
{
    struct database *db = &storage->connections.writer;
    json_t *rows = moderation_lists_read_rows(db, query);

    if (!database_pop_error(db, error)) {
        json_decref(rows);
        return nullptr;
    }
    return rows;
}

bool storage_check_integrity(struct storage *storage, const struct check_callbacks *callbacks,
                             struct error *error)
{
    return integrity_check_run(&storage->connections.writer, callbacks, error);
}
