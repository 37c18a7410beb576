/* A cluster under load and seeded random faults, with lost and duplicated messages. Set PAKU_SEED
 * to start at another seed. */
#include "common/base/string.h"
#include "tests/support/cluster_fixtures.h"
#include "tests/support/storage_fixtures.h"
#include "tests/support/test_harness.h"

#include <stdio.h>

enum {
    WORKER_COUNT = 3,
    CLIENT_SIMULATED_COUNT = 4,
    SOLO_COUNT = CLIENT_SIMULATED_COUNT + 2,
    OCCUPANT_COUNT = 6, /* a race, a versus match and a quick match, with two players each */
    FAULTS_PER_SEED = 20,
};

/* A worker that was down needs this long to hear of it, when messages are lost. */
static constexpr int64_t MAX_DUPLICATE_DURATION_NS = SECONDS(5);

static struct solo_player {
    struct test_client *client;
    bool has_game;
} solo_players[SOLO_COUNT];

static struct room_player_state {
    struct test_client *client;
    char announced_match_id[ID_SIZE];
} occupants[OCCUPANT_COUNT];

static struct test_client *spectator;
static struct buffer announced_runs, announced_matches;
static bool is_load_enabled;
/* When the current fault ends; 0 if there is none. The last one is for NATS. */
static int64_t recovery_times_ns[COUNT_OF(simulated_cluster.servers) + 1];
static int64_t *const nats_recovery_ns = &recovery_times_ns[COUNT_OF(simulated_cluster.servers)];
static int64_t commit_recovery_ns;
static int64_t rooms_unique_at_ns; /* when no code last existed twice */

static struct {
    size_t fault_count, run_count, unranked_count, finished_match_count, void_match_count;
} totals;

static uint32_t get_random(uint32_t limit)
{
    return get_random_below(&simulation.random_state, limit);
}

/* The load. */

static void record_result(const struct session *session)
{
    const struct game_metadata *result = &session->result;

    assert_string_equal(result->id, session->player.game_id);
    if (session->player.request.driver_version[0]) {
        assert_int_equal(result->frame_count, session->player.inputs.size);
        assert_int_equal(result->score, session->player.simulation.recorder->metadata.score);
    }
    write_bytes(&announced_runs, (struct byte_span){(const uint8_t *)result, sizeof *result});
    totals.unranked_count += result->ranking_status != RANKING_RANKED;
}

static void start_next_game(struct test_client *client, size_t index)
{
    char name[NAME_SIZE];

    STRING_FORMAT(name, "solo%zu", index);
    struct play_request request = index < CLIENT_SIMULATED_COUNT
                                      ? make_client_simulated_request(name, "")
                                      : make_server_simulated_request(name, "");

    test_client_disconnect(client);
    local_player_free(&client->session.player);
    test_client_connect(client);
    if (client->socket) {
        request.last_frame = 100 + get_random(1200);
        session_start_game(&client->session, &request, nullptr);
        session_allow_unranked(&client->session);
    }
}

/* A game may be refused, but once it has started, it must end with a result. */
static void update_solo_player(size_t index)
{
    struct solo_player *player = &solo_players[index];
    struct session *session = &player->client->session;

    player->has_game |= session->player.game_id[0] && session->state == SESSION_IN_GAME;
    if (session->state == SESSION_IN_GAME) {
        session_set_input(session, get_random(DIR_NONE));
    } else if (player->has_game) {
        assert_string_equal(session->state == SESSION_ENDED ? "" : session->error.message, "");
        record_result(session);
        player->has_game = false;
    } else if (is_load_enabled && session->state != SESSION_REQUEST_PENDING && get_random(4) == 0) {
        start_next_game(player->client, index);
    }
}

static struct room_request make_occupant_request(size_t index, enum room_request_type type)
{
    struct room_request request = make_room_request(type, index < 2 ? "RACE" : "VERSUS");

    request.rules.mode = index < 2 ? MATCH_RACE : MATCH_VERSUS;
    request.rules.duration_seconds = 4;
    return index < 4 ? request : (struct room_request){.type = ROOM_REQUEST_QUICK_MATCH};
}

static void update_occupant(size_t index)
{
    struct room_player_state *occupant = &occupants[index];
    const struct room_status *status = get_room_status(occupant->client);
    const struct room_seat_status *seat = find_seat_status(occupant->client, status->name);

    if (status->match && status->match->state == MATCH_FINISHED &&
        strcmp(status->match->id, occupant->announced_match_id) != 0) {
        STRING_COPY(occupant->announced_match_id, status->match->id);
        write_bytes(&announced_matches,
                    (struct byte_span){(const uint8_t *)status->match, sizeof *status->match});
    }
    if (!is_load_enabled) {
        return;
    }
    if (status->phase == ROOM_PHASE_FAILED) {
        assert_int_not_equal(status->error->code, ERROR_PROTOCOL);
        test_client_reload_room(
            occupant->client,
            make_occupant_request(index, get_random(2) ? ROOM_REQUEST_CREATE : ROOM_REQUEST_JOIN));
    } else if (status->phase == ROOM_PHASE_PLAYING) {
        room_client_set_input(occupant->client->room, 0, get_random(DIR_NONE));
    } else if (seat && !seat->is_ready && get_random(8) == 0) {
        room_client_execute_action(occupant->client->room, ROOM_ACTION_TOGGLE_READY);
    }
}

static void update_spectator(void)
{
    const struct session *session = &spectator->session;

    assert_false(session->state == SESSION_FAILED && session->error.code == ERROR_PROTOCOL);
    if (session->state == SESSION_ENDED) {
        write_bytes(&announced_runs,
                    (struct byte_span){(const uint8_t *)&session->result, sizeof session->result});
    }
    if (session->state != SESSION_IN_GAME && session->state != SESSION_REQUEST_PENDING) {
        session_watch_game(&spectator->session, "solo0");
    }
}

/* The invariants. */

/* Storage accepts only the writes of the highest revision, so two copies must never share one. */
static void check_game_revisions(const char *game_id)
{
    int64_t revisions[COUNT_OF(simulated_cluster.servers)];
    size_t copy_count = 0;

    for (size_t i = 0; i < COUNT_OF(simulated_cluster.servers); i++) {
        const struct simulated_server *server = &simulated_cluster.servers[i];
        const struct hosted_game *hosted =
            server->node
                ? game_registry_find(&server_core_get_manager(server->core)->registry, game_id)
                : nullptr;

        for (size_t j = 0; hosted && j < copy_count; j++) {
            assert_int_not_equal(revisions[j], hosted->game.revision);
        }
        if (hosted) {
            revisions[copy_count++] = hosted->game.revision;
        }
    }
}

static void check_announcements(void)
{
    const struct game_metadata *runs = (const struct game_metadata *)announced_runs.data;
    const struct match *matches = (const struct match *)announced_matches.data;

    for (size_t i = 0; i < announced_runs.size / sizeof *runs; i++) {
        assert_run_is_stored(&runs[i]);
    }
    for (size_t i = 0; i < announced_matches.size / sizeof *matches; i++) {
        assert_match_is_stored(&matches[i]);
    }
}

/* Returns null for a server that is cut off, and so may keep a room that has been recreated. */
static const struct lobby *get_connected_lobby(size_t index)
{
    const struct simulated_server *server = &simulated_cluster.servers[index];

    return server->node && server->state == PROCESS_RUNNING &&
                   !cluster_node_get_status(server->node).problem
               ? server_core_get_lobby(server->core)
               : nullptr;
}

static void check_rooms_are_unique(void)
{
    bool has_duplicate = false;

    for (size_t occupant_index = 0; occupant_index < OCCUPANT_COUNT; occupant_index++) {
        const char *code = get_room_status(occupants[occupant_index].client)->code;
        size_t copy_count = 0;

        for (size_t i = 0; i < COUNT_OF(simulated_cluster.servers); i++) {
            const struct lobby *lobby = get_connected_lobby(i);
            const struct room *room = lobby ? lobby_find_room(lobby, code) : nullptr;

            copy_count += room && !room->is_evicted;
        }
        has_duplicate |= copy_count > 1;
    }
    if (!has_duplicate) {
        rooms_unique_at_ns = simulation.now_ns;
    }
    assert_true(simulation.now_ns - rooms_unique_at_ns < MAX_DUPLICATE_DURATION_NS);
}

static int64_t count_rows(const char *sql)
{
    return query_integer(SIMULATION_DATABASE_PATH, sql);
}

/* The faults. */

/* Commits and restorations take a while, so that other events can come in between. */
static void delay_background_work(void)
{
    simulation.delay_commits = get_random(2);
    simulation.delay_bot_work ^= get_random(16) == 0;
}

static void inject_server_fault(size_t index, int64_t recovery_ns)
{
    struct simulated_server *server = &simulated_cluster.servers[index];

    if (recovery_times_ns[index]) {
        return;
    }
    recovery_times_ns[index] = recovery_ns;
    totals.fault_count++;
    switch (get_random(6)) {
    case 0:
    case 1:
        simulated_server_kill(server);
        break;
    case 2:
    case 3:
        server->state = PROCESS_FROZEN;
        break;
    case 4:
        server->nats.is_partitioned = true;
        break;
    default:
        simulated_server_terminate(server);
        break;
    }
}

static void inject_nats_fault(int64_t recovery_ns)
{
    if (*nats_recovery_ns) {
        return;
    }
    *nats_recovery_ns = recovery_ns;
    totals.fault_count++;
    if (get_random(3) == 0) {
        simulated_nats.state = PROCESS_FROZEN;
    } else {
        simulated_nats_stop(get_random(2));
    }
}

static void inject_fault(void)
{
    const int64_t recovery_ns =
        simulation.now_ns + MILLISECONDS(200 + get_random(get_random(2) ? 20000 : 4000));
    struct test_client *client = simulation.clients[get_random((uint32_t)simulation.client_count)];

    if (get_random(6) == 0) {
        inject_nats_fault(recovery_ns);
    } else {
        inject_server_fault(get_random(2 + WORKER_COUNT), recovery_ns);
    }
    if (get_random(8) == 0) {
        commit_recovery_ns = simulation.now_ns + MILLISECONDS(get_random(5000));
        simulation.fail_commits = simulation.storage;
    }
    client->delay_ns = MILLISECONDS(get_random(100));
    client->jitter_ns = MILLISECONDS(get_random(20));
    (get_random(2) ? test_client_drop_connection : test_client_abandon_connection)(client);
    simulated_nats.loss_percent = get_random(3) == 0 ? get_random(10) : 0;
    simulated_nats.duplication_percent = get_random(10);
    simulated_nats.request_failure_percent = get_random(3) == 0 ? get_random(10) : 0;
    simulated_nats.jitter_ns = MILLISECONDS(get_random(30));
}

static void recover_from_due_faults(void)
{
    for (size_t i = 0; i < COUNT_OF(simulated_cluster.servers); i++) {
        struct simulated_server *server = &simulated_cluster.servers[i];

        if (!recovery_times_ns[i] || simulation.now_ns < recovery_times_ns[i] ||
            (server->core && server->stop_phase != STOP_NOT_REQUESTED)) {
            continue;
        }
        recovery_times_ns[i] = 0;
        if (server->core) {
            server->state = PROCESS_RUNNING;
            server->nats.is_partitioned = false;
        } else {
            simulated_server_start(server);
        }
    }
    simulation.fail_commits &= simulation.now_ns < commit_recovery_ns;
    if (*nats_recovery_ns && simulation.now_ns >= *nats_recovery_ns) {
        *nats_recovery_ns = 0;
        simulated_nats_start();
    }
}

static void run_load(int64_t duration_ns)
{
    for (const int64_t end_ns = simulation.now_ns + duration_ns; simulation.now_ns < end_ns;) {
        simulation_advance_time(MILLISECONDS(200));
        recover_from_due_faults();
        for (size_t i = 0; i < SOLO_COUNT; i++) {
            update_solo_player(i);
            check_game_revisions(solo_players[i].client->session.player.game_id);
        }
        for (size_t i = 0; i < OCCUPANT_COUNT; i++) {
            update_occupant(i);
        }
        update_spectator();
        check_rooms_are_unique();
    }
}

static void set_up_load(uint32_t seed)
{
    cluster_set_up(WORKER_COUNT, 0, seed);
    simulation.step_ns = FRAME_DURATION_NS;
    simulated_server_start(&simulated_cluster.edge);
    simulated_cluster.on_step = delay_background_work;
    is_load_enabled = true;
    rooms_unique_at_ns = simulation.now_ns;
    for (size_t i = 0; i < SOLO_COUNT; i++) {
        solo_players[i] = (struct solo_player){.client = test_client_new()};
    }
    for (size_t i = 0; i < OCCUPANT_COUNT; i++) {
        char name[NAME_SIZE];

        STRING_FORMAT(name, "occupant%zu", i);
        occupants[i] = (struct room_player_state){
            .client =
                request_room_on(nullptr, name, make_occupant_request(i, ROOM_REQUEST_CREATE))};
    }
    simulation_advance_time(SECONDS(1));
    cluster_pin_new_clients(seed % 2 ? &simulated_cluster.edge : nullptr);
    spectator = connect_spectator("solo0");
}

static void finish_load(void)
{
    simulated_nats.loss_percent = simulated_nats.request_failure_percent = 0;
    run_load(SECONDS(35));
    is_load_enabled = false;
    for (size_t i = 0; i < OCCUPANT_COUNT; i++) {
        room_client_execute_action(occupants[i].client->room, ROOM_ACTION_LEAVE);
    }
    run_load(SECONDS(30));
    for (size_t i = 0; i < SOLO_COUNT; i++) {
        assert_false(solo_players[i].has_game);
    }
    /* A game whose player never learned of its start ends after the pause timeout. */
    simulation.step_ns = 4 * FRAME_DURATION_NS;
    for (const int64_t deadline_ns = simulation.now_ns + MAX_PAUSE_NS + SECONDS(30);
         count_rows("SELECT (SELECT count(*) FROM games WHERE NOT finished) +"
                    "  (SELECT count(*) FROM matches WHERE state = 0)") > 0;) {
        assert_true(simulation.now_ns < deadline_ns);
        run_load(SECONDS(10));
    }
}

static void inject_faults(uint32_t seed)
{
    const size_t last_fault_count = totals.fault_count + FAULTS_PER_SEED;

    while (totals.fault_count < last_fault_count) {
        run_load(MILLISECONDS(get_random(seed % 3 ? 5000 : 14000)));
        inject_fault();
    }
}

static void require_no_interruption(void)
{
    delay_background_work();
    for (size_t i = 0; i < SOLO_COUNT; i++) {
        const struct session *session = &solo_players[i].client->session;

        assert_string_equal(session->state == SESSION_FAILED ? session->error.message : "", "");
        assert_true(session->state != SESSION_IN_GAME || session->player.pause.state == PAUSE_NONE);
    }
    for (size_t i = 0; i < OCCUPANT_COUNT; i++) {
        const struct test_client *client = occupants[i].client;
        const enum room_phase phase = room_client_get_phase(client->room);

        assert_int_not_equal(phase, ROOM_PHASE_FAILED);
        assert_true(phase != ROOM_PHASE_PLAYING || client->socket);
    }
}

static void restart_workers(uint32_t)
{
    run_load(MILLISECONDS(3000 + get_random(10000)));
    simulated_nats.jitter_ns = MILLISECONDS(get_random(30));
    simulated_cluster.on_step = require_no_interruption;
    for (size_t i = 0; i < WORKER_COUNT; i++) {
        const int64_t deadline_ns = simulation.now_ns + SECONDS(150);

        simulated_server_terminate(WORKER(i));
        totals.fault_count++;
        while (WORKER(i)->state != PROCESS_STOPPED) {
            assert_true(simulation.now_ns < deadline_ns);
            run_load(1);
        }
        simulated_server_start(WORKER(i));
        run_load(MILLISECONDS(1000 + get_random(3000)));
    }
    assert_int_equal(count_rows("SELECT count(*) FROM matches WHERE state = 2"), 0);
    simulated_cluster.on_step = delay_background_work;
}

static void run_seed(uint32_t seed, void (*disturb_cluster)(uint32_t seed))
{
    set_up_load(seed);
    disturb_cluster(seed);
    finish_load();
    check_announcements();
    assert_int_equal(simulation.desync_count, 0);
    totals.run_count += (size_t)count_rows("SELECT count(*) FROM games");
    totals.finished_match_count +=
        (size_t)count_rows("SELECT count(*) FROM matches WHERE state = 1");
    totals.void_match_count += (size_t)count_rows("SELECT count(*) FROM matches WHERE state = 2");
    buffer_free(&announced_runs);
    buffer_free(&announced_matches);
    memset(recovery_times_ns, 0, sizeof recovery_times_ns);
    cluster_tear_down();
}

static void run_seeds(uint32_t seed_count, void (*disturb_cluster)(uint32_t seed))
{
    uint32_t first_seed = 1;

    memset(&totals, 0, sizeof totals);
    if (getenv("PAKU_SEED")) {
        assert_true(parse_number(getenv("PAKU_SEED"), UINT32_MAX, &first_seed));
        seed_count = select_iteration_count(1, seed_count);
    }
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        print_message("seed %u\n", seed);
        run_seed(seed, disturb_cluster);
    }
    print_message(
        "%zu faults, %zu runs (%zu solo runs unranked), %zu finished and %zu void matches\n",
        totals.fault_count, totals.run_count, totals.unranked_count, totals.finished_match_count,
        totals.void_match_count);
    assert_true(totals.run_count > 0 && totals.finished_match_count > 0);
}

TEST(announced_results_are_stored_once_and_every_run_verifies_under_random_faults)
{
    run_seeds(select_iteration_count(4, 100), inject_faults);
}

TEST(rolling_restart_under_load_interrupts_nobody)
{
    run_seeds(select_iteration_count(2, 30), restart_workers);
}
