/* Creates and encodes the batches of a worker. */
#ifndef PAKU_TESTS_SUPPORT_WORKER_FIXTURES_H
#define PAKU_TESTS_SUPPORT_WORKER_FIXTURES_H

#include "server/storage/worker_batch.h"

[[nodiscard]] struct buffer encode_worker_batch(const struct batch_header *header,
                                                const struct write_batch *contents);

/* Gives batch one checkpoint and one request of each type that a worker can send, all about the
 * game "game" and with random values. Free it with worker_batch_free(). */
void generate_worker_batch(struct worker_batch *batch, uint32_t *random_state);

/* Sets the fields that storage would set to random values. */
void generate_batch_outcome(struct write_batch *contents, uint32_t *random_state);

#endif
