#include "tests/bench/load/load_fixture.h"

#include "common/base/string.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

struct load_generator generator;
struct latency_probe probe;
struct spectator_stats spectator_stats;
struct player_stats player_stats;

void print_heading(const char *text)
{
    printf("| **%s** | | |\n", text);
}

void reset_generator(void)
{
    struct rlimit file_limit;

    /* Clean up the clients and servers that a failed test may have left running. */
    latency_probe_cancel(&probe);
    load_generator_close(&generator);
    kill_all_processes();
    getrlimit(RLIMIT_NOFILE, &file_limit);
    file_limit.rlim_cur = file_limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &file_limit);
    set_cpu_affinity(0, GENERATOR_CORE);
    setpriority(PRIO_PROCESS, 0, 0);
    for (uint32_t i = 0; i < RECORDED_GAME_COUNT; i++) {
        recorded_game_get(false, i);
    }
    memset(&spectator_stats, 0, sizeof spectator_stats);
    memset(&player_stats, 0, sizeof player_stats);
    load_generator_open(&generator);
}

void raise_generator_priority(void)
{
    sched_setscheduler(0, SCHED_OTHER | SCHED_RESET_ON_FORK, &(struct sched_param){});
    setpriority(PRIO_PROCESS, 0, -10);
}

struct process *start_pinned_server(const char *options)
{
    char arguments[256];

    get_stdout(run_command("rm -f load.db*"));
    STRING_FORMAT(arguments, "--db load.db %s", options);
    struct process *server = start_server(arguments);
    poll_command_output("paku top", "");
    set_cpu_affinity(server->pid, SERVER_CORE);
    return server;
}

struct process *set_up_server(const char *options)
{
    reset_generator();
    return start_pinned_server(options);
}

double tear_down_server(struct process *server)
{
    const int64_t start_ns = get_realtime_ns();

    get_stdout(kill_process(server, SIGTERM));
    const int64_t elapsed_ns = get_realtime_ns() - start_ns;
    load_generator_close(&generator);
    return (double)elapsed_ns / MILLISECOND_NS;
}

double measure_cpu_percent(pid_t pid, int64_t (*get_cpu_ns)(pid_t), int64_t duration_ns)
{
    const int64_t start_cpu_ns = get_cpu_ns(pid);

    spectator_stats_reset(&spectator_stats);
    memset(&player_stats.latency, 0, sizeof player_stats.latency);
    load_generator_run(&generator, duration_ns);
    return 100.0 * (double)(get_cpu_ns(pid) - start_cpu_ns) / (double)duration_ns;
}

double get_kb_per_client(const struct process *server, int64_t idle_size, double client_count)
{
    return (double)(get_resident_size(server->pid) - idle_size) / client_count / 1000;
}

double measure_late_tick_percent(const char *bucket_bound)
{
    static double previous_total_count;
    static double previous_on_time_count;
    char command[200];
    char *end = nullptr;

    STRING_FORMAT(command, "s/^paku_frame_lateness_seconds_bucket.le=.\\(%s\\|+Inf\\).. //p",
                  bucket_bound);
    const double on_time_count =
        strtod(get_stdout(run_command(GET "/metrics | sed -n '%s'", command)), &end);
    const double total_count = strtod(end, nullptr);
    const double late_percent =
        100 * (1 - (on_time_count - previous_on_time_count) / (total_count - previous_total_count));
    previous_total_count = total_count;
    previous_on_time_count = on_time_count;
    return late_percent;
}

const struct load_player *get_player(size_t index)
{
    return CONTAINER_OF(load_generator_get_client(&generator, index), struct load_player, client);
}

void add_players(size_t player_count, enum player_type type, bool is_emulated)
{
    generator.read_interval_ns = type == PLAYER_SERVER_SIMULATED ? 5 * MILLISECOND_NS : 0;
    for (uint32_t i = 0; i < player_count; i++) {
        load_player_add(&generator, recorded_game_get(is_emulated, i), type, &player_stats);
    }
    load_generator_run(&generator, 5 * SECOND_NS);
    load_generator_run(&generator, SECOND_NS);
}

void assert_games_ran_correctly(void)
{
    assert_int_equal(player_stats.mismatch_count + generator.lost_count, 0);
    assert_int_equal(player_stats.pause_count, 0);
    assert_int_equal(player_stats.unranked_count, 0);
}
