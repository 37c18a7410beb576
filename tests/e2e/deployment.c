/* Tests the files in deploy/ with the real programs that read them. */
#include "common/base/string.h"
#include "tests/support/processes.h"

#include <signal.h>

#define DEPLOY "'" PAKU_SOURCE "/deploy'"

static void require_program(const char *program)
{
    if (run_command("command -v %s", program)->exit_status != 0 && !getenv("CI")) {
        print_message("Skipped: %s is not installed.\n", program);
        skip();
    }
}

TEST(metrics_pass_promtool_and_count_activity)
{
    require_program("promtool");
    struct process *server = start_server("--db metrics.db --bots 2");
    struct process *spectator = spawn_process("exec paku watch --headless --trace");

    wait_for_output(spectator, "\n");
    get_stdout(run_command("paku play --headless --frames 5"));
    get_stdout(run_command(GET "/metrics | promtool check metrics"));
    assert_int_equal(get_metric("games"), 2);
    assert_int_equal(get_metric("viewers"), 1);
    assert_true(get_metric("commit_seconds_count") >= 2 &&
                get_metric("frame_lateness_seconds_count") >= 5);
    kill_process(spectator, SIGTERM);
    get_stdout(kill_process(server, SIGTERM));
}

TEST(caddy_proxy_carries_wss_and_keeps_per_client_limits)
{
    require_program("caddy");
    get_stdout(run_command("sed 's/^;downloads.*/downloads = 1/' " DEPLOY "/pakud.ini >pakud.ini"));
    struct process *server = start_server("--config pakud.ini --db caddy.db --bots 0");
    /* The port is below the ephemeral range, so that no other test can bind it first. */
    const long port =
        strtol(get_stdout(run_command(
                   "for port in $(seq 21000 21099); do python3 -c \"import socket; "
                   "socket.create_server(('127.0.0.1', $port))\" && echo $port && break; done")),
               nullptr, 10);
    char https_url[64];

    /* Caddy uses its internal certificate authority, stored in the temporary directory. */
    struct process *caddy = spawn_process(
        "printf '{\\nadmin off\\nlocal_certs\\nskip_install_trust\\nauto_https disable_redirects\\n"
        "default_bind 127.0.0.1\\n}\\n' >Caddyfile; sed \"s/paku.example.org/localhost:%ld/; "
        "s/127.0.0.1:7256/${PAKU_SERVER#http://}/\" " DEPLOY
        "/Caddyfile >>Caddyfile; exec caddy run",
        port);
    STRING_FORMAT(https_url, "https://localhost:%ld", port);
    setenv("PAKU_SERVER", https_url, true);
    poll_command_output("curl --silent --insecure --noproxy '*' $PAKU_SERVER/healthz", "ok");
    assert_fails(run_command("paku games"), 1, "certificate");

    const char *ca_path = "caddy/pki/authorities/local/root.crt";
    setenv("SSL_CERT_FILE", ca_path, true);
    setenv("CURL_CA_BUNDLE", ca_path, true);
    const json_t *run = parse_stdout_json(
        run_command("paku play --headless --json --frames 60 --server wss://localhost:%ld", port));
    assert_true(json_is_true(json_object_get(run, "ranked")));
    get_stdout(run_command("paku verify %s", get_json_string(run, "run")));
    assert_fails(run_command("paku verify %s", get_json_string(run, "run")), 1,
                 "allows 1 replay downloads");
    assert_string_equal(
        run_command(GET "/api/runs/%s.paku -4 --interface 127.0.0.2", get_json_string(run, "run"))
            ->stderr_text,
        "200");
    assert_string_equal(run_command(GET "/metrics")->stderr_text, "403");
    assert_string_equal(run_command(GET "'/metrics;'")->stderr_text, "404");
    kill_process(caddy, SIGTERM);
    get_stdout(kill_process(server, SIGTERM));
}

TEST(debian_packages_contain_valid_files_and_working_programs)
{
    require_program("dpkg-shlibdeps");
    get_stdout(run_command(
        "cpack --config '" PAKU_BIN "/../CPackConfig.cmake' -B . && "
        "for deb in paku_*.deb pakud_*.deb; do dpkg --extract $deb root || exit; done"));
    assert_contains(get_stdout(run_command("dpkg --field pakud_*.deb Depends")), "libsqlite3");
    assert_null(strstr(get_stdout(run_command("dpkg --field pakud_*.deb Depends")), "sdl"));
    assert_string_equal(
        get_stdout(run_command("desktop-file-validate root/usr/share/applications/paku.desktop")),
        "");
    assert_contains(get_stdout(run_command("cat root/usr/share/man/man1/paku.1")), "\\-\\-xray");
    assert_contains(get_stdout(run_command("cat root/usr/share/man/man1/pakud.1")), "admin ban");
    get_stdout(run_command("cd root/usr && ls lib/systemd/system/pakud-worker@.service "
                           "share/paku/cluster.Caddyfile share/doc/pakud/CHANGELOG.md"));

    struct process *server =
        spawn_process("exec root/usr/bin/pakud --config root/usr/share/paku/pakud.ini "
                      "--db deb.db --listen 127.0.0.1:0");
    wait_for_output(server, "\n");
    get_stdout(run_command("root/usr/bin/paku play --headless --frames 10 --server %s",
                           strstr(server->stdout_text, "http")));
    get_stdout(kill_process(server, SIGTERM));
}
