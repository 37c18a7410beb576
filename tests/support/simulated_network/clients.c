/* Simulated players, spectators and playback clients. */
#include "common/base/error.h"
#include "common/base/memory.h"
#include "common/base/string.h"
#include "tests/support/simulated_network/internal.h"

static void persist_input(void *user_data, enum direction input)
{
    struct test_client *client = user_data;

    if (client->input_log) {
        write_u8(client->input_log, input);
    }
    if (client->race_log_game_id[0]) {
        write_u8(&client->race_log, input);
    }
}

static bool is_name_held(void *user_data, const char *name)
{
    const struct test_client *client = user_data;

    return client->held_name && strcmp(client->held_name, name) == 0;
}

static void on_client_log(void *user_data, const char *line)
{
    ((struct test_client *)user_data)->log_line_count += line[0] != '\0';
}

static void run_playback(struct test_client *client)
{
    const int64_t now_ns = get_client_time(client);
    struct buffer body = {};

    while (playback_controller_advance(client->controller, now_ns)) {
        if (client->on_frame) {
            client->on_frame(client);
        }
    }
    const char *path = playback_controller_begin_fetch(client->controller, 0, now_ns);

    if (!path) {
        return;
    }
    if (simulation.storage) {
        serve_fetch(path, &body);
    }
    client->fetch_count++;
    playback_controller_finish_fetch(client->controller, 0, buffer_get_span(&body), now_ns);
    buffer_free(&body);
}

void run_client(struct test_client *client)
{
    const int64_t now_ns = get_client_time(client);
    struct byte_span message;

    while (simulated_link_dequeue(&client->downlink, &message)) {
        if (message.size == 0) {
            send_to_server(client, message);
            continue;
        }
        client->frame_message_count += message.data[0] == MESSAGE_FRAMES;
        if (client->room) {
            room_client_receive_message(client->room, client->local_index, message, now_ns);
        } else if (client->controller) {
            playback_controller_receive_message(client->controller, message, now_ns);
        } else {
            session_receive_message(&client->session, message, now_ns);
        }
    }
    if (client->room) {
        run_room(client);
        return;
    }
    if (client->controller) {
        run_playback(client);
        return;
    }
    do {
        if (client->on_tick) {
            client->on_tick(client);
        }
    } while (session_run_tick(&client->session, now_ns));
}

void wait_for_session_state(const struct test_client *client, enum session_state state,
                            int64_t timeout_ns)
{
    const int64_t deadline_ns = simulation.now_ns + timeout_ns;

    while (client->session.state != state && simulation.now_ns < deadline_ns) {
        simulation_advance_time(1);
    }
    assert_string_equal(client->session.state == state ? "" : client->session.error.message, "");
    assert_int_equal(client->session.state, state);
}

struct session_callbacks make_client_callbacks(struct test_client *client)
{
    return (struct session_callbacks){.user_data = client,
                                      .send = send_to_server,
                                      .persist_input = persist_input,
                                      .log = on_client_log,
                                      .is_name_held = is_name_held};
}

struct test_client *create_client(bool uses_edge)
{
    struct test_client *client = xcalloc(sizeof *client);
    const struct session_callbacks callbacks = make_client_callbacks(client);

    simulation.clients[simulation.client_count++] = client;
    client->rate_limit_entry = rate_limiter_get_entry(
        &simulation.rate_limiter,
        ip_address_from_v4((uint8_t[]){10, 0, 0, (uint8_t)simulation.client_count}));
    client->uses_edge = uses_edge;
    client->pinned_server = simulation.pinned_server;
    session_init(&client->session, &callbacks, get_driver(), false);
    return client;
}

struct test_client *test_client_new(void)
{
    struct test_client *client = create_client(false);

    test_client_connect(client);
    return client;
}

struct play_request make_server_simulated_request(const char *name, const char *config)
{
    struct play_request request = {.credentials.token = TEST_TOKEN};

    STRING_COPY(request.credentials.subject, name);
    STRING_COPY(request.config, config);
    return request;
}

struct play_request make_client_simulated_request(const char *name, const char *config)
{
    struct play_request request = make_server_simulated_request(name, config);

    STRING_COPY(request.driver_version, get_driver()->version);
    return request;
}

struct test_client *connect_player(struct play_request request, struct input_source *source)
{
    struct test_client *client = test_client_new();

    session_start_game(&client->session, &request, source);
    simulation_advance_time(1);
    return client;
}

struct test_client *connect_spectator(const char *target)
{
    struct test_client *client = create_client(simulation.edge);

    test_client_connect(client);
    session_watch_game(&client->session, target);
    simulation_advance_time(1);
    return client;
}

struct test_client *connect_playback_client(void)
{
    struct test_client *client = create_client(simulation.edge);
    const struct session_callbacks callbacks = make_client_callbacks(client);

    client->controller =
        playback_controller_new(get_builtin_driver(), &callbacks, (struct playback_options){});
    test_client_connect(client);
    return client;
}

void test_client_watch_game(struct test_client *client, const char *target, bool should_follow)
{
    playback_controller_watch_game(client->controller, target, should_follow);
}

const struct timeline *get_client_timeline(const struct test_client *client)
{
    return client->controller ? get_playback_status(client).game_timeline
                              : client->session.timeline;
}

struct playback_status get_playback_status(const struct test_client *client)
{
    return playback_controller_get_status(client->controller);
}

uint32_t get_last_frame_number(const struct test_client *client)
{
    return get_client_timeline(client)->last_frame;
}

const struct frame *get_client_frame(const struct test_client *client, uint32_t frame_number)
{
    struct timeline *timeline = client->session.timeline;
    struct error error;

    assert_int_equal(timeline_find_available_frame(timeline, frame_number), frame_number);
    assert_true(timeline_seek(timeline, frame_number, &error));
    return timeline_get_frame(timeline);
}
