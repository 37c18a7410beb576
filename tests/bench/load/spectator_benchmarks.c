/* The cost and the limits of sending one game to many spectators. */
#include "common/base/string.h"
#include "tests/bench/load/baseline_servers.h"
#include "tests/bench/load/load_fixture.h"

#include <signal.h>
#include <stdio.h>

enum { FAN_OUT_SPECTATOR_COUNT = 2000, ROUND_COUNT = 5 };

/* In microseconds of server CPU time. */
struct fan_out_cost {
    double us_per_message, us_per_frame;
};

static struct fan_out_cost measure_fan_out_cost(pid_t server, uint16_t port,
                                                const struct load_player *player)
{
    const int64_t duration_ns = 3 * SECOND_NS;

    load_spectators_add(&generator, FAN_OUT_SPECTATOR_COUNT, port, player, &spectator_stats);
    load_generator_run(&generator, SECOND_NS);
    load_generator_run(&generator, 2 * SECOND_NS);
    const double cpu_us = measure_cpu_percent(server, get_process_cpu_ns, duration_ns) / 100 *
                          (double)duration_ns / 1000;
    assert_int_equal(spectator_stats.joined_count, FAN_OUT_SPECTATOR_COUNT);
    load_spectators_check(&generator, &spectator_stats);
    return (struct fan_out_cost){cpu_us / (double)spectator_stats.message_count,
                                 cpu_us / (double)spectator_stats.frame_count};
}

static struct fan_out_cost measure_pakud_cost(void)
{
    struct process *server = set_up_server("");

    latency_probe_start(&probe);
    const struct fan_out_cost cost =
        measure_fan_out_cost(server->pid, get_server_port(), probe.player);
    latency_probe_stop(&probe);
    tear_down_server(server);
    return cost;
}

static struct fan_out_cost measure_baseline_cost(enum baseline_type type,
                                                 uint32_t frames_per_message)
{
    reset_generator();
    struct baseline_server baseline = baseline_server_start(type, &generator, frames_per_message);
    const struct fan_out_cost cost = measure_fan_out_cost(baseline.pid, baseline.port, nullptr);

    baseline_server_stop(&baseline);
    load_generator_close(&generator);
    return cost;
}

TEST(fan_out_cost_meets_targets_against_baselines)
{
    enum { PAKUD, SEND_LOOP, NCHAN, WS, PAKUD_FRAME, NCHAN_FRAME, WS_FRAME, SERIES_COUNT };
    double samples[SERIES_COUNT][ROUND_COUNT];
    double cost[SERIES_COUNT];

    for (int round_index = 0; round_index < ROUND_COUNT; round_index++) {
        const struct fan_out_cost pakud = measure_pakud_cost();
        samples[PAKUD][round_index] = pakud.us_per_message;
        samples[PAKUD_FRAME][round_index] = pakud.us_per_frame;
        samples[SEND_LOOP][round_index] =
            measure_baseline_cost(BASELINE_SEND_LOOP, 6).us_per_message;
        samples[NCHAN][round_index] = measure_baseline_cost(BASELINE_NCHAN, 6).us_per_message;
        samples[WS][round_index] = measure_baseline_cost(BASELINE_NODE_WS, 6).us_per_message;
        samples[NCHAN_FRAME][round_index] = measure_baseline_cost(BASELINE_NCHAN, 1).us_per_frame;
        samples[WS_FRAME][round_index] = measure_baseline_cost(BASELINE_NODE_WS, 1).us_per_frame;
    }
    for (int series = 0; series < SERIES_COUNT; series++) {
        cost[series] = compute_median(samples[series], ROUND_COUNT);
    }
    print_heading("2,000 spectators, six frames per message");
    report_result("pakud, µs per message", cost[PAKUD], TARGET_NONE, 0);
    report_result("pakud relative to a plain `send()` loop", cost[PAKUD] / cost[SEND_LOOP],
                  TARGET_MAX, 1.25);
    report_result("nginx with nchan relative to pakud", cost[NCHAN] / cost[PAKUD], TARGET_MIN, 1);
    report_result("Node.js ws relative to pakud", cost[WS] / cost[PAKUD], TARGET_MIN, 1);
    print_heading("2,000 spectators, baselines sending one frame per message");
    report_result("pakud, µs per spectator per frame", cost[PAKUD_FRAME], TARGET_NONE, 0);
    report_result("nginx with nchan relative to pakud", cost[NCHAN_FRAME] / cost[PAKUD_FRAME],
                  TARGET_MIN, 6);
    report_result("Node.js ws relative to pakud", cost[WS_FRAME] / cost[PAKUD_FRAME], TARGET_MIN,
                  6);
    assert_targets_met();
}

enum { MAX_SPECTATOR_COUNT = 18000 };

/* Shorter than the delayed-ACK timeout, whose timer would run on the server's core. */
static constexpr int64_t SPECTATOR_READ_INTERVAL_NS = 20 * MILLISECOND_NS;

/* Reports the time to connect all spectators under label. Returns the probe's maximum latency in
 * ms. */
static double connect_spectators(const char *label)
{
    const int64_t start_ns = get_realtime_ns();

    spectator_stats.joined_count = 0;
    load_generator_run(&generator, 9 * SECOND_NS / 2);
    while (spectator_stats.joined_count + spectator_stats.rejected_count < MAX_SPECTATOR_COUNT &&
           get_realtime_ns() - start_ns < 20 * SECOND_NS) {
        load_generator_run(&generator, 10 * MILLISECOND_NS);
    }
    assert_int_equal(spectator_stats.joined_count, MAX_SPECTATOR_COUNT);
    report_result(label, (double)(get_realtime_ns() - start_ns) / SECOND_NS, TARGET_MAX, 5);
    load_generator_run(&generator, SECOND_NS);
    return (double)probe.max_latency_ns / MILLISECOND_NS;
}

/* Returns microseconds of CPU time per message. If an iteration overruns its interval, the loop
 * sends continuously. */
static double measure_send_loop_at_max_spectators(void)
{
    reset_generator();
    generator.read_interval_ns = SPECTATOR_READ_INTERVAL_NS;
    struct baseline_server send_loop = baseline_server_start(BASELINE_SEND_LOOP, &generator, 6);
    load_spectators_add(&generator, MAX_SPECTATOR_COUNT, send_loop.port, nullptr, &spectator_stats);
    load_generator_run(&generator, 5 * SECOND_NS);
    load_generator_run(&generator, SECOND_NS);
    const double cpu_percent =
        measure_cpu_percent(send_loop.pid, get_main_thread_cpu_ns, 5 * SECOND_NS);
    baseline_server_stop(&send_loop);
    load_generator_close(&generator);
    return cpu_percent / 100 * 5e6 / (double)spectator_stats.message_count;
}

TEST(spectators_of_one_game_meet_targets)
{
    const double send_loop_us = measure_send_loop_at_max_spectators();
    struct process *server = set_up_server("");

    latency_probe_start(&probe);
    const int64_t idle_size = get_resident_size(server->pid);
    print_heading("18,000 spectators of one game");
    generator.read_interval_ns = SPECTATOR_READ_INTERVAL_NS;
    load_spectators_add(&generator, MAX_SPECTATOR_COUNT, get_server_port(), probe.player,
                        &spectator_stats);
    report_result("player's maximum frame delay meanwhile, ms",
                  connect_spectators("time for all to join, s"), TARGET_MAX, 16);
    const double cpu_percent =
        measure_cpu_percent(server->pid, get_main_thread_cpu_ns, 25 * SECOND_NS);
    report_result("CPU, % of one core", cpu_percent, TARGET_NONE, 0);
    report_result("cost per message relative to a `send()` loop",
                  cpu_percent / 100 * 25e6 / (double)spectator_stats.message_count / send_loop_us,
                  TARGET_NONE, 0);
    report_result("p99 delay, ms", latency_histogram_get_p99_ms(&spectator_stats.delay), TARGET_MAX,
                  150);
    report_result("frames per message",
                  (double)spectator_stats.frame_count / (double)spectator_stats.message_count,
                  TARGET_NONE, 0);
    report_result("memory per spectator, KB",
                  get_kb_per_client(server, idle_size, MAX_SPECTATOR_COUNT), TARGET_MAX, 3);
    load_spectators_check(&generator, &spectator_stats);

    probe.max_latency_ns = 0;
    load_generator_disconnect_all(&generator);
    generator.read_interval_ns = 0;
    report_result(
        "player's maximum frame delay meanwhile, ms",
        connect_spectators("time for all to reconnect after a simultaneous disconnect, s"),
        TARGET_MAX, 16);
    measure_cpu_percent(server->pid, get_main_thread_cpu_ns, 10 * SECOND_NS);
    report_result("p99 delay with client epoll wakeups charged to the server, ms",
                  latency_histogram_get_p99_ms(&spectator_stats.delay), TARGET_NONE, 0);
    load_spectators_check(&generator, &spectator_stats);
    latency_probe_stop(&probe);
    tear_down_server(server);
    assert_targets_met();
}

TEST(overloaded_server_keeps_ticks_on_time)
{
    enum { GAME_COUNT = 1000, SPECTATOR_COUNT = 18000 };
    struct process *server = set_up_server("");

    latency_probe_start(&probe);
    print_heading("Overload: 1,000 server-simulated games, then 18,000 spectators");
    add_players(GAME_COUNT, PLAYER_SERVER_SIMULATED, false);
    load_spectators_add(&generator, SPECTATOR_COUNT, get_server_port(), probe.player,
                        &spectator_stats);
    generator.read_interval_ns = 3 * SPECTATOR_READ_INTERVAL_NS;
    measure_late_tick_percent("0.016");
    load_generator_run(&generator, 20 * SECOND_NS);
    report_result("ticks over 16 ms late, %", measure_late_tick_percent("0.016"), TARGET_MAX, 0);
    measure_cpu_percent(server->pid, get_main_thread_cpu_ns, 5 * SECOND_NS);
    report_result("spectators admitted", (double)spectator_stats.joined_count, TARGET_NONE, 0);
    report_result("spectators rejected", (double)spectator_stats.rejected_count, TARGET_NONE, 0);
    report_result("frames per message",
                  (double)spectator_stats.frame_count / (double)spectator_stats.message_count,
                  TARGET_NONE, 0);
    assert_int_equal(spectator_stats.joined_count + spectator_stats.rejected_count,
                     SPECTATOR_COUNT);
    assert_int_equal(player_stats.pause_count + player_stats.mismatch_count, 0);
    load_spectators_check(&generator, &spectator_stats);
    latency_probe_stop(&probe);
    tear_down_server(server);
    assert_targets_met();
}

enum { MAX_EDGES = 4, EDGE_TEST_GAME_COUNT = 200 };

/* The edges and NATS run on GENERATOR_CORE. */
static void benchmark_edges(size_t edge_count, size_t spectators_per_edge, size_t game_count)
{
    const int64_t duration_ns = 5 * SECOND_NS;
    reset_generator();
    struct process *nats = start_nats("");
    struct process *edges[MAX_EDGES];
    uint16_t ports[MAX_EDGES];
    char label[128];

    /* Start the edges first: players left idle during their startup would be paused by the
     * server. */
    for (size_t edge_index = 0; edge_index < edge_count; edge_index++) {
        edges[edge_index] = start_server("--edge --nats $NATS_URL");
        ports[edge_index] = get_server_port();
    }
    struct process *game_server = start_pinned_server("--nats $NATS_URL");
    /* The server would also pause the players if busy edges starved the generator. */
    raise_generator_priority();
    add_players(EDGE_TEST_GAME_COUNT, PLAYER_SERVER_SIMULATED, false);
    /* A longer read interval frees CPU time for the edges, and is below the message interval. */
    generator.read_interval_ns = 4 * SPECTATOR_READ_INTERVAL_NS;
    for (size_t edge_index = 0; edge_index < edge_count; edge_index++) {
        for (size_t game_index = 0; game_index < game_count; game_index++) {
            load_spectators_add(&generator, spectators_per_edge / game_count, ports[edge_index],
                                get_player(game_index), &spectator_stats);
        }
        load_generator_run(&generator, SECOND_NS);
    }
    load_generator_run(&generator, SECOND_NS);
    const int64_t nats_start_ns = get_process_cpu_ns(nats->pid);
    const int64_t edge_start_ns = edge_count ? get_process_cpu_ns(edges[0]->pid) : 0;
    const double cpu_percent =
        measure_cpu_percent(game_server->pid, get_process_cpu_ns, duration_ns);
    STRING_FORMAT(label, "%zu | %zu | %zu", edge_count, (size_t)spectator_stats.joined_count,
                  game_count);
    printf("| %s | %.1f | %.1f | %.1f | %.0f |\n", label, cpu_percent,
           100.0 * (double)(get_process_cpu_ns(nats->pid) - nats_start_ns) / (double)duration_ns,
           edge_count ? 100.0 * (double)(get_process_cpu_ns(edges[0]->pid) - edge_start_ns) /
                            (double)duration_ns
                      : 0,
           edge_count ? latency_histogram_get_p99_ms(&spectator_stats.delay) : 0);
    assert_games_ran_correctly();
    /* An edge that gets too little of the shared core rejects spectators. */
    assert_int_equal(spectator_stats.joined_count + spectator_stats.rejected_count,
                     edge_count * spectators_per_edge);
    load_spectators_check(&generator, &spectator_stats);
    for (size_t edge_index = 0; edge_index < edge_count; edge_index++) {
        get_stdout(kill_process(edges[edge_index], SIGTERM));
    }
    tear_down_server(game_server);
    kill_process(nats, SIGKILL);
}

TEST(edge_spectators_receive_every_frame)
{
    printf(
        "\n| Edges | Spectators | Games watched | Game server CPU | NATS CPU | CPU of one edge | "
        "p99 delay, ms |\n");
    benchmark_edges(0, 0, 0);
    benchmark_edges(1, 10, 10);
    for (size_t edge_count = 1; edge_count <= MAX_EDGES; edge_count *= 2) {
        benchmark_edges(edge_count, 2000, 10);
    }
    benchmark_edges(1, 2000, EDGE_TEST_GAME_COUNT);
    benchmark_edges(MAX_EDGES, 2000, EDGE_TEST_GAME_COUNT);
}
