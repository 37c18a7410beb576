/* A primary, workers and an optional edge on a simulated NATS, behind a load balancer without
 * affinity. Use the clients and the clock of simulated_network.h, but none of its functions that
 * set up, start or stop servers. Here every client reconnects by itself, as a front end does.
 *
 * simulation.server and simulation.storage are the primary's. Set PAKU_SIMULATION_LOG to print the
 * servers' logs. */
#ifndef PAKU_TESTS_SUPPORT_SIMULATED_CLUSTER_H
#define PAKU_TESTS_SUPPORT_SIMULATED_CLUSTER_H

#include "server/session/cluster_node.h"
#include "tests/support/simulated_nats.h"

enum { MAX_SIMULATED_WORKERS = 6 };

struct simulated_server {
    enum server_role role;
    enum process_state state; /* assign PROCESS_FROZEN or PROCESS_RUNNING to freeze or thaw it */
    enum { STOP_NOT_REQUESTED, STOP_DRAINING, STOP_SAVING } stop_phase;
    int64_t stop_deadline_ns;
    int64_t last_ready_ns;     /* the load balancer notices a change only after a while */
    char node_id[ID_SIZE];     /* a worker or an edge gets a new one at each start */
    struct server_core *core;  /* null while it is stopped */
    struct cluster_node *node; /* null then, and on the edge */
    struct nats_connection nats;
    struct rate_limiter rate_limiter; /* it starts with the limits of simulation.rate_limiter */
    struct buffer work_items;         /* pointers */
};

struct simulated_cluster {
    union {
        struct {
            struct simulated_server primary, edge, workers[MAX_SIMULATED_WORKERS];
        };
        struct simulated_server servers[2 + MAX_SIMULATED_WORKERS];
    };
    unsigned start_count;
    struct server_password password; /* for the next start of the primary */
    void (*on_step)(void);           /* after the servers have run; may be null */
};

extern struct simulated_cluster simulated_cluster;

/* Starts NATS, the primary and worker_count workers, and waits until they have joined. The seed
 * determines everything that is random. */
void cluster_set_up(unsigned worker_count, unsigned server_bot_count, uint32_t seed);
/* Checks the database, unless the primary is stopped. */
void cluster_tear_down(void);

/* Clients that are created from now on connect only to this server, which may be the edge. With
 * null, they use the load balancer, which has all servers but the edge. */
void cluster_pin_new_clients(struct simulated_server *server);
/* Returns the server that has the client's connection, or null. */
struct simulated_server *get_client_server(const struct test_client *client);
/* These return the first server that is not stopped and has the live game or the room, or null. */
struct simulated_server *find_game_owner(const char *game_id);
struct simulated_server *find_room_owner(const char *code);

void simulated_server_start(struct simulated_server *server);
/* As SIGKILL. */
void simulated_server_kill(struct simulated_server *server);
/* As SIGTERM: a worker drains first. The server stops in a later step. */
void simulated_server_terminate(struct simulated_server *server);
/* These fail the test after timeout_ns. */
void wait_for_server_ready(const struct simulated_server *server, int64_t timeout_ns);
void wait_for_server_stopped(const struct simulated_server *server, int64_t timeout_ns);

/* Runs steps until `condition` is true. Fails the test after timeout_ns. */
#define WAIT_UNTIL(condition, timeout_ns)                                                          \
    for (const int64_t wait_deadline_ns = simulation.now_ns + (timeout_ns); !(condition);)         \
    run_step_before(wait_deadline_ns, #condition, __LINE__)
void run_step_before(int64_t deadline_ns, const char *condition, int line);

#endif
