/* The state and the measurements that the load benchmarks share. They measure how many clients one
 * core can serve on loopback, and print the tables of docs/figures.md. Run them with
 * `tests/run.sh --bench stadium`. */
#ifndef PAKU_TESTS_BENCH_LOAD_LOAD_FIXTURE_H
#define PAKU_TESTS_BENCH_LOAD_LOAD_FIXTURE_H

#include "tests/bench/load/spectators.h"

extern struct load_generator generator;
extern struct latency_probe probe;
extern struct spectator_stats spectator_stats;
extern struct player_stats player_stats;

void print_heading(const char *text);

/* Stops the clients and servers of the previous benchmark, and clears the statistics. */
void reset_generator(void);

/* Without this, the generator would wait for the database thread and send reports in bursts. It has
 * no effect unless the process is privileged. */
void raise_generator_priority(void);

/* Pins the event loop to SERVER_CORE. The server's other threads inherit GENERATOR_CORE. */
struct process *start_pinned_server(const char *options);
/* Calls the two functions above. */
struct process *set_up_server(const char *options);
/* Returns the time that the server took to exit, in ms. */
double tear_down_server(struct process *server);

/* Connects the players to the latest server over five seconds. */
void add_players(size_t player_count, enum player_type type, bool is_emulated);
/* Asserts that no player has seen a wrong frame, a pause, a lost rank or a disconnection. */
void assert_games_ran_correctly(void);
/* The client at index must be a player. */
const struct load_player *get_player(size_t index);

/* Resets the statistics and runs the generator for duration_ns. Returns the CPU usage of pid
 * during that time, as a percentage of one core. */
double measure_cpu_percent(pid_t pid, int64_t (*get_cpu_ns)(pid_t), int64_t duration_ns);
double get_kb_per_client(const struct process *server, int64_t idle_size, double client_count);
/* Returns the percentage of ticks since the previous call whose last frame was sent more than
 * bucket_bound seconds late. */
double measure_late_tick_percent(const char *bucket_bound);

#endif
