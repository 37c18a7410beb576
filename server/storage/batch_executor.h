/* Executes the checkpoints and requests of one server's batch, whether that server is this one or
 * a worker. */
#ifndef PAKU_SERVER_STORAGE_BATCH_EXECUTOR_H
#define PAKU_SERVER_STORAGE_BATCH_EXECUTOR_H

#include "server/storage/checkpoint_writer.h"
#include "server/storage/write_batch.h"

/* Call it within a write transaction, after input_journal_begin(). journal_records has the encoded
 * records that are not among the batch's checkpoints. Requests for workers.h are skipped. */
void batch_executor_run(struct checkpoint_writer *writer, struct write_batch *batch,
                        struct byte_span journal_records);

#endif
