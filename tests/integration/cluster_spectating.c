/* Spectators of games and rooms that another server hosts. */
#include "common/base/string.h"
#include "tests/support/simulated_cluster.h"
#include "tests/support/test_harness.h"

#define ROOM_CODE "KIWI"

static struct simulated_server *const primary = &simulated_cluster.primary;
static struct simulated_server *const edge = &simulated_cluster.edge;
static struct simulated_server *const workers = simulated_cluster.workers;

/* The last one hosts the game or the room at first. */
static struct simulated_server *const SERVERS[] = {
    &simulated_cluster.primary, &simulated_cluster.edge, &simulated_cluster.workers[1],
    &simulated_cluster.workers[0]};
enum { SERVER_COUNT = COUNT_OF(SERVERS) };

enum fault { FAULT_KILL, FAULT_DRAIN, FAULT_FREEZE, FAULT_COUNT };

static void set_up_with_edge(unsigned bot_count)
{
    cluster_set_up(2, bot_count, 1);
    simulated_server_start(edge);
    wait_for_server_ready(edge, SECONDS(1));
}

static void inject_fault(struct simulated_server *server, enum fault fault)
{
    if (fault == FAULT_KILL) {
        simulated_server_kill(server);
    } else if (fault == FAULT_DRAIN) {
        simulated_server_terminate(server);
    } else {
        server->state = PROCESS_FROZEN;
    }
}

static struct test_client *start_game(struct simulated_server *server, const char *name,
                                      struct input_source *input)
{
    cluster_pin_new_clients(server);
    struct test_client *player = connect_player(make_client_simulated_request(name, ""), input);

    wait_for_session_state(player, SESSION_IN_GAME, SECONDS(1));
    simulation_advance_time(MILLISECONDS(300));
    return player;
}

static struct test_client *request_game(struct simulated_server *server, const char *target)
{
    cluster_pin_new_clients(server);
    return connect_spectator(target);
}

static struct test_client *watch_game(struct simulated_server *server, const char *target)
{
    struct test_client *spectator = request_game(server, target);

    wait_for_session_state(spectator, SESSION_IN_GAME, MILLISECONDS(700));
    return spectator;
}

static void assert_same_game(const struct test_client *spectator, const struct test_client *player)
{
    assert_string_equal(get_client_timeline(spectator)->metadata.id,
                        player->session.player.game_id);
}

static void assert_spectator_in_sync(const struct test_client *spectator,
                                     const struct test_client *player)
{
    const uint32_t frame_number = get_last_frame_number(spectator);

    assert_int_equal(spectator->session.state, SESSION_IN_GAME);
    assert_false(spectator->session.game_status.is_paused);
    assert_in_range(frame_number, get_last_frame_number(player) - 20,
                    get_last_frame_number(player));
    assert_memory_equal(get_client_frame(spectator, frame_number),
                        get_client_frame(player, frame_number), sizeof(struct frame));
}

static bool is_idle(const struct simulated_server *server)
{
    return server_core_get_next_deadline(server->core) == INT64_MAX;
}

TEST(game_is_found_by_id_name_and_rank_on_every_server)
{
    struct test_client *spectators[SERVER_COUNT * 3];

    set_up_with_edge(0);
    struct test_client *player = start_game(&workers[0], "José", nullptr);
    const char *const targets[] = {player->session.player.game_id, "JOSÉ", ""};
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        spectators[i] = watch_game(SERVERS[i / 3], targets[i % 3]);
    }
    simulation_advance_time(SECONDS(3));
    assert_int_equal(player->session.game_status.spectator_count, COUNT_OF(spectators));
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        assert_spectator_in_sync(spectators[i], player);
    }

    session_quit_game(&player->session);
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        wait_for_session_state(spectators[i], SESSION_ENDED, SECONDS(1));
        assert_int_equal(get_last_frame_number(spectators[i]), get_last_frame_number(player));
    }
    WAIT_UNTIL(is_idle(primary) && is_idle(&workers[0]) && is_idle(&workers[1]), SECONDS(1));
    cluster_tear_down();
}

TEST(unknown_target_is_reported_promptly_on_every_server)
{
    set_up_with_edge(0);
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        const struct test_client *spectator = request_game(SERVERS[i], "0123456789a");

        wait_for_session_state(spectator, SESSION_NO_GAME, MILLISECONDS(50));
        assert_contains(spectator->session.error.message, "no live game or player is called");
    }
    cluster_tear_down();
}

TEST(remote_id_takes_precedence_over_local_name)
{
    set_up_with_edge(0);
    const struct test_client *player = start_game(&workers[0], "ann", nullptr);
    const char *game_id = player->session.player.game_id;
    start_game(&workers[1], game_id, nullptr);
    assert_same_game(watch_game(&workers[1], game_id), player);
    cluster_tear_down();
}

TEST(best_game_has_highest_score_of_all_servers_and_is_not_own_game)
{
    struct input_source *bot = create_bot_input("", 3, 1);

    set_up_with_edge(1);
    struct test_client *leader = start_game(&workers[0], "ann", bot);
    simulation_advance_time(SECONDS(10));
    const struct test_client *second = start_game(&workers[1], "bob", nullptr);
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        assert_same_game(watch_game(SERVERS[i], ""), leader);
    }
    const uint32_t spectator_count =
        1 + (uint32_t)server_core_get_stats(workers[0].core).spectator_count;
    test_client_send_message(leader, (struct message){.type = MESSAGE_WATCH});
    WAIT_UNTIL(server_core_get_stats(workers[0].core).spectator_count == spectator_count,
               SECONDS(1));
    WAIT_UNTIL(second->session.game_status.spectator_count == 1, SECONDS(1));
    cluster_tear_down();
    bot->free(bot);
}

TEST(tv_switches_from_bot_to_person_on_every_server)
{
    struct test_client *viewers[SERVER_COUNT];

    set_up_with_edge(1);
    simulation_advance_time(SECONDS(1));
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        cluster_pin_new_clients(SERVERS[i]);
        viewers[i] = connect_playback_client();
        test_client_watch_game(viewers[i], "", false);
        simulation_advance_time(MILLISECONDS(300));
        assert_string_equal(get_client_timeline(viewers[i])->metadata.name, "Skilled bot");
    }
    const struct test_client *player = start_game(&workers[0], "ann", nullptr);
    simulation_advance_time(SECONDS(3));
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        assert_same_game(viewers[i], player);
    }
    cluster_tear_down();
}

TEST(game_lookup_uses_partial_results_while_primary_is_down)
{
    set_up_with_edge(0);
    const struct test_client *player = start_game(&workers[0], "ann", nullptr);
    simulated_server_kill(primary);
    for (size_t i = 1; i < SERVER_COUNT; i++) {
        assert_same_game(watch_game(SERVERS[i], player->session.player.game_id), player);
        assert_same_game(watch_game(SERVERS[i], "ann"), player);
        assert_same_game(watch_game(SERVERS[i], ""), player);
        wait_for_session_state(request_game(SERVERS[i], "bob"), SESSION_NO_GAME, MILLISECONDS(600));
    }
    cluster_tear_down();
}

/* The spectator of the failed worker reconnects to the primary. */
TEST(spectators_on_every_server_follow_adopted_game)
{
    for (enum fault fault = 0; fault < FAULT_COUNT; fault++) {
        struct input_source *bot = create_bot_input("", 3, 1);
        struct test_client *spectators[SERVER_COUNT];

        set_up_with_edge(0);
        struct test_client *player = start_game(&workers[0], "ann", bot);
        for (size_t i = 0; i < SERVER_COUNT; i++) {
            spectators[i] = watch_game(SERVERS[i], "ann");
        }
        simulation_advance_time(SECONDS(3));
        const uint32_t first_epoch = spectators[0]->session.epoch;
        player->pinned_server = &workers[1];
        spectators[SERVER_COUNT - 1]->pinned_server = primary;
        inject_fault(&workers[0], fault);
        WAIT_UNTIL(server_core_get_stats(workers[1].core).game_count == 1, SECONDS(20));
        simulation_advance_time(SECONDS(4));
        if (fault == FAULT_FREEZE) {
            workers[0].state = PROCESS_RUNNING;
        }
        session_set_paused(&player->session, false);
        simulation_advance_time(SECONDS(5));

        assert_int_equal(player->session.game_status.spectator_count, SERVER_COUNT);
        for (size_t i = 0; i < SERVER_COUNT; i++) {
            assert_int_not_equal(spectators[i]->session.epoch, first_epoch);
            assert_spectator_in_sync(spectators[i], player);
        }
        session_quit_game(&player->session);
        for (size_t i = 0; i < SERVER_COUNT; i++) {
            wait_for_session_state(spectators[i], SESSION_ENDED, SECONDS(1));
        }
        cluster_tear_down();
        bot->free(bot);
    }
}

TEST(game_that_is_not_adopted_ends_for_its_spectators)
{
    struct test_client *spectators[SERVER_COUNT - 1];

    set_up_with_edge(0);
    start_game(&workers[0], "ann", nullptr)->offline_until_ns = INT64_MAX;
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        spectators[i] = watch_game(SERVERS[i], "ann");
    }
    simulated_server_kill(&workers[0]);
    simulation_advance_time(SECONDS(30));
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        assert_int_equal(spectators[i]->session.state, SESSION_IN_GAME);
        assert_true(spectators[i]->session.game_status.is_paused);
    }
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        wait_for_session_state(spectators[i], SESSION_NO_GAME, SECONDS(10));
    }
    WAIT_UNTIL(is_idle(primary) && is_idle(&workers[1]), SECONDS(1));
    cluster_tear_down();
}

static struct test_client *create_room(struct simulated_server *server)
{
    cluster_pin_new_clients(server);
    struct test_client *host =
        connect_room_client("Ann",
                            (struct room_request){.type = ROOM_REQUEST_CREATE,
                                                  .code = ROOM_CODE,
                                                  .rules = {MATCH_RACE, .duration_seconds = 15},
                                                  .bot_count = 1},
                            nullptr);

    wait_for_room_phase(host, ROOM_PHASE_LOBBY, SECONDS(1));
    simulation_advance_time(MILLISECONDS(100));
    assert_ptr_equal(find_room_owner(ROOM_CODE), server);
    return host;
}

static struct room_request make_watch_request(const char *code)
{
    struct room_request request = {.type = ROOM_REQUEST_SPECTATE};

    STRING_COPY(request.code, code);
    return request;
}

static struct test_client *watch_room(struct simulated_server *server)
{
    cluster_pin_new_clients(server);
    struct test_client *spectator = connect_room_client("", make_watch_request("kiwi"), nullptr);

    wait_for_room_phase(spectator, ROOM_PHASE_LOBBY, MILLISECONDS(300));
    return spectator;
}

static void assert_last_chat_line(const struct test_client *spectator, const char *expected)
{
    const struct room_status *status = get_room_status(spectator);

    assert_int_not_equal(status->chat_line_count, 0);
    assert_string_equal(status->chat_lines[status->chat_line_count - 1].text, expected);
}

TEST(room_is_watched_and_counted_on_every_server)
{
    struct test_client *spectators[SERVER_COUNT];

    set_up_with_edge(0);
    struct test_client *host = create_room(&workers[0]);
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        spectators[i] = watch_room(SERVERS[i]);
    }
    room_client_execute_action(host->room, ROOM_ACTION_TOGGLE_READY);
    wait_for_room_phase(host, ROOM_PHASE_RESULT, SECONDS(30));
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        wait_for_room_phase(spectators[i], ROOM_PHASE_RESULT, SECONDS(5));
        const struct room_status *status = get_room_status(spectators[i]);

        assert_int_equal(status->spectator_count, SERVER_COUNT);
        assert_string_equal(status->match->id, get_room_status(host)->match->id);
        assert_int_equal(server_core_get_stats(SERVERS[i]->core).lobby.spectator_count, 1);
    }
    room_client_execute_action(host->room, ROOM_ACTION_LEAVE);
    WAIT_UNTIL(is_idle(primary) && is_idle(&workers[1]), SECONDS(1));
    cluster_tear_down();
}

/* Returns the error message, which is empty if the client has entered the room. */
static const char *guess_code(struct test_client *client, const char *code, int64_t timeout_ns)
{
    test_client_reload_room(client, make_watch_request(code));
    WAIT_UNTIL(get_room_status(client)->phase != ROOM_PHASE_CONNECTING, timeout_ns);
    return get_room_status(client)->error->message;
}

TEST(wrong_codes_are_reported_promptly_and_limited_on_game_server)
{
    const int64_t timeout_ns = MILLISECONDS(100);

    set_up_with_edge(0);
    workers[1].rate_limiter.limits[LIMIT_CODE_GUESSES] = 2;
    create_room(&workers[0]);
    struct test_client *guesser = watch_room(&workers[1]);
    for (int i = 0; i < 4; i++) {
        assert_string_equal(guess_code(guesser, ROOM_CODE, timeout_ns), "");
    }
    assert_contains(guess_code(guesser, "ONE", timeout_ns), "no room has the code ONE");
    assert_contains(guess_code(guesser, "TWO", timeout_ns), "no room has the code TWO");
    assert_contains(guess_code(guesser, "THREE", timeout_ns), "allows 2 wrong");
    assert_contains(guess_code(guesser, ROOM_CODE, timeout_ns), "allows 2 wrong");
    cluster_tear_down();
}

TEST(room_lookup_uses_partial_results_while_primary_is_down)
{
    set_up_with_edge(0);
    create_room(&workers[0]);
    simulated_server_kill(primary);
    for (size_t i = 1; i < SERVER_COUNT; i++) {
        assert_contains(guess_code(watch_room(SERVERS[i]), "ONE", MILLISECONDS(700)),
                        "no room has the code ONE");
    }
    cluster_tear_down();
}

TEST(spectators_on_every_server_follow_recreated_room)
{
    for (enum fault fault = 0; fault < FAULT_COUNT; fault++) {
        struct test_client *spectators[SERVER_COUNT];

        set_up_with_edge(0);
        struct test_client *host = create_room(&workers[0]);
        for (size_t i = 0; i < SERVER_COUNT; i++) {
            spectators[i] = watch_room(SERVERS[i]);
            spectators[i]->offline_until_ns = SERVERS[i] == &workers[0] ? 0 : INT64_MAX;
        }
        host->pinned_server = &workers[1];
        spectators[SERVER_COUNT - 1]->pinned_server = primary;
        inject_fault(&workers[0], fault);
        WAIT_UNTIL(server_core_get_stats(workers[1].core).lobby.room_count == 1, SECONDS(30));
        if (fault == FAULT_FREEZE) {
            workers[0].state = PROCESS_RUNNING;
        }
        simulation_advance_time(SECONDS(6));
        assert_true(room_client_send_chat(host->room, "after"));
        simulation_advance_time(SECONDS(1));

        assert_int_equal(get_room_status(host)->spectator_count, SERVER_COUNT);
        assert_null(server_core_get_room_replicas(workers[1].core)->by_code);
        for (size_t i = 0; i < SERVER_COUNT; i++) {
            assert_last_chat_line(spectators[i], "after");
        }
        cluster_tear_down();
    }
}

TEST(room_that_is_not_recreated_ends_for_its_spectators)
{
    struct test_client *spectators[SERVER_COUNT - 1];

    set_up_with_edge(0);
    create_room(&workers[0])->offline_until_ns = INT64_MAX;
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        spectators[i] = watch_room(SERVERS[i]);
    }
    simulated_server_kill(&workers[0]);
    simulation_advance_time(SECONDS(30));
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        assert_int_equal(get_room_status(spectators[i])->phase, ROOM_PHASE_LOBBY);
    }
    for (size_t i = 0; i < COUNT_OF(spectators); i++) {
        wait_for_room_phase(spectators[i], ROOM_PHASE_FAILED, SECONDS(10));
    }
    cluster_tear_down();
}
