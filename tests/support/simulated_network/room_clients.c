/* Simulated clients of rooms. */
#include "common/base/error.h"
#include "common/base/string.h"
#include "tests/support/simulated_network/internal.h"

static void update_room_connection(struct test_client *client, int64_t now_ns)
{
    const bool is_needed = client->local_index < room_client_get_local_player_count(client->room);

    if (client->socket &&
        (!is_needed || (client->is_closed_by_server && client->downlink.queue.size == 0) ||
         room_client_has_timed_out(client->room, client->local_index, now_ns))) {
        test_client_drop_connection(client);
    }
    if (client->socket && room_client_get_redirect_url(client->room, client->local_index)[0]) {
        test_client_disconnect(client);
        client->uses_edge = false;
    }
    if (!client->socket && simulation.now_ns >= client->offline_until_ns &&
        test_client_should_reconnect(client)) {
        test_client_connect(client);
    }
}

void run_room(struct test_client *client)
{
    const int64_t now_ns = get_client_time(client);
    struct buffer body = {};

    update_room_connection(client, now_ns);
    if (client->on_tick) {
        client->on_tick(client);
    }
    while (client->local_index == 0 && room_client_advance(client->room, now_ns)) {
        if (client->on_frame) {
            client->on_frame(client);
        }
    }
    const char *path = room_client_begin_fetch(client->room, 0);

    if (path) {
        if (simulation.storage) {
            serve_fetch(path, &body);
        }
        room_client_finish_fetch(client->room, 0, buffer_get_span(&body));
        buffer_free(&body);
    }
}

static bool open_race_log(void *user_data, const struct account *, const struct play_request *,
                          struct logged_game *game)
{
    const struct test_client *client = user_data;

    *game = (struct logged_game){client->race_log_game_id, buffer_get_span(&client->race_log)};
    return client->race_log_game_id[0];
}

static bool create_race_log(void *user_data, const struct account *, const char *game_id,
                            struct error *)
{
    struct test_client *client = user_data;

    STRING_COPY(client->race_log_game_id, game_id);
    client->race_log.size = 0;
    return true;
}

static void close_race_log(void *user_data, bool should_delete)
{
    struct test_client *client = user_data;

    if (should_delete) {
        client->race_log_game_id[0] = '\0';
    }
}

static void on_room_frame(void *user_data, uint32_t frame_number, const struct frame *frame)
{
    struct test_client *client = user_data;

    if (client->on_room_frame) {
        client->on_room_frame(client, frame_number, frame);
    }
}

static struct test_client *create_room_player(const char *name, bool uses_edge)
{
    struct test_client *client = create_client(uses_edge);

    client->room_player =
        (struct room_local_player){.credentials.token = TEST_TOKEN,
                                   .callbacks = make_client_callbacks(client),
                                   .storage = {.user_data = client,
                                               .open_input_log = open_race_log,
                                               .create_input_log = create_race_log,
                                               .close_input_log = close_race_log}};
    STRING_COPY(client->room_player.credentials.subject, name);
    return client;
}

static void create_room_client(struct test_client *client)
{
    client->room = room_client_new(
        get_builtin_driver(),
        &(struct room_client_options){.base_url = "http://host.test",
                                      .random_seed = 1000 * (uint32_t)simulation.client_count,
                                      .on_frame = on_room_frame,
                                      .user_data = client});
}

struct test_client *connect_room_client(const char *name, struct room_request request,
                                        struct input_source *source)
{
    struct test_client *client =
        create_room_player(name, simulation.edge && request.type == ROOM_REQUEST_SPECTATE);

    client->room_player.input_source = source;
    create_room_client(client);
    room_client_start(client->room, &request, &client->room_player);
    return client;
}

struct test_client *connect_local_player(struct test_client *first, const char *name)
{
    struct test_client *client = create_room_player(name, false);

    client->room = first->room;
    client->local_index = room_client_get_local_player_count(first->room);
    room_client_add_local_player(client->room, &client->room_player);
    assert_int_equal(room_client_get_local_player_count(first->room), client->local_index + 1);
    return client;
}

struct test_client *connect_match_playback(const struct match *match)
{
    struct test_client *client = create_client(false);

    create_room_client(client);
    room_client_start_playback(client->room, match);
    return client;
}

void test_client_reload_room(struct test_client *client, struct room_request request)
{
    test_client_disconnect(client);
    room_client_free(client->room);
    create_room_client(client);
    room_client_start(client->room, &request, &client->room_player);
}

const struct room_status *get_room_status(const struct test_client *client)
{
    return room_client_get_status(client->room);
}

struct room_request make_join_request(const struct test_client *client, enum room_request_type type)
{
    struct room_request request = {.type = type};

    STRING_COPY(request.code, get_room_status(client)->code);
    return request;
}

void wait_for_room_phase(const struct test_client *client, enum room_phase phase,
                         int64_t timeout_ns)
{
    const int64_t deadline_ns = simulation.now_ns + timeout_ns;

    while (room_client_get_phase(client->room) != phase && simulation.now_ns < deadline_ns) {
        simulation_advance_time(1);
    }
    const struct room_status *status = get_room_status(client);

    assert_string_equal(status->phase == phase ? "" : status->error->message, "");
    assert_int_equal(status->phase, phase);
}
