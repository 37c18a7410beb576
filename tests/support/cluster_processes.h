/* Runs a cluster as real processes on free loopback ports: NATS with JetStream, a primary, workers,
 * and optionally Caddy as their load balancer.
 *
 * It sets $NATS_URL, $PRIMARY, $WORKER1, $WORKER2 and so on to their URLs, and $DATABASE to the
 * primary's database file. As with start_server(), PAKU_SERVER is the server that started last. */
#ifndef PAKU_TESTS_SUPPORT_CLUSTER_PROCESSES_H
#define PAKU_TESTS_SUPPORT_CLUSTER_PROCESSES_H

#include "tests/support/processes.h"

#define CURL "curl --silent --noproxy '*' "

enum { MAX_TEST_WORKERS = 4 };

/* The strings are additional command-line options, and may be null. */
struct test_cluster_options {
    unsigned worker_count;
    const char *nats, *primary, *worker;
};

struct test_cluster {
    struct test_cluster_options options;
    struct process *nats, *primary;
    struct process *workers[MAX_TEST_WORKERS]; /* index 0 is $WORKER1 */
    struct process *balancer;                  /* null until start_balancer() */
};

/* Returns once every server is healthy. Each cluster has a new database and JetStream store. */
struct test_cluster start_cluster(struct test_cluster_options options);

/* Starts Caddy in front of the workers, with the configuration in deploy/. Sets $BALANCER and
 * PAKU_SERVER to its URL. */
void start_balancer(struct test_cluster *cluster);

/* Each starts a process that has exited, on its previous port, and returns once it listens. */
void restart_nats(struct test_cluster *cluster);
void restart_primary(struct test_cluster *cluster);
void restart_worker(struct test_cluster *cluster, unsigned worker_index);

/* Waits until the primary and every running worker are healthy. */
void wait_for_cluster(const struct test_cluster *cluster);

/* Stops whatever is still running, and asserts that each pakud exits with status 0. */
void stop_cluster(struct test_cluster *cluster);

/* In the functions below, variable names the environment variable that has a server's URL. */

/* As start_server() and restart_server(). */
struct process *start_exported_server(const char *variable, const char *options);
struct process *restart_exported_server(const char *variable, const char *options);

/* Waits until the response to /healthz contains expected_text. */
void wait_for_health(const char *variable, const char *expected_text);

/* Waits until the server's standard error contains expected_text. */
void wait_for_log(const struct process *server, const char *expected_text);

/* Waits until a client with --trace has printed this frame. */
void wait_for_frame(struct process *client, int frame_number);

#endif
