/* A primary and workers as real processes, connected by a real NATS server. */
#include "common/base/string.h"
#include "tests/support/cluster_processes.h"

#include <signal.h>
#include <stdio.h>

#define ROUTE "--route \"$DATA/perfect.route\" "
#define PLAY "exec paku play --headless --json --trace " ROUTE

static void wait_for_metric(const char *variable, const char *name, int expected_value)
{
    char command[100];
    char line[100];

    STRING_FORMAT(command, CURL "$%s/metrics", variable);
    STRING_FORMAT(line, "\npaku_%s %d\n", name, expected_value);
    poll_command_output(command, line);
}

/* Returns once the game has begun. */
static struct process *start_player(const char *options)
{
    struct process *player = spawn_process(PLAY "%s", options);

    wait_for_output(player, "\n");
    return player;
}

/* Waits for the client to exit, and returns the JSON value that follows its trace. */
static const json_t *wait_for_result(struct process *client)
{
    get_stdout(wait_for_exit(client));
    return parse_stdout_json(run_command("tail -n 1 %u.out", client->index));
}

/* Asserts that the primary has exactly this one run of the player, and that it verifies. */
static void assert_only_run(const json_t *run)
{
    const json_t *runs = parse_stdout_json(
        run_command("paku top --json --player %s --server $PRIMARY", get_json_string(run, "name")));

    assert_int_equal(json_array_size(runs), 1);
    assert_string_equal(get_json_string(json_array_get(runs, 0), "run"),
                        get_json_string(run, "run"));
    assert_int_equal(get_json_integer(json_array_get(runs, 0), "frames"),
                     get_json_integer(run, "frames"));
    get_stdout(run_command("paku verify %s --server $PRIMARY", get_json_string(run, "run")));
}

/* Lets a client-simulated game run for another second, ends it, and checks each of its frames. */
static void end_game_and_assert_uninterrupted(struct process *player)
{
    const char *line_count = get_stdout(run_command("wc -l <%u.out", player->index));

    wait_for_frame(player, (int)strtol(line_count, nullptr, 10) + 60);
    const json_t *run = wait_for_result(kill_process(player, SIGTERM));
    assert_int_equal(get_json_integer(run, "holds"), 0);
    assert_string_equal(get_json_string(run, "standing"), "ranked");
    get_stdout(run_command("head -n -1 %u.out >played; paku sim --trace --frames %lld " ROUTE
                           "| cmp - played",
                           player->index, get_json_integer(run, "frames")));
    assert_only_run(run);
}

/* The second worker is stopped, so that the load balancer sends every client to the first. */
static struct test_cluster start_with_second_worker_stopped(void)
{
    struct test_cluster cluster = start_cluster((struct test_cluster_options){.worker_count = 2});

    get_stdout(kill_process(cluster.workers[1], SIGINT));
    start_balancer(&cluster);
    return cluster;
}

static void restart_worker_and_wait(struct test_cluster *cluster, unsigned worker_index)
{
    restart_worker(cluster, worker_index);
    wait_for_cluster(cluster);
}

TEST(games_continue_on_another_worker_when_theirs_is_killed)
{
    struct test_cluster cluster = start_with_second_worker_stopped();
    struct process *player = start_player("--name local");
    struct process *thin_player = start_player("--name thin --thin");

    restart_worker_and_wait(&cluster, 1);
    wait_for_frame(player, 120);
    wait_for_metric("WORKER1", "games", 2);
    kill_process(cluster.workers[0], SIGKILL);
    wait_for_metric("WORKER2", "games", 2);
    end_game_and_assert_uninterrupted(player);
    assert_only_run(wait_for_result(kill_process(thin_player, SIGTERM)));
    stop_cluster(&cluster);
}

TEST(frozen_worker_drops_game_that_has_moved)
{
    struct test_cluster cluster = start_with_second_worker_stopped();
    struct process *player = start_player("--name frozen");

    restart_worker_and_wait(&cluster, 1);
    wait_for_metric("WORKER1", "games", 1);
    kill(cluster.workers[0]->pid, SIGSTOP);
    wait_for_metric("WORKER2", "games", 1);
    kill(cluster.workers[0]->pid, SIGCONT);
    wait_for_log(cluster.workers[0], "the primary had marked this worker as down");
    wait_for_metric("WORKER1", "games", 0);
    wait_for_cluster(&cluster);
    assert_only_run(wait_for_result(kill_process(player, SIGTERM)));
    stop_cluster(&cluster);
    assert_null(strstr(cluster.workers[0]->stderr_text, " of frozen: "));
    assert_contains(cluster.workers[1]->stderr_text, " of frozen: ");
}

/* The game lasts long enough for the test to kill a process first. */
static struct process *start_short_game(const char *name)
{
    char options[100];

    STRING_FORMAT(options, "--name %s --thin --frames 180 --server $WORKER1", name);
    return start_player(options);
}

static void wait_for_pending_result(struct process *player)
{
    wait_for_log(player, "Your run is not saved yet");
    assert_null(strstr(wait_for_output(player, "{\"frame\": 180,"), "\"run\""));
}

static void assert_short_game_is_announced(struct process *player)
{
    const json_t *run = wait_for_result(player);

    assert_int_equal(get_json_integer(run, "frames"), 180);
    assert_only_run(run);
}

TEST(result_is_announced_once_primary_returns)
{
    struct test_cluster cluster = start_cluster((struct test_cluster_options){.worker_count = 1});
    struct process *player = start_short_game("primary-down");

    kill_process(cluster.primary, SIGKILL);
    wait_for_pending_result(player);
    wait_for_health("WORKER1", "the primary does not answer");
    assert_string_equal(get_stdout(run_command(CURL "$WORKER1/readyz")), "ok\n");
    restart_primary(&cluster);
    assert_short_game_is_announced(player);
    stop_cluster(&cluster);
}

TEST(result_is_announced_once_nats_returns_without_its_store)
{
    struct test_cluster cluster = start_cluster((struct test_cluster_options){.worker_count = 1});
    struct process *player = start_short_game("nats-down");

    kill_process(cluster.nats, SIGKILL);
    wait_for_pending_result(player);
    wait_for_health("WORKER1", "NATS is not connected");
    wait_for_health("PRIMARY", "NATS is not connected");
    get_stdout(run_command("rm -r $DATABASE.jetstream"));
    restart_nats(&cluster);
    assert_short_game_is_announced(player);
    stop_cluster(&cluster);
}

TEST(result_is_stored_from_jetstream_after_its_worker_has_exited)
{
    struct test_cluster cluster = start_cluster((struct test_cluster_options){.worker_count = 1});
    struct process *player = start_short_game("worker-gone");

    kill_process(cluster.primary, SIGKILL);
    wait_for_pending_result(player);
    /* SIGTERM would wait for the result to be announced. */
    assert_contains(kill_process(cluster.workers[0], SIGINT)->stderr_text,
                    "the primary has not confirmed the last batches");
    restart_primary(&cluster);
    poll_command_output("paku top --json --player worker-gone", "\"frames\": 180");
    restart_worker(&cluster, 0);
    assert_short_game_is_announced(player);
    stop_cluster(&cluster);
}

/* Returns the log of the process that has exited. */
static const char *drain_and_restart_worker(struct test_cluster *cluster, unsigned worker_index)
{
    struct process *worker = cluster->workers[worker_index];
    char command[128];

    assert_int_equal(kill(worker->pid, SIGTERM), 0);
    STRING_FORMAT(command, CURL "--write-out '%%{http_code}' $WORKER%u/readyz", worker_index + 1);
    poll_command_output(command, "this worker is draining\n503");
    assert_int_equal(wait_for_exit(worker)->exit_status, 0);
    assert_contains(worker->stderr_text, "draining");
    restart_worker_and_wait(cluster, worker_index);
    return worker->stderr_text;
}

TEST(rolling_restart_interrupts_nobody)
{
    struct test_cluster cluster = start_with_second_worker_stopped();
    struct process *player = start_player("--name solo");
    struct process *host =
        spawn_process("exec paku host --headless --json --name ann --code KIWI --seconds 2 --bot");

    wait_for_log(host, "Room KIWI");
    restart_worker_and_wait(&cluster, 1);
    struct process *guest = spawn_process(
        "exec paku join KIWI --headless --json --trace --name bob --server $BALANCER");
    wait_for_output(guest, "\n");
    drain_and_restart_worker(&cluster, 0);
    /* This game outlasts the shortest drain, and must end on its worker. */
    struct process *thin_player =
        start_player("--name remote --thin --frames 240 --server $WORKER2");
    assert_contains(drain_and_restart_worker(&cluster, 1), " of remote: ");

    end_game_and_assert_uninterrupted(player);
    const json_t *thin_run = wait_for_result(thin_player);
    assert_int_equal(get_json_integer(thin_run, "frames"), 240);
    assert_int_equal(get_json_integer(thin_run, "holds"), 0);
    assert_string_equal(get_json_string(wait_for_result(host), "state"), "finished");
    assert_true(json_equal(wait_for_result(host), wait_for_result(guest)));
    stop_cluster(&cluster);
}

TEST(only_workers_need_jetstream)
{
    static const char expected_message[] = "nats-server must run with --jetstream";
    struct process *nats = start_nats("");
    struct process *primary = start_exported_server("PRIMARY", "--db plain.db --nats $NATS_URL");
    struct process *edge = start_exported_server("EDGE", "--edge --nats $NATS_URL");

    wait_for_health("EDGE", "ok\n");
    get_stdout(run_command("paku play --headless --frames 5 --name plain"));
    assert_string_equal(get_stdout(run_command(CURL "$PRIMARY/healthz")), "ok\n");
    assert_null(strstr(get_stdout(run_command("cat %u.err", primary->index)), "JetStream"));

    struct process *worker = start_exported_server("WORKER1", "--worker --nats $NATS_URL");
    wait_for_health("WORKER1", expected_message);
    wait_for_log(worker, expected_message);
    wait_for_log(primary, expected_message);
    assert_string_equal(run_command(GET "/readyz")->stderr_text, "503");
    get_stdout(run_command("paku play --headless --frames 5 --name plain --server $PRIMARY"));
    get_stdout(kill_process(worker, SIGTERM));
    get_stdout(kill_process(edge, SIGTERM));
    get_stdout(kill_process(primary, SIGTERM));
    kill_process(nats, SIGKILL);
}

TEST(edge_is_ready_once_it_has_joined_and_stays_ready_without_primary)
{
    struct process *nats = start_nats("");
    struct process *edge = start_exported_server("EDGE", "--edge --nats $NATS_URL");

    assert_string_equal(run_command(GET "/readyz")->stderr_text, "503");
    struct process *primary = start_exported_server("PRIMARY", "--db late.db --nats $NATS_URL");
    wait_for_health("EDGE", "ok\n");
    kill_process(primary, SIGKILL);
    poll_command_output(CURL "--write-out '%{http_code}' $EDGE/healthz", "503");
    assert_string_equal(get_stdout(run_command(CURL "$EDGE/readyz")), "ok\n");
    get_stdout(kill_process(edge, SIGTERM));
    kill_process(nats, SIGKILL);
}

TEST(server_without_nats_resumes_games_of_former_workers)
{
    struct test_cluster cluster = start_cluster((struct test_cluster_options){.worker_count = 1});
    struct process *player = start_player("--name alone");

    wait_for_frame(player, 60);
    kill_process(cluster.primary, SIGKILL);
    kill_process(cluster.workers[0], SIGKILL);
    cluster.primary = restart_exported_server("WORKER1", "--db $DATABASE");
    export_server_url("PRIMARY");
    wait_for_log(cluster.primary, "of alone waits for its player");
    end_game_and_assert_uninterrupted(player);
    stop_cluster(&cluster);
}

TEST(nats_with_small_max_payload_carries_batches_and_relayed_matches)
{
    get_stdout(run_command("echo 'max_payload: 512' >small.conf"));
    struct test_cluster cluster = start_cluster(
        (struct test_cluster_options){.worker_count = 2, .nats = "--config small.conf"});
    struct process *host = spawn_process(
        "exec paku host --headless --json --name cy --code PLUM --seconds 1 --server $WORKER1");

    wait_for_log(host, "Room PLUM");
    const json_t *match =
        wait_for_result(spawn_process("exec paku join PLUM --headless --json --name di"));
    assert_string_equal(get_json_string(match, "state"), "finished");
    assert_true(json_equal(match, wait_for_result(host)));
    stop_cluster(&cluster);
    get_stdout(run_command("pakud check --db $DATABASE"));
}

TEST(cluster_script_serves_games_and_links_at_one_url_and_stops_all_servers)
{
    struct process *script = spawn_process(
        "mkdir home; unset XDG_DATA_HOME XDG_CONFIG_HOME; HOME=$PWD/home TMPDIR=$PWD/home "
        "PAKU_BIN='" PAKU_BIN "' exec '" PAKU_SOURCE "/deploy/cluster.sh' --port 0 --edges 2");
    const pid_t process_group = script->pid;
    char url[64];
    char edge_url[64];

    wait_for_output(script, "Ctrl+C");
    assert_int_equal(sscanf(script->stdout_text, "Play at %63s", url), 1);
    assert_int_equal(sscanf(wait_for_output(script, "Edge 2"), "Edge 2: %63s", edge_url), 1);
    setenv("PAKU_SERVER", url, true);
    get_stdout(run_command("paku play --headless --frames 5 --name script"));
    struct process *host = spawn_process("exec paku host --headless --json --name script");
    wait_for_log(host, url);
    kill_process(host, SIGKILL);
    setenv("PAKU_SERVER", edge_url, true);
    poll_command_output("paku games", "Expert bot");

    get_stdout(kill_process(script, SIGTERM));
    assert_int_equal(kill(-process_group, 0), -1);
    assert_string_equal(get_stdout(run_command("ls -A home")), "");
}
