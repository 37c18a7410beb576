/* What a game costs a worker, the primary and NATS. CPU time is that of whole processes. The event
 * loops of the servers with games share one core, and everything else has the other. */
#include "common/base/string.h"
#include "tests/bench/load/load_fixture.h"
#include "tests/bench/load/match_players.h"

enum { ROUND_COUNT = 3, MAX_WORKER_COUNT = 4, GAME_COUNT = 8000 };

static constexpr int64_t COST_DURATION_NS = 8 * SECOND_NS;
/* The input journal is folded every two minutes. */
static constexpr int64_t FOLD_DURATION_NS = 120 * SECOND_NS;

/* Without workers, the primary is a single server and has the games. */
struct load_cluster {
    struct process *nats, *primary, *workers[MAX_WORKER_COUNT];
    uint16_t ports[MAX_WORKER_COUNT]; /* of the servers with games */
    size_t worker_count;
};

/* CPU times in microseconds. */
struct cpu_costs {
    double games_us, primary_us, nats_us;
};

static struct load_cluster start_cluster(size_t worker_count)
{
    struct load_cluster cluster = {.worker_count = worker_count};

    reset_generator();
    if (worker_count == 0) {
        cluster.primary = start_pinned_server("");
        cluster.ports[0] = get_server_port();
        return cluster;
    }
    get_stdout(run_command("rm -rf load.db* jetstream"));
    cluster.nats = start_nats("--jetstream --store_dir .");
    cluster.primary = start_server("--db load.db --nats $NATS_URL");
    for (size_t i = 0; i < worker_count; i++) {
        cluster.workers[i] = start_server("--worker --nats $NATS_URL");
        cluster.ports[i] = get_server_port();
        poll_command_output("curl --silent --noproxy '*' $PAKU_SERVER/healthz", "ok");
        set_cpu_affinity(cluster.workers[i]->pid, SERVER_CORE);
    }
    return cluster;
}

static void stop_cluster(void)
{
    kill_all_processes();
    load_generator_close(&generator);
}

/* Distributes the clients that have not connected yet over the servers, in turn. */
static void balance_clients(const struct load_cluster *cluster)
{
    for (size_t i = 0; i < utarray_len(&generator.clients); i++) {
        load_generator_get_client(&generator, i)->port =
            cluster->ports[cluster->worker_count ? i % cluster->worker_count : 0];
    }
}

static struct cpu_costs read_cpu_times(const struct load_cluster *cluster)
{
    const double primary_us = (double)get_process_cpu_ns(cluster->primary->pid) / 1000;
    struct cpu_costs times = {.primary_us = primary_us};

    if (cluster->worker_count == 0) {
        return (struct cpu_costs){.games_us = primary_us};
    }
    for (size_t i = 0; i < cluster->worker_count; i++) {
        times.games_us += (double)get_process_cpu_ns(cluster->workers[i]->pid) / 1000;
    }
    times.nats_us = (double)get_process_cpu_ns(cluster->nats->pid) / 1000;
    return times;
}

/* Returns the CPU time since start, for each of unit_count units of work. */
static struct cpu_costs compute_costs(const struct load_cluster *cluster, struct cpu_costs start,
                                      double unit_count)
{
    const struct cpu_costs end = read_cpu_times(cluster);

    return (struct cpu_costs){(end.games_us - start.games_us) / unit_count,
                              (end.primary_us - start.primary_us) / unit_count,
                              (end.nats_us - start.nats_us) / unit_count};
}

/* Returns the costs of each second of each client. */
static struct cpu_costs measure_steady_costs(const struct load_cluster *cluster,
                                             int64_t duration_ns)
{
    const struct cpu_costs start = read_cpu_times(cluster);

    load_generator_run(&generator, duration_ns);
    return compute_costs(cluster, start,
                         (double)utarray_len(&generator.clients) * (double)duration_ns / SECOND_NS);
}

/* Also waits until every game is past its opening tune, in which nothing moves. */
static void start_games(const struct load_cluster *cluster, size_t game_count,
                        enum player_type type)
{
    raise_generator_priority();
    generator.read_interval_ns = type == PLAYER_SERVER_SIMULATED ? 5 * MILLISECOND_NS : 0;
    for (uint32_t i = 0; i < game_count; i++) {
        load_player_add(&generator, recorded_game_get(false, i), type, &player_stats);
    }
    balance_clients(cluster);
    load_generator_run(&generator, 5 * SECOND_NS);
    load_generator_run(&generator, 5 * SECOND_NS);
    assert_int_equal(player_stats.playing_count, game_count);
}

/* Ends the games over five seconds, and each player starts another. Returns the costs of a result
 * and a start, which include the play meanwhile. */
static struct cpu_costs restart_games(const struct load_cluster *cluster)
{
    enum { STEP_COUNT = 500, MAX_WAIT_COUNT = 100 };
    const struct cpu_costs start = read_cpu_times(cluster);
    const size_t game_count = utarray_len(&generator.clients);
    char last_game_id[ID_SIZE];

    STRING_COPY(last_game_id, get_player(game_count - 1)->game_id);
    for (size_t i = 0; i < game_count; i++) {
        load_client_send_message(load_generator_get_client(&generator, i),
                                 (struct message){.type = MESSAGE_QUIT});
        if ((i + 1) % (game_count / STEP_COUNT) == 0) {
            load_generator_run(&generator, 5 * SECOND_NS / STEP_COUNT);
        }
    }
    for (int i = 0; player_stats.playing_count < game_count ||
                    strcmp(get_player(game_count - 1)->game_id, last_game_id) == 0;
         i++) {
        assert_true(i < MAX_WAIT_COUNT);
        load_generator_run(&generator, SECOND_NS / 10);
    }
    return compute_costs(cluster, start, (double)game_count);
}

static struct cpu_costs measure_game_costs(size_t worker_count, size_t game_count,
                                           enum player_type type)
{
    const struct load_cluster cluster = start_cluster(worker_count);

    start_games(&cluster, game_count, type);
    const struct cpu_costs costs = measure_steady_costs(&cluster, COST_DURATION_NS);
    assert_games_ran_correctly();
    stop_cluster();
    return costs;
}

static void compare_worker_with_single_server(const char *title, size_t game_count,
                                              enum player_type type)
{
    double single_us[ROUND_COUNT];
    double worker_us[ROUND_COUNT];

    for (int i = 0; i < ROUND_COUNT; i++) {
        single_us[i] = measure_game_costs(0, game_count, type).games_us;
        worker_us[i] = measure_game_costs(1, game_count, type).games_us;
    }
    const double median_us = compute_median(worker_us, ROUND_COUNT);
    print_heading(title);
    report_result("a worker, µs per game-second", median_us, TARGET_NONE, 0);
    report_result("relative to a single server", median_us / compute_median(single_us, ROUND_COUNT),
                  TARGET_MAX, 1.3);
}

TEST(worker_cost_meets_target_against_single_server)
{
    compare_worker_with_single_server("8,000 client-simulated games on one worker", GAME_COUNT,
                                      PLAYER_CLIENT_SIMULATED);
    compare_worker_with_single_server("400 server-simulated games on one worker", 400,
                                      PLAYER_SERVER_SIMULATED);
    assert_targets_met();
}

static void report_costs(const char *unit, struct cpu_costs costs)
{
    static const char *const names[] = {"workers", "primary", "NATS"};
    const double values[] = {costs.games_us, costs.primary_us, costs.nats_us};
    char label[80];

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        STRING_FORMAT(label, "%s, µs per %s", names[i], unit);
        report_result(label, values[i], TARGET_NONE, 0);
    }
}

TEST(worker_count_has_measured_costs_for_primary_and_nats)
{
    for (size_t worker_count = 1; worker_count <= MAX_WORKER_COUNT; worker_count *= 2) {
        const struct load_cluster cluster = start_cluster(worker_count);
        char heading[64];

        STRING_FORMAT(heading, "8,000 games, worker count %zu", worker_count);
        print_heading(heading);
        start_games(&cluster, GAME_COUNT, PLAYER_CLIENT_SIMULATED);
        report_costs("game-second", measure_steady_costs(&cluster, COST_DURATION_NS));
        if (worker_count == MAX_WORKER_COUNT) {
            report_costs("game-second, with a fold",
                         measure_steady_costs(&cluster, FOLD_DURATION_NS));
        }
        assert_games_ran_correctly();
        report_costs("result and next start", restart_games(&cluster));
        stop_cluster();
    }
}

static struct cpu_costs measure_versus_costs(size_t worker_count)
{
    enum { MATCH_COUNT = 100, MAX_START_SECONDS = 30 };
    const struct load_cluster cluster = start_cluster(worker_count);
    struct match_player_stats stats = {};

    raise_generator_priority();
    generator.read_interval_ns = 50 * MILLISECOND_NS;
    for (unsigned i = 0; i < MATCH_COUNT; i++) {
        load_match_add_room(&generator, MATCH_VERSUS, i, &stats);
    }
    balance_clients(&cluster);
    load_generator_run(&generator, 3 * SECOND_NS);
    for (int i = 0; i < MAX_START_SECONDS && stats.playing_count < utarray_len(&generator.clients);
         i++) {
        load_generator_run(&generator, SECOND_NS);
    }
    assert_int_equal(stats.playing_count, utarray_len(&generator.clients));
    load_generator_run(&generator, 7 * SECOND_NS);
    const struct cpu_costs costs = measure_steady_costs(&cluster, COST_DURATION_NS);
    assert_int_equal(stats.error_count + generator.lost_count, 0);
    stop_cluster();
    return costs;
}

/* With four workers, three of each room's five players are relayed. */
TEST(worker_relay_has_measured_costs_in_versus)
{
    print_heading("100 five-player versus matches");
    report_result("a single server, µs per player-second", measure_versus_costs(0).games_us,
                  TARGET_NONE, 0);
    report_result("one worker, µs per player-second", measure_versus_costs(1).games_us, TARGET_NONE,
                  0);
    print_heading("The same on four workers, which relay three players in five");
    report_costs("player-second", measure_versus_costs(MAX_WORKER_COUNT));
}
