#include "tests/support/cluster_fixtures.h"

#include "common/base/string.h"
#include "tests/support/test_harness.h"

struct test_client *connect_client_to(struct simulated_server *server)
{
    cluster_pin_new_clients(server);
    struct test_client *client = test_client_new();

    cluster_pin_new_clients(nullptr);
    client->pinned_server = nullptr;
    return client;
}

struct test_client *start_game_on(struct simulated_server *server, struct play_request request)
{
    struct test_client *client = connect_client_to(server);

    session_start_game(&client->session, &request, nullptr);
    WAIT_UNTIL(client->session.state != SESSION_REQUEST_PENDING, SECONDS(5));
    return client;
}

void reconnect_client_to(struct test_client *client, struct simulated_server *server)
{
    test_client_drop_connection(client);
    client->pinned_server = server;
    WAIT_UNTIL(client->socket, SECONDS(1));
    client->pinned_server = nullptr;
}

void assert_run_is_stored(const struct game_metadata *result)
{
    struct game_metadata stored;

    assert_true(storage_read_run(simulation.storage, result->id, &stored, &(struct error){}));
    assert_string_equal(stored.name, result->name);
    assert_int_equal(stored.frame_count, result->frame_count);
    assert_int_equal(stored.score, result->score);
    assert_int_equal(stored.pause_count, result->pause_count);
    assert_int_equal(stored.ranking_status, result->ranking_status);
}

void wait_for_stored_result(const struct test_client *player, int64_t timeout_ns)
{
    wait_for_session_state(player, SESSION_ENDED, timeout_ns);
    assert_run_is_stored(&player->session.result);
}

struct test_client *request_room_on(struct simulated_server *server, const char *name,
                                    struct room_request request)
{
    struct test_client *client = connect_room_client(name, request, nullptr);

    client->pinned_server = server;
    test_client_connect(client);
    client->pinned_server = nullptr;
    return client;
}

struct test_client *enter_room_on(struct simulated_server *server, const char *name,
                                  struct room_request request)
{
    struct test_client *client = request_room_on(server, name, request);

    WAIT_UNTIL(room_client_get_phase(client->room) != ROOM_PHASE_CONNECTING, SECONDS(5));
    return client;
}

struct room_request make_room_request(enum room_request_type type, const char *code)
{
    struct room_request request = {.type = type, .rules.duration_seconds = 6};

    STRING_COPY(request.code, code);
    return request;
}

const struct room_seat_status *find_seat_status(const struct test_client *client, const char *name)
{
    const struct room_status *status = get_room_status(client);

    for (unsigned i = 0; i < status->seat_count; i++) {
        if (strcmp(status->seats[i].name, name) == 0) {
            return &status->seats[i];
        }
    }
    return nullptr;
}

void start_match_between(const struct test_client *first, const struct test_client *second)
{
    simulation_advance_time(MILLISECONDS(100));
    room_client_execute_action(first->room, ROOM_ACTION_TOGGLE_READY);
    room_client_execute_action(second->room, ROOM_ACTION_TOGGLE_READY);
    wait_for_room_phase(first, ROOM_PHASE_PLAYING, SECONDS(5));
    wait_for_room_phase(second, ROOM_PHASE_PLAYING, SECONDS(1));
}

void assert_match_is_stored(const struct match *match)
{
    struct match stored;

    assert_true(storage_read_match(simulation.storage, match->id, &stored, &(struct error){}));
    assert_int_equal(stored.state, match->state);
    assert_int_equal(stored.player_count, match->player_count);
    for (unsigned i = 0; i < match->player_count; i++) {
        assert_int_equal(stored.players[i].rank, match->players[i].rank);
        assert_int_equal(stored.players[i].score, match->players[i].score);
        assert_int_equal(stored.players[i].new_rating, match->players[i].new_rating);
    }
}
