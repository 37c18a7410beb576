#include "server/storage/checkpoint_writer.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "proto/format/compress.h"
#include "proto/recording/game_config.h"
#include "server/storage/accounts.h"
#include "server/storage/bans.h"
#include "server/storage/copy_detection.h"
#include "server/storage/leaderboard.h"
#include "server/storage/match_queries.h"
#include "server/storage/retention.h"
#include "server/storage/run_queries.h"
#include "server/storage/schema.h"

#include <string.h>

struct game_row {
    int64_t row_id; /* 0 if the game was deleted, has another owner or already has its result */
    int64_t player_id;
    int64_t frame_count; /* how many frames are stored */
    bool is_hidden;
};

void checkpoint_writer_init(struct checkpoint_writer *writer, struct database *db,
                            const struct machine_driver *drivers,
                            const struct retention_policy *retention)
{
    *writer = (struct checkpoint_writer){.db = db, .drivers = drivers, .retention = *retention};
}

void checkpoint_writer_store_assets(struct checkpoint_writer *writer)
{
    struct database *db = writer->db;
    size_t driver_index = 0;

    for (const struct machine_driver *driver = writer->drivers; driver; driver = driver->next) {
        struct buffer compressed = {};
        compress_assets(&compressed, &driver->assets);
        writer->asset_row_ids[driver_index++] =
            database_read_int64(db, QUERY(db,
                                          "INSERT INTO arts (packed) VALUES (?) ON CONFLICT "
                                          "DO UPDATE SET key = key RETURNING key",
                                          SQL_BLOB(buffer_get_span(&compressed))));
        buffer_free(&compressed);
    }
}

/* Returns MAX_DRIVERS for an unknown driver_version. */
static size_t find_driver_index(const struct checkpoint_writer *writer, const char *driver_version)
{
    size_t driver_index = 0;

    for (const struct machine_driver *driver = writer->drivers; driver; driver = driver->next) {
        if (strcmp(driver->version, driver_version) == 0) {
            return driver_index;
        }
        driver_index++;
    }
    return MAX_DRIVERS;
}

bool checkpoint_writer_has_driver(const struct checkpoint_writer *writer,
                                  const char *driver_version)
{
    return find_driver_index(writer, driver_version) < MAX_DRIVERS;
}

/* Falls back to the built-in driver's assets for an unknown driver_version. */
static int64_t find_asset_row_id(const struct checkpoint_writer *writer, const char *driver_version)
{
    const size_t driver_index = find_driver_index(writer, driver_version);

    return writer->asset_row_ids[driver_index < MAX_DRIVERS ? driver_index : 0];
}

/* Returns 0 if the player has been deleted. The name in a match's game may be a former one, because
 * it was authenticated before the match began. */
static int64_t find_game_player(struct database *db, const struct game_metadata *game)
{
    const struct match_seat seat = match_queries_find_seat(db, game->id);
    const struct player_name name = player_name_from_string(game->name);

    return seat.match_id[0] ? seat.player_id : accounts_find_or_add_player(db, &name);
}

static void insert_game(struct checkpoint_writer *writer, const struct checkpoint *checkpoint)
{
    const struct game_metadata *game = &checkpoint->metadata;
    const struct digest *digest = &checkpoint->resume_state.token_digest;
    const struct byte_span token = {digest->bytes, checkpoint->is_server_bot ? 0 : sizeof *digest};
    const int64_t player_id = find_game_player(writer->db, game);

    if (!player_id) {
        EXECUTE(writer->db, "INSERT OR IGNORE INTO deleted_games VALUES (?, ?)", SQL_TEXT(game->id),
                SQL_INT(writer->worker_row_id));
        writer->journal.has_deleted_games = true;
        return;
    }
    EXECUTE(
        writer->db,
        "INSERT INTO games (id, name, bot, ruleset, settings, machine, art, started, player, token,"
        "  last_frame, worker, hidden, saved, finished, frames, score, level, holds, standing)"
        "SELECT ?, name, ?, ?, ?, ?, ?, ?, key, ?, ?, ?, ? * banned, 0, 0, 0, 0, 0, 0, 0 "
        "FROM players WHERE key = ? ON CONFLICT DO NOTHING",
        SQL_TEXT(game->id), SQL_INT(game->is_bot), SQL_TEXT(game->ruleset),
        SQL_TEXT(game->settings), SQL_TEXT(game->driver_version),
        SQL_INT(find_asset_row_id(writer, game->driver_version)), SQL_INT(game->started_at),
        SQL_BLOB(token), SQL_INT(checkpoint->resume_state.last_frame),
        SQL_INT(writer->worker_row_id), SQL_INT(HIDDEN_BY_BAN), SQL_INT(player_id));
}

/* Also sets checkpoint->intervention and the name in checkpoint->metadata. */
static struct game_row read_game_row(const struct checkpoint_writer *writer,
                                     struct checkpoint *checkpoint)
{
    struct database *db = writer->db;
    struct game_row row = {};
    enum game_intervention action = INTERVENTION_REMOVED;
    sqlite3_stmt *statement =
        QUERY(db,
              "SELECT key, player, hidden, name, length(token), finished, frames, bot,"
              "  worker <> ? OR revision <> ? FROM games WHERE id = ?",
              SQL_INT(writer->worker_row_id), SQL_INT(checkpoint->resume_state.revision),
              SQL_TEXT(checkpoint->metadata.id));

    while (database_step_row(db, statement)) {
        const bool has_token = sqlite3_column_int(statement, 4) > 0;
        /* A commit that was reported as failed may have succeeded and stored the result. */
        const bool is_finished = sqlite3_column_int(statement, 5);

        if (sqlite3_column_int(statement, 8)) {
            action = INTERVENTION_SUPERSEDED;
            continue;
        }
        row.row_id = is_finished ? 0 : sqlite3_column_int64(statement, 0);
        row.player_id = sqlite3_column_int64(statement, 1);
        row.frame_count = sqlite3_column_int64(statement, 6);
        checkpoint->metadata.is_bot |= sqlite3_column_int(statement, 7) != 0;
        row.is_hidden = sqlite3_column_int(statement, 2);
        STRING_COPY(checkpoint->metadata.name, get_column_text(statement, 3));
        if (!row.is_hidden) {
            const bool is_revoked = !has_token && !is_finished && !checkpoint->is_server_bot;
            action = is_revoked ? INTERVENTION_TOKEN_REVOKED : INTERVENTION_NONE;
        }
    }
    checkpoint->intervention = action;
    return row;
}

void checkpoint_writer_write_player_scores(struct checkpoint_writer *writer, int64_t game_row_id,
                                           const struct game_metadata *metadata)
{
    if (metadata->has_player_scores) {
        EXECUTE(writer->db, "UPDATE games SET (score_1, score_2) = (?, ?) WHERE key = ?",
                SQL_INT(metadata->player_scores[0]), SQL_INT(metadata->player_scores[1]),
                SQL_INT(game_row_id));
    }
}

static void update_game(struct checkpoint_writer *writer, int64_t game_row_id,
                        const struct checkpoint *checkpoint)
{
    const struct game_metadata *game = &checkpoint->metadata;

    EXECUTE(writer->db,
            "UPDATE games SET (saved, frames, score, level, holds, standing, is_local, time_held,"
            "  bot) = (?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE key = ?",
            SQL_INT(game->ended_at), SQL_INT(game->frame_count), SQL_INT(game->score),
            SQL_INT(game->level), SQL_INT(game->pause_count), SQL_INT(game->ranking_status),
            SQL_INT(checkpoint->resume_state.is_client_simulated),
            SQL_INT(checkpoint->resume_state.total_pause_ns), SQL_INT(game->is_bot),
            SQL_INT(game_row_id));
    checkpoint_writer_write_player_scores(writer, game_row_id, game);
}

static struct sql_parameter make_track_parameter(const struct chunk *chunk, enum track track)
{
    return SQL_BLOB(buffer_get_span(&chunk->tracks[track]));
}

static void append_to_frame_journal(struct database *db, int64_t game_row_id,
                                    const struct checkpoint *checkpoint)
{
    const struct chunk *chunk = &checkpoint->chunk;

    EXECUTE(db, "INSERT OR IGNORE INTO journal VALUES (?, ?, ?, ?, ?)", SQL_INT(game_row_id),
            SQL_INT(checkpoint->metadata.frame_count), make_track_parameter(chunk, TRACK_INPUTS),
            make_track_parameter(chunk, TRACK_EVENTS), make_track_parameter(chunk, TRACK_FRAMES));
}

/* The chunk supersedes the game's rows in `journal`. */
static void insert_chunk(struct database *db, int64_t game_row_id, uint32_t last_frame,
                         const struct chunk *chunk)
{
    struct buffer compressed = {};

    compress_block(&compressed, buffer_get_span(&chunk->tracks[TRACK_FRAMES]));
    EXECUTE(db, "INSERT OR IGNORE INTO chunks VALUES (?1, ?2, ?3, ?4, ?5, checksum_of(?3, ?4, ?5))",
            SQL_INT(game_row_id), SQL_INT(chunk_index_from_frame(last_frame)),
            make_track_parameter(chunk, TRACK_INPUTS), make_track_parameter(chunk, TRACK_EVENTS),
            SQL_BLOB(buffer_get_span(&compressed)));
    EXECUTE(db, "DELETE FROM journal WHERE game = ?", SQL_INT(game_row_id));
    buffer_free(&compressed);
}

/* A run has either all of its frames or none. A game that an older release started has frames up
 * to its interruption. */
static void store_result_tracks(struct database *db, struct game_row game,
                                const struct checkpoint *result)
{
    const uint32_t frame_count = result->metadata.frame_count;

    if (result->has_frames) {
        insert_chunk(db, game.row_id, frame_count, &result->chunk);
        return;
    }
    EXECUTE(db, "DELETE FROM input_segments WHERE game = ?", SQL_INT(game.row_id));
    if (game.frame_count > 0 && game.frame_count == frame_count) {
        struct chunk open_chunk = {};
        run_queries_read_open_chunk(db, game.row_id, &open_chunk);
        insert_chunk(db, game.row_id, frame_count, &open_chunk);
        chunk_free(&open_chunk);
        return;
    }
    if (game.frame_count > 0) {
        retention_delete_frames(db, game.row_id);
    }
    EXECUTE(db, "INSERT INTO tracks VALUES (?1, checksum_of(?2, ?3), ?2, ?3)", SQL_INT(game.row_id),
            make_track_parameter(&result->chunk, TRACK_INPUTS),
            make_track_parameter(&result->chunk, TRACK_EVENTS));
}

static void finish_game(struct checkpoint_writer *writer, struct game_row game,
                        struct checkpoint *result)
{
    struct database *db = writer->db;
    const bool is_exempt = match_queries_find_seat(db, result->metadata.id).has_person;

    store_result_tracks(db, game, result);
    if (game_metadata_is_versus(&result->metadata)) {
        result->metadata.ranking_status = RANKING_EXHIBITION;
    } else {
        copy_detection_check_result(db, result, game.row_id, game.player_id);
    }
    update_game(writer, game.row_id, result);
    EXECUTE(db,
            "UPDATE games SET finished = 1, token = x'', worker = 0,"
            "  exempt = ? OR entrant IS NOT NULL WHERE key = ?",
            SQL_INT(is_exempt), SQL_INT(game.row_id));
    if (!game.is_hidden) {
        leaderboard_add_run(db, &result->metadata, game.row_id, game.player_id);
    }
    retention_apply_policy(db, &writer->retention, result, game.row_id, game.player_id);
}

static void write_to_game_rows(struct checkpoint_writer *writer, struct game_row game,
                               struct checkpoint *checkpoint)
{
    struct database *db = writer->db;

    switch (checkpoint->type) {
    case CHECKPOINT_JOURNAL:
        update_game(writer, game.row_id, checkpoint);
        append_to_frame_journal(db, game.row_id, checkpoint);
        break;
    case CHECKPOINT_CHUNK:
        update_game(writer, game.row_id, checkpoint);
        insert_chunk(db, game.row_id, checkpoint->metadata.frame_count, &checkpoint->chunk);
        break;
    case CHECKPOINT_RESULT:
        finish_game(writer, game, checkpoint);
        break;
    case CHECKPOINT_OPENING:
        if (!game_metadata_is_versus(&checkpoint->metadata)) {
            copy_detection_register_opening(db, checkpoint->opening_digest, &checkpoint->metadata,
                                            game.player_id);
        }
        break;
    case CHECKPOINT_STATUS_QUERY:
        break;
    }
}

void checkpoint_writer_write(struct checkpoint_writer *writer, struct checkpoint *checkpoint)
{
    struct database *db = writer->db;

    if (checkpoint->is_first) {
        insert_game(writer, checkpoint);
    }
    if (checkpoint_is_journal_record(checkpoint)) {
        const struct journal_record record = journal_record_from_checkpoint(checkpoint);

        input_journal_append(&writer->journal, db, &record);
        return;
    }
    const struct game_row game = read_game_row(writer, checkpoint);
    struct error notice;
    if (game.is_hidden && checkpoint_has_outcome(checkpoint) &&
        !bans_check_name(db, game.player_id, &notice)) {
        checkpoint->ban_notice = xrealloc(checkpoint->ban_notice, sizeof notice);
        *checkpoint->ban_notice = notice;
    }
    if (game.row_id) {
        write_to_game_rows(writer, game, checkpoint);
    } else if (checkpoint->type == CHECKPOINT_RESULT) {
        EXECUTE(db, "DELETE FROM deleted_games WHERE id = ? AND worker = ?",
                SQL_TEXT(checkpoint->metadata.id), SQL_INT(writer->worker_row_id));
    }
}
