#include "server/storage/storage.h"

#include "common/base/string.h"
#include "server/storage/journal_fold.h"
#include "server/storage/tournament_actions.h"
#include "tests/support/game_fixtures.h"
#include "tests/support/storage_fixtures.h"
#include "tests/support/test_harness.h"
#include "tests/support/worker_fixtures.h"

enum { GAME_COUNT = 6, ORPHAN_TTL_SECONDS = 600 };
enum server_index { PRIMARY, WORKER_A, WORKER_B, WORKER_C, SERVER_COUNT };

/* What has been committed of a game. Its id is its index, and its player is "pINDEX". */
struct model_game {
    struct game_metadata metadata;
    struct resume_state resume_state;
    struct chunk recording;
    bool has_frames;
    enum server_index owner;
};

static struct cluster_model {
    char path[32];
    struct storage *storage;
    int64_t now_seconds;
    int64_t saved_at; /* the time in checkpoints, which starts folds */
    uint32_t random_state;
    uint32_t max_increment_size;
    struct batch_header headers[SERVER_COUNT]; /* of each worker's latest batch */
    struct model_game games[GAME_COUNT];
    size_t restored_count;
} model;

static void set_up(uint32_t seed)
{
    static unsigned database_count;

    model = (struct cluster_model){.now_seconds = SUNDAY,
                                   .saved_at = SUNDAY,
                                   .random_state = seed,
                                   .max_increment_size = 20,
                                   .headers = {[WORKER_A].worker_id = "a",
                                               [WORKER_B].worker_id = "b",
                                               [WORKER_C].worker_id = "c"}};
    STRING_FORMAT(model.path, "workers-%u.db", database_count++);
    model.storage = open_test_storage(model.path);
    for (int i = 0; i < GAME_COUNT; i++) {
        struct model_game *game = &model.games[i];

        *game = (struct model_game){.metadata = make_run("", "", 0, 0, 0),
                                    .resume_state.token_digest = hash_secret("token"),
                                    .has_frames = i % 3 == 2,
                                    .owner = WORKER_A};
        game->metadata.has_player_scores = i % 2;
        STRING_FORMAT(game->metadata.id, "%d", i);
        STRING_FORMAT(game->metadata.name, "p%d", i);
        STRING_COPY(game->metadata.driver_version, get_driver()->version);
    }
}

static void fail_on_problem(void *, const char *subject, const char *description)
{
    fail_msg("%s: %s", subject, description);
}

static void ignore_run(void *, const struct replay *)
{
}

static void tear_down(void)
{
    const struct check_callbacks callbacks = {.on_problem = fail_on_problem, .on_run = ignore_run};

    assert_true(storage_check_integrity(model.storage, &callbacks, &(struct error){}));
    storage_close(model.storage);
    for (int i = 0; i < GAME_COUNT; i++) {
        chunk_free(&model.games[i].recording);
    }
}

static int64_t query_model(const char *sql)
{
    return query_integer(model.path, sql);
}

/* checkpoint and request may be null. */
static void init_batch(struct write_batch *batch, struct checkpoint *checkpoint,
                       struct storage_request *request)
{
    *batch = (struct write_batch){.unix_seconds = model.now_seconds};
    write_batch_init(batch);
    if (checkpoint) {
        STAILQ_INSERT_TAIL(&batch->checkpoints, checkpoint, list_entry);
    }
    if (request) {
        request->unix_seconds = model.now_seconds;
        STAILQ_INSERT_TAIL(&batch->requests, request, list_entry);
    }
}

static void commit_on_primary(struct checkpoint *checkpoint, struct storage_request *request)
{
    struct write_batch batch;

    init_batch(&batch, checkpoint, request);
    storage_write_batch(model.storage, &batch);
    assert_string_equal(batch.is_committed ? "" : batch.error.message, "");
}

/* Applies the outcome to contents if the batch is committed. */
static enum batch_status deliver_batch(struct batch_header header, struct write_batch *contents)
{
    struct buffer encoded = encode_worker_batch(&header, contents);
    struct worker_request parameters = {.batch = buffer_get_span(&encoded)};

    STRING_COPY(parameters.worker.id, header.worker_id);
    commit_on_primary(nullptr, &(struct storage_request){.type = REQUEST_COMMIT_WORKER_BATCH,
                                                         .worker_request = &parameters});
    assert_true(parameters.status != BATCH_COMMITTED ||
                worker_batch_read_outcome(buffer_get_span(&parameters.outcome), contents));
    buffer_free(&parameters.outcome);
    buffer_free(&encoded);
    return parameters.status;
}

static struct batch_header get_next_header(enum server_index worker)
{
    struct batch_header *header = &model.headers[worker];

    header->confirmed_sequence = header->sequence++;
    header->state = WORKER_ACTIVE;
    return *header;
}

static void commit_on_server(enum server_index server, struct checkpoint *checkpoint,
                             struct storage_request *request)
{
    struct write_batch contents;

    if (server == PRIMARY) {
        commit_on_primary(checkpoint, request);
        return;
    }
    init_batch(&contents, checkpoint, request);
    assert_int_equal(deliver_batch(get_next_header(server), &contents), BATCH_COMMITTED);
}

static struct worker_entry mark_worker_down(enum server_index worker)
{
    struct worker_request parameters = {};

    STRING_COPY(parameters.worker.id, model.headers[worker].worker_id);
    commit_on_primary(nullptr, &(struct storage_request){.type = REQUEST_MARK_WORKER_DOWN,
                                                         .worker_request = &parameters});
    model.headers[worker].state = WORKER_DOWN;
    return parameters.worker;
}

static void advance_time(int64_t seconds)
{
    model.now_seconds += seconds;
    commit_on_primary(nullptr, nullptr);
}

/* Advances the game, and returns its journal checkpoint. */
static struct checkpoint generate_checkpoint(struct model_game *game)
{
    struct game_metadata *metadata = &game->metadata;
    struct checkpoint checkpoint = {.is_first = metadata->frame_count == 0,
                                    .has_frames = game->has_frames,
                                    .input_offset =
                                        (uint32_t)game->recording.tracks[TRACK_INPUTS].size};
    struct buffer *increment = &checkpoint.chunk.tracks[TRACK_INPUTS];

    metadata->frame_count += 1 + get_random_below(&model.random_state, 3);
    metadata->score += get_random_below(&model.random_state, 100);
    metadata->player_scores[1] = metadata->has_player_scores ? metadata->score / 2 : 0;
    metadata->ended_at = model.saved_at;
    checkpoint.metadata = *metadata;
    checkpoint.resume_state = game->resume_state;
    for (const uint32_t size = 1 + get_random_below(&model.random_state, model.max_increment_size);
         increment->size < size;) {
        write_format(increment, "<%s:%08x>", metadata->name,
                     get_random_below(&model.random_state, UINT32_MAX));
    }
    write_bytes(&game->recording.tracks[TRACK_INPUTS], buffer_get_span(increment));
    return checkpoint;
}

static void advance_game(struct model_game *game)
{
    struct checkpoint checkpoint = generate_checkpoint(game);

    commit_on_server(game->owner, &checkpoint, nullptr);
    chunk_free(&checkpoint.chunk);
}

/* Sends a checkpoint from a former owner. It would continue the game if it were not rejected. */
static enum game_intervention send_stale_checkpoint(const struct model_game *game,
                                                    enum server_index server, int64_t revision,
                                                    enum checkpoint_type type)
{
    struct model_game copy = *game;

    copy.recording = (struct chunk){};
    copy.resume_state.revision = revision;
    struct checkpoint checkpoint = generate_checkpoint(&copy);
    checkpoint.type = type;
    checkpoint.input_offset = (uint32_t)game->recording.tracks[TRACK_INPUTS].size;
    commit_on_server(server, &checkpoint, nullptr);
    chunk_free(&checkpoint.chunk);
    chunk_free(&copy.recording);
    return checkpoint.intervention;
}

static enum game_intervention query_status(const struct model_game *game)
{
    return send_stale_checkpoint(game, game->owner, game->resume_state.revision,
                                 CHECKPOINT_STATUS_QUERY);
}

static void assert_game_equal(const struct interrupted_game *actual,
                              const struct model_game *expected)
{
    assert_int_equal(actual->metadata.frame_count, expected->metadata.frame_count);
    assert_int_equal(actual->metadata.score, expected->metadata.score);
    assert_int_equal(actual->metadata.has_player_scores, expected->metadata.has_player_scores);
    assert_int_equal(actual->metadata.player_scores[1], expected->metadata.player_scores[1]);
    assert_true(byte_span_equals(buffer_get_span(&actual->inputs),
                                 buffer_get_span(&expected->recording.tracks[TRACK_INPUTS])));
}

static struct storage_request make_adoption_request(const struct model_game *game,
                                                    struct interrupted_game *adopted)
{
    struct storage_request request = {.type = REQUEST_ADOPT_GAME,
                                      .token_digest = game->resume_state.token_digest,
                                      .adopted_game = adopted};

    STRING_COPY(request.run.id, game->metadata.id);
    return request;
}

/* If the game is adopted, it must have all that was committed. */
static enum storage_result adopt_game(struct model_game *game, enum server_index server)
{
    struct interrupted_game adopted = {.resume_state.revision =
                                           get_random_below(&model.random_state, 4)};
    struct storage_request request = make_adoption_request(game, &adopted);

    commit_on_server(server, nullptr, &request);
    if (request.result == RESULT_GAME_ADOPTED) {
        assert_game_equal(&adopted, game);
        assert_true(adopted.resume_state.revision > game->resume_state.revision);
        game->resume_state.revision = adopted.resume_state.revision;
        game->owner = server;
    }
    interrupted_game_free(&adopted);
    return request.result;
}

static void move_game(struct model_game *game, enum server_index server)
{
    mark_worker_down(game->owner);
    assert_int_equal(adopt_game(game, server), RESULT_GAME_ADOPTED);
}

static bool compare_restored_game(void *, const struct interrupted_game *actual)
{
    assert_game_equal(actual, &model.games[strtol(actual->metadata.id, nullptr, 10)]);
    model.restored_count++;
    return true;
}

/* Returns the number of games that the primary restores. */
static size_t restart_primary(bool leaves_cluster)
{
    storage_close(model.storage);
    model.storage = open_test_storage(model.path);
    model.restored_count = 0;
    assert_true(!leaves_cluster ||
                storage_take_over_workers(model.storage, model.now_seconds, &(struct error){}));
    assert_true(
        storage_recover_games(model.storage, compare_restored_game, nullptr, &(struct error){}));
    return model.restored_count;
}

static void assert_run_is_stored(const struct model_game *game)
{
    struct replay replay = {};

    assert_true(storage_read_replay(model.storage, game->metadata.id, &replay, &(struct error){}));
    assert_game_equal(
        &(struct interrupted_game){.metadata = replay.metadata, .inputs = replay.inputs}, game);
    replay_free(&replay);
}

static struct storage_request make_registration_request(const char *name)
{
    return (struct storage_request){
        .type = REQUEST_AUTHENTICATE, .name = player_name_from_string(name), .can_add_name = true};
}

TEST(repeated_batch_is_not_executed_again_and_returns_its_first_outcome)
{
    struct write_batch contents;

    set_up(1);
    const struct batch_header header = get_next_header(WORKER_A);
    for (int i = 0; i < 3; i++) {
        struct storage_request request = make_registration_request("ann");

        init_batch(&contents, nullptr, &request);
        assert_int_equal(deliver_batch(header, &contents), BATCH_COMMITTED);
        assert_true(request.result == RESULT_OK && request.has_added_name);
        restart_primary(false);
    }
    assert_int_equal(query_model("SELECT count(*) FROM batch_outcomes"), 1);
    commit_on_server(WORKER_A, nullptr, nullptr);
    assert_int_equal(query_model("SELECT count(*) FROM batch_outcomes"), 0);
    tear_down();
}

TEST(randomly_delivered_batches_commit_once_and_in_order)
{
    enum { BATCH_COUNT = 25 };
    struct write_batch contents;
    int64_t committed_count = 0;

    set_up(1);
    while (committed_count < BATCH_COUNT) {
        const int64_t sequence =
            max_i64(1, committed_count - 2 + get_random_below(&model.random_state, 6));
        char name[NAME_SIZE];

        STRING_FORMAT(name, "p%lld", (long long)sequence);
        struct storage_request request = make_registration_request(name);
        init_batch(&contents, nullptr, &request);
        const enum batch_status status =
            deliver_batch((struct batch_header){.worker_id = "a", .sequence = sequence}, &contents);
        committed_count += sequence == committed_count + 1;
        assert_int_equal(status, sequence > committed_count ? BATCH_OUT_OF_ORDER : BATCH_COMMITTED);
        assert_int_equal(request.has_added_name, status == BATCH_COMMITTED);
        assert_int_equal(query_model("SELECT count(*) FROM players"), committed_count);
    }
    tear_down();
}

#define CREATE_FAILING_TRIGGER(table, expression)                                                  \
    "CREATE TRIGGER failure BEFORE INSERT ON " table " BEGIN SELECT " expression "; END"

TEST(batch_of_failed_transaction_commits_in_retry)
{
    struct storage_request registration = make_registration_request("ann");
    struct write_batch batch;

    set_up(1);
    init_batch(&batch, nullptr, &registration);
    const struct batch_header header = get_next_header(WORKER_A);
    struct buffer encoded = encode_worker_batch(&header, &batch);
    struct worker_request parameters = {.worker.id = "a", .batch = buffer_get_span(&encoded)};
    struct storage_request request = {.type = REQUEST_COMMIT_WORKER_BATCH,
                                      .worker_request = &parameters};

    execute_sql(model.path, CREATE_FAILING_TRIGGER("batch_outcomes", "json('malformed')"));
    init_batch(&batch, nullptr, &request);
    storage_write_batch(model.storage, &batch);
    assert_false(batch.is_committed);
    execute_sql(model.path, "DROP TRIGGER failure");
    commit_on_primary(nullptr, &request);

    init_batch(&batch, nullptr, &registration);
    assert_int_equal(parameters.status, BATCH_COMMITTED);
    assert_true(worker_batch_read_outcome(buffer_get_span(&parameters.outcome), &batch));
    assert_true(registration.has_added_name);
    buffer_free(&parameters.outcome);
    buffer_free(&encoded);
    tear_down();
}

TEST(batch_that_violates_constraint_is_rejected_without_failing_transaction)
{
    struct storage_request request = make_registration_request("ann");
    struct write_batch contents;

    set_up(1);
    execute_sql(model.path, CREATE_FAILING_TRIGGER("tokens", "raise(ABORT, 'constraint')"));
    init_batch(&contents, nullptr, &request);
    assert_int_equal(deliver_batch(get_next_header(WORKER_B), &contents), BATCH_MALFORMED);
    assert_int_equal(query_model("SELECT count(*) FROM players"), 0);
    tear_down();
}

TEST(game_is_adopted_only_from_worker_that_is_down_and_with_its_token)
{
    struct model_game *game = &model.games[0];

    set_up(1);
    advance_game(game);
    assert_int_equal(adopt_game(game, WORKER_B), RESULT_GAME_HOSTED);
    assert_int_equal(mark_worker_down(WORKER_A).failure_count, 1);
    assert_int_equal(mark_worker_down(WORKER_A).failure_count, 1);
    game->resume_state.token_digest = hash_secret("another token");
    assert_int_equal(adopt_game(game, WORKER_B), RESULT_WRONG_TOKEN);
    game->resume_state.token_digest = hash_secret("token");
    assert_int_equal(adopt_game(game, WORKER_B), RESULT_GAME_ADOPTED);
    assert_int_equal(adopt_game(game, WORKER_C), RESULT_GAME_HOSTED);
    assert_int_equal(adopt_game(&model.games[1], WORKER_C), RESULT_DENIED);
    tear_down();
}

TEST(worker_that_returns_keeps_games_that_were_not_adopted)
{
    struct model_game *game = &model.games[0];

    set_up(1);
    advance_game(game);
    mark_worker_down(WORKER_A);
    advance_game(game);
    advance_time(ORPHAN_TTL_SECONDS);
    assert_int_equal(query_status(game), INTERVENTION_NONE);
    assert_int_equal(adopt_game(game, WORKER_B), RESULT_GAME_HOSTED);
    move_game(game, WORKER_B);
    tear_down();
}

TEST(result_is_rejected_unless_both_worker_and_revision_match)
{
    struct model_game *game = &model.games[0];

    set_up(1);
    advance_game(game);
    move_game(game, WORKER_B);
    assert_int_equal(
        send_stale_checkpoint(game, WORKER_A, game->resume_state.revision, CHECKPOINT_RESULT),
        INTERVENTION_SUPERSEDED);
    move_game(game, WORKER_A);
    assert_int_equal(send_stale_checkpoint(game, WORKER_A, 0, CHECKPOINT_RESULT),
                     INTERVENTION_SUPERSEDED);
    assert_int_equal(query_model("SELECT finished FROM games"), 0);
    assert_int_equal(query_status(game), INTERVENTION_NONE);
    tear_down();
}

TEST(adoption_by_primary_can_be_repeated_after_commit_that_seemed_to_fail)
{
    struct model_game *game = &model.games[0];
    struct interrupted_game adopted = {};

    set_up(1);
    advance_game(game);
    mark_worker_down(WORKER_A);
    struct storage_request request = make_adoption_request(game, &adopted);
    commit_on_primary(nullptr, &request);
    commit_on_primary(nullptr, &request);
    assert_int_equal(request.result, RESULT_GAME_ADOPTED);
    assert_game_equal(&adopted, game);
    assert_int_equal(query_model("SELECT revision FROM games"), adopted.resume_state.revision);
    interrupted_game_free(&adopted);
    tear_down();
}

TEST(fold_of_another_process_does_not_truncate_orphan)
{
    struct model_game *game = &model.games[0];
    struct journal_fold fold = {};
    struct database db;

    set_up(1);
    advance_game(game);
    advance_game(game);
    database_open(&db, model.path, SQLITE_OPEN_READWRITE);
    journal_fold_start(&fold, &db);
    advance_game(game);
    mark_worker_down(WORKER_A);
    journal_fold_run_step(&fold, &db, 0);
    assert_true(fold.phase == FOLD_IDLE && !db.has_failed);
    database_close(&db);
    assert_int_equal(adopt_game(game, WORKER_B), RESULT_GAME_ADOPTED);
    tear_down();
}

TEST(orphans_end_at_their_last_checkpoints_after_ten_minutes)
{
    set_up(1);
    for (int i = 0; i < 2 * GAME_COUNT; i++) {
        advance_game(&model.games[i % GAME_COUNT]);
    }
    mark_worker_down(WORKER_A);
    advance_time(ORPHAN_TTL_SECONDS - 1);
    assert_int_equal(query_model("SELECT sum(finished) FROM games"), 0);
    advance_time(1);
    for (int i = 0; i < GAME_COUNT; i++) {
        assert_int_equal(send_stale_checkpoint(&model.games[i], WORKER_A, 0, CHECKPOINT_RESULT),
                         INTERVENTION_SUPERSEDED);
        assert_run_is_stored(&model.games[i]);
    }
    assert_int_equal(adopt_game(&model.games[0], WORKER_B), RESULT_OK);
    tear_down();
}

TEST(loss_of_worker_voids_only_its_matches_and_ends_their_games)
{
    struct match_write writes[] = {
        {.match = {.id = "lost",
                   .player_count = 2,
                   .players = {{.name = "p0", .is_bot = true}, {.name = "p1", .is_bot = true}},
                   .game_ids = {"0"}}},
        {.match = {.id = "kept", .player_count = 2}}};
    struct storage_request request = {.type = REQUEST_STORE_MATCH, .match_write = &writes[1]};

    set_up(1);
    commit_on_server(WORKER_B, nullptr, &request);
    request.match_write = &writes[0];
    commit_on_server(WORKER_A, nullptr, &request);
    advance_game(&model.games[0]);
    mark_worker_down(WORKER_A);
    assert_run_is_stored(&model.games[0]);
    writes[0].match.state = MATCH_FINISHED;
    commit_on_server(WORKER_A, nullptr, &request);
    assert_int_equal(writes[0].stored_match.state, MATCH_VOID);
    assert_int_equal(query_model("SELECT state FROM matches WHERE id = 'kept'"), MATCH_RUNNING);
    tear_down();
}

TEST(orphan_of_banned_player_cannot_be_adopted_and_ends_hidden)
{
    set_up(1);
    advance_game(&model.games[0]);
    mark_worker_down(WORKER_A);
    execute_admin_command(model.storage, ADMIN_BAN, "p0");
    assert_int_equal(adopt_game(&model.games[0], WORKER_B), RESULT_DENIED);
    advance_time(ORPHAN_TTL_SECONDS);
    assert_int_equal(query_model("SELECT finished AND hidden FROM games"), 1);
    tear_down();
}

/* Returns the number of rows with the name or the inputs of the player p0. */
static int64_t count_rows_of_first_player(void)
{
    return query_model("SELECT count(*) FROM (SELECT records AS data FROM input_journal"
                       "  UNION ALL SELECT record FROM input_segments"
                       "  UNION ALL SELECT outcome FROM batch_outcomes) "
                       "WHERE instr(data, CAST('p0' AS BLOB))");
}

TEST(deleted_player_leaves_no_rows_once_orphans_have_expired)
{
    struct model_game *game = &model.games[0];

    set_up(1);
    advance_game(game);
    move_game(game, WORKER_B);
    mark_worker_down(WORKER_B);
    execute_admin_command(model.storage, ADMIN_DELETE, "p0");
    assert_int_equal(count_rows_of_first_player(), 1);
    advance_time(ORPHAN_TTL_SECONDS);
    advance_time(1);
    assert_int_equal(count_rows_of_first_player(), 0);
    assert_int_equal(query_model("SELECT count(*) FROM deleted_games"), 0);
    tear_down();
}

TEST(records_of_deleted_game_are_dropped_also_in_batch_with_its_result)
{
    struct model_game *game = &model.games[0];
    struct write_batch contents;

    set_up(1);
    advance_game(game);
    execute_admin_command(model.storage, ADMIN_DELETE, "p0");
    restart_primary(false);
    advance_game(&model.games[1]);
    struct checkpoint journal = generate_checkpoint(game);
    struct checkpoint result = {.type = CHECKPOINT_RESULT, .metadata = game->metadata};
    init_batch(&contents, &journal, nullptr);
    STAILQ_INSERT_TAIL(&contents.checkpoints, &result, list_entry);
    assert_int_equal(deliver_batch(get_next_header(WORKER_A), &contents), BATCH_COMMITTED);
    assert_int_equal(result.intervention, INTERVENTION_REMOVED);
    commit_on_server(WORKER_A, nullptr, nullptr);
    assert_int_equal(count_rows_of_first_player(), 0);
    assert_int_equal(query_model("SELECT count(*) FROM deleted_games"), 0);
    chunk_free(&journal.chunk);
    tear_down();
}

TEST(batch_repeated_after_its_outcome_has_expired_reports_its_games_as_lost)
{
    struct model_game *game = &model.games[0];
    struct storage_request request = make_registration_request("ann");
    struct write_batch contents;

    set_up(1);
    advance_game(game);
    struct checkpoint query = {.type = CHECKPOINT_STATUS_QUERY, .metadata = game->metadata};
    commit_on_server(WORKER_A, &query, &request);
    mark_worker_down(WORKER_A);
    advance_time(ORPHAN_TTL_SECONDS);
    init_batch(&contents, &query, &request);
    assert_int_equal(deliver_batch(model.headers[WORKER_A], &contents), BATCH_COMMITTED);
    assert_int_equal(query.intervention, INTERVENTION_SUPERSEDED);
    assert_int_equal(request.result, RESULT_GAME_REFUSED);
    tear_down();
}

TEST(games_resume_from_backup_that_is_restored_under_running_workers)
{
    struct model_game *game = &model.games[0];
    struct worker_list workers;

    set_up(1);
    advance_game(game);
    assert_true(storage_back_up(model.path, "backup.db", &(struct error){}));
    send_stale_checkpoint(game, WORKER_A, 0, CHECKPOINT_JOURNAL);
    commit_on_server(WORKER_B, nullptr, nullptr);
    STRING_COPY(model.path, "backup.db");
    restart_primary(false);

    assert_int_equal(query_status(game), INTERVENTION_SUPERSEDED);
    commit_on_server(WORKER_B, nullptr, nullptr);
    assert_true(storage_read_workers(model.storage, &workers, &(struct error){}));
    assert_int_equal(workers.worker_count, 2);
    assert_int_equal(worker_list_find(&workers, "a")->failure_count, 1);
    assert_int_equal(worker_list_find(&workers, "b")->failure_count, 1);
    assert_int_equal(adopt_game(game, WORKER_A), RESULT_GAME_ADOPTED);
    tear_down();
}

/* Makes game 0 an attempt in a tournament whose qualifier ends in 10 seconds. */
static void start_attempt(void)
{
    struct action_call call = {.parameters = json_pack("{ss}", "title", "Cup"),
                               .unix_seconds = model.now_seconds};
    struct storage_request request = make_registration_request("p0");
    struct checkpoint first = generate_checkpoint(&model.games[0]);
    struct database db;
    char sql[128];

    commit_on_primary(nullptr, &request);
    call.caller.player_id = query_model("SELECT key FROM players");
    database_open(&db, model.path, SQLITE_OPEN_READWRITE);
    assert_true(tournament_actions_create(&db, &call, &(struct error){}));
    database_close(&db);
    request.first_checkpoint = &first;
    request.attempt.is_attempt = true;
    STRING_COPY(request.attempt.info.tournament_id, call.audit_target);
    commit_on_server(WORKER_A, nullptr, &request);
    assert_int_equal(request.result, RESULT_OK);
    STRING_FORMAT(sql, "UPDATE tournaments SET due = %lld", (long long)model.now_seconds + 10);
    execute_sql(model.path, sql);
    json_decref(call.parameters);
    json_decref(call.result);
    chunk_free(&first.chunk);
}

/* unknown_game may be null. */
static void sync_tournaments(enum server_index server, const struct overtime_game *unknown_game)
{
    struct tournament_sync sync = {};

    if (unknown_game) {
        write_bytes(&sync.unknown_games,
                    (struct byte_span){(const uint8_t *)unknown_game, sizeof *unknown_game});
    }
    commit_on_server(
        server, nullptr,
        &(struct storage_request){.type = REQUEST_SYNC_TOURNAMENTS, .tournament_sync = &sync});
    tournament_sync_free(&sync);
}

TEST(orphaned_attempt_ends_after_one_minute_in_overtime)
{
    set_up(1);
    start_attempt();
    advance_game(&model.games[1]);
    mark_worker_down(WORKER_A);
    advance_time(OVERTIME_PAUSE_TIMEOUT_SECONDS - 1);
    sync_tournaments(PRIMARY, nullptr);
    assert_int_equal(query_model("SELECT sum(finished) FROM games"), 0);
    advance_time(1);
    sync_tournaments(PRIMARY, nullptr);
    assert_int_equal(query_model("SELECT sum(finished) FROM games"), 1);
    assert_run_is_stored(&model.games[0]);
    tear_down();
}

TEST(attempt_is_annulled_as_unknown_only_by_its_owner)
{
    static const struct overtime_game game = {.game_id = "0"};

    set_up(1);
    start_attempt();
    move_game(&model.games[0], WORKER_B);
    sync_tournaments(WORKER_A, &game);
    assert_int_equal(query_model("SELECT attempts FROM entrants"), 1);
    sync_tournaments(WORKER_B, &game);
    assert_int_equal(query_model("SELECT attempts FROM entrants"), 0);
    tear_down();
}

static void run_random_step(void)
{
    struct model_game *game = &model.games[get_random_below(&model.random_state, GAME_COUNT)];
    const enum server_index worker = WORKER_A + get_random_below(&model.random_state, 3);
    const uint32_t choice = get_random_below(&model.random_state, 10);

    if (choice < 2) {
        mark_worker_down(worker);
    } else if (choice < 5) {
        /* The primary's games never move, so it adopts only game 0. */
        const enum server_index server = game == model.games ? PRIMARY : worker;
        const bool is_orphan =
            game->owner != server && model.headers[game->owner].state == WORKER_DOWN;

        assert_int_equal(adopt_game(game, server) == RESULT_GAME_ADOPTED, is_orphan);
    } else if (choice < 7 && game->resume_state.revision > 0) {
        send_stale_checkpoint(game, worker, game->resume_state.revision - 1, CHECKPOINT_JOURNAL);
    } else {
        advance_game(game);
    }
}

/* Every second seed writes enough to make folds take several transactions. */
TEST(games_keep_committed_state_through_random_moves_folds_and_takeover)
{
    for (uint32_t seed = 1; seed <= select_iteration_count(4, 200); seed++) {
        set_up(seed);
        for (int i = 0; i < GAME_COUNT; i++) {
            advance_game(&model.games[i]);
        }
        for (int step = 1; step <= 120; step++) {
            if (seed % 2 == 0 && step % 60 == 19) {
                model.max_increment_size = 1 << 20;
                for (int i = 0; i < GAME_COUNT; i++) {
                    advance_game(&model.games[i]);
                }
                model.max_increment_size = 20;
            }
            model.saved_at += step % 20 == 0 ? 1000 : 0;
            run_random_step();
        }
        assert_int_equal(restart_primary(false), model.games[0].owner == PRIMARY);
        assert_int_equal(restart_primary(true), GAME_COUNT);
        assert_int_equal(query_model("SELECT count(*) FROM workers WHERE down_since IS NULL"), 0);
        tear_down();
    }
}
