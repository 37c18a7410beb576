/* HTTP on and about workers: a client gets the same responses from every game server. */
#include "common/base/string.h"
#include "common/machine/builtin/builtin.h"
#include "proto/message/room_message.h"
#include "tests/support/cluster_processes.h"
#include "tests/support/sockets.h"

#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define TOKEN_PREFIX "the-secret-token-of-"
#define DEVICE_ID "the-secret-device-id"
#define PASSWORD "the-secret-password"
#define TOURNAMENT_SETTINGS "\"title\": \"Worker Cup\""

static const char *const SERVERS[] = {"PRIMARY", "WORKER1", "WORKER2"};

/* Returns the body, followed by the status in brackets. */
static const char *fetch(const char *server, const char *path, const char *curl_options)
{
    return get_stdout(
        run_command(CURL "--write-out '[%%{http_code}]' %s \"$%s%s\"", curl_options, server, path));
}

static void wait_for_response(const char *server, const char *path, const char *expected_text)
{
    char command[200];

    STRING_FORMAT(command, CURL "--write-out '[%%{http_code}]' \"$%s%s\"", server, path);
    poll_command_output(command, expected_text);
}

struct action_request {
    const char *name, *parameters;
    const char *password, *curl_options; /* may be null */
};

static const char *post_action(const char *server, const char *path, struct action_request request)
{
    char options[640];

    STRING_FORMAT(options,
                  "%s --header 'Content-Type: application/json' --data '{\"caller\": {\"name\": "
                  "\"%s\", \"token\": \"" TOKEN_PREFIX "%s\", \"device\": \"" DEVICE_ID
                  "\", \"password\": \"%s\"}%s%s}'",
                  request.curl_options ? request.curl_options : "", request.name, request.name,
                  request.password ? request.password : "", request.parameters[0] ? ", " : "",
                  request.parameters);
    return fetch(server, path, options);
}

#define POST(server, path, ...)                                                                    \
    post_action(server, path, (struct action_request){.name = __VA_ARGS__})

static void send_room_message(int socket, const struct room_message *message)
{
    struct buffer bytes = {};

    room_message_write(&bytes, message);
    websocket_send(socket, WEBSOCKET_BINARY, buffer_get_span(&bytes));
    buffer_free(&bytes);
}

static int open_client(const char *server)
{
    struct message welcome;

    setenv("PAKU_SERVER", getenv(server), true);
    const int socket = websocket_open();
    websocket_send_message(socket,
                           (struct message){.type = MESSAGE_HELLO, .number = PROTOCOL_VERSION});
    assert_true(websocket_receive(socket, &welcome));
    return socket;
}

static struct credentials make_credentials(const char *name)
{
    struct credentials credentials = {};

    STRING_COPY(credentials.subject, name);
    STRING_FORMAT(credentials.token, TOKEN_PREFIX "%s", name);
    return credentials;
}

/* Returns the host's socket once the room exists. */
static int create_room(const char *server, const char *name, const char *code, bool is_listed)
{
    struct room_message message = {
        .type = MESSAGE_ROOM_JOIN,
        .join = {
            .credentials = make_credentials(name),
            .intent = JOIN_CREATE,
            .settings = {.rules = match_rules_get_default(MATCH_VERSUS), .is_listed = is_listed}}};
    const int socket = open_client(server);
    uint8_t first_byte = 0;

    STRING_COPY(message.join.code, code);
    send_room_message(socket, &message);
    assert_int_equal(recv(socket, &first_byte, 1, MSG_PEEK), 1);
    return socket;
}

TEST(worker_responds_to_reads_as_the_primary_does)
{
    static const char *const paths[] = {"api/leaderboard",
                                        "api/runs/$RUN",
                                        "api/runs/$RUN.paku",
                                        "api/runs/$RUN.png",
                                        "api/runs/nothing",
                                        "api/games/$RUN/chunks/0",
                                        "api/server",
                                        "api/games",
                                        "api/rooms",
                                        "replay?run=$RUN",
                                        "room/KIWI",
                                        "play",
                                        "top/",
                                        "service-worker.js",
                                        "nothing",
                                        "readyz"};
    struct test_cluster cluster = start_cluster((struct test_cluster_options){.worker_count = 1});

    assert_contains(fetch("WORKER1", "/api/player?name=ann", ""), "[404]");
    const json_t *result =
        parse_stdout_json(run_command("paku play --headless --frames 5 --json --name ann"));
    setenv("RUN", get_json_string(result, "run"), true);
    assert_contains(fetch("WORKER1", "/api/player?name=ann", ""), "[200]");

    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        char command[400];

        STRING_FORMAT(
            command,
            "for server in PRIMARY WORKER1; do eval url=\\$$server; " CURL
            "--include --header 'Host: paku.test' \"$url/%s\" | grep -av ^Date: "
            ">$server.response; done; cmp PRIMARY.response WORKER1.response && echo equal",
            paths[i]);
        poll_command_output(command, "equal");
    }
    assert_contains(fetch("PRIMARY", "/metrics", ""), "paku_workers 1\n");
    stop_cluster(&cluster);
}

static void assert_token_cookie_works_on_every_server(void)
{
    assert_contains(fetch("WORKER1", "/api/token", ""), "[404]");
    assert_contains(fetch("WORKER1", "/api/token",
                          "--cookie-jar cookies --request PUT --data '{\"token\": \"" TOKEN_PREFIX
                          "Ann\"}'"),
                    "\"names\": [\"Ann\"]");
    for (size_t i = 0; i < COUNT_OF(SERVERS); i++) {
        assert_string_equal(fetch(SERVERS[i], "/api/token", "--cookie cookies"),
                            "{\"token\": \"" TOKEN_PREFIX "Ann\", \"names\": [\"Ann\"]}\n[200]");
    }
    assert_contains(
        fetch("WORKER2", "/api/token", "--cookie cookies --header 'Origin: https://other.test'"),
        "[403]");
}

TEST(worker_forwards_actions_without_their_secrets)
{
    static const char create_path[] = "/api/tournaments/create";

    get_stdout(run_command("echo " PASSWORD " >password"));
    struct test_cluster cluster = start_cluster((struct test_cluster_options){
        .worker_count = 2, .nats = "--trace", .primary = "--password-file password"});

    assert_contains(POST("WORKER1", create_path, "Ann", TOURNAMENT_SETTINGS),
                    "requires a password");
    assert_contains(POST("WORKER1", create_path, "Ann", TOURNAMENT_SETTINGS, "the-secret-guess"),
                    "\"cause\": \"password\"");
    assert_contains(POST("WORKER1", create_path, "Ann", TOURNAMENT_SETTINGS, PASSWORD,
                         "--header 'Origin: https://other.test'"),
                    "\"cause\": \"origin\"");
    assert_string_equal(fetch("WORKER2", "/api/tournaments", ""), "[]\n[200]");
    assert_contains(POST("WORKER1", create_path, "Ann", TOURNAMENT_SETTINGS, PASSWORD), "[200]");
    assert_contains(fetch("WORKER2", "/api/tournaments", ""), "Worker Cup");

    assert_contains(POST("WORKER2", "/api/caller", "Ann", ""), "\"name\": \"Ann\"");
    assert_contains(POST("WORKER2", "/api/caller", "ann", ""), "\"cause\": \"credentials\"");
    assert_contains(POST("WORKER2", "/api/moderation/log", "Ann", ""), "\"cause\": \"forbidden\"");
    assert_token_cookie_works_on_every_server();

    const unsigned trace_index = cluster.nats->index;
    get_stdout(run_command("grep -q 'Worker Cup' %u.out", trace_index));
    assert_string_equal(run_command("grep -c the-secret %u.out", trace_index)->stdout_text, "0\n");
    stop_cluster(&cluster);
}

TEST(actions_of_one_address_share_a_limit_on_all_servers)
{
    static const char first_client[] = "--header 'X-Forwarded-For: 192.0.2.1'";
    static const char second_client[] = "--header 'X-Forwarded-For: 192.0.2.2'";

    get_stdout(run_command("printf '[limits]\\nactions = 2\\n' >actions.ini"));
    struct test_cluster cluster = start_cluster(
        (struct test_cluster_options){.worker_count = 2, .primary = "--config actions.ini"});

    assert_contains(POST("PRIMARY", "/api/caller", "Ann", "", nullptr, first_client), "[403]");
    assert_contains(POST("WORKER1", "/api/caller", "Ann", "", nullptr, first_client), "[403]");
    assert_contains(POST("WORKER2", "/api/caller", "Ann", "", nullptr, first_client), "[429]");
    assert_contains(POST("WORKER2", "/api/caller", "Ann", "", nullptr, second_client), "[403]");
    stop_cluster(&cluster);
}

/* A list or an action lacks a server's response if the machine is too busy, so this repeats it. */
static const char *repeat_action(const char *path, struct action_request request,
                                 const char *substring)
{
    const char *response = post_action("WORKER1", path, request);

    for (int i = 0; i < 20 && !strstr(response, substring); i++) {
        response = post_action("WORKER1", path, request);
    }
    assert_contains(response, substring);
    return response;
}

TEST(rooms_of_all_servers_are_listed_and_moderated)
{
    static const char report[] =
        "\"type\": \"chat\", \"room\": \"plum\", \"line\": 1, \"name\": \"Rude\"";
    struct test_cluster cluster = start_cluster((struct test_cluster_options){.worker_count = 2});
    const int sockets[] = {create_room("PRIMARY", "Mod", "KIWI", true),
                           create_room("WORKER1", "Ann", "LIME", false),
                           create_room("WORKER2", "Rude", "PLUM", true)};

    for (size_t i = 0; i < COUNT_OF(SERVERS); i++) {
        wait_for_response(SERVERS[i], "/api/rooms", "KIWI");
        wait_for_response(SERVERS[i], "/api/rooms", "PLUM");
        assert_null(strstr(fetch(SERVERS[i], "/api/rooms", ""), "LIME"));
    }
    wait_for_response("WORKER1", "/room/plum", "Versus with rounds");
    assert_null(strstr(fetch("WORKER1", "/room/lime", ""), "Versus with rounds"));

    assert_contains(fetch("WORKER2", "/metrics", ""), "paku_rooms 1\n");
    get_stdout(run_command("pakud admin --db $DATABASE add-moderator Mod"));
    repeat_action("/api/moderation/rooms", (struct action_request){.name = "Mod", "\"offset\": 2"},
                  "PLUM");
    assert_null(
        strstr(repeat_action("/api/moderation/rooms",
                             (struct action_request){.name = "Mod", "\"search\": \"an\""}, "LIME"),
               "PLUM"));

    send_room_message(sockets[2],
                      &(struct room_message){.type = MESSAGE_ROOM_CHAT, .chat_text = "offensive"});
    repeat_action("/api/reports", (struct action_request){.name = "Ann", report}, "[200]");
    assert_contains(POST("WORKER2", "/api/moderation/reports", "Mod", ""), "offensive");
    repeat_action("/api/moderation/close-room",
                  (struct action_request){.name = "Mod", "\"room\": \"fig\""}, "[404]");
    repeat_action("/api/moderation/close-room",
                  (struct action_request){.name = "Mod", "\"room\": \"plum\""}, "[200]");
    wait_for_response("WORKER2", "/metrics", "paku_rooms 0");

    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        close(sockets[i]);
    }
    stop_cluster(&cluster);
}

/* Skips other messages, and fails on ERROR. */
static struct message receive_message(int socket, enum message_type type)
{
    struct message message;

    do {
        assert_true(websocket_receive(socket, &message));
        if (message.type == MESSAGE_ERROR) {
            fail_msg("%s", message.error.reason.message);
        }
    } while (message.type != type);
    return message;
}

/* Starts a client-simulated game, exports its id as variable, and returns the player's socket. */
static int start_game(const char *server, const char *name, const char *variable)
{
    const int socket = open_client(server);
    struct message message = {.type = MESSAGE_PLAY,
                              .play = {.credentials = make_credentials(name),
                                       .config = "lives=5",
                                       .driver_version = BUILTIN_DRIVER_VERSION}};

    websocket_send_message(socket, message);
    message = receive_message(socket, MESSAGE_GAME);
    setenv(variable, message.game.metadata.id, true);
    return socket;
}

/* Reports a chunk's frames from frame 2, as fast as a server allows: MAX_REPORT_FRAMES at once, and
 * then twice real time.
 */
static void report_first_chunk(const int *sockets, size_t socket_count)
{
    static constexpr uint8_t inputs[100] = {};

    for (uint32_t frame_count = 1; frame_count < CHUNK_FRAMES; frame_count += sizeof inputs) {
        if (frame_count + sizeof inputs > MAX_REPORT_FRAMES) {
            usleep(900'000);
        }
        for (size_t i = 0; i < socket_count; i++) {
            websocket_send_message(
                sockets[i], (struct message){.type = MESSAGE_INPUT_REPORT,
                                             .report = {.first_frame = frame_count + 1,
                                                        .frame_inputs = {inputs, sizeof inputs}}});
            receive_message(sockets[i], MESSAGE_STATE);
        }
    }
}

TEST(games_of_all_servers_are_listed_and_can_be_rewound)
{
    struct test_cluster cluster = start_cluster((struct test_cluster_options){.worker_count = 2});
    const int sockets[] = {start_game("PRIMARY", "Ann", "PRIMARY_GAME"),
                           start_game("WORKER1", "Bob", "WORKER_GAME")};

    socket_should_reply_to_pings = true;
    report_first_chunk(sockets, COUNT_OF(sockets));
    for (size_t i = 0; i < COUNT_OF(SERVERS); i++) {
        wait_for_response(SERVERS[i], "/api/games", getenv("PRIMARY_GAME"));
        wait_for_response(SERVERS[i], "/api/games", getenv("WORKER_GAME"));
        wait_for_response(SERVERS[i], "/api/games/best", getenv("WORKER_GAME"));
    }
    poll_command_output(
        CURL "--fail --output expected $PRIMARY/api/games/$PRIMARY_GAME/chunks/0 && " CURL
             "$WORKER2/api/games/$WORKER_GAME/chunks/0 | cmp - expected && echo equal",
        "equal");
    wait_for_response("WORKER2", "/api/games/$WORKER_GAME/chunks/1", "[404]");
    assert_contains(fetch("WORKER2", "/api/runs/$WORKER_GAME", ""), "[404]");

    kill(cluster.workers[1]->pid, SIGSTOP);
    assert_contains(fetch("WORKER1", "/api/games/best", ""), getenv("WORKER_GAME"));
    kill(cluster.workers[1]->pid, SIGCONT);
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        close(sockets[i]);
    }
    stop_cluster(&cluster);
}

TEST(worker_serves_pages_and_lists_while_the_primary_is_down)
{
    static const char *const paths[] = {"/",          "/play",      "/replay?run=perfect",
                                        "/match/abc", "/room/KIWI", "/tournament/abcdef",
                                        "/api/rooms", "/api/games", "/api/rulesets",
                                        "/readyz"};
    struct test_cluster cluster = start_cluster((struct test_cluster_options){.worker_count = 1});

    kill_process(cluster.primary, SIGKILL);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_contains(fetch("WORKER1", paths[i], "--output /dev/null"), "[200]");
    }
    wait_for_health("WORKER1", "the primary does not answer");
    assert_contains(fetch("WORKER1", "/metrics", ""), "paku_cluster_healthy 0\n");
    assert_contains(fetch("WORKER1", "/api/leaderboard", ""), "[503]");
    assert_contains(POST("WORKER1", "/api/caller", "Ann", ""), "[503]");
    assert_contains(
        fetch("WORKER1", "/api/token", "--request PUT --data '{\"token\": \"" TOKEN_PREFIX "\"}'"),
        "\"names\": []");

    restart_primary(&cluster);
    wait_for_cluster(&cluster);
    assert_contains(fetch("WORKER1", "/api/leaderboard", ""), "[200]");
    stop_cluster(&cluster);
}

TEST(worker_is_not_ready_before_it_has_joined)
{
    struct process *nats = start_nats("");
    struct process *worker = start_exported_server("WORKER1", "--worker --nats $NATS_URL");

    assert_contains(fetch("WORKER1", "/readyz", ""), "has not joined its cluster yet\n[503]");
    assert_contains(fetch("WORKER1", "/healthz", ""), "[503]");
    assert_contains(fetch("WORKER1", "/api/token", ""), "[503]");
    get_stdout(kill_process(worker, SIGTERM));
    kill_process(nats, SIGKILL);
}
