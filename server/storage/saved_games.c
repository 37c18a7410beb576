#include "server/storage/saved_games.h"

#include "common/base/memory.h"
#include "proto/tournament/tournament.h"
#include "server/storage/match_queries.h"
#include "server/storage/retention.h"
#include "server/storage/run_queries.h"

#include <string.h>

/* Returns false if the game is hidden or has no token. */
static bool read_resume_state(struct database *db, int64_t game_row_id, struct resume_state *state)
{
    sqlite3_stmt *statement =
        QUERY(db,
              "SELECT token, last_frame, is_local, time_held,"
              "  (SELECT nullif(max_pauses, ?3) FROM tournaments t JOIN entrants e"
              "    ON tournament = t.key WHERE e.key = entrant) FROM games "
              "WHERE key = ?1 AND length(token) = ?2 AND NOT hidden",
              SQL_INT(game_row_id), SQL_INT(sizeof(struct digest)), SQL_INT(NO_LIMIT));
    bool is_found = false;

    while (database_step_row(db, statement)) {
        *state = (struct resume_state){
            .last_frame = (uint32_t)sqlite3_column_int64(statement, 1),
            .is_client_simulated = sqlite3_column_int(statement, 2),
            .total_pause_ns = sqlite3_column_int64(statement, 3),
            .has_pause_limit = sqlite3_column_type(statement, 4) != SQLITE_NULL,
            .max_pause_count = (uint32_t)sqlite3_column_int64(statement, 4)};
        memcpy(&state->token_digest, get_column_blob(statement, 0).data,
               sizeof state->token_digest);
        is_found = true;
    }
    return is_found;
}

/* Gives the game the state in its own rows, which the input journal continues. */
static void read_initial_record(struct database *db, struct indexed_game *game)
{
    struct game_metadata metadata = {};
    struct resume_state resume_state = {};

    run_queries_read_metadata(db, game->row_id, ANY_GAME, &metadata);
    read_resume_state(db, game->row_id, &resume_state);
    resume_state.revision = game->revision;
    run_queries_read_tracks(db, game->row_id, &game->record.chunk);
    game->record.progress = saved_progress_from_state(&metadata, &resume_state);
    game->record.has_records = true;
}

struct journal_index saved_games_load(struct database *db, sqlite3_stmt *statement)
{
    struct journal_index index = {};

    journal_index_load_games(&index, db, statement);
    for (struct indexed_game *game = index.games; game; game = game->hh.next) {
        read_initial_record(db, game);
    }
    input_journal_read_segments(db, &index);
    return index;
}

bool saved_game_is_resumable(struct database *db, const struct indexed_game *game)
{
    return game->record.progress.frame_count > 0 &&
           read_resume_state(db, game->row_id, &(struct resume_state){}) &&
           !match_queries_find_seat(db, game->id).match_id[0];
}

struct interrupted_game saved_game_extract(struct database *db, struct indexed_game *game)
{
    struct buffer *tracks = game->record.chunk.tracks;
    struct interrupted_game interrupted = {.inputs = tracks[TRACK_INPUTS],
                                           .events = tracks[TRACK_EVENTS]};

    tracks[TRACK_INPUTS] = tracks[TRACK_EVENTS] = (struct buffer){};
    run_queries_read_metadata(db, game->row_id, ANY_GAME, &interrupted.metadata);
    read_resume_state(db, game->row_id, &interrupted.resume_state);
    saved_progress_copy_to_state(&game->record.progress, &interrupted.metadata,
                                 &interrupted.resume_state);
    return interrupted;
}

struct checkpoint *saved_game_create_result(struct interrupted_game *game)
{
    struct checkpoint *result = xcalloc(sizeof *result);

    *result = (struct checkpoint){
        .type = CHECKPOINT_RESULT,
        .metadata = game->metadata,
        .resume_state = game->resume_state,
        .chunk.tracks = {[TRACK_INPUTS] = game->inputs, [TRACK_EVENTS] = game->events}};
    game->inputs = game->events = (struct buffer){};
    return result;
}

/* A game has no frames if its first record is damaged. */
void saved_game_store_result(struct checkpoint_writer *writer, struct checkpoint *result)
{
    struct database *db = writer->db;

    if (result->metadata.frame_count > 0) {
        checkpoint_writer_write(writer, result);
        return;
    }
    retention_delete_game(db,
                          database_read_int64(db, QUERY(db, "SELECT key FROM games WHERE id = ?",
                                                        SQL_TEXT(result->metadata.id))));
}
