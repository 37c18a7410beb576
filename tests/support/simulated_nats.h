/* A model of NATS and JetStream as server/cluster presents them, on the simulation's clock.
 * Messages may be lost or duplicated, but are never reordered. */
#ifndef PAKU_TESTS_SUPPORT_SIMULATED_NATS_H
#define PAKU_TESTS_SUPPORT_SIMULATED_NATS_H

#include "tests/support/simulated_network.h"

enum { MAX_NATS_CONNECTIONS = 16 };

enum process_state { PROCESS_STOPPED, PROCESS_RUNNING, PROCESS_FROZEN };

struct nats_connection {
    bool is_primary;             /* its requests create the stream and the buckets */
    bool is_partitioned;         /* fault injection: NATS is unreachable on this connection */
    struct buffer subscriptions; /* of struct subject */
    struct simulated_link inbox;
    struct buffer requests; /* pointers, in order */
    int64_t request_due_ns; /* of the first */
    bool is_request_executed;
};

struct simulated_nats {
    /* While it is frozen, messages are delayed and requests time out. */
    enum process_state state;
    struct nats_connection *connections[MAX_NATS_CONNECTIONS];
    bool is_provisioned;
    struct buffer keys, batches, message_ids;
    int64_t last_revision;
    uint64_t last_delivery_number;

    /* Fault injection: */
    int64_t delay_ns, jitter_ns;
    uint32_t loss_percent, duplication_percent; /* of messages, and of deliveries of batches */
    uint32_t request_failure_percent;           /* half of the failed writes take effect */
};

extern struct simulated_nats simulated_nats;

/* Starts it, with a delay of one millisecond. */
void simulated_nats_set_up(void);
void simulated_nats_tear_down(void);
/* Loses the messages in transit. */
void simulated_nats_stop(bool loses_data);
void simulated_nats_start(void);
size_t simulated_nats_get_batch_count(void);
/* Returns the value of a key, or null if it is missing or has expired. */
const char *simulated_nats_find_value(enum jetstream_bucket bucket, const char *key);

void nats_connection_open(struct nats_connection *connection, bool is_primary);
/* No request may be outstanding. */
void nats_connection_close(struct nats_connection *connection);

/* As in struct core_callbacks. */
void nats_connection_publish(const struct nats_connection *connection, struct subject subject,
                             struct byte_span message);
void nats_connection_set_subscription(struct nats_connection *connection, struct subject subject,
                                      bool is_subscribed);
void nats_connection_submit_request(struct nats_connection *connection,
                                    struct jetstream_request *request);
void nats_connection_acknowledge_batches(const struct nats_connection *connection,
                                         uint64_t delivery_number);

/* Call each of these three in every step, until it returns nothing. */
bool nats_connection_receive_message(struct nats_connection *connection, struct byte_span *message);
/* Returns the delivery number of the batch that it has copied into the empty *batch, or 0. */
uint64_t nats_connection_receive_batch(const struct nats_connection *connection,
                                       struct buffer *batch);
struct jetstream_request *nats_connection_poll_request(struct nats_connection *connection);
/* Returns the next outstanding request as failed, or null. */
struct jetstream_request *nats_connection_fail_request(struct nats_connection *connection);

#endif
