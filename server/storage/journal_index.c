#include "server/storage/journal_index.h"

#include "common/base/memory.h"
#include "common/base/string.h"

void journal_index_load_games(struct journal_index *index, struct database *db,
                              sqlite3_stmt *statement)
{
    while (database_step_row(db, statement)) {
        struct indexed_game *game = xcalloc(sizeof *game);
        game->row_id = sqlite3_column_int64(statement, 0);
        STRING_COPY(game->id, get_column_text(statement, 1));
        game->revision = sqlite3_column_int64(statement, 2);
        HASH_ADD_STR(index->games, id, game);
    }
}

void journal_index_add_records(struct journal_index *index, struct byte_span records,
                               int64_t checksum)
{
    struct byte_reader reader = byte_reader_from_span(records);
    struct journal_record record;

    if (update_checksum(0, records) != checksum) {
        return;
    }
    while (journal_record_read(&reader, &record)) {
        struct indexed_game *game = nullptr;
        HASH_FIND(hh, index->games, record.game_id.data, (unsigned)record.game_id.size, game);
        if (game && record.progress.revision == game->revision) {
            game->has_journal_records = true;
            merged_record_add(&game->record, &record);
        }
    }
}

void journal_index_free(struct journal_index *index)
{
    struct indexed_game *game = index->games;

    HASH_CLEAR(hh, index->games);
    while (game) {
        struct indexed_game *next = game->hh.next;
        chunk_free(&game->record.chunk);
        free(game);
        game = next;
    }
}
