/* A worker's replacement for storage. It publishes write batches to JetStream, and keeps each one
 * until the primary has replied with its outcome. Performs no I/O. */
#ifndef PAKU_SERVER_WORKER_BATCH_SENDER_H
#define PAKU_SERVER_WORKER_BATCH_SENDER_H

#include "server/game/write_queue.h"
#include "server/stream/upstream.h"

/* It becomes the sink of write_queue. Both arguments must outlive it. */
struct batch_sender *batch_sender_new(struct write_queue *write_queue,
                                      const struct upstream *upstream);
/* Drops the unconfirmed batches. No JetStream request may be outstanding. */
void batch_sender_free(struct batch_sender *sender);

/* Sends whatever is queued, and tells the primary that this is the worker's state afterwards. */
void batch_sender_set_state(struct batch_sender *sender, enum worker_state state);

/* reply is the envelope of a CLUSTER_BATCH_REPLY. */
void batch_sender_handle_reply(struct batch_sender *sender, const struct envelope *reply);

/* Call it several times a second, and when the primary's status has arrived. */
void batch_sender_update(struct batch_sender *sender);

/* Returns how often the primary has marked this worker as down, as far as it knows. */
uint32_t batch_sender_get_failure_count(const struct batch_sender *sender);

/* Returns why games cannot be saved, or null if they can. */
const char *batch_sender_get_problem(const struct batch_sender *sender);

struct batch_sender_stats {
    size_t unconfirmed_count, unconfirmed_size;
    uint64_t sent_count, retransmission_count;
};
struct batch_sender_stats batch_sender_get_stats(const struct batch_sender *sender);

#endif
