/* The cost and the limits of hosting many unwatched games. CPU time is the whole process's. */
#include "common/base/string.h"
#include "tests/bench/load/baseline_servers.h"
#include "tests/bench/load/colyseus_peer.h"
#include "tests/bench/load/epoll_server.h"
#include "tests/bench/load/load_fixture.h"
#include "tests/support/rom_fixtures.h"

#include <signal.h>
#include <stdio.h>

/* tests/run.sh builds it. */
#define RELEASE_0_1_0_DIRECTORY PAKU_SOURCE "/build-tools/release-0.1.0/build/bin"

enum { ROUND_COUNT = 3 };

static constexpr int64_t COST_DURATION_NS = 8 * SECOND_NS;

/* Returns the CPU time of pid for each second of each game, in microseconds. */
static double measure_game_second_us(pid_t pid, size_t game_count, int64_t duration_ns)
{
    return measure_cpu_percent(pid, get_process_cpu_ns, duration_ns) * 1e4 / (double)game_count;
}

/* Waits first until every game is past its opening tune, in which nothing moves. */
static double measure_steady_cost_us(pid_t pid, size_t game_count, enum player_type type)
{
    raise_generator_priority();
    add_players(game_count, type, false);
    load_generator_run(&generator, 4 * SECOND_NS);
    const double cost_us = measure_game_second_us(pid, game_count, COST_DURATION_NS);
    assert_int_equal(player_stats.playing_count, game_count);
    assert_games_ran_correctly();
    return cost_us;
}

static double measure_pakud_cost_us(size_t game_count, enum player_type type)
{
    struct process *server = set_up_server("");
    const double cost_us = measure_steady_cost_us(server->pid, game_count, type);

    tear_down_server(server);
    return cost_us;
}

static double measure_release_0_1_0_cost_us(size_t game_count, enum player_type type)
{
    const char *path = getenv("PATH");
    struct buffer release_path = {};

    assert_non_null(path);
    get_stdout(run_command("test -x '" RELEASE_0_1_0_DIRECTORY "/pakud'"));
    write_format(&release_path, RELEASE_0_1_0_DIRECTORY ":%s", path);
    write_u8(&release_path, 0);
    setenv("PATH", (char *)release_path.data, true);
    const double cost_us = measure_pakud_cost_us(game_count, type);
    setenv("PATH", (char *)release_path.data + sizeof RELEASE_0_1_0_DIRECTORY, true);
    buffer_free(&release_path);
    return cost_us;
}

static double measure_epoll_server_cost_us(size_t game_count, enum player_type type)
{
    reset_generator();
    struct baseline_server server = epoll_server_start();
    const double cost_us = measure_steady_cost_us(server.pid, game_count, type);

    baseline_server_stop(&server);
    return cost_us;
}

enum { MAX_UNWATCHED_GAME_COUNT = 18000 };

TEST(unwatched_game_cost_meets_target_against_epoll_loop)
{
    double pakud[ROUND_COUNT];
    double epoll_loop[ROUND_COUNT];

    for (int i = 0; i < ROUND_COUNT; i++) {
        pakud[i] = measure_pakud_cost_us(MAX_UNWATCHED_GAME_COUNT, PLAYER_CLIENT_SIMULATED);
        epoll_loop[i] =
            measure_epoll_server_cost_us(MAX_UNWATCHED_GAME_COUNT, PLAYER_CLIENT_SIMULATED);
    }
    const double pakud_us = compute_median(pakud, ROUND_COUNT);
    print_heading("Cost of 18,000 unwatched client-simulated games");
    report_result("pakud, µs per game-second", pakud_us, TARGET_NONE, 0);
    report_result("pakud relative to a bare epoll loop",
                  pakud_us / compute_median(epoll_loop, ROUND_COUNT), TARGET_MAX, 2);
    assert_targets_met();
}

TEST(old_client_cost_meets_target_against_release_0_1_0)
{
    enum { GAME_COUNT = 2000 };
    double pakud[ROUND_COUNT];
    double release[ROUND_COUNT];

    for (int i = 0; i < ROUND_COUNT; i++) {
        pakud[i] = measure_pakud_cost_us(GAME_COUNT, PLAYER_RELEASE_0_1_0);
        release[i] = measure_release_0_1_0_cost_us(GAME_COUNT, PLAYER_RELEASE_0_1_0);
    }
    const double pakud_us = compute_median(pakud, ROUND_COUNT);
    print_heading("Cost of 2,000 games of 0.1.0 clients, which report four times a second");
    report_result("pakud, µs per game-second", pakud_us, TARGET_NONE, 0);
    report_result("pakud 0.1.0 relative to pakud", compute_median(release, ROUND_COUNT) / pakud_us,
                  TARGET_MIN, 2);
    assert_targets_met();
}

enum { FRAME_COST_GAME_COUNT = 400 };

static double measure_send_loop_frame_us(void)
{
    reset_generator();
    generator.read_interval_ns = 5 * MILLISECOND_NS;
    struct baseline_server server = baseline_server_start(BASELINE_SEND_LOOP, &generator, 1);
    load_spectators_add(&generator, FRAME_COST_GAME_COUNT, server.port, nullptr, &spectator_stats);
    load_generator_run(&generator, SECOND_NS);
    load_generator_run(&generator, 2 * SECOND_NS);
    const double cpu_us =
        measure_game_second_us(server.pid, 1, COST_DURATION_NS) * COST_DURATION_NS / SECOND_NS;

    load_spectators_check(&generator, &spectator_stats);
    baseline_server_stop(&server);
    return cpu_us / (double)spectator_stats.frame_count;
}

static double measure_colyseus_frame_us(void)
{
    uint64_t patch_count = 0;

    reset_generator();
    generator.read_interval_ns = 5 * MILLISECOND_NS;
    struct process *server = colyseus_peer_start(&generator, FRAME_COST_GAME_COUNT, &patch_count);
    load_generator_run(&generator, 2 * SECOND_NS);
    load_generator_run(&generator, 4 * SECOND_NS);
    patch_count = 0;
    const double cpu_us =
        measure_game_second_us(server->pid, 1, COST_DURATION_NS) * COST_DURATION_NS / SECOND_NS;

    assert_int_equal(generator.lost_count, 0);
    assert_int_not_equal(patch_count, 0);
    load_generator_close(&generator);
    kill_process(server, SIGKILL);
    return cpu_us / (double)patch_count;
}

TEST(frame_cost_meets_targets_against_send_loop_and_colyseus)
{
    double pakud[ROUND_COUNT];
    double send_loop[ROUND_COUNT];
    double colyseus[ROUND_COUNT];

    for (int i = 0; i < ROUND_COUNT; i++) {
        pakud[i] = measure_pakud_cost_us(FRAME_COST_GAME_COUNT, PLAYER_SERVER_SIMULATED) *
                   FRAME_DURATION_NS / SECOND_NS;
        send_loop[i] = measure_send_loop_frame_us();
        colyseus[i] = measure_colyseus_frame_us();
    }
    const double pakud_us = compute_median(pakud, ROUND_COUNT);
    print_heading("Cost of 400 server-simulated games");
    report_result("pakud, µs per frame", pakud_us, TARGET_NONE, 0);
    report_result("pakud relative to a plain `send()` loop",
                  pakud_us / compute_median(send_loop, ROUND_COUNT), TARGET_MAX, 1.4);
    report_result("a Colyseus room that moves five actors, relative to pakud",
                  compute_median(colyseus, ROUND_COUNT) / pakud_us, TARGET_MIN, 3);
    assert_targets_met();
}

/* Requests game lists, leaderboards, chunks, a long replay and its preview image, 40 times each,
 * and then exits. */
static struct process *start_http_load(const char *game_id)
{
    return spawn_process(
        "for i in $(seq 40); do for path in games games/best leaderboard runs/perfect.paku "
        "runs/perfect.png games/%s/chunks/0; do " GET "/api/$path >/dev/null; done; sleep .2; done",
        game_id);
}

struct capacity_case {
    const char *title;
    size_t game_count;
    enum player_type player_type;
    bool is_emulated;
    enum target_type admission_target, cost_target;
};

static void benchmark_capacity(const struct capacity_case *test)
{
    enum { DURATION_SECONDS = 30 };
    struct process *server = set_up_server(test->is_emulated ? "--rom '" SWEEPER "'" : "");
    /* Load the built-in replay first, so that its memory is not attributed to the games. */
    get_stdout(run_command(GET "/api/runs/perfect.paku >/dev/null"));
    const int64_t idle_size = get_resident_size(server->pid);

    print_heading(test->title);
    raise_generator_priority();
    add_players(test->game_count, test->player_type, test->is_emulated);
    load_generator_run(&generator, 20 * SECOND_NS);
    const double admitted_count = (double)(test->game_count - player_stats.rejected_count);
    const int64_t written_size = get_disk_write_size(server->pid);
    struct process *http_load = start_http_load(get_player(0)->game_id);
    report_result("games admitted", admitted_count, test->admission_target,
                  (double)test->game_count);
    measure_late_tick_percent("0.004");
    /* The commands above have blocked the generator, which now sends a burst. */
    load_generator_run(&generator, 2 * SECOND_NS);
    report_result(
        "event loop's CPU, % of one core",
        measure_cpu_percent(server->pid, get_main_thread_cpu_ns, DURATION_SECONDS * SECOND_NS),
        TARGET_NONE, 0);
    report_result("ticks over 4 ms late, %", measure_late_tick_percent("0.004"), TARGET_MAX, 1);
    if (test->player_type != PLAYER_SERVER_SIMULATED) {
        report_result("p99 round trip of an input report, ms",
                      latency_histogram_get_p99_ms(&player_stats.latency), TARGET_NONE, 0);
    }
    report_result("disk writes per game-second, KB",
                  (double)(get_disk_write_size(server->pid) - written_size) / admitted_count /
                      (DURATION_SECONDS + 2) / 1000,
                  test->cost_target, 0.5);
    report_result("memory per game after 55 s, KB",
                  get_kb_per_client(server, idle_size, admitted_count), test->cost_target, 8);
    assert_games_ran_correctly();
    assert_contains(wait_for_exit(http_load)->stderr_text, "200200200200200");
    report_result("time to save all games and exit, ms", tear_down_server(server), TARGET_MAX,
                  2000);
    assert_targets_met();
}

TEST(client_simulated_games_meet_targets)
{
    benchmark_capacity(&(struct capacity_case){.title = "18,000 unwatched client-simulated games",
                                               .game_count = MAX_UNWATCHED_GAME_COUNT,
                                               .player_type = PLAYER_CLIENT_SIMULATED,
                                               .admission_target = TARGET_MIN,
                                               .cost_target = TARGET_MAX});
}

TEST(server_simulated_games_meet_targets)
{
    benchmark_capacity(&(struct capacity_case){.title = "2,000 players ask for server simulation",
                                               .game_count = 2000,
                                               .player_type = PLAYER_SERVER_SIMULATED});
}

TEST(emulated_games_meet_targets)
{
    benchmark_capacity(
        &(struct capacity_case){.title = "450 server-simulated games of Sweeper in the emulator",
                                .game_count = 450,
                                .player_type = PLAYER_SERVER_SIMULATED,
                                .is_emulated = true});
}

TEST(idle_server_meets_cpu_and_memory_targets)
{
    struct process *server = set_up_server("");

    print_heading("Idle server");
    report_result("CPU, % of one core",
                  measure_cpu_percent(server->pid, get_process_cpu_ns, 10 * SECOND_NS), TARGET_MAX,
                  0.1);
    report_result("resident memory, MB", (double)get_resident_size(server->pid) / 1e6, TARGET_MAX,
                  15);
    tear_down_server(server);
    assert_targets_met();
}
