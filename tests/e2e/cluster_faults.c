/* Kills and freezes workers, the primary and NATS at random while clients play through a load
 * balancer. Faults may overlap. */
#include "common/base/string.h"
#include "tests/support/cluster_processes.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <uv.h>

#define ROUTE "--route \"$DATA/perfect.route\" "
/* Raises the rate limits, because every client has the same address. */
#define VENUE "--venue 127.0.0.1"

#define IS_LONG_GAME "name LIKE 'long_'"
#define COUNT_ASSIGNED_GAMES                                                                       \
    "SELECT count(*) FROM games WHERE NOT finished AND worker NOT IN (SELECT key FROM workers "    \
    "WHERE down_since IS NOT NULL)"

enum { WORKER_COUNT = 3 };
/* The workers' targets follow TARGET_WORKER. */
enum { TARGET_NATS, TARGET_PRIMARY, TARGET_WORKER, TARGET_COUNT = TARGET_WORKER + WORKER_COUNT };
enum { SHORT_GAME_PLAYER_COUNT = 6, LONG_GAME_PLAYER_COUNT = 3, MATCH_PLAYER_COUNT = 4 };
enum { MAX_FAULT_COUNT = 100, MAX_ATTEMPTS = 240 };

struct fault_injector {
    struct test_cluster cluster;
    uint32_t seed;
    struct fault {
        enum { FAULT_NONE, FAULT_KILL, FAULT_FREEZE } type;
        uint64_t end_ms;
    } faults[TARGET_COUNT];
    /* The standard error files of every game server that has run, separated by spaces. */
    char log_paths[(MAX_FAULT_COUNT + TARGET_COUNT) * sizeof "4096.err"];
};

/* Each prints one line of JSON for each result that it is told. */
struct load {
    struct process *short_game_players[SHORT_GAME_PLAYER_COUNT];
    struct process *long_game_players[LONG_GAME_PLAYER_COUNT];
    struct process *match_players[MATCH_PLAYER_COUNT];
};

static sqlite3 *open_database(void)
{
    sqlite3 *db = nullptr;

    assert_int_equal(sqlite3_open_v2(getenv("DATABASE"), &db, SQLITE_OPEN_READONLY, nullptr),
                     SQLITE_OK);
    sqlite3_busy_timeout(db, 10'000);
    return db;
}

/* query returns one integer. It may have the conversions of sqlite3_mprintf(). */
static long long query_integer(sqlite3 *db, const char *query, ...)
{
    sqlite3_stmt *statement = nullptr;
    va_list arguments;

    va_start(arguments, query);
    char *text = sqlite3_vmprintf(query, arguments);
    va_end(arguments);
    assert_int_equal(sqlite3_prepare_v2(db, text, -1, &statement, nullptr), SQLITE_OK);
    assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
    const long long value = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    sqlite3_free(text);
    return value;
}

/* Call it in each iteration of a loop that waits for a condition. */
static void sleep_before_retry(unsigned attempt)
{
    assert_true(attempt < MAX_ATTEMPTS);
    uv_sleep(250);
}

/* Faults. */

static uint64_t get_time_ms(void)
{
    return uv_hrtime() / 1'000'000;
}

static struct process *get_target(const struct test_cluster *cluster, unsigned target)
{
    if (target >= TARGET_WORKER) {
        return cluster->workers[target - TARGET_WORKER];
    }
    return target == TARGET_PRIMARY ? cluster->primary : cluster->nats;
}

static void record_log_path(struct fault_injector *injector, unsigned target)
{
    if (target != TARGET_NATS) {
        STRING_APPEND(injector->log_paths, "%u.err ",
                      get_target(&injector->cluster, target)->index);
    }
}

static void end_fault(struct fault_injector *injector, unsigned target)
{
    struct test_cluster *cluster = &injector->cluster;

    if (injector->faults[target].type == FAULT_FREEZE) {
        kill(get_target(cluster, target)->pid, SIGCONT);
    } else {
        if (target == TARGET_NATS) {
            restart_nats(cluster);
        } else if (target == TARGET_PRIMARY) {
            restart_primary(cluster);
        } else {
            restart_worker(cluster, target - TARGET_WORKER);
        }
        record_log_path(injector, target);
    }
    injector->faults[target].type = FAULT_NONE;
}

/* Sleeps briefly, and ends the faults that are due. */
static void poll_faults(struct fault_injector *injector)
{
    uv_sleep(20);
    for (unsigned target = 0; target < TARGET_COUNT; target++) {
        const struct fault *fault = &injector->faults[target];

        if (fault->type != FAULT_NONE && get_time_ms() >= fault->end_ms) {
            end_fault(injector, target);
        }
    }
}

static void wait_for_fault_end(struct fault_injector *injector, unsigned target)
{
    while (injector->faults[target].type != FAULT_NONE) {
        poll_faults(injector);
    }
}

static void begin_fault(struct fault_injector *injector, unsigned target, bool is_kill)
{
    /* The primary marks a worker as down after about 6 seconds, so some faults last longer. */
    const uint32_t max_duration_ms =
        get_random_below(&injector->seed, 2) ? 2000 : select_iteration_count(2000, 12'000);

    wait_for_fault_end(injector, target);
    struct process *process = get_target(&injector->cluster, target);
    if (is_kill) {
        kill_process(process, SIGKILL);
    } else {
        kill(process->pid, SIGSTOP);
    }
    injector->faults[target] = (struct fault){
        .type = is_kill ? FAULT_KILL : FAULT_FREEZE,
        .end_ms = get_time_ms() + get_random_below(&injector->seed, max_duration_ms)};
}

/* The first faults are one of each kind. */
static void inject_faults(struct fault_injector *injector, uint32_t fault_count)
{
    for (uint32_t i = 0; i < fault_count; i++) {
        const uint64_t start_ms =
            get_time_ms() + get_random_below(&injector->seed, select_iteration_count(3000, 10'000));
        const uint32_t kind =
            i < 2 * (TARGET_WORKER + 1) ? i : get_random_below(&injector->seed, 2 * TARGET_COUNT);

        while (get_time_ms() < start_ms) {
            poll_faults(injector);
        }
        begin_fault(injector, kind / 2, kind % 2);
    }
    for (unsigned target = 0; target < TARGET_COUNT; target++) {
        wait_for_fault_end(injector, target);
    }
}

/* Load. */

static struct load start_load(sqlite3 *db)
{
    /* The shortest versus match lasts three times as long as the shortest race. */
    const char *second_mode = getenv("PAKU_ENDURE") ? "versus" : "race";
    struct load load;

    for (unsigned i = 0; i < LONG_GAME_PLAYER_COUNT; i++) {
        load.long_game_players[i] = spawn_process(
            "exec paku play --headless --json --name long%u %s " ROUTE, i, i ? "" : "--thin");
    }
    for (unsigned i = 0; i < MATCH_PLAYER_COUNT; i++) {
        get_stdout(run_command("paku play --headless --frames 1 --name rival%u", i));
        /* Either player of a pair hosts, if their room does not exist. */
        load.match_players[i] = spawn_process(
            "set -- --headless --json --name rival%u " ROUTE "; while :; do "
            "paku join ROOM%u \"$@\" || paku host --code ROOM%u --mode %s --seconds 1 \"$@\" || "
            "sleep 0.5; done",
            i, i / 2, i / 2, i / 2 ? second_mode : "race");
    }
    for (unsigned attempt = 0; query_integer(db, "SELECT count(*) FROM games WHERE " IS_LONG_GAME) <
                               LONG_GAME_PLAYER_COUNT;
         attempt++) {
        sleep_before_retry(attempt);
    }
    /* Each game has its own name, so that a copy under another id would be found. */
    for (unsigned i = 0; i < SHORT_GAME_PLAYER_COUNT; i++) {
        load.short_game_players[i] = spawn_process(
            "export XDG_DATA_HOME=$PWD/short%u XDG_CONFIG_HOME=$PWD/short%u; n=0; has_result=; "
            "until [ -e done.flag ] && [ -n \"$has_result\" ]; do n=$((n + 1)); "
            "paku play --headless --json --name s%u-$n %s " ROUTE
            "--frames $((60 + (n * 137 + %u * 53) %% %u)) && has_result=1 || sleep 0.5; done",
            i, i, i, i % 3 ? "" : "--thin", i, select_iteration_count(150, 600));
    }
    return load;
}

static unsigned count_results(const struct process *player)
{
    return (unsigned)strtoul(get_stdout(run_command("wc -l <%u.out", player->index)), nullptr, 10);
}

/* Every match player must get another result, which fails if a room has two owners. */
static void stop_short_games_and_matches(const struct load *load)
{
    unsigned result_counts[MATCH_PLAYER_COUNT];

    get_stdout(run_command("touch done.flag"));
    for (unsigned i = 0; i < MATCH_PLAYER_COUNT; i++) {
        result_counts[i] = count_results(load->match_players[i]);
    }
    for (unsigned i = 0; i < MATCH_PLAYER_COUNT; i++) {
        for (unsigned attempt = 0; count_results(load->match_players[i]) == result_counts[i];
             attempt++) {
            sleep_before_retry(attempt);
        }
    }
    for (unsigned i = 0; i < MATCH_PLAYER_COUNT; i++) {
        kill(-load->match_players[i]->pid, SIGKILL);
        wait_for_exit(load->match_players[i]);
    }
    for (unsigned i = 0; i < SHORT_GAME_PLAYER_COUNT; i++) {
        assert_null(
            strstr(wait_for_exit(load->short_game_players[i])->stderr_text, "no such game"));
    }
}

/* Checks. */

/* Waits until every long game has an owner, and the servers host as many games as the database
 * assigns to them. A game with two owners is counted by both. */
static void wait_for_single_owners(sqlite3 *db)
{
    for (unsigned attempt = 0;; attempt++) {
        const long long hosted_count = strtoll(
            get_stdout(run_command(
                CURL "$PRIMARY/metrics $WORKER1/metrics $WORKER2/metrics $WORKER3/metrics | "
                     "awk '$1 == \"paku_games\" { sum += $2 } END { print sum }'")),
            nullptr, 10);
        const long long assigned_count = query_integer(db, COUNT_ASSIGNED_GAMES);
        const long long long_game_count =
            query_integer(db, COUNT_ASSIGNED_GAMES " AND " IS_LONG_GAME);

        if (hosted_count == assigned_count && long_game_count == LONG_GAME_PLAYER_COUNT) {
            return;
        }
        if (attempt == MAX_ATTEMPTS) {
            fail_msg("hosted_count is %lld, expected %lld; long_game_count is %lld", hosted_count,
                     assigned_count, long_game_count);
        }
        sleep_before_retry(attempt);
    }
}

static void assert_run_stored_once(sqlite3 *db, const json_t *run)
{
    const long long frame_count = get_json_integer(run, "frames");

    assert_int_equal(query_integer(db,
                                   "SELECT count(*) FROM games WHERE finished AND id = %Q AND "
                                   "frames = %lld AND score = %lld AND holds = %lld",
                                   get_json_string(run, "run"), frame_count,
                                   get_json_integer(run, "score"), get_json_integer(run, "holds")),
                     1);
    assert_int_equal(query_integer(db,
                                   "SELECT count(*) FROM games WHERE name = %Q AND frames = %lld",
                                   get_json_string(run, "name"), frame_count),
                     1);
}

static void assert_match_stored_once(sqlite3 *db, const json_t *match)
{
    const json_t *players = json_object_get(match, "players");

    assert_string_equal(get_json_string(match, "state"), "finished");
    assert_int_equal(json_array_size(players), 2);
    for (size_t i = 0; i < json_array_size(players); i++) {
        const json_t *player = json_array_get(players, i);

        assert_int_equal(
            query_integer(db,
                          "SELECT count(*) FROM matches JOIN match_players ON match_key = key "
                          "WHERE id = %Q AND state = 1 AND seat = %lld AND rank = %lld AND "
                          "score = %lld",
                          get_json_string(match, "match"), get_json_integer(player, "seat"),
                          get_json_integer(player, "rank"), get_json_integer(player, "score")),
            1);
    }
}

/* Returns the number of results. Each player must have at least one. */
static unsigned check_results(sqlite3 *db, struct process *const *players, size_t player_count,
                              void (*assert_stored_once)(sqlite3 *db, const json_t *result))
{
    unsigned result_count = 0;

    for (size_t i = 0; i < player_count; i++) {
        assert_string_not_equal(players[i]->stdout_text, "");
        for (const char *line = players[i]->stdout_text; *line; line = strchr(line, '\n') + 1) {
            json_t *result = json_loads(line, JSON_DISABLE_EOF_CHECK, nullptr);

            assert_stored_once(db, result);
            json_decref(result);
            result_count++;
        }
    }
    return result_count;
}

/* A game server logs each run and match whose result it announces. */
static void assert_no_result_announced_twice(const struct fault_injector *injector)
{
    assert_string_equal(
        get_stdout(run_command("grep -hoE 'Z (run [^ ]+ of|match [^ ]+:)' %s >announced && "
                               "sort announced | uniq -d",
                               injector->log_paths)),
        "");
}

TEST(announced_results_are_stored_once_despite_random_kills_and_freezes)
{
    const uint32_t fault_count = select_iteration_count(6, MAX_FAULT_COUNT);
    struct fault_injector injector = {
        .cluster = start_cluster((struct test_cluster_options){
            .worker_count = WORKER_COUNT, .primary = VENUE, .worker = VENUE}),
        .seed = 1};

    for (unsigned target = 0; target < TARGET_COUNT; target++) {
        record_log_path(&injector, target);
    }
    start_balancer(&injector.cluster);
    sqlite3 *db = open_database();
    const struct load load = start_load(db);
    /* An open connection would keep a restarted primary from recovering as it normally does. */
    sqlite3_close(db);
    inject_faults(&injector, fault_count);
    wait_for_cluster(&injector.cluster);
    stop_short_games_and_matches(&load);

    db = open_database();
    wait_for_single_owners(db);
    for (unsigned i = 0; i < LONG_GAME_PLAYER_COUNT; i++) {
        get_stdout(kill_process(load.long_game_players[i], SIGTERM));
    }
    const unsigned run_count =
        check_results(db, load.short_game_players, SHORT_GAME_PLAYER_COUNT,
                      assert_run_stored_once) +
        check_results(db, load.long_game_players, LONG_GAME_PLAYER_COUNT, assert_run_stored_once);
    const unsigned match_result_count =
        check_results(db, load.match_players, MATCH_PLAYER_COUNT, assert_match_stored_once);
    const long long void_count = query_integer(db, "SELECT count(*) FROM matches WHERE state = 2");
    sqlite3_close(db);
    stop_cluster(&injector.cluster);
    assert_no_result_announced_twice(&injector);
    printf("%u faults, %u announced runs, %u announced match results, %lld void matches. %s",
           fault_count, run_count, match_result_count, void_count,
           get_stdout(run_command("pakud check --db $DATABASE")));
}
