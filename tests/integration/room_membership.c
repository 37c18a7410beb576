/* Seats, hosts, chat, quick match and the limits of rooms, on the simulated network. */
#include "common/base/string.h"
#include "server/lobby/room_entry.h"
#include "tests/support/room_peers.h"
#include "tests/support/storage_fixtures.h"
#include "tests/support/test_harness.h"

#define CODE "FRIDAY"

static struct room_peer *set_up_room(void)
{
    room_peers_set_up();
    return create_room("Ann", CODE, make_race_settings(5, 0));
}

static void rejoin_room(struct room_peer *peer, enum join_intent intent, const char *code)
{
    room_peer_reconnect(peer);
    room_peer_send_join(peer, intent, code, make_race_settings(5, 0));
    room_peers_advance_time(1);
}

static void assert_refused(struct room_peer *peer, enum protocol_error_code code, const char *text)
{
    room_peers_advance_time(1);
    assert_contains(peer->error.message, text);
    assert_int_equal(peer->error_code, code);
    assert_false(peer->client->is_closed_by_server);
    peer->error = (struct error){};
    peer->error_code = 0;
}

static size_t count_rooms(void)
{
    return server_core_get_stats(simulation.server).lobby.room_count;
}

TEST(room_is_found_by_its_code_as_people_type_it)
{
    room_peers_set_up();
    const struct room_peer *host = create_room("Ann", "", make_race_settings(5, 0));
    assert_int_equal(strlen(host->room.code), 6);
    assert_int_equal(join_room("Bob", host->room.code)->room.seat_count, 2);

    assert_string_equal(create_room("Cy", "fri-day", make_race_settings(5, 0))->room.code, CODE);
    assert_int_equal(join_room("Di", " Fri day")->room.seat_count, 2);
    assert_refused(create_room("Ed", CODE, make_race_settings(5, 0)), PROTOCOL_ERROR_CODE_TAKEN,
                   CODE);
    assert_refused(join_room("Ed", "MONDAY"), PROTOCOL_ERROR_NO_GAME, "MONDAY");
    assert_refused(watch_room("MONDAY"), PROTOCOL_ERROR_NO_GAME, "MONDAY");
    assert_refused(create_room("Ed", "", make_race_settings(601, 0)), PROTOCOL_ERROR_REJECTED,
                   "601");
    assert_int_equal(
        query_integer(SIMULATION_DATABASE_PATH, "SELECT count(*) FROM players WHERE name = 'Ed'"),
        0);
    room_peers_tear_down();
}

TEST(room_seats_sixteen_players_from_one_address_and_no_more)
{
    const struct room_peer *host = set_up_room();

    for (int i = 1; i < MAX_MATCH_PLAYERS; i++) {
        struct room_peer *peer = room_peer_new((char[]){'P', (char)('a' + i), '\0'});
        rate_limit_entry_unref(peer->client->rate_limit_entry);
        peer->client->rate_limit_entry = rate_limit_entry_ref(host->client->rate_limit_entry);
        rejoin_room(peer, JOIN_EXISTING, CODE);
    }
    assert_int_equal(host->room.seat_count, MAX_MATCH_PLAYERS);
    assert_refused(join_room("Late", CODE), PROTOCOL_ERROR_ROOM_FULL, "16 players");
    assert_int_equal(watch_room(CODE)->room.spectator_count, 1);
    room_peers_tear_down();
}

TEST(second_connection_takes_over_seat_only_with_players_token)
{
    const struct room_peer *first = set_up_room();
    struct room_peer *impostor = room_peer_new("ann");

    rejoin_room(impostor, JOIN_EXISTING, CODE);
    assert_refused(impostor, PROTOCOL_ERROR_NAME_TAKEN, "someone else");
    assert_true(first->is_in_room);

    simulation.fail_commits = true;
    const struct room_peer *second = join_room("Ann", CODE);
    assert_int_equal(second->seat_id, first->seat_id);
    assert_int_equal(second->room.host_seat_id, second->seat_id);
    assert_false(first->is_in_room);
    assert_int_equal(first->exit_reason, EXIT_REPLACED);
    simulation.fail_commits = false;
    room_peers_tear_down();
}

TEST(delayed_join_of_older_connection_does_not_take_seat)
{
    room_peers_set_up();
    struct room_peer *older = room_peer_new("Ann");
    room_peers_advance_time(SECONDS(1));
    const struct room_peer *newer = create_room("Ann", CODE, make_race_settings(5, 0));

    room_peer_send_join(older, JOIN_OR_RECREATE, CODE, make_race_settings(5, 0));

    assert_refused(older, PROTOCOL_ERROR_REJECTED, "newer connection");
    assert_true(newer->is_in_room);
    room_peers_tear_down();
}

TEST(host_role_passes_on_after_leave_or_absence_but_not_reload)
{
    struct room_peer *ann = set_up_room();
    struct room_peer *bob = join_room("Bob", CODE);
    const struct room_peer *cy = join_room("Cy", CODE);

    test_client_disconnect(ann->client);
    room_peers_advance_time(SECONDS(20));
    rejoin_room(ann, JOIN_OR_RECREATE, CODE);
    assert_int_equal(cy->room.host_seat_id, ann->seat_id);

    test_client_disconnect(ann->client);
    room_peers_advance_time(SECONDS(31));
    assert_int_equal(cy->room.host_seat_id, bob->seat_id);

    SEND_ROOM_MESSAGE(bob, ROOM_LEAVE);
    room_peers_advance_time(1);
    assert_int_equal(cy->room.host_seat_id, cy->seat_id);
    assert_int_equal(cy->room.seat_count, 2);
    room_peers_advance_time(SECONDS(90));
    assert_int_equal(cy->room.seat_count, 1);
    room_peers_tear_down();
}

TEST(unattended_room_closes_after_ten_minutes)
{
    const struct room_peer *host = set_up_room();
    const struct room_peer *spectator = watch_room(CODE);

    test_client_disconnect(host->client);
    room_peers_advance_time(SECONDS(590));
    assert_true(spectator->is_in_room);
    room_peers_advance_time(SECONDS(11));

    assert_int_equal(spectator->exit_reason, EXIT_CLOSED);
    assert_int_equal(count_rooms(), 0);
    assert_int_equal(server_core_get_next_deadline(simulation.server), INT64_MAX);
    room_peers_tear_down();
}

TEST(idle_room_closes_after_two_hours)
{
    const struct room_peer *host = set_up_room();

    simulation.step_ns = SECONDS(10);
    room_peers_advance_time(SECONDS(7100));
    assert_true(host->is_in_room);
    room_peers_advance_time(SECONDS(120));

    assert_int_equal(host->exit_reason, EXIT_CLOSED);
    room_peers_tear_down();
}

TEST(removed_player_stays_out_under_any_name)
{
    struct room_peer *host = set_up_room();
    struct room_peer *guest = join_room("Rude", CODE);

    SEND_ROOM_MESSAGE(guest, ROOM_REMOVE_SEAT, .seat_id = host->seat_id);
    assert_refused(guest, PROTOCOL_ERROR_REJECTED, "only the room's host");
    SEND_ROOM_MESSAGE(host, ROOM_REMOVE_SEAT, .seat_id = guest->seat_id);
    room_peers_advance_time(1);
    assert_int_equal(guest->exit_reason, EXIT_REMOVED);

    rejoin_room(guest, JOIN_OR_RECREATE, CODE);
    assert_refused(guest, PROTOCOL_ERROR_NOT_ADMITTED, "removed you");
    STRING_COPY(guest->credentials.subject, "Polite");
    rejoin_room(guest, JOIN_EXISTING, CODE);
    assert_refused(guest, PROTOCOL_ERROR_NOT_ADMITTED, "removed you");
    assert_int_equal(host->room.seat_count, 1);
    room_peers_tear_down();
}

TEST(match_starts_when_start_count_is_ready_for_current_rules)
{
    struct room_peer *host = set_up_room();
    struct room_peer *guest = join_room("Bob", CODE);
    struct room_settings settings = make_race_settings(6, 0);

    settings.start_player_count = 3;
    SEND_ROOM_MESSAGE(guest, ROOM_READY, .is_ready = true);
    SEND_ROOM_MESSAGE(host, ROOM_CONFIGURE, .settings = settings);
    room_peers_advance_time(1);
    assert_false(room_peer_get_seat(guest)->is_ready);

    SEND_ROOM_MESSAGE(guest, ROOM_READY, .is_ready = true);
    SEND_ROOM_MESSAGE(host, ROOM_READY, .is_ready = true);
    room_peers_advance_time(SECONDS(1));
    assert_int_equal(guest->room.stage, ROOM_WAITING);

    SEND_ROOM_MESSAGE(host, ROOM_ADD_BOT);
    room_peers_advance_time(1);
    assert_int_equal(guest->room.stage, ROOM_PLAYING);
    assert_int_equal(guest->match_status.clock.time_ns, -MATCH_COUNTDOWN_NS);
    assert_int_equal(guest->match_status.match.player_count, 3);
    SEND_ROOM_MESSAGE(host, ROOM_CONFIGURE, .settings = make_race_settings(7, 0));
    assert_refused(host, PROTOCOL_ERROR_REJECTED, "until the match is over");
    room_peers_tear_down();
}

TEST(versus_rules_are_refused_for_six_seats)
{
    struct room_peer *host = set_up_room();

    for (int i = 0; i < MAX_VERSUS_PLAYERS; i++) {
        SEND_ROOM_MESSAGE(host, ROOM_ADD_BOT);
    }
    SEND_ROOM_MESSAGE(host, ROOM_CONFIGURE,
                      .settings.rules = match_rules_get_default(MATCH_VERSUS));

    assert_refused(host, PROTOCOL_ERROR_REJECTED, "at most 5 players");
    room_peers_tear_down();
}

TEST(match_waits_for_capacity_and_then_is_refused)
{
    struct room_peer *host = set_up_room();
    struct admission *admission = &server_core_get_manager(simulation.server)->admission;
    struct load_charge other_load = {};

    admission_set_charge(admission, &other_load, (struct load_charge){LOAD_RUNNING, MIN_CAPACITY});
    SEND_ROOM_MESSAGE(host, ROOM_ADD_BOT);
    SEND_ROOM_MESSAGE(host, ROOM_START);
    room_peers_advance_time(SECONDS(4));
    assert_int_equal(host->room.stage, ROOM_STARTING);
    room_peers_advance_time(SECONDS(2));
    assert_refused(host, PROTOCOL_ERROR_REJECTED, "the server is full");
    assert_int_equal(host->room.stage, ROOM_WAITING);

    SEND_ROOM_MESSAGE(host, ROOM_START);
    room_peers_advance_time(SECONDS(1));
    admission_set_charge(admission, &other_load, (struct load_charge){});
    room_peers_advance_time(SECONDS(1));
    assert_true(admission->loads[LOAD_RUNNING] > 0);
    wait_for_match_result(host, SECONDS(10));
    assert_int_equal(admission->loads[LOAD_RUNNING], 0);
    room_peers_tear_down();
}

TEST(only_listed_rooms_are_listed)
{
    struct room_peer *host = set_up_room();
    struct room_settings settings = host->room.settings;
    struct room_summary summaries[2];

    assert_int_equal(lobby_list_rooms(server_core_get_lobby(simulation.server), summaries, 2), 0);
    settings.is_listed = true;
    SEND_ROOM_MESSAGE(host, ROOM_CONFIGURE, .settings = settings);

    assert_int_equal(lobby_list_rooms(server_core_get_lobby(simulation.server), summaries, 2), 1);
    assert_string_equal(summaries[0].host_name, "Ann");
    room_peers_tear_down();
}

TEST(chat_is_validated_limited_and_passed_on_unchanged)
{
    struct room_peer *host = set_up_room();
    struct room_peer *spectator = watch_room(CODE);

    SEND_ROOM_MESSAGE(host, ROOM_CHAT, .chat_text = "<b>grüß</b> %s 👻");
    room_peers_advance_time(MILLISECONDS(200));
    assert_string_equal(spectator->last_chat_line.text, "<b>grüß</b> %s 👻");
    assert_string_equal(spectator->last_chat_line.name, "Ann");
    assert_int_equal(spectator->last_chat_line.seat_id, host->seat_id);

    SEND_ROOM_MESSAGE(host, ROOM_CHAT, .chat_text = "\x1b[2J");
    assert_refused(host, PROTOCOL_ERROR_REJECTED, "control characters");
    SEND_ROOM_MESSAGE(host, ROOM_CHAT, .chat_text = "a\xc3");
    assert_refused(host, PROTOCOL_ERROR_REJECTED, "UTF-8");
    SEND_ROOM_MESSAGE(host, ROOM_CHAT, .chat_text = "  ");
    assert_refused(host, PROTOCOL_ERROR_REJECTED, "empty");
    SEND_ROOM_MESSAGE(spectator, ROOM_CHAT, .chat_text = "hello");
    assert_refused(spectator, PROTOCOL_ERROR_REJECTED, "spectator");

    for (int round = 0; round < 2; round++) {
        room_peers_advance_time(SECONDS(20));
        for (int i = 0; i < 25; i++) {
            SEND_ROOM_MESSAGE(host, ROOM_CHAT, .chat_text = "again");
        }
        assert_refused(host, PROTOCOL_ERROR_REJECTED, "20 chat lines");
    }
    assert_int_equal(host->chat_line_count, 41);
    assert_int_equal(join_room("Bob", CODE)->chat_line_count, CHAT_HISTORY_LENGTH);
    room_peers_tear_down();
}

TEST(exhausted_guesses_hide_private_rooms_but_not_own_seat)
{
    struct room_peer *guesser = set_up_room();
    create_room("Bob", "SECRET", make_race_settings(5, 0));

    simulation.rate_limiter.limits[LIMIT_CODE_GUESSES] = 4;
    for (int i = 0; i < 5; i++) {
        SEND_ROOM_MESSAGE(guesser, ROOM_WATCH, .code = "WRONG");
    }
    assert_refused(guesser, PROTOCOL_ERROR_REJECTED, "room codes in ten minutes");
    SEND_ROOM_MESSAGE(guesser, ROOM_WATCH, .code = "SECRET");
    assert_refused(guesser, PROTOCOL_ERROR_REJECTED, "room codes in ten minutes");
    rejoin_room(guesser, JOIN_CREATE, "SECRET");
    assert_refused(guesser, PROTOCOL_ERROR_REJECTED, "room codes in ten minutes");

    rejoin_room(guesser, JOIN_OR_RECREATE, CODE);
    assert_true(guesser->is_in_room);
    room_peers_tear_down();
}

TEST(rooms_and_seats_are_limited_per_address)
{
    struct room_peer *host = set_up_room();

    simulation.rate_limiter.limits[LIMIT_ROOMS] = 1;
    simulation.rate_limiter.limits[LIMIT_SEATS] = 2;
    rejoin_room(host, JOIN_CREATE, "");
    assert_refused(host, PROTOCOL_ERROR_REJECTED, "1 rooms at once");
    rejoin_room(host, JOIN_EXISTING, CODE);
    SEND_ROOM_MESSAGE(host, ROOM_ADD_BOT);
    SEND_ROOM_MESSAGE(host, ROOM_ADD_BOT);

    assert_refused(host, PROTOCOL_ERROR_REJECTED, "2 seats");
    assert_int_equal(host->room.seat_count, 2);
    room_peers_tear_down();
}

TEST(operator_renames_and_bans_seated_player)
{
    const struct room_peer *host = set_up_room();
    const struct room_peer *guest = join_room("Rude", CODE);
    struct admin_command rename = {.type = ADMIN_RENAME,
                                   .player = player_name_from_string("Rude"),
                                   .new_name = player_name_from_string("Bob")};

    assert_true(storage_execute_admin_command(simulation.storage, &rename, &(struct error){}));
    room_peers_advance_time(SECONDS(1));
    assert_string_equal(host->room.seats[1].name, "Bob");

    execute_admin_command(simulation.storage, ADMIN_BAN, "Bob");
    room_peers_advance_time(SECONDS(1));
    assert_int_equal(guest->exit_reason, EXIT_REMOVED);
    assert_int_equal(host->room.seat_count, 1);
    room_peers_tear_down();
}

static struct room_peer *request_quick_match(const char *name)
{
    struct room_peer *peer = room_peer_new(name);

    rejoin_room(peer, JOIN_QUICK_MATCH, "");
    return peer;
}

/* The loser leaves first. */
static void play_rated_match(const char *winner_name, const char *loser_name)
{
    struct room_peer *winner = request_quick_match(winner_name);
    struct room_peer *loser = request_quick_match(loser_name);

    room_peers_advance_time(SECONDS(11));
    assert_true(winner->match_status.match.is_rated);
    SEND_ROOM_MESSAGE(loser, ROOM_LEAVE);
    room_peers_advance_time(SECONDS(1));
    SEND_ROOM_MESSAGE(winner, ROOM_LEAVE);
    room_peers_advance_time(SECONDS(1));
}

TEST(quick_match_prefers_close_rating_and_widens_with_time)
{
    room_peers_set_up();
    play_rated_match("Strong", "Weak");
    play_rated_match("Strong2", "Weak2");
    const struct room_peer *strong = request_quick_match("Strong");
    const struct room_peer *weak = request_quick_match("Weak");
    assert_true(strong->room.seats[0].rating > 1600 && weak->room.seats[0].rating < 1400);
    assert_int_equal(weak->room.seat_count, 1);

    assert_string_equal(request_quick_match("Strong2")->room.code, strong->room.code);
    assert_int_equal(strong->room.stage, ROOM_PLAYING);

    const struct room_peer *newcomer = request_quick_match("New");
    assert_int_equal(newcomer->room.seat_count, 1);
    room_peers_advance_time(SECONDS(3));
    assert_string_equal(newcomer->room.code, weak->room.code);
    assert_refused(join_room("Other", weak->room.code), PROTOCOL_ERROR_NOT_ADMITTED, "watch");
    room_peers_tear_down();
}

TEST(quick_match_offers_unrated_bot_after_fifteen_seconds)
{
    room_peers_set_up();
    const struct room_peer *first_tab = request_quick_match("Ann");
    struct room_peer *peer = request_quick_match("Ann");
    struct room_peer *program = room_peer_new("Program");
    program->is_bot = true;
    rejoin_room(program, JOIN_QUICK_MATCH, "");
    assert_int_equal(first_tab->exit_reason, EXIT_REPLACED);

    room_peers_advance_time(SECONDS(14));
    SEND_ROOM_MESSAGE(peer, ROOM_ADD_BOT);
    assert_refused(peer, PROTOCOL_ERROR_REJECTED, "host");
    room_peers_advance_time(SECONDS(2));
    assert_true(peer->room.is_bot_offered);
    SEND_ROOM_MESSAGE(peer, ROOM_ADD_BOT);
    room_peers_advance_time(1);

    assert_int_equal(peer->room.stage, ROOM_PLAYING);
    assert_false(peer->match_status.match.is_rated);
    room_peers_tear_down();
}

TEST(next_quick_match_opponent_does_not_see_earlier_chat)
{
    room_peers_set_up();
    struct room_peer *ann = request_quick_match("Ann");
    struct room_peer *bob = request_quick_match("Bob");
    SEND_ROOM_MESSAGE(bob, ROOM_CHAT, .chat_text = "bye");
    SEND_ROOM_MESSAGE(bob, ROOM_LEAVE);
    wait_for_match_result(ann, SECONDS(130));
    SEND_ROOM_MESSAGE(ann, ROOM_READY, .is_ready = true);
    room_peers_advance_time(SECONDS(5));

    const struct room_peer *cy = request_quick_match("Cy");

    assert_int_equal(cy->room.stage, ROOM_PLAYING);
    assert_int_equal(cy->chat_line_count + cy->result_count + cy->room.seats[0].win_count, 0);
    room_peers_tear_down();
}

static void release_after_result(void *user_data, const char *room_code, const struct match *result)
{
    *(struct match *)user_data = *result;
    lobby_release_room(server_core_get_lobby(simulation.server), room_code);
}

TEST(reserved_room_seats_only_its_players_and_reports_result)
{
    struct match result = {};
    const struct room_reservation reservation = {
        .rules = make_race_settings(5, 0).rules,
        .is_rated = true,
        .player_count = 2,
        .players = {player_name_from_string("ann"), player_name_from_string("Bob")},
        .on_result = release_after_result,
        .user_data = &result};
    char code[ROOM_CODE_SIZE];

    room_peers_set_up();
    assert_true(lobby_reserve_room(server_core_get_lobby(simulation.server), &reservation, code,
                                   &(struct error){}));
    assert_refused(join_room("Cy", code), PROTOCOL_ERROR_NOT_ADMITTED, "other players");
    struct room_peer *ann = join_room("Ann", code);
    SEND_ROOM_MESSAGE(ann, ROOM_READY, .is_ready = true);
    SEND_ROOM_MESSAGE(join_room("Bob", code), ROOM_READY, .is_ready = true);

    assert_string_equal(wait_for_match_result(ann, SECONDS(10))->id, result.id);
    assert_int_not_equal(result.players[0].new_rating, 0);
    assert_int_equal(ann->exit_reason, EXIT_CLOSED);
    assert_int_equal(count_rooms(), 0);
    room_peers_tear_down();
}
