/* On the primary: has each worker's batch committed with the primary's own writes, and then replies
 * to the worker and acknowledges the batch. Performs no I/O. */
#ifndef PAKU_SERVER_WORKER_BATCH_RECEIVER_H
#define PAKU_SERVER_WORKER_BATCH_RECEIVER_H

#include "server/game/write_queue.h"

/* Takes ownership of the contents of encoded. delivery_number grows with each call. */
void batch_receiver_queue_batch(struct write_queue *write_queue, struct buffer *encoded,
                                uint64_t delivery_number);

#endif
