/* Players and rooms on chosen servers of a simulated cluster. A null server means the load
 * balancer. After its first connection, every client uses the load balancer. */
#ifndef PAKU_TESTS_SUPPORT_CLUSTER_FIXTURES_H
#define PAKU_TESTS_SUPPORT_CLUSTER_FIXTURES_H

#include "tests/support/simulated_cluster.h"

#define PRIMARY (&simulated_cluster.primary)
#define WORKER(index) (&simulated_cluster.workers[index])

/* Returns a client that has sent no request. */
struct test_client *connect_client_to(struct simulated_server *server);
/* Returns once the server has started or refused the game. */
struct test_client *start_game_on(struct simulated_server *server, struct play_request request);
/* Drops the client's connection, and has it make only the next one to this server. */
void reconnect_client_to(struct test_client *client, struct simulated_server *server);
/* Fails the test unless the player receives a result within timeout_ns that equals the stored run.
 */
void wait_for_stored_result(const struct test_client *player, int64_t timeout_ns);

/* The second returns once the server has admitted or refused the client. */
struct test_client *request_room_on(struct simulated_server *server, const char *name,
                                    struct room_request request);
struct test_client *enter_room_on(struct simulated_server *server, const char *name,
                                  struct room_request request);
struct room_request make_room_request(enum room_request_type type, const char *code);
/* Returns null unless the client's room has a seat with this name. */
const struct room_seat_status *find_seat_status(const struct test_client *client, const char *name);
/* Makes both players ready, and waits until their match is running. */
void start_match_between(const struct test_client *first, const struct test_client *second);

/* These fail the test unless the announced result equals the stored one. */
void assert_run_is_stored(const struct game_metadata *result);
void assert_match_is_stored(const struct match *match);

#endif
