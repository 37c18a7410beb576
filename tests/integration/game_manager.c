/* Server-side simulation, spectating and invalid requests, on the simulated network. */
#include "common/base/string.h"
#include "common/base/util.h"
#include "server/session/client_session.h"
#include "tests/support/simulated_network.h"
#include "tests/support/test_harness.h"

static void advance_to_frame(const struct test_client *client, uint32_t frame)
{
    for (int i = 0; get_last_frame_number(client) < frame; i++) {
        assert_true(i < 100000);
        simulation_advance_time(1);
    }
}

TEST(simultaneous_inputs_apply_on_consecutive_frames)
{
    simulation_set_up(0);
    struct test_client *clients[] = {
        connect_player(make_server_simulated_request("a", ""), nullptr),
        connect_player(make_client_simulated_request("b", ""), nullptr)};

    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        const uint32_t start_frame = get_last_frame_number(clients[i]);
        session_set_input(&clients[i]->session, DIR_UP);
        session_set_input(&clients[i]->session, DIR_RIGHT);
        session_set_input(&clients[i]->session, DIR_NONE);
        advance_to_frame(clients[i], start_frame + 3);
        assert_int_equal(get_client_frame(clients[i], start_frame + 1)->status.input, DIR_UP);
        assert_int_equal(get_client_frame(clients[i], start_frame + 2)->status.input, DIR_RIGHT);
        assert_int_equal(get_client_frame(clients[i], start_frame + 3)->status.input, DIR_NONE);
    }
    simulation_tear_down();
}

TEST(player_receives_single_frames_and_spectator_receives_batches)
{
    simulation_set_up(0);
    const struct test_client *player =
        connect_player(make_server_simulated_request("José", ""), nullptr);
    const struct test_client *spectator = connect_spectator("JOSÉ");

    const uint32_t last_frame = spectator->session.join_frame + 60;
    advance_to_frame(player, last_frame);
    assert_int_equal(player->frame_message_count, last_frame);
    assert_int_equal(spectator->frame_message_count, 1 + 10);
    assert_int_equal(get_last_frame_number(spectator), last_frame);
    assert_int_equal(player->session.game_status.spectator_count, 1);
    simulation_tear_down();
}

TEST(spectator_joining_in_any_phase_receives_current_frame)
{
    struct route route = load_test_route("full-board-d");
    struct input_source *input_source = input_source_from_route(&route, get_driver());
    unsigned seen_phases = 0;

    simulation_set_up(0);
    const struct test_client *player = connect_player(
        make_client_simulated_request("a", "level=17 lives=1 bonus=none"), input_source);
    while (!(seen_phases >> PHASE_OVER)) {
        const struct test_client *spectator = connect_spectator("");
        const struct frame *frame = get_client_frame(spectator, spectator->session.join_frame);
        assert_in_range(get_last_frame_number(player) - spectator->session.join_frame, 0, 15);
        assert_memory_equal(get_client_frame(player, spectator->session.join_frame), frame,
                            sizeof *frame);
        seen_phases |= 1U << frame->status.phase;
        simulation_advance_time(MILLISECONDS(1600));
    }
    assert_int_equal(seen_phases, (2U << PHASE_OVER) - 1 - (1U << PHASE_ATTRACT));
    simulation_tear_down();
    input_source->free(input_source);
}

TEST(stalled_spectator_skips_to_keyframe)
{
    struct input_source *bot = create_bot_input("", 3, 1);

    simulation_set_up(0);
    const struct test_client *player = connect_player(make_server_simulated_request("a", ""), bot);
    struct test_client *stalled_spectator = connect_spectator("");
    stalled_spectator->is_send_buffer_full = true;
    advance_to_frame(player, 3101);
    assert_int_equal(stalled_spectator->frame_message_count, 1);

    stalled_spectator->is_send_buffer_full = false;
    advance_to_frame(player, 3101 + 6);
    assert_int_equal(timeline_find_available_frame(stalled_spectator->session.timeline, 6), 3001);
    assert_memory_equal(get_client_frame(stalled_spectator, 3102), get_client_frame(player, 3102),
                        sizeof(struct frame));
    simulation_tear_down();
    bot->free(bot);
}

TEST(result_is_stored_once_and_announced_after_commit)
{
    struct play_request request = make_client_simulated_request("a", "");

    request.last_frame = 400;
    simulation_set_up(0);
    struct test_client *player = connect_player(request, nullptr);
    simulation.delay_commits = true;
    const struct test_client *spectator = connect_spectator("");
    simulation_advance_time(SECONDS(9));
    session_quit_game(&player->session);
    test_client_disconnect(player);
    test_client_connect(player);
    simulation_advance_time(SECONDS(1));
    assert_int_equal(get_last_frame_number(spectator), 400);
    assert_int_equal(player->session.state, SESSION_IN_GAME);
    assert_int_equal(player->session.game_status.persistence_status, PERSISTENCE_RESULT_PENDING);

    simulation.delay_commits = false;
    simulation_advance_time(SECONDS(1));
    assert_int_equal(spectator->session.state, SESSION_ENDED);
    assert_int_equal(player->session.result.score, 70);
    assert_int_equal(player->session.result.pause_count, 0);
    assert_int_equal(simulation.committed_result_count, 1);
    simulation_tear_down();
}

TEST(best_game_prefers_running_human_game_over_bot)
{
    simulation_set_up(2);
    simulation_advance_time(SECONDS(10));
    assert_true(connect_spectator("")->session.timeline->metadata.is_bot);
    struct test_client *human_player =
        connect_player(make_server_simulated_request("a", ""), nullptr);
    const char *id = human_player->session.player.game_id;

    assert_string_equal(connect_spectator("")->session.timeline->metadata.id, id);
    assert_int_equal(connect_spectator("b")->session.state, SESSION_NO_GAME);
    session_set_paused(&human_player->session, true);
    assert_true(connect_spectator("")->session.timeline->metadata.is_bot);
    assert_true(connect_spectator(id)->session.game_status.is_paused);
    simulation_tear_down();
}

TEST(slow_server_bot_stalls_only_its_game)
{
    simulation_set_up(1);
    simulation_advance_time(MILLISECONDS(50));
    const struct test_client *spectator = connect_spectator("");
    const struct test_client *player =
        connect_player(make_server_simulated_request("a", ""), nullptr);

    simulation.delay_bot_work = true;
    simulation_advance_time(600 * FRAME_DURATION_NS);
    assert_in_range(get_last_frame_number(player), 601, 602);
    assert_in_range(get_last_frame_number(spectator), 1, 240);
    simulation_tear_down();
}

TEST(invalid_request_returns_error_and_keeps_connection)
{
    struct play_request short_token_request = make_server_simulated_request("a", "");

    short_token_request.credentials.token[3] = '\0';
    simulation_set_up(0);
    assert_contains(
        connect_player(make_server_simulated_request("", ""), nullptr)->session.error.message,
        "the name is empty");
    assert_contains(connect_player(make_server_simulated_request("a", "lives=99"), nullptr)
                        ->session.error.message,
                    "lives cannot be");
    assert_contains(connect_player(short_token_request, nullptr)->session.error.message,
                    "at least 16 characters");
    assert_int_equal(connect_player(make_server_simulated_request("EXPERT BOT", ""), nullptr)
                         ->session.server_error_code,
                     PROTOCOL_ERROR_NAME_TAKEN);
    for (size_t i = 0; i < simulation.client_count; i++) {
        assert_false(simulation.clients[i]->is_closed_by_server);
    }
    simulation_tear_down();
}

TEST(failed_request_keeps_current_game_running)
{
    simulation_set_up(0);
    struct test_client *client = connect_player(make_server_simulated_request("a", ""), nullptr);

    test_client_send_message(client, (struct message){.type = MESSAGE_WATCH, .text = "nobody"});
    test_client_send_message(client, (struct message){.type = MESSAGE_WATCH, .text = "a"});
    test_client_send_message(
        client, (struct message){.type = MESSAGE_PLAY,
                                 .play = make_server_simulated_request("a", "level=0")});
    simulation_advance_time(MILLISECONDS(100));
    assert_string_equal(connect_spectator("")->session.timeline->metadata.name, "a");
    assert_int_equal(simulation.committed_result_count, 0);
    simulation_tear_down();
}

TEST(input_queue_overflow_ends_game_as_run)
{
    simulation_set_up(0);
    struct test_client *client = connect_player(make_server_simulated_request("a", ""), nullptr);

    for (int i = 0; i <= MAX_PENDING_INPUTS; i++) {
        session_set_input(&client->session, (enum direction)(i % 2));
    }
    simulation_advance_time(1);
    assert_true(client->is_closed_by_server);
    assert_int_equal(simulation.committed_result_count, 1);
    assert_contains(client->session.error.message, "more than 1024 inputs");
    simulation_tear_down();
}

TEST(random_messages_from_other_client_do_not_affect_game)
{
    struct route route = load_test_route("full-board-a");
    struct input_source *input_source = input_source_from_route(&route, get_driver());
    uint32_t seed = 1;

    simulation_set_up(0);
    const struct test_client *player =
        connect_player(make_server_simulated_request("a", "ruleset=ninth-key"), input_source);
    struct test_client *random_client = connect_spectator("");
    simulation.rate_limiter.limits[LIMIT_CONNECTION_MESSAGES] = MAX_LIMIT_VALUE;
    while (get_last_frame_number(player) < 254 + 2316) {
        uint8_t random_bytes[8];
        for (size_t i = 0; i < sizeof random_bytes; i++) {
            random_bytes[i] = (uint8_t)get_random_below(&seed, i == 0 ? MESSAGE_REDEEM + 2 : 3);
        }
        client_session_receive_message(
            random_client->server_session,
            (struct byte_span){random_bytes, get_random_below(&seed, sizeof random_bytes)},
            get_simulated_time());
        simulation_advance_time(1);
    }
    assert_true(random_client->is_closed_by_server);
    assert_int_equal(get_client_frame(player, get_last_frame_number(player))->status.score, 12600);
    simulation_tear_down();
    input_source->free(input_source);
}

TEST(rename_reaches_running_player_without_new_game_message)
{
    struct admin_command command = {.type = ADMIN_RENAME,
                                    .player = player_name_from_string("Rude"),
                                    .new_name = player_name_from_string("Polite")};

    simulation_set_up(0);
    const struct test_client *player =
        connect_player(make_client_simulated_request("Rude", ""), nullptr);
    assert_true(storage_execute_admin_command(simulation.storage, &command, &(struct error){}));
    simulation_advance_time(SECONDS(1));

    assert_string_equal(player->session.timeline->metadata.name, "Polite");
    assert_int_equal(player->session.state, SESSION_IN_GAME);
    assert_int_equal(player->session.timeline_generation, 1);
    simulation_tear_down();
}

TEST(limited_game_list_contains_the_best_games)
{
    enum { GAME_COUNT = 40 };
    size_t all_count = 0;
    char name[8];

    simulation_set_up(0);
    for (unsigned i = 0; i < GAME_COUNT; i++) {
        STRING_FORMAT(name, "p%u", i);
        connect_player(make_client_simulated_request(name, ""), nullptr);
    }
    simulation_advance_time(SECONDS(1));
    struct game_list_entry *all = game_registry_list(
        &server_core_get_manager(simulation.server)->registry, SIZE_MAX, &all_count);
    assert_int_equal(all_count, GAME_COUNT);
    sort_game_list_entries(all, all_count);

    for (size_t max_count = 1; max_count <= GAME_COUNT; max_count++) {
        size_t best_count = 0;
        struct game_list_entry *best = game_registry_list(
            &server_core_get_manager(simulation.server)->registry, max_count, &best_count);

        assert_in_range(best_count, max_count, 2 * max_count - 1);
        sort_game_list_entries(best, best_count);
        for (size_t i = 0; i < max_count; i++) {
            assert_string_equal(best[i].metadata->id, all[i].metadata->id);
        }
        free(best);
    }
    free(all);
    simulation_tear_down();
}

TEST(game_pages_cover_every_game_and_restart_if_their_position_is_gone)
{
    enum { GAME_COUNT = GAME_PAGE_SIZE + 3 };
    struct test_client *players[GAME_COUNT];
    struct game_page page = {};
    char name[8];

    simulation_set_up(0);
    for (unsigned i = 0; i < GAME_COUNT; i++) {
        STRING_FORMAT(name, "p%u", i);
        players[i] = connect_player(make_client_simulated_request(name, ""), nullptr);
    }
    simulation_advance_time(SECONDS(1));
    assert_true(server_core_read_next_game_page(simulation.server, &page));
    assert_int_equal(page.entry_count, GAME_PAGE_SIZE);
    struct game_page second_page = page;
    assert_true(server_core_read_next_game_page(simulation.server, &second_page));
    assert_int_equal(second_page.entry_count, 3);
    assert_string_equal(second_page.entries[0].metadata->id,
                        players[GAME_PAGE_SIZE]->session.player.game_id);
    assert_string_equal(second_page.next_id, "");

    session_quit_game(&players[GAME_PAGE_SIZE]->session);
    simulation_advance_time(SECONDS(1));

    assert_false(server_core_read_next_game_page(simulation.server, &page));
    assert_true(server_core_read_next_game_page(simulation.server, &page));
    assert_string_equal(page.entries[0].metadata->id, players[0]->session.player.game_id);
    simulation_tear_down();
}
