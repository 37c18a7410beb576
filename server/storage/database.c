#include "server/storage/database.h"

#include "common/base/hash_table.h"
#include "common/base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>
#include <xxhash.h>

enum { BUSY_TIMEOUT_MS = 1000 };

struct cached_statement {
    const char *sql;
    sqlite3_stmt *statement;
    UT_hash_handle hh;
};

/* Records the first failure. Returns false if db has failed, now or earlier. */
static bool check_result(struct database *db, int result)
{
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE && !db->has_failed) {
        const int system_errno = sqlite3_system_errno(db->sqlite);
        const bool is_system_error =
            system_errno && (result == SQLITE_CANTOPEN || result == SQLITE_IOERR);
        db->has_failed = true;
        db->result_code = result;
        error_set(&db->error, ERROR_DATABASE, "%s%s%s", sqlite3_errmsg(db->sqlite),
                  is_system_error ? ": " : "", is_system_error ? strerror(system_errno) : "");
    }
    return !db->has_failed;
}

uint32_t update_checksum(uint32_t checksum, struct byte_span blob)
{
    return XXH32(blob.data, blob.size, checksum);
}

static void evaluate_checksum(sqlite3_context *call, int blob_count, sqlite3_value **blobs)
{
    uint32_t checksum = 0;

    for (int i = 0; i < blob_count; i++) {
        const void *data = sqlite3_value_blob(blobs[i]);
        checksum = update_checksum(checksum,
                                   (struct byte_span){data, (size_t)sqlite3_value_bytes(blobs[i])});
    }
    sqlite3_result_int64(call, checksum);
}

/* Memory statistics take a global lock for each allocation. The page cache's bulk allocation would
 * be repeated for each temporary table, as for every RETURNING clause. */
static void configure_library(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);
}

void database_open(struct database *db, const char *path, int flags)
{
    static uv_once_t configuration_guard = UV_ONCE_INIT;

    uv_once(&configuration_guard, configure_library);
    *db = (struct database){};
    if (check_result(db,
                     sqlite3_open_v2(path, &db->sqlite, flags | SQLITE_OPEN_NOMUTEX, nullptr))) {
        sqlite3_busy_timeout(db->sqlite, BUSY_TIMEOUT_MS);
        /* Otherwise a statement is prepared again at each execution if a parameter could select a
         * partial index. A query must have the condition of such an index as a literal. */
        sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_ENABLE_QPSG, 1, nullptr);
        sqlite3_create_function(db->sqlite, "checksum_of", -1, SQLITE_UTF8, nullptr,
                                evaluate_checksum, nullptr, nullptr);
    } else if (flags & SQLITE_OPEN_CREATE && sqlite3_system_errno(db->sqlite) == ENOENT) {
        /* If SQLite cannot create the file, it retries read-only and reports only that ENOENT. */
        error_set(&db->error, ERROR_IO, "its directory is missing or not writable");
    }
}

void database_close(struct database *db)
{
    struct cached_statement *entry = db->statement_cache;

    HASH_CLEAR(hh, db->statement_cache);
    while (entry) {
        struct cached_statement *next = entry->hh.next;
        sqlite3_finalize(entry->statement);
        free(entry);
        entry = next;
    }
    sqlite3_close(db->sqlite);
    *db = (struct database){};
}

void database_exec_script(struct database *db, const char *sql)
{
    if (!db->has_failed) {
        check_result(db, sqlite3_exec(db->sqlite, sql, nullptr, nullptr, nullptr));
    }
}

static sqlite3_stmt *get_prepared_statement(struct database *db, const char *sql)
{
    struct cached_statement *entry = nullptr;
    sqlite3_stmt *statement = nullptr;

    HASH_FIND_PTR(db->statement_cache, &sql, entry);
    if (entry) {
        return entry->statement;
    }
    if (check_result(db, sqlite3_prepare_v2(db->sqlite, sql, -1, &statement, nullptr))) {
        entry = xcalloc(sizeof *entry);
        entry->sql = sql;
        entry->statement = statement;
        HASH_ADD_PTR(db->statement_cache, sql, entry);
    }
    return statement;
}

static int bind_parameter(sqlite3_stmt *statement, int index, const struct sql_parameter *parameter)
{
    if (parameter->type == SQL_PARAMETER_INTEGER) {
        return sqlite3_bind_int64(statement, index, parameter->integer);
    }
    if (parameter->type == SQL_PARAMETER_REAL) {
        return sqlite3_bind_double(statement, index, parameter->real);
    }
    /* A null pointer would bind NULL instead of an empty value. */
    const char *data = parameter->bytes.data ? (const char *)parameter->bytes.data : "";
    if (parameter->type == SQL_PARAMETER_TEXT) {
        return sqlite3_bind_text(statement, index, data, (int)parameter->bytes.size, SQLITE_STATIC);
    }
    return sqlite3_bind_blob64(statement, index, data, parameter->bytes.size, SQLITE_STATIC);
}

sqlite3_stmt *database_bind_query(struct database *db, const char *sql,
                                  const struct sql_parameter *parameters)
{
    sqlite3_stmt *statement = db->has_failed ? nullptr : get_prepared_statement(db, sql);

    for (int i = 0; !db->has_failed && parameters[i].type != SQL_PARAMETER_END; i++) {
        check_result(db, bind_parameter(statement, i + 1, &parameters[i]));
    }
    return statement;
}

bool database_step_row(struct database *db, sqlite3_stmt *statement)
{
    const int result = db->has_failed ? SQLITE_DONE : sqlite3_step(statement);

    if (result != SQLITE_ROW) {
        check_result(db, result);
        sqlite3_reset(statement);
    }
    return result == SQLITE_ROW;
}

int64_t database_read_int64(struct database *db, sqlite3_stmt *statement)
{
    int64_t value = 0;

    while (database_step_row(db, statement)) {
        value = sqlite3_column_int64(statement, 0);
    }
    return value;
}

bool database_read_blobs(struct database *db, sqlite3_stmt *statement, struct buffer *output)
{
    bool has_row = false;

    while (database_step_row(db, statement)) {
        write_bytes(output, get_column_blob(statement, 0));
        has_row = true;
    }
    return has_row;
}

struct row_id_list database_read_row_ids(struct database *db, sqlite3_stmt *statement)
{
    struct row_id_list list = {};

    while (database_step_row(db, statement)) {
        row_id_list_append(&list, sqlite3_column_int64(statement, 0));
    }
    return list;
}

void database_copy(struct database *db, const struct database *source)
{
    sqlite3_backup *backup =
        db->has_failed ? nullptr : sqlite3_backup_init(db->sqlite, "main", source->sqlite, "main");

    if (backup) {
        sqlite3_backup_step(backup, -1);
    }
    check_result(db, backup ? sqlite3_backup_finish(backup) : SQLITE_ERROR);
}

const char *get_column_text(sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

struct byte_span get_column_blob(sqlite3_stmt *row, int column)
{
    const uint8_t *data = sqlite3_column_blob(row, column);
    return (struct byte_span){data, (size_t)sqlite3_column_bytes(row, column)};
}

bool database_has_disk_error(const struct database *db)
{
    return db->result_code == SQLITE_FULL || db->result_code == SQLITE_IOERR ||
           db->result_code == SQLITE_READONLY || db->result_code == SQLITE_CANTOPEN;
}

bool database_pop_error(struct database *db, struct error *error)
{
    if (!db->has_failed) {
        return true;
    }
    if (db->sqlite && !sqlite3_get_autocommit(db->sqlite)) {
        sqlite3_exec(db->sqlite, "ROLLBACK", nullptr, nullptr, nullptr);
    }
    *error = db->error;
    db->has_failed = false;
    return false;
}
