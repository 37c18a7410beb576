/* A game server and an edge, connected by a real NATS server. */
#include "common/base/string.h"
#include "tests/support/cluster_processes.h"

#include <signal.h>
#include <stdio.h>
#include <uv.h>

#define ROUTE "--route \"$DATA/perfect.route\" "

TEST(edge_matches_game_server_responses_and_redirects_players)
{
    static const char *const paths[] = {"api/leaderboard",
                                        "api/runs?player=Jos%C3%A9",
                                        "api/rulesets",
                                        "api/runs/$RUN",
                                        "api/runs/$RUN.paku",
                                        "api/runs/$RUN.png",
                                        "api/runs/$RUN.verdict",
                                        "api/runs/nothing",
                                        "api/leaderboard?limit=0",
                                        "top",
                                        "api/games/$RUN/chunks/0"};
    struct process *nats = start_nats("");
    struct process *game_server =
        start_exported_server("HOST", "--db same.db --nats $NATS_URL --bots 1");
    struct process *edge = start_exported_server("EDGE", "--edge --nats $NATS_URL");

    wait_for_health("EDGE", "ok");
    setenv("RUN",
           get_json_string(parse_stdout_json(
                               run_command("paku play --headless --frames 90 --json --name José")),
                           "run"),
           true);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        get_stdout(run_command(
            "for role in HOST EDGE; do eval url=\\$$role; " CURL
            "--include \"$url/%s\" | grep -av ^Date: >$role.response; done; cmp HOST.response "
            "EDGE.response",
            paths[i]));
    }
    assert_contains(get_stdout(run_command("paku games")), "Skilled bot");
    assert_contains(get_stdout(run_command("paku watch --headless --frames 30")), "Skilled bot");
    get_stdout(run_command("paku play --headless --frames 5 --name José --server $HOST"));
    assert_contains(get_stdout(run_command(CURL "$EDGE/play | grep -o \"data-host=.$HOST.\"")),
                    "http");
    assert_string_equal(get_stdout(run_command("find . -name pakud.db")), "");
    get_stdout(kill_process(edge, SIGTERM));
    get_stdout(kill_process(game_server, SIGTERM));
    kill_process(nats, SIGKILL);
}

TEST(spectator_frames_stay_correct_when_nats_or_game_server_is_killed)
{
    static const char game_server_options[] = "--db killed.db --nats $NATS_URL";
    const char *expected_trace = get_stdout(run_command("paku sim --trace --frames 900 " ROUTE));
    struct process *nats = start_nats("");
    struct process *game_server = start_exported_server("HOST", game_server_options);
    struct process *edge = start_exported_server("EDGE", "--edge --nats $NATS_URL");

    wait_for_health("EDGE", "ok");
    struct process *player =
        spawn_process("exec paku play --headless --name ann --trace --frames 900 " ROUTE);
    wait_for_frame(player, 30);
    struct process *spectator =
        spawn_process("exec paku watch --headless --trace --server $EDGE ann");
    wait_for_frame(spectator, 120);

    kill_process(nats, SIGKILL);
    wait_for_health("EDGE", "cannot reach the game server");
    wait_for_frame(player, 400);
    nats = start_nats("--port ${NATS_URL##*:}");
    wait_for_frame(spectator, 500);
    assert_contains(get_stdout(run_command(CURL "$HOST/api/games")), "\"viewers\": 1");

    kill_process(game_server, SIGKILL);
    game_server = restart_exported_server("HOST", game_server_options);
    assert_true(strcmp(get_stdout(wait_for_exit(player)), expected_trace) == 0);
    assert_contains(
        get_stdout(run_command("paku top --ruleset marathon --bots --json --server $HOST")),
        "\"holds\": 0");
    wait_for_frame(spectator, 900);
    get_stdout(run_command("paku sim --trace --frames 900 " ROUTE
                           ">expected; ! grep -vxFf expected %u.out",
                           spectator->index));
    get_stdout(wait_for_exit(spectator));
    get_stdout(kill_process(edge, SIGTERM));
    get_stdout(kill_process(game_server, SIGTERM));
    kill_process(nats, SIGKILL);
}

TEST(room_spectator_on_edge_gets_players_result_after_nats_restart)
{
    struct process *nats = start_nats("");
    struct process *game_server = start_exported_server("HOST", "--db rooms.db --nats $NATS_URL");
    struct process *edge = start_exported_server("EDGE", "--edge --nats $NATS_URL");

    wait_for_health("EDGE", "ok");
    assert_fails(run_command("paku join KIWI --spectate --headless"), 1,
                 "no room has the code KIWI");
    struct process *host =
        spawn_process("exec paku host --headless --json --name ann --code KIWI --seconds 3 " ROUTE);
    poll_command_output(CURL "$HOST/metrics", "paku_room_seats 1");
    struct process *spectator = spawn_process("exec paku join KIWI --spectate --headless --json");
    poll_command_output(CURL "$EDGE/metrics", "paku_room_spectators 1");

    kill_process(nats, SIGKILL);
    wait_for_health("EDGE", "cannot reach the game server");
    nats = start_nats("--port ${NATS_URL##*:}");
    wait_for_health("EDGE", "ok");
    struct process *guest = spawn_process("exec paku join KIWI --headless --json --name bob");
    const char *result = get_stdout(wait_for_exit(host));
    assert_contains(result, "\"bob\"");
    assert_string_equal(get_stdout(wait_for_exit(guest)), result);
    assert_string_equal(get_stdout(wait_for_exit(spectator)), result);
    get_stdout(kill_process(edge, SIGTERM));
    get_stdout(kill_process(game_server, SIGTERM));
    kill_process(nats, SIGKILL);
}

static bool has_client(const struct process *nats)
{
    return strstr(get_stdout(run_command("cat %u.out", nats->index)), "Client connection created");
}

TEST(spectator_resumes_after_nats_cluster_failover)
{
    static const char cluster_options[] =
        "--debug --cluster_name two --cluster nats://127.0.0.1:-1";
    static const char route_log_prefix[] = "route connections on ";
    char options[200];
    struct process *first_nats = start_nats(cluster_options);
    const char *route = wait_for_output(first_nats, route_log_prefix) + strlen(route_log_prefix);

    STRING_FORMAT(options, "%s --routes nats://%.*s", cluster_options, (int)strcspn(route, "\n"),
                  route);
    setenv("FIRST", get_stdout(run_command("printf %%s $NATS_URL")), true);
    struct process *second_nats = start_nats(options);
    struct process *game_server =
        start_server("--db two.db --bots 1 --nats $FIRST --nats $NATS_URL");
    struct process *edge = start_exported_server("EDGE", "--edge --nats $FIRST --nats $NATS_URL");
    wait_for_health("EDGE", "ok");
    struct process *spectator = spawn_process("exec paku watch --headless --trace");
    wait_for_output(spectator, "\n");

    const bool is_first_in_use = has_client(first_nats);
    const long long frame_count = get_json_integer(
        json_array_get(parse_stdout_json(run_command("paku games --json")), 0), "frames");
    kill_process(is_first_in_use ? first_nats : second_nats, SIGKILL);
    wait_for_frame(spectator, (int)frame_count + 400);
    kill_process(spectator, SIGTERM);
    get_stdout(kill_process(edge, SIGTERM));
    get_stdout(kill_process(game_server, SIGTERM));
    kill_process(is_first_in_use ? second_nats : first_nats, SIGKILL);
}

static void create_certificate(const char *name, const char *subject)
{
    get_stdout(run_command(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=%s "
        "-addext subjectAltName=%s -keyout %s.key -out %s.pem",
        name, subject, name, name));
}

/* Runs an edge until it logs expected_log, and checks that it never logs the password. */
static void assert_edge_logs(const char *url, const char *extra_config, const char *expected_log)
{
    get_stdout(
        run_command("printf '[server]\\nedge = yes\\nnats = %s:%%s\\n%s' ${NATS_URL##*:} >edge.ini",
                    url, extra_config));
    struct process *edge = start_server("--config edge.ini");
    wait_for_log(edge, expected_log);
    get_stdout(kill_process(edge, SIGTERM));
    assert_null(strstr(edge->stderr_text, "s3cret"));
}

TEST(nats_connection_supports_password_and_mutual_tls)
{
#define CLIENT_CERTIFICATE "nats-cert = client.pem\\nnats-key = client.key\\n"
    create_certificate("nats", "DNS:localhost");
    create_certificate("client", "DNS:client.test");
    struct process *nats = start_nats("--user paku --pass s3cret --tlsverify --tlscert nats.pem "
                                      "--tlskey nats.key --tlscacert client.pem");
    struct process *game_server =
        start_server("--db secure.db --nats tls://paku:s3cret@localhost:${NATS_URL##*:} "
                     "--nats-ca nats.pem --nats-cert client.pem --nats-key client.key");

    assert_edge_logs("tls://paku:s3cret@localhost", CLIENT_CERTIFICATE "nats-ca = nats.pem",
                     "the primary at");
    assert_edge_logs("tls://paku:s3cret2@localhost", CLIENT_CERTIFICATE "nats-ca = nats.pem",
                     "Authorization");
    assert_edge_logs("tls://paku:s3cret@localhost", CLIENT_CERTIFICATE, "cannot connect to NATS");
    assert_edge_logs("tls://paku:s3cret@127.0.0.1", CLIENT_CERTIFICATE "nats-ca = nats.pem",
                     "cannot connect to NATS");
    assert_edge_logs("tls://paku:s3cret@localhost", "nats-ca = nats.pem", "cannot connect to NATS");
    get_stdout(kill_process(game_server, SIGTERM));
    kill_process(nats, SIGKILL);

    nats = start_nats("");
    assert_edge_logs("tls://127.0.0.1", "", "cannot connect to NATS");
    kill_process(nats, SIGKILL);
}

/* Sets $STALLED_PORT. */
static struct process *start_stalled_nats(const char *stage)
{
    struct process *mock =
        spawn_process("exec python3 '" PAKU_SOURCE "/tests/e2e/stalled_nats.py' %s", stage);
    char port[8];

    wait_for_output(mock, "\n");
    assert_int_equal(sscanf(mock->stdout_text, "%7s", port), 1);
    setenv("STALLED_PORT", port, true);
    return mock;
}

TEST(nats_handshake_stalled_at_any_stage_is_logged_and_retried)
{
    static const char *const stages[] = {"info", "tls", "pong"};
    struct process *mocks[COUNT_OF(stages)];
    struct process *edges[COUNT_OF(stages)];

    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        mocks[i] = start_stalled_nats(stages[i]);
        edges[i] = start_server("--edge --nats 127.0.0.1:$STALLED_PORT");
    }
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        wait_for_log(edges[i], "the handshake timed out after 2000 ms");
        wait_for_output(mocks[i], "connection 2");
        get_stdout(kill_process(edges[i], SIGTERM));
        kill_process(mocks[i], SIGKILL);
    }
}

TEST(nats_server_stalled_in_tls_handshake_fails_over_to_next_server)
{
    struct process *mock = start_stalled_nats("tls");
    struct process *nats = start_nats("");

    /* With the real server down, the edge tries the stalled one whichever it starts with. */
    kill_process(nats, SIGKILL);
    struct process *edge = start_server("--edge --nats 127.0.0.1:$STALLED_PORT --nats $NATS_URL");
    wait_for_output(mock, "connection 1");
    nats = start_nats("--port ${NATS_URL##*:}");
    wait_for_log(edge, "connected to NATS");
    get_stdout(kill_process(edge, SIGTERM));
    kill_process(nats, SIGKILL);
    kill_process(mock, SIGKILL);
}

TEST(nats_with_small_max_payload_carries_replays_and_games)
{
    get_stdout(run_command("echo 'max_payload: 200' >small.conf"));
    struct process *nats = start_nats("--config small.conf");
    struct process *game_server =
        start_exported_server("HOST", "--db small.db --nats $NATS_URL --bots 1");
    struct process *edge = start_exported_server("EDGE", "--edge --nats $NATS_URL");

    wait_for_health("EDGE", "ok");
    const json_t *result =
        parse_stdout_json(run_command("paku play --headless --frames 5 --json --name Small"));
    get_stdout(run_command("path=api/runs/%s.paku; " CURL "--fail $HOST/$path >host.paku && " CURL
                           "--fail $EDGE/$path | cmp - host.paku",
                           get_json_string(result, "run")));
    assert_contains(get_stdout(run_command("paku watch --headless --frames 30")), "Skilled bot");
    get_stdout(kill_process(edge, SIGTERM));
    get_stdout(kill_process(game_server, SIGTERM));
    kill_process(nats, SIGKILL);
}

TEST(nats_publish_errors_are_logged_once_with_their_cause)
{
    static const struct {
        const char *configuration, *expected_text;
    } cases[] = {
        {"max_payload: 2", "cannot publish to NATS: Payload"},
        {"authorization {users: [{user: paku, password: s3cret, permissions: {publish: other}}]}",
         "Permissions Violation for Publish to \"paku.node.primary\""},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        get_stdout(run_command("echo '%s' >rejecting.conf", cases[i].configuration));
        struct process *nats = start_nats("--config rejecting.conf");
        struct process *edge = start_server("--edge --nats paku:s3cret@${NATS_URL#nats://}");
        wait_for_log(edge, cases[i].expected_text);
        uv_sleep(1500); /* an edge publishes every second */
        get_stdout(kill_process(edge, SIGTERM));
        assert_null(
            strstr(strstr(edge->stderr_text, cases[i].expected_text) + 1, cases[i].expected_text));
        kill_process(nats, SIGKILL);
    }
}

TEST(nats_password_with_special_characters_authenticates)
{
    setenv("PASSWORD", "s3cret,a b\t\"c\\n@d:/e://f%41?#;é'", true);
    struct process *nats = start_nats("--user paku --pass \"$PASSWORD\"");
    struct process *edge =
        start_server("--edge --nats \"nats://paku:$PASSWORD@${NATS_URL#nats://}\"");

    wait_for_log(edge, "connected to NATS");
    get_stdout(kill_process(edge, SIGTERM));
    assert_null(strstr(edge->stderr_text, "s3cret"));
    kill_process(nats, SIGKILL);
}

TEST(invalid_cluster_option_error_includes_option_name)
{
    static const struct {
        const char *options;
        int expected_status;
        const char *expected_message;
    } cases[] = {
        {"--edge", 1, "an edge needs --nats"},
        {"--nats http://127.0.0.1", 2, "--nats: expected one address"},
        {"--nats-hall 'a.>'", 2, "lowercase letters, digits and hyphens"},
        {"--nats-ca none.pem", 2, "cannot read none.pem"},
        {"--edge --nats 127.0.0.1:1 --nats-ca /dev/null", 1, "nats-ca: "},
        {"--edge --nats 127.0.0.1:1 --nats-credentials dos.creds", 1, "Windows line endings"}};

    get_stdout(run_command("printf 'seed\\r\\n' >dos.creds"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_fails(run_command("pakud --listen 127.0.0.1:0 %s", cases[i].options),
                     cases[i].expected_status, cases[i].expected_message);
    }
}
