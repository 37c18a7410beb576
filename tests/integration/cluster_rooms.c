/* Rooms, quick matches and tournaments on several game servers. */
#include "common/base/string.h"
#include "tests/support/cluster_fixtures.h"
#include "tests/support/storage_fixtures.h"
#include "tests/support/test_harness.h"
#include "tests/support/tournament_fixtures.h"

static struct test_client *host, *joiner;

static struct test_client *join_room_on(struct simulated_server *server, const char *name,
                                        const char *code)
{
    return enter_room_on(server, name, make_room_request(ROOM_REQUEST_JOIN, code));
}

static const char *get_error_message(const struct test_client *client)
{
    return get_room_status(client)->error->message;
}

/* The room is on the first worker, and the second one relays the joiner. */
static void set_up_room(enum match_mode mode)
{
    struct room_request request = make_room_request(ROOM_REQUEST_CREATE, "ROOM");

    request.rules.mode = mode;
    request.rules.duration_seconds = 8;
    cluster_set_up(2, 0, 1);
    host = enter_room_on(WORKER(0), "Ann", request);
    joiner = join_room_on(WORKER(1), "Bob", "room");
    assert_string_equal(get_error_message(joiner), "");
    assert_ptr_equal(find_room_owner("ROOM"), WORKER(0));
}

static size_t count_rooms(void)
{
    size_t room_count = 0;

    for (size_t i = 0; i < COUNT_OF(simulated_cluster.servers); i++) {
        const struct server_core *core = simulated_cluster.servers[i].core;

        room_count += core ? server_core_get_stats(core).lobby.room_count : 0;
    }
    return room_count;
}

static const struct match *wait_for_finished_match(const struct test_client *client,
                                                   int64_t timeout_ns)
{
    wait_for_room_phase(client, ROOM_PHASE_RESULT, timeout_ns);
    const struct match *match = get_room_status(client)->match;

    assert_int_equal(match->state, MATCH_FINISHED);
    assert_match_is_stored(match);
    for (unsigned i = 0; i < match->player_count; i++) {
        assert_int_equal(match->players[i].outcome, OUTCOME_COMPLETED);
    }
    return match;
}

static void wait_until_both_are_seated(void)
{
    WAIT_UNTIL(!get_room_status(host)->is_offline && !get_room_status(joiner)->is_offline,
               SECONDS(12));
    simulation_advance_time(MILLISECONDS(100));
    assert_true(find_seat_status(host, "Bob")->is_connected);
    assert_true(find_seat_status(joiner, "Ann")->is_connected);
}

static void drain_worker(struct simulated_server *worker)
{
    simulated_server_terminate(worker);
    wait_for_server_stopped(worker, SECONDS(40));
    simulated_server_start(worker);
    wait_for_server_ready(worker, SECONDS(1));
}

TEST(race_and_versus_are_played_across_servers)
{
    for (enum match_mode mode = 0; mode < MATCH_MODE_COUNT; mode++) {
        set_up_room(mode);
        const struct test_client *third = join_room_on(PRIMARY, "Cy", "ROOM");
        room_client_send_chat(joiner->room, "hello");
        room_client_execute_action(third->room, ROOM_ACTION_TOGGLE_READY);
        start_match_between(host, joiner);
        reconnect_client_to(joiner, PRIMARY);
        assert_int_equal(wait_for_finished_match(joiner, SECONDS(60))->player_count, 3);
        assert_string_equal(get_room_status(third)->chat_lines[0].text, "hello");
        /* Without input, all racers tie. */
        assert_true(mode != MATCH_RACE || find_seat_status(joiner, "Bob")->win_count == 0);

        room_client_execute_action(joiner->room, ROOM_ACTION_LEAVE);
        WAIT_UNTIL(!find_seat_status(host, "Bob"), SECONDS(1));
        assert_int_equal(count_rooms(), 1);
        cluster_tear_down();
    }
}

TEST(simultaneous_creations_of_one_code_have_one_winner)
{
    for (uint32_t seed = 0; seed < 8; seed++) {
        const struct room_request request = make_room_request(ROOM_REQUEST_CREATE, "ROOM");
        unsigned winner_count = 0;

        cluster_set_up(2, 0, seed);
        simulated_nats.jitter_ns = MILLISECONDS(4 * seed);
        const struct test_client *clients[] = {request_room_on(WORKER(0), "Ann", request),
                                               request_room_on(WORKER(1), "Bob", request),
                                               request_room_on(PRIMARY, "Cy", request)};
        simulation_advance_time(SECONDS(1));
        for (size_t i = 0; i < COUNT_OF(clients); i++) {
            if (room_client_get_phase(clients[i]->room) == ROOM_PHASE_LOBBY) {
                winner_count++;
            } else {
                assert_contains(get_error_message(clients[i]), "is in use");
            }
        }
        assert_int_equal(winner_count, 1);
        assert_int_equal(count_rooms(), 1);
        cluster_tear_down();
    }
}

TEST(code_stays_unique_if_its_creator_starts_to_drain)
{
    for (int step_count = 0; step_count < 16; step_count++) {
        const struct room_request request = make_room_request(ROOM_REQUEST_CREATE, "ROOM");

        cluster_set_up(2, 0, 1);
        request_room_on(WORKER(0), "Ann", request);
        simulation_advance_time(step_count * simulation.step_ns);
        simulation.delay_commits = true;
        simulated_server_terminate(WORKER(0));
        simulation_advance_time(MILLISECONDS(50));
        request_room_on(WORKER(1), "Bob", request);
        simulation_advance_time(MILLISECONDS(step_count % 2 ? 50 : 0));
        simulation.delay_commits = false;
        simulation_advance_time(SECONDS(1));
        assert_int_equal(count_rooms(), 1);
        cluster_tear_down();
    }
}

TEST(code_becomes_unique_again_if_jetstream_loses_its_key)
{
    const struct room_request request = make_room_request(ROOM_REQUEST_CREATE, "ROOM");

    cluster_set_up(2, 0, 1);
    simulation.delay_commits = true;
    host = request_room_on(WORKER(0), "Ann", request);
    simulation_advance_time(MILLISECONDS(200));
    assert_non_null(simulated_nats_find_value(BUCKET_OWNERS, "room.ROOM"));
    simulated_nats.keys.size = 0;
    joiner = request_room_on(WORKER(1), "Bob", request);
    simulation_advance_time(MILLISECONDS(200));
    simulation.delay_commits = false;
    simulation_advance_time(SECONDS(1));
    wait_until_both_are_seated();
    assert_int_equal(count_rooms(), 1);
    cluster_tear_down();
}

TEST(spectator_on_another_server_takes_a_seat)
{
    set_up_room(MATCH_RACE);
    struct test_client *client =
        enter_room_on(WORKER(1), "Cy", make_room_request(ROOM_REQUEST_SPECTATE, "ROOM"));
    struct room_message join = {
        .type = MESSAGE_ROOM_JOIN,
        .join = {.credentials = {.subject = "Cy", .token = TEST_TOKEN}, .code = "ROOM"}};
    struct buffer encoded = {};

    WAIT_UNTIL(get_room_status(host)->spectator_count == 1, SECONDS(3));
    room_message_write(&encoded, &join);
    simulated_link_enqueue(&client->uplink, 0, buffer_get_span(&encoded));
    buffer_free(&encoded);
    WAIT_UNTIL(find_seat_status(client, "Cy"), SECONDS(1));
    assert_true(find_seat_status(client, "Cy")->is_local);
    WAIT_UNTIL(get_room_status(host)->spectator_count == 0, SECONDS(6));
    assert_int_equal(get_room_status(client)->seat_count, 3);
    cluster_tear_down();
}

TEST(spectators_follow_a_room_through_a_drain)
{
    set_up_room(MATCH_RACE);
    const struct room_request request = make_room_request(ROOM_REQUEST_SPECTATE, "ROOM");
    const struct test_client *spectators[] = {enter_room_on(WORKER(0), "", request),
                                              enter_room_on(WORKER(1), "", request),
                                              enter_room_on(PRIMARY, "", request)};

    drain_worker(WORKER(0));
    wait_until_both_are_seated();
    start_match_between(host, joiner);
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        wait_for_room_phase(spectators[i], ROOM_PHASE_PLAYING, SECONDS(1));
    }
    cluster_tear_down();
}

TEST(code_stays_in_use_after_its_key_has_expired)
{
    set_up_room(MATCH_RACE);
    simulation_advance_time(SECONDS(OWNER_KEY_TTL_SECONDS + 1));
    assert_null(simulated_nats_find_value(BUCKET_OWNERS, "room.ROOM"));
    assert_contains(get_error_message(enter_room_on(
                        PRIMARY, "Cy", make_room_request(ROOM_REQUEST_CREATE, "ROOM"))),
                    "is in use");
    assert_contains(get_error_message(join_room_on(WORKER(1), "Cy", "OTHER")), "no room has");
    cluster_tear_down();
}

TEST(guess_limit_hides_a_room_of_another_server)
{
    set_up_room(MATCH_RACE);
    WORKER(1)->rate_limiter.limits[LIMIT_CODE_GUESSES] = 2;
    struct test_client *client = join_room_on(WORKER(1), "Eve", "GUESS1");

    client->pinned_server = WORKER(1);
    test_client_reload_room(client, make_room_request(ROOM_REQUEST_JOIN, "GUESS2"));
    wait_for_room_phase(client, ROOM_PHASE_FAILED, SECONDS(1));
    assert_contains(get_error_message(client), "no room has");
    for (int i = 0; i < 2; i++) {
        test_client_reload_room(client,
                                make_room_request(ROOM_REQUEST_JOIN, i ? "ROOM" : "GUESS3"));
        wait_for_room_phase(client, ROOM_PHASE_FAILED, SECONDS(1));
        assert_contains(get_error_message(client), LIMIT_SPECS[LIMIT_CODE_GUESSES].description);
    }
    cluster_tear_down();
}

TEST(rename_ban_and_closure_reach_a_room_on_a_worker)
{
    set_up_room(MATCH_RACE);
    struct admin_command rename = {.type = ADMIN_RENAME,
                                   .unix_seconds = get_simulated_time().unix_seconds,
                                   .player = player_name_from_string("Bob"),
                                   .new_name = player_name_from_string("Rob")};
    struct admin_command closure = {
        .type = ADMIN_CLOSE_ROOM, .unix_seconds = rename.unix_seconds, .room_code = "ROOM"};

    assert_true(storage_execute_admin_command(simulation.storage, &rename, &(struct error){}));
    WAIT_UNTIL(find_seat_status(host, "Rob"), SECONDS(2));
    execute_admin_command(simulation.storage, ADMIN_BAN, "Rob");
    wait_for_room_phase(joiner, ROOM_PHASE_FAILED, SECONDS(2));
    assert_contains(get_error_message(joiner), "banned");

    assert_true(storage_execute_admin_command(simulation.storage, &closure, &(struct error){}));
    wait_for_room_phase(host, ROOM_PHASE_FAILED, SECONDS(2));
    assert_int_equal(count_rooms(), 0);
    cluster_tear_down();
}

TEST(room_of_a_killed_worker_is_recreated_once_and_its_match_is_void)
{
    set_up_room(MATCH_RACE);
    start_match_between(host, joiner);
    simulated_server_kill(WORKER(0));
    wait_until_both_are_seated();
    assert_int_equal(get_room_status(host)->match->state, MATCH_VOID);
    assert_int_equal(count_rooms(), 1);
    start_match_between(host, joiner);
    wait_for_finished_match(host, SECONDS(10));
    cluster_tear_down();
}

TEST(room_is_created_while_a_worker_is_dead_but_not_yet_down)
{
    cluster_set_up(2, 0, 1);
    simulation_advance_time(SECONDS(1));
    simulated_server_kill(WORKER(0));
    wait_for_room_phase(
        request_room_on(WORKER(1), "Ann", make_room_request(ROOM_REQUEST_CREATE, "ROOM")),
        ROOM_PHASE_LOBBY, SECONDS(8));
    cluster_tear_down();
}

TEST(thawed_worker_closes_its_copy_of_a_recreated_room)
{
    set_up_room(MATCH_RACE);
    start_match_between(host, joiner);
    WORKER(0)->state = PROCESS_FROZEN;
    simulation_advance_time(SECONDS(20));
    wait_until_both_are_seated();
    assert_int_equal(count_rooms(), 2);
    WORKER(0)->state = PROCESS_RUNNING;
    WAIT_UNTIL(count_rooms() == 1, SECONDS(2));
    assert_int_equal(
        query_integer(SIMULATION_DATABASE_PATH, "SELECT count(*) FROM matches WHERE state = 1"), 0);
    cluster_tear_down();
}

TEST(relayed_racer_finishes_after_its_front_is_killed)
{
    set_up_room(MATCH_RACE);
    start_match_between(host, joiner);
    simulated_server_kill(WORKER(1));
    wait_for_finished_match(joiner, SECONDS(10));
    cluster_tear_down();
}

static void require_connection_during_match(struct test_client *client)
{
    assert_false(room_client_get_phase(client->room) == ROOM_PHASE_PLAYING && !client->socket);
}

TEST(drain_waits_for_a_match_and_keeps_its_result_on_display)
{
    for (int worker_index = 0; worker_index < 2; worker_index++) {
        set_up_room(MATCH_VERSUS);
        start_match_between(host, joiner);
        host->on_tick = joiner->on_tick = require_connection_during_match;
        drain_worker(WORKER(worker_index));
        wait_until_both_are_seated();
        wait_for_finished_match(host, 0);
        wait_for_finished_match(joiner, 0);
        start_match_between(host, joiner);
        wait_for_finished_match(joiner, SECONDS(40));
        cluster_tear_down();
    }
}

static void remove_new_player(void)
{
    struct test_client *client =
        request_room_on(PRIMARY, "Rude", make_room_request(ROOM_REQUEST_JOIN, "ROOM"));

    /* A removal excludes the token too. */
    STRING_APPEND(client->room_player.credentials.token, "Rude");
    test_client_reload_room(client, make_room_request(ROOM_REQUEST_JOIN, "ROOM"));
    WAIT_UNTIL(find_seat_status(host, "Rude"), SECONDS(1));
    room_client_remove_player(host->room, 2);
    wait_for_room_phase(client, ROOM_PHASE_FAILED, SECONDS(1));
}

TEST(drain_preserves_host_ready_flags_bots_tallies_chat_and_removals)
{
    set_up_room(MATCH_RACE);
    remove_new_player();
    start_match_between(host, joiner);
    room_client_set_input(host->room, 0, DIR_UP); /* which eats fewer dots */
    wait_for_finished_match(joiner, SECONDS(10));
    room_client_execute_action(host->room, ROOM_ACTION_ADD_BOT);
    room_client_send_chat(joiner->room, "again?");
    room_client_execute_action(joiner->room, ROOM_ACTION_TOGGLE_READY);
    host->delay_ns = MILLISECONDS(200);

    drain_worker(WORKER(0));
    wait_until_both_are_seated();
    assert_int_equal(count_rooms(), 1);
    assert_true(get_room_status(host)->is_host);
    assert_int_equal(get_room_status(host)->seat_count, 3);
    assert_true(find_seat_status(host, "Bob")->is_ready);
    assert_int_equal(find_seat_status(host, "Bob")->win_count, 1);
    assert_int_equal(get_room_status(host)->chat_line_count, 1);
    test_client_reload_room(host, make_room_request(ROOM_REQUEST_JOIN, "ROOM"));
    wait_for_finished_match(host, SECONDS(3));
    assert_contains(get_error_message(join_room_on(PRIMARY, "Rude", "ROOM")), "has removed you");

    room_client_execute_action(host->room, ROOM_ACTION_TOGGLE_READY);
    wait_for_room_phase(joiner, ROOM_PHASE_PLAYING, SECONDS(5));
    assert_int_equal(wait_for_finished_match(joiner, SECONDS(10))->player_count, 3);
    cluster_tear_down();
}

/* A phone drops its connection while its user sends the link. */
TEST(link_to_a_room_without_connected_players_works_throughout_a_drain)
{
    cluster_set_up(2, 0, 1);
    host = enter_room_on(WORKER(0), "Ann", make_room_request(ROOM_REQUEST_CREATE, "ROOM"));
    host->offline_until_ns = INT64_MAX;
    test_client_drop_connection(host);
    simulated_server_terminate(WORKER(0));
    for (int i = 0; WORKER(0)->state != PROCESS_STOPPED; i++) {
        joiner = join_room_on(i % 2 ? WORKER(1) : PRIMARY, "Bob", "ROOM");
        assert_string_equal(get_error_message(joiner), "");
        room_client_execute_action(joiner->room, ROOM_ACTION_LEAVE);
        simulation_advance_time(MILLISECONDS(30));
    }
    joiner = join_room_on(nullptr, "Bob", "ROOM");
    assert_true(find_seat_status(joiner, "Ann")->is_host);
    cluster_tear_down();
}

static struct test_client *search_on(struct simulated_server *server, const char *name)
{
    return enter_room_on(server, name, (struct room_request){.type = ROOM_REQUEST_QUICK_MATCH});
}

static void assert_paired_in_rated_match(int64_t timeout_ns)
{
    wait_for_room_phase(joiner, ROOM_PHASE_COUNTDOWN, timeout_ns);
    wait_for_room_phase(host, ROOM_PHASE_COUNTDOWN, SECONDS(1));
    assert_string_equal(get_room_status(host)->code, get_room_status(joiner)->code);
    assert_true(get_room_status(host)->match->is_rated);
}

TEST(quick_match_pairs_across_servers_and_its_rematch_is_rated_after_a_drain)
{
    cluster_set_up(2, 0, 1);
    host = search_on(WORKER(0), "Ann");
    joiner = search_on(WORKER(1), "Bob");
    assert_paired_in_rated_match(SECONDS(1));
    wait_for_room_phase(host, ROOM_PHASE_PLAYING, SECONDS(4));
    assert_int_not_equal(wait_for_finished_match(joiner, SECONDS(130))->players[0].new_rating, 0);
    drain_worker(WORKER(0));
    wait_until_both_are_seated();
    start_match_between(host, joiner);
    assert_true(get_room_status(host)->match->is_rated);
    cluster_tear_down();
}

TEST(searching_player_follows_the_quick_match_key_to_another_server)
{
    cluster_set_up(2, 0, 1);
    host = search_on(WORKER(0), "Ann");
    WAIT_UNTIL(!simulated_nats_find_value(BUCKET_OWNERS, "quick-match"), SECONDS(16));
    joiner = search_on(WORKER(1), "Bob");
    assert_paired_in_rated_match(SECONDS(2));
    assert_ptr_equal(find_room_owner(get_room_status(host)->code), WORKER(1));
    assert_ptr_equal(get_client_server(host), WORKER(0));
    cluster_tear_down();
}

TEST(time_waited_for_a_bot_still_counts_after_the_key_has_moved)
{
    cluster_set_up(2, 0, 1);
    simulation_advance_time(SECONDS(20));
    const struct test_client *first = search_on(WORKER(0), "Cy");
    room_client_execute_action(first->room, ROOM_ACTION_LEAVE);
    simulation_advance_time(SECONDS(5));
    host = search_on(WORKER(0), "Ann");
    const int64_t start_ns = simulation.now_ns;
    WAIT_UNTIL(!simulated_nats_find_value(BUCKET_OWNERS, "quick-match"), SECONDS(11));
    enter_room_on(
        WORKER(1), "Bob",
        (struct room_request){.type = ROOM_REQUEST_QUICK_MATCH, .rules.mode = MATCH_VERSUS});
    simulation_advance_time(start_ns + SECONDS(16) - simulation.now_ns);
    assert_ptr_equal(find_room_owner(get_room_status(host)->code), WORKER(1));
    room_client_execute_action(host->room, ROOM_ACTION_ADD_BOT);
    wait_for_room_phase(host, ROOM_PHASE_COUNTDOWN, SECONDS(1));
    cluster_tear_down();
}

TEST(searching_player_survives_the_drain_or_the_death_of_the_matchmaker)
{
    for (int is_killed = 0; is_killed < 2; is_killed++) {
        cluster_set_up(2, 0, 1);
        host = search_on(WORKER(0), "Ann");
        (is_killed ? simulated_server_kill : simulated_server_terminate)(WORKER(0));
        joiner = request_room_on(WORKER(1), "Bob",
                                 (struct room_request){.type = ROOM_REQUEST_QUICK_MATCH});
        assert_paired_in_rated_match(SECONDS(12));
        cluster_tear_down();
    }
}

static struct test_client *join_pairing_on(struct simulated_server *server, const char *name)
{
    const struct room_request request =
        make_room_request(ROOM_REQUEST_JOIN, read_tournament()->pairings[0].room_code);
    struct test_client *client = connect_room_client(name, request, nullptr);

    client->room_player.credentials = make_attempt_request(name, 0).credentials;
    client->pinned_server = server;
    test_client_reload_room(client, request);
    test_client_connect(client);
    client->pinned_server = nullptr;
    return client;
}

TEST(tournament_runs_from_qualifier_to_podium_across_servers)
{
    cluster_set_up(3, 0, 1);
    create_test_tournament("'bracket_size': 2, 'seconds': 8, 'attempts': 1, 'best_of': 3");
    wait_for_stored_result(start_game_on(WORKER(0), make_attempt_request("Ann", 2)), SECONDS(10));
    assert_contains(start_game_on(WORKER(1), make_attempt_request("Ann", 7))->session.error.message,
                    "no attempts left");
    const struct test_client *overtime = start_game_on(WORKER(1), make_attempt_request("Bob", 7));
    start_game_on(WORKER(0), make_attempt_request("Cy", 0))->frozen_until_ns = INT64_MAX;
    start_game_on(WORKER(2), make_attempt_request("Di", 0))->frozen_until_ns = INT64_MAX;
    simulated_server_kill(WORKER(2));
    execute_organizer_action("'action': 'close'");
    wait_for_stored_result(overtime, SECONDS(10));
    assert_int_equal(read_tournament()->state, TOURNAMENT_CLOSING);
    wait_for_tournament_state(TOURNAMENT_BRACKET, SECONDS(70));
    assert_contains(format_standings(), "1 Bob 70, 2 Ann 20, 3 ");

    host = join_pairing_on(WORKER(0), "Ann");
    joiner = join_pairing_on(WORKER(1), "Bob");
    simulation_advance_time(SECONDS(1));
    wait_until_both_are_seated();
    assert_int_equal(count_rooms(), 1);
    assert_true(read_tournament()->pairings[0].players[1].is_present);
    for (int i = 0; i < 2; i++) {
        room_client_execute_action(host->room, ROOM_ACTION_TOGGLE_READY);
        struct simulated_server *owner = find_room_owner(get_room_status(host)->code);
        if (owner != PRIMARY) {
            drain_worker(owner);
            wait_until_both_are_seated();
        }
        room_client_execute_action(joiner->room, ROOM_ACTION_TOGGLE_READY);
        wait_for_room_phase(host, ROOM_PHASE_PLAYING, SECONDS(5));
        room_client_set_input(host->room, 0, DIR_UP); /* which eats fewer dots */
        WAIT_UNTIL(read_tournament()->pairings[0].match_count == i + 1U, SECONDS(10));
        simulation_advance_time(MILLISECONDS(100));
    }
    wait_for_tournament_state(TOURNAMENT_FINISHED, SECONDS(1));
    WAIT_UNTIL(count_rooms() == 0, SECONDS(2));
    free_test_tournament();
    cluster_tear_down();
}
