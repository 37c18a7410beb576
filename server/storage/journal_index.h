/* The live games, each with the concatenation of the journal records that were read for it. */
#ifndef PAKU_SERVER_STORAGE_JOURNAL_INDEX_H
#define PAKU_SERVER_STORAGE_JOURNAL_INDEX_H

#include "common/base/hash_table.h"
#include "server/storage/database.h"
#include "server/storage/journal_record.h"

struct indexed_game {
    UT_hash_handle hh; /* hh.next is the game with the next row id */
    char id[ID_SIZE];
    int64_t row_id, revision;
    bool has_journal_records; /* unlike a game that stores frames */
    struct merged_record record;
};

/* A zero-initialized struct is empty. */
struct journal_index {
    struct indexed_game *games; /* uthash table, keyed by id */
};

/* Adds the games that statement selects, without records. Its columns are INDEXED_GAME_COLUMNS. */
#define INDEXED_GAME_COLUMNS "key, id, revision"
void journal_index_load_games(struct journal_index *index, struct database *db,
                              sqlite3_stmt *statement);

/* Adds the records in `records` to their games, and ignores those of other games and those of a
 * superseded revision. Does nothing unless they match checksum. */
void journal_index_add_records(struct journal_index *index, struct byte_span records,
                               int64_t checksum);

/* Leaves the index empty. */
void journal_index_free(struct journal_index *index);

#endif
