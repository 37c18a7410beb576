/* The simulation's database, and the HTTP API that reads it. */
#include "common/base/error.h"
#include "common/base/string.h"
#include "proto/recording/frame_encoder.h"
#include "proto/recording/verify.h"
#include "tests/support/simulated_network/internal.h"

#include <sqlite3.h>

void simulation_commit_pending_batch(void)
{
    struct write_batch *batch = simulation.pending_batch;

    simulation.pending_batch = nullptr;
    storage_write_batch(simulation.storage, batch);
    if (!batch->is_committed && !simulation.fail_commits) {
        fail_msg("%s", batch->error.message);
    }
    for (struct checkpoint *checkpoint = STAILQ_FIRST(&batch->checkpoints); checkpoint;
         checkpoint = STAILQ_NEXT(checkpoint, list_entry)) {
        simulation.committed_result_count +=
            batch->is_committed && checkpoint->type == CHECKPOINT_RESULT;
    }
}

/* As an SQLite commit hook, a nonzero result turns the commit into a rollback. */
static int should_fail_commit(void *)
{
    return simulation.fail_commits;
}

static int ignore_synchronous_pragma(void *, int action, const char *name, const char *,
                                     const char *, const char *)
{
    return action == SQLITE_PRAGMA && strcmp(name, "synchronous") == 0 ? SQLITE_IGNORE : SQLITE_OK;
}

int configure_connection(sqlite3 *db, char **, const struct sqlite3_api_routines *)
{
    sqlite3_exec(db, "PRAGMA synchronous = OFF", nullptr, nullptr, nullptr);
    sqlite3_commit_hook(db, should_fail_commit, nullptr);
    return sqlite3_set_authorizer(db, ignore_synchronous_pragma, nullptr);
}

static void serve_chunk(const char *game_id, uint32_t chunk_index, struct buffer *body)
{
    struct replay replay = {};
    struct error error = {};
    const bool is_live = simulation.topology
                             ? simulation.topology->copy_game_inputs(game_id, &replay)
                             : server_core_copy_game_inputs(simulation.server, game_id, &replay);

    if (!is_live && !storage_read_replay(simulation.storage, game_id, &replay, &error)) {
        assert_true(
            storage_read_frame_data(simulation.storage, game_id, chunk_index, body, &error) ||
            error.code == ERROR_NOT_FOUND);
    } else if (chunk_index < (is_live ? replay.metadata.frame_count / CHUNK_FRAMES
                                      : chunk_count_from_frames(replay.metadata.frame_count))) {
        assert_true(replay_encode_frames(&replay, &simulation.driver->base, &error));
        write_bytes(body, replay_get_compressed_frame_data(&replay, chunk_index));
    }
    replay_free(&replay);
}

void serve_fetch(const char *path, struct buffer *body)
{
    static const char chunk_prefix[] = "/api/games/";
    static const char run_prefix[] = "/api/runs/";
    const bool is_chunk = strncmp(path, chunk_prefix, strlen(chunk_prefix)) == 0;
    const char *id_start = path + strlen(is_chunk ? chunk_prefix : run_prefix);
    char game_id[ID_SIZE];
    uint32_t chunk_index = 0;

    STRING_FORMAT(game_id, "%.*s", (int)strcspn(id_start, "/."), id_start);
    if (is_chunk) {
        assert_true(parse_number(strrchr(path, '/') + 1, UINT32_MAX, &chunk_index));
        serve_chunk(game_id, chunk_index, body);
    } else if (load_replay_by_id(game_id)->metadata.frame_count > 0) {
        replay_write(body, &simulation.loaded_replay);
    }
}

static void fail_on_problem(void *, const char *subject, const char *description)
{
    fail_msg("%s: %s", subject, description);
}

static void verify_run(void *run_count, const struct replay *replay)
{
    struct error error = {};

    if (!verify_replay(&simulation.driver->base, replay, &error)) {
        fail_on_problem(nullptr, replay->metadata.id, error.message);
    }
    ++*(size_t *)run_count;
}

size_t simulation_check_database(void)
{
    size_t run_count = 0;

    assert_true(storage_check_integrity(
        simulation.storage, &(struct check_callbacks){&run_count, fail_on_problem, verify_run},
        &(struct error){}));
    return run_count;
}

const struct replay *load_replay_by_id(const char *run_id)
{
    struct error error = {};

    replay_free(&simulation.loaded_replay);
    assert_true(
        storage_read_replay(simulation.storage, run_id, &simulation.loaded_replay, &error) ||
        error.code == ERROR_NOT_FOUND);
    assert_true(simulation.loaded_replay.metadata.frame_count == 0 ||
                replay_encode_frames(&simulation.loaded_replay, &simulation.driver->base, &error));
    return &simulation.loaded_replay;
}

const struct replay *load_client_replay(const struct test_client *client)
{
    assert_int_not_equal(load_replay_by_id(client->session.player.game_id)->metadata.frame_count,
                         0);
    return &simulation.loaded_replay;
}
