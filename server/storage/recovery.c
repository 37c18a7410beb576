#include "server/storage/recovery.h"

#include "proto/recording/player_scores.h"
#include "server/storage/match_writer.h"
#include "server/storage/run_queries.h"
#include "server/storage/saved_games.h"
#include "server/storage/schema.h"

void recovery_restore_games(struct recovery *recovery, struct database *db, restore_cb *restore,
                            void *user_data)
{
    struct journal_index index = saved_games_load(
        db, QUERY(db,
                  "SELECT " INDEXED_GAME_COLUMNS " FROM games INDEXED BY games_by_time "
                  "WHERE finished = 0 AND worker = 0 ORDER BY key",
                  NO_PARAMETERS));
    struct checkpoint **next_result = &recovery->first_result;

    recovery_free(recovery);
    input_journal_read_rows(db, &index, 0);
    for (struct indexed_game *game = index.games; game; game = game->hh.next) {
        struct interrupted_game interrupted = saved_game_extract(db, game);

        if (!saved_game_is_resumable(db, game) || db->has_failed ||
            !restore(user_data, &interrupted)) {
            *next_result = saved_game_create_result(&interrupted);
            next_result = &STAILQ_NEXT(*next_result, list_entry);
        }
        interrupted_game_free(&interrupted);
    }
    journal_index_free(&index);
}

/* Two-player runs from before schema version 3 have only the last active player's score. */
static void add_missing_player_scores(struct checkpoint_writer *writer)
{
    struct database *db = writer->db;
    struct row_id_list games =
        database_read_row_ids(db, QUERY(db,
                                        "SELECT key FROM games INDEXED BY games_without_scores "
                                        "WHERE finished = 1 AND " WITHOUT_PLAYER_SCORES,
                                        NO_PARAMETERS));

    for (size_t i = 0; i < row_id_list_get_length(&games); i++) {
        const int64_t game_row_id = row_id_list_get(&games, i);
        struct game_metadata metadata = {};
        struct chunk recording = {};

        run_queries_read_metadata(db, game_row_id, ANY_GAME, &metadata);
        run_queries_read_tracks(db, game_row_id, &recording);
        player_scores_compute(&metadata, writer->drivers,
                              buffer_get_span(&recording.tracks[TRACK_INPUTS]));
        checkpoint_writer_write_player_scores(writer, game_row_id, &metadata);
        chunk_free(&recording);
    }
    row_id_list_free(&games);
}

void recovery_finish(const struct recovery *recovery, struct checkpoint_writer *writer)
{
    for (struct checkpoint *result = recovery->first_result; result;
         result = STAILQ_NEXT(result, list_entry)) {
        saved_game_store_result(writer, result);
    }
    EXECUTE(writer->db, "DELETE FROM deleted_games WHERE worker = 0", NO_PARAMETERS);
    match_writer_void_running_matches(writer->db, 0);
    add_missing_player_scores(writer);
}

void recovery_free(struct recovery *recovery)
{
    while (recovery->first_result) {
        struct checkpoint *result = recovery->first_result;
        recovery->first_result = STAILQ_NEXT(result, list_entry);
        checkpoint_free(result);
    }
}
