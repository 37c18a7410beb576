/* Accounts and solo games on several game servers. */
#include "common/base/string.h"
#include "tests/support/cluster_fixtures.h"
#include "tests/support/storage_fixtures.h"
#include "tests/support/test_harness.h"

static struct test_client *start_client_simulated_game(struct simulated_server *server,
                                                       const char *name, uint32_t last_frame)
{
    struct play_request request = make_client_simulated_request(name, "");

    request.last_frame = last_frame;
    return start_game_on(server, request);
}

static struct simulated_server *get_owner(const struct test_client *player)
{
    return find_game_owner(player->session.player.game_id);
}

static void require_running_game(struct test_client *player)
{
    assert_true(player->session.player.pause.state == PAUSE_NONE ||
                player->session.state == SESSION_ENDED);
}

/* With on_tick set to require_running_game(), it has never paused. */
static void wait_for_uninterrupted_result(const struct test_client *player, int64_t timeout_ns)
{
    wait_for_stored_result(player, timeout_ns);
    assert_int_equal(player->session.result.frame_count, player->session.player.inputs.size);
    assert_int_equal(player->session.result.pause_count, 0);
    assert_int_equal(player->session.result.ranking_status, RANKING_RANKED);
    assert_int_equal(simulation.desync_count, 0);
}

static struct test_client *start_unpausable_game(struct simulated_server *server, const char *name,
                                                 uint32_t last_frame)
{
    struct test_client *player = start_client_simulated_game(server, name, last_frame);

    player->on_tick = require_running_game;
    return player;
}

static const char *request_account_action(struct simulated_server *server, enum message_type type,
                                          const char *subject, const char *token)
{
    struct test_client *client = connect_client_to(server);
    struct credentials credentials = {};

    STRING_COPY(credentials.subject, subject);
    STRING_COPY(credentials.token, token);
    session_send_account_request(&client->session, type, &credentials);
    WAIT_UNTIL(client->session.state != SESSION_REQUEST_PENDING, SECONDS(1));
    return client->session.state == SESSION_FAILED ? client->session.error.message
                                                   : client->session.response;
}

TEST(every_server_stores_and_announces_solo_games)
{
    cluster_set_up(2, 0, 1);
    struct simulated_server *servers[] = {PRIMARY, WORKER(0), WORKER(1)};

    for (size_t i = 0; i < COUNT_OF(servers); i++) {
        struct play_request request = make_server_simulated_request("bob", "");

        request.last_frame = 400;
        const struct test_client *ann = start_unpausable_game(servers[i], "ann", 400);
        const struct test_client *bob = start_game_on(servers[i], request);
        assert_ptr_equal(get_owner(ann), servers[i]);
        assert_string_equal(ann->session.server_id, "simulation");
        wait_for_uninterrupted_result(ann, SECONDS(8));
        wait_for_stored_result(bob, SECONDS(1));
    }
    assert_int_equal(simulation_check_database(), 6);
    cluster_tear_down();
}

TEST(names_and_codes_are_shared_by_all_servers)
{
    struct play_request other_device = make_client_simulated_request("ANN", "");

    cluster_set_up(2, 0, 1);
    STRING_COPY(other_device.credentials.token, TEST_TOKEN "other");
    start_client_simulated_game(WORKER(0), "Ann", 0);
    assert_int_equal(start_game_on(WORKER(1), other_device)->session.server_error_code,
                     PROTOCOL_ERROR_NAME_TAKEN);

    const char *code = request_account_action(WORKER(1), MESSAGE_CREATE_CODE, "Ann", TEST_TOKEN);
    assert_string_equal(request_account_action(WORKER(0), MESSAGE_REDEEM, code, TEST_TOKEN "other"),
                        "Ann");
    assert_contains(request_account_action(PRIMARY, MESSAGE_REDEEM, code, TEST_TOKEN "third"),
                    "wrong, used, or too old");
    assert_int_equal(start_game_on(WORKER(1), other_device)->session.state, SESSION_IN_GAME);
    cluster_tear_down();
}

TEST(rejoin_on_another_server_is_relayed_to_the_owner)
{
    cluster_set_up(2, 0, 1);
    struct test_client *player = start_unpausable_game(WORKER(0), "ann", 900);
    struct simulated_server *fronts[] = {WORKER(1), PRIMARY, WORKER(0), WORKER(1)};

    for (size_t i = 0; i < COUNT_OF(fronts); i++) {
        reconnect_client_to(player, fronts[i]);
        simulation_advance_time(SECONDS(2));
        assert_true(player->session.player.is_attached);
        assert_ptr_equal(get_client_server(player), fronts[i]);
        assert_ptr_equal(get_owner(player), WORKER(0));
    }
    wait_for_uninterrupted_result(player, SECONDS(8));
    cluster_tear_down();
}

TEST(relayed_server_simulated_game_applies_input)
{
    cluster_set_up(2, 0, 1);
    struct test_client *player = start_game_on(WORKER(0), make_server_simulated_request("ann", ""));

    reconnect_client_to(player, WORKER(1));
    simulation_advance_time(SECONDS(8));
    session_set_input(&player->session, DIR_RIGHT);
    simulation_advance_time(SECONDS(4));
    assert_int_equal(player->session.player.pause.state, PAUSE_NONE);
    assert_int_equal(get_client_frame(player, get_last_frame_number(player))->status.input,
                     DIR_RIGHT);
    session_quit_game(&player->session);
    wait_for_stored_result(player, SECONDS(1));
    assert_int_equal(player->session.result.ranking_status, RANKING_RANKED);
    cluster_tear_down();
}

static const struct session *rejoin_game_on(struct simulated_server *server, const char *game_id,
                                            const char *token)
{
    struct test_client *client = connect_client_to(server);
    struct play_request request = make_server_simulated_request("ann", "");

    STRING_COPY(request.credentials.token, token);
    session_rejoin_game(&client->session, &request, nullptr, game_id, (struct byte_span){});
    WAIT_UNTIL(client->session.state != SESSION_REQUEST_PENDING, SECONDS(1));
    return &client->session;
}

TEST(rejoin_on_another_server_gets_the_errors_and_the_result_of_a_single_server)
{
    cluster_set_up(2, 0, 1);
    const struct test_client *player = start_unpausable_game(WORKER(0), "ann", 100);
    const char *game_id = player->session.player.game_id;

    assert_contains(rejoin_game_on(WORKER(1), game_id, TEST_TOKEN "wrong")->error.message,
                    "someone else's");
    assert_int_equal(rejoin_game_on(WORKER(1), "missing", TEST_TOKEN)->state, SESSION_NO_GAME);
    wait_for_uninterrupted_result(player, SECONDS(3));
    assert_int_equal(rejoin_game_on(WORKER(1), game_id, TEST_TOKEN)->result.frame_count, 100);
    cluster_tear_down();
}

TEST(client_simulated_game_continues_without_a_pause_through_two_killed_workers)
{
    cluster_set_up(3, 0, 1);
    struct test_client *player = start_unpausable_game(WORKER(0), "ann", 1800);

    for (int i = 0; i < 2; i++) {
        simulation_advance_time(SECONDS(3));
        player->pinned_server = WORKER(i + 1);
        simulated_server_kill(WORKER(i));
        WAIT_UNTIL(player->session.player.is_attached, SECONDS(9));
        assert_ptr_equal(get_owner(player), WORKER(i + 1));
    }
    wait_for_uninterrupted_result(player, SECONDS(20));
    assert_int_equal(player->session.result.frame_count, 1800);
    cluster_tear_down();
}

TEST(client_simulated_game_that_ends_while_its_worker_is_dead_is_ranked)
{
    cluster_set_up(2, 0, 1);
    const struct test_client *player = start_unpausable_game(WORKER(0), "ann", 400);

    simulation_advance_time(SECONDS(5));
    simulated_server_kill(WORKER(0));
    wait_for_uninterrupted_result(player, SECONDS(10));
    cluster_tear_down();
}

TEST(server_simulated_game_resumes_from_its_last_checkpoint)
{
    cluster_set_up(2, 0, 1);
    struct test_client *player = start_game_on(WORKER(0), make_server_simulated_request("ann", ""));

    simulation_advance_time(SECONDS(10));
    const uint32_t last_frame = get_last_frame_number(player);
    simulated_server_kill(WORKER(0));
    WAIT_UNTIL(player->session.player.is_attached, SECONDS(9));
    assert_in_range(player->session.player.attach_frame, last_frame - 75, last_frame);
    WAIT_UNTIL(get_last_frame_number(player) > last_frame + 60, SECONDS(7));
    session_quit_game(&player->session);
    wait_for_stored_result(player, SECONDS(1));
    assert_int_equal(player->session.result.ranking_status, RANKING_RANKED);
    cluster_tear_down();
}

TEST(thawed_worker_neither_writes_nor_announces_a_game_that_has_moved)
{
    cluster_set_up(2, 0, 1);
    struct test_client *player = start_unpausable_game(WORKER(0), "ann", 1800);

    simulation_advance_time(SECONDS(3));
    cluster_pin_new_clients(WORKER(0));
    struct test_client *spectator = connect_spectator("ann");
    spectator->frozen_until_ns = INT64_MAX;
    WORKER(0)->state = PROCESS_FROZEN;
    player->pinned_server = WORKER(1);
    simulation_advance_time(SECONDS(15));
    assert_true(player->session.player.is_attached);

    /* The stale owner ends the game before it has heard from the primary. */
    struct server_core *stale_core = WORKER(0)->core;
    live_game_end(&game_registry_find(&server_core_get_manager(stale_core)->registry,
                                      player->session.player.game_id)
                       ->game,
                  server_core_get_time(stale_core));
    WORKER(0)->state = PROCESS_RUNNING;
    simulation_advance_time(SECONDS(3));
    spectator->frozen_until_ns = 0;
    simulation_advance_time(SECONDS(1));
    assert_int_not_equal(spectator->session.state, SESSION_ENDED);
    assert_int_equal(simulation_check_database(), 0);
    assert_int_equal(server_core_get_stats(stale_core).game_count, 0);
    assert_int_equal(cluster_node_get_status(WORKER(0)->node).failure_count, 1);

    wait_for_uninterrupted_result(player, SECONDS(10));
    assert_int_equal(start_client_simulated_game(WORKER(0), "bob", 0)->session.state,
                     SESSION_IN_GAME);
    cluster_tear_down();
}

TEST(abandoned_game_of_a_dead_worker_is_stored_after_ten_minutes)
{
    cluster_set_up(1, 0, 1);
    struct test_client *player = start_client_simulated_game(WORKER(0), "ann", 0);

    simulation_advance_time(SECONDS(5));
    player->frozen_until_ns = INT64_MAX;
    simulated_server_kill(WORKER(0));
    simulation_advance_time(SECONDS(10));
    assert_int_equal(simulation_check_database(), 0);
    simulation.wall_clock_offset_seconds += 600;
    simulation_advance_time(SECONDS(2));
    assert_int_equal(simulation_check_database(), 1);
    cluster_tear_down();
}

enum outage {
    PRIMARY_KILLED,
    PRIMARY_FROZEN,
    DATABASE_FAILING,
    NATS_STOPPED,
    NATS_FROZEN,
    NATS_ERASED,
    OUTAGE_COUNT
};

static void set_outage(enum outage outage, bool is_active)
{
    if (outage == PRIMARY_KILLED) {
        (is_active ? simulated_server_kill : simulated_server_start)(PRIMARY);
    } else if (outage == PRIMARY_FROZEN) {
        PRIMARY->state = is_active ? PROCESS_FROZEN : PROCESS_RUNNING;
    } else if (outage == DATABASE_FAILING) {
        simulation.fail_commits = is_active;
    } else if (!is_active) {
        simulated_nats_start();
    } else if (outage == NATS_FROZEN) {
        simulated_nats.state = PROCESS_FROZEN;
    } else {
        simulated_nats_stop(outage == NATS_ERASED);
    }
}

TEST(games_and_matches_finish_during_an_outage_and_are_announced_once_stored)
{
    for (enum outage outage = 0; outage < OUTAGE_COUNT; outage++) {
        cluster_set_up(2, 0, outage);
        const struct room_request join = make_room_request(ROOM_REQUEST_JOIN, "ROOM");
        const struct test_client *host =
            enter_room_on(WORKER(1), "Host", make_room_request(ROOM_REQUEST_CREATE, "ROOM"));
        start_match_between(host, enter_room_on(WORKER(1), "Guest", join));
        const struct test_client *ann = start_unpausable_game(WORKER(0), "ann", 400);
        const struct test_client *bob = start_unpausable_game(WORKER(0), "bob", 1800);

        set_outage(outage, true);
        simulation_advance_time(SECONDS(10));
        const size_t unconfirmed_count =
            cluster_node_get_status(WORKER(0)->node).batches.unconfirmed_count;
        const size_t stream_length = simulated_nats_get_batch_count();
        simulation_advance_time(SECONDS(15));
        assert_in_range(cluster_node_get_status(WORKER(0)->node).batches.unconfirmed_count, 1,
                        unconfirmed_count + 1);
        assert_in_range(simulated_nats_get_batch_count(), 0, stream_length + 1);
        assert_non_null(cluster_node_get_status(WORKER(0)->node).problem);
        assert_int_equal(ann->session.state, SESSION_IN_GAME);
        assert_int_equal(ann->session.game_status.persistence_status, PERSISTENCE_RESULT_PENDING);
        assert_int_equal(room_client_get_phase(host->room), ROOM_PHASE_PLAYING);
        assert_contains(start_client_simulated_game(WORKER(0), "cy", 0)->session.error.message,
                        "cannot save games");

        set_outage(outage, false);
        wait_for_uninterrupted_result(ann, SECONDS(5));
        wait_for_room_phase(host, ROOM_PHASE_RESULT, SECONDS(5));
        assert_int_equal(get_room_status(host)->match->state, MATCH_FINISHED);
        assert_match_is_stored(get_room_status(host)->match);
        wait_for_uninterrupted_result(bob, SECONDS(10));
        assert_int_equal(simulation_check_database(), 4);
        assert_null(cluster_node_get_status(WORKER(0)->node).problem);
        assert_int_equal(cluster_node_get_status(WORKER(0)->node).failure_count, 0);
        cluster_tear_down();
    }
}

TEST(rolling_restart_interrupts_no_solo_game)
{
    struct test_client *players[6];
    struct play_request request = make_server_simulated_request("bob", "");

    cluster_set_up(2, 0, 1);
    request.last_frame = 500;
    struct test_client *bob = start_game_on(WORKER(0), request);
    bob->on_tick = require_running_game;
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        players[i] = start_unpausable_game(WORKER(i % 2), "ann", 1500);
    }
    reconnect_client_to(players[0], WORKER(1));
    reconnect_client_to(players[1], WORKER(0));
    for (int i = 0; i < 2; i++) {
        simulated_server_terminate(WORKER(i));
        while (WORKER(i)->state != PROCESS_STOPPED) {
            assert_int_equal(start_client_simulated_game(nullptr, "cy", 30)->session.state,
                             SESSION_IN_GAME);
            simulation_advance_time(MILLISECONDS(250));
        }
        simulated_server_start(WORKER(i));
        wait_for_server_ready(WORKER(i), SECONDS(1));
    }
    wait_for_stored_result(bob, 0);
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        WAIT_UNTIL(players[i]->session.player.is_attached, SECONDS(2));
    }
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        wait_for_uninterrupted_result(players[i], SECONDS(20));
    }
    cluster_tear_down();
}

TEST(rename_and_ban_reach_a_relayed_game_on_a_worker)
{
    cluster_set_up(2, 0, 1);
    struct test_client *player = start_client_simulated_game(WORKER(0), "Rude", 0);
    struct admin_command command = {.type = ADMIN_RENAME,
                                    .unix_seconds = get_simulated_time().unix_seconds,
                                    .player = player_name_from_string("Rude"),
                                    .new_name = player_name_from_string("Kind")};

    reconnect_client_to(player, WORKER(1));
    assert_true(storage_execute_admin_command(simulation.storage, &command, &(struct error){}));
    WAIT_UNTIL(strcmp(player->session.timeline->metadata.name, "Kind") == 0, SECONDS(2));

    execute_admin_command(simulation.storage, ADMIN_BAN, "Kind");
    WAIT_UNTIL(player->session.state != SESSION_IN_GAME, SECONDS(2));
    assert_contains(player->session.error.message, "banned");
    WAIT_UNTIL(!get_owner(player), SECONDS(1));
    assert_contains(start_client_simulated_game(WORKER(1), "Kind", 0)->session.error.message,
                    "banned");
    cluster_tear_down();
}

static const struct session *play_with_password(struct simulated_server *server,
                                                const char *password)
{
    struct test_client *client = connect_client_to(server);
    const struct play_request request = make_client_simulated_request("ann", "");
    struct message access = {.type = MESSAGE_ACCESS};

    STRING_COPY(access.access.password, password);
    test_client_send_message(client, access);
    session_start_game(&client->session, &request, nullptr);
    WAIT_UNTIL(client->session.state != SESSION_REQUEST_PENDING, SECONDS(1));
    return &client->session;
}

TEST(workers_require_the_password_of_the_primary)
{
    cluster_set_up(1, 0, 1);
    simulated_cluster.password = (struct server_password){true, hash_secret("secret")};
    simulated_server_kill(PRIMARY);
    simulated_server_start(PRIMARY);
    simulation_advance_time(SECONDS(1));

    assert_int_equal(play_with_password(WORKER(0), "wrong")->server_error_code,
                     PROTOCOL_ERROR_PASSWORD);
    assert_int_equal(play_with_password(WORKER(0), "secret")->state, SESSION_IN_GAME);
    assert_contains(
        get_room_status(enter_room_on(WORKER(0), "Bob", (struct room_request){}))->error->message,
        "password");
    cluster_tear_down();
}
