/* Reads the workers' batches from JetStream for the primary, on libuv's thread pool. Call the
 * functions on the event loop thread. */
#ifndef PAKU_SERVER_CLUSTER_BATCH_CONSUMER_H
#define PAKU_SERVER_CLUSTER_BATCH_CONSUMER_H

#include "server/cluster/message_bus.h"

/* Everything that these fields point to must outlive the consumer. */
struct batch_consumer_options {
    uv_loop_t *loop;
    struct log *log;
    struct message_bus *bus;
    const char *prefix;
    /* The callee takes ownership of the contents of batch. After a reconnect, every batch that has
     * not been acknowledged is delivered again, in order and with a new number. */
    void (*on_batch)(void *user_data, struct buffer *batch, uint64_t delivery_number);
    void *user_data;
};

/* It starts at once, and retries until the stream exists. */
struct batch_consumer *batch_consumer_new(const struct batch_consumer_options *options);
/* It must be drained. */
void batch_consumer_free(struct batch_consumer *consumer);

/* Acknowledges all deliveries up to this one. */
void batch_consumer_acknowledge(struct batch_consumer *consumer, uint64_t delivery_number);

/* Sends the last acknowledgments, and releases the connection. Call it until it returns true. */
bool batch_consumer_drain(struct batch_consumer *consumer);

#endif
