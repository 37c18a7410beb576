#include "tests/support/cluster_processes.h"

#include "common/base/string.h"

#include <signal.h>

static constexpr size_t OPTIONS_SIZE = 400;
static const char *const WORKER_VARIABLES[MAX_TEST_WORKERS] = {"WORKER1", "WORKER2", "WORKER3",
                                                               "WORKER4"};

/* Either start_exported_server() or restart_exported_server(). */
typedef struct process *start_server_function(const char *variable, const char *options);

struct process *start_exported_server(const char *variable, const char *options)
{
    struct process *server = start_server(options);

    export_server_url(variable);
    return server;
}

struct process *restart_exported_server(const char *variable, const char *options)
{
    char all_options[OPTIONS_SIZE + 64];

    STRING_FORMAT(all_options, "%s --listen ${%s#http://}", options, variable);
    return start_server(all_options);
}

void wait_for_health(const char *variable, const char *expected_text)
{
    char command[100];

    STRING_FORMAT(command, CURL "--max-time 10 $%s/healthz", variable);
    poll_command_output(command, expected_text);
}

void wait_for_log(const struct process *server, const char *expected_text)
{
    char command[64];

    STRING_FORMAT(command, "cat %u.err", server->index);
    poll_command_output(command, expected_text);
}

void wait_for_frame(struct process *client, int frame_number)
{
    char line[32];

    STRING_FORMAT(line, "{\"frame\": %d,", frame_number);
    wait_for_output(client, line);
}

static const char *get_options(const char *options)
{
    return options ? options : "";
}

static void launch_nats(struct test_cluster *cluster, const char *port_option)
{
    char options[OPTIONS_SIZE];

    STRING_FORMAT(options, "--jetstream --store_dir $DATABASE.jetstream %s %s", port_option,
                  get_options(cluster->options.nats));
    cluster->nats = start_nats(options);
}

static void launch_primary(struct test_cluster *cluster, start_server_function *start)
{
    char options[OPTIONS_SIZE];

    STRING_FORMAT(options, "--nats $NATS_URL --proxy 127.0.0.1 --db $DATABASE %s",
                  get_options(cluster->options.primary));
    cluster->primary = start("PRIMARY", options);
}

static void launch_worker(struct test_cluster *cluster, unsigned worker_index,
                          start_server_function *start)
{
    char options[OPTIONS_SIZE];

    STRING_FORMAT(options, "--nats $NATS_URL --proxy 127.0.0.1 --worker %s",
                  get_options(cluster->options.worker));
    cluster->workers[worker_index] = start(WORKER_VARIABLES[worker_index], options);
}

void restart_nats(struct test_cluster *cluster)
{
    launch_nats(cluster, "--port ${NATS_URL##*:}");
}

void restart_primary(struct test_cluster *cluster)
{
    launch_primary(cluster, restart_exported_server);
}

void restart_worker(struct test_cluster *cluster, unsigned worker_index)
{
    launch_worker(cluster, worker_index, restart_exported_server);
}

void wait_for_cluster(const struct test_cluster *cluster)
{
    for (unsigned i = 0; i < cluster->options.worker_count; i++) {
        if (cluster->workers[i]->pid) {
            wait_for_health(WORKER_VARIABLES[i], "ok\n");
        }
    }
    wait_for_health("PRIMARY", "ok\n");
}

struct test_cluster start_cluster(struct test_cluster_options options)
{
    static unsigned cluster_count;
    struct test_cluster cluster = {.options = options};
    char database_path[32];

    assert_true(options.worker_count <= MAX_TEST_WORKERS);
    STRING_FORMAT(database_path, "cluster%u.db", ++cluster_count);
    setenv("DATABASE", database_path, true);
    launch_nats(&cluster, "");
    launch_primary(&cluster, start_exported_server);
    for (unsigned i = 0; i < options.worker_count; i++) {
        launch_worker(&cluster, i, start_exported_server);
    }
    wait_for_cluster(&cluster);
    return cluster;
}

void start_balancer(struct test_cluster *cluster)
{
    char upstreams[OPTIONS_SIZE] = "";

    for (unsigned i = 0; i < cluster->options.worker_count; i++) {
        STRING_APPEND(upstreams, "$%s ", WORKER_VARIABLES[i]);
    }
    /* Caddy does not report the port that it selects, so it takes over that of a pakud. */
    get_stdout(kill_process(start_exported_server("BALANCER", "--edge --nats $NATS_URL"), SIGTERM));
    cluster->balancer = spawn_process(
        "printf '{\\nadmin off\\ndefault_bind 127.0.0.1\\n}\\nimport \"%%s\"\\n' '" PAKU_SOURCE
        "/deploy/cluster.Caddyfile' >Caddyfile; "
        "PAKU_SITE=$BALANCER PAKU_WORKERS=\"%s\" exec caddy run",
        upstreams);
    wait_for_health("BALANCER", "ok\n");
}

static void stop_server(struct process *server)
{
    if (server->pid) {
        get_stdout(kill_process(server, SIGINT));
    }
}

void stop_cluster(struct test_cluster *cluster)
{
    if (cluster->balancer) {
        kill_process(cluster->balancer, SIGKILL);
    }
    for (unsigned i = 0; i < cluster->options.worker_count; i++) {
        stop_server(cluster->workers[i]);
    }
    stop_server(cluster->primary);
    if (cluster->nats->pid) {
        kill_process(cluster->nats, SIGKILL);
    }
}
