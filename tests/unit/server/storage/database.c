#include "server/storage/database.h"

#include "common/base/string.h"
#include "tests/support/test_harness.h"

TEST(statement_cache_grows_past_64_entries)
{
    static char statements[200][16];
    struct database db;

    database_open(&db, ":memory:", SQLITE_OPEN_READWRITE);
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        STRING_FORMAT(statements[i], "SELECT %zu", i);
        assert_int_equal(database_read_int64(&db, QUERY(&db, statements[i], NO_PARAMETERS)), i);
    }
    database_close(&db);
}

TEST(statement_on_table_with_partial_index_is_prepared_once)
{
    struct database db;

    database_open(&db, ":memory:", SQLITE_OPEN_READWRITE);
    database_exec_script(&db, "CREATE TABLE items (type, time); INSERT INTO items VALUES (1, 5);"
                              "CREATE INDEX items_by_time ON items (time) WHERE type = 1");
    for (int type = 0; type < 3; type++) {
        sqlite3_stmt *statement =
            QUERY(&db, "SELECT count(*) FROM items WHERE type = ? AND time > 0", SQL_INT(type));

        assert_int_equal(database_read_int64(&db, statement), type == 1);
        assert_int_equal(sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_REPREPARE, false), 0);
    }
    database_close(&db);
}
