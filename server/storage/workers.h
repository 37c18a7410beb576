/* The workers of a cluster: commits each of their batches exactly once, and orphans the games of
 * those that are down. The functions that take a writer need a write transaction. */
#ifndef PAKU_SERVER_STORAGE_WORKERS_H
#define PAKU_SERVER_STORAGE_WORKERS_H

#include "server/storage/checkpoint_writer.h"
#include "server/storage/write_batch.h"

/* Executes each REQUEST_COMMIT_WORKER_BATCH and REQUEST_MARK_WORKER_DOWN. Returns false if a
 * worker's batch has violated a constraint, as it would in every retry. Roll back and call it again
 * then: that batch is skipped as BATCH_MALFORMED, so it cannot block the other servers' writes. */
[[nodiscard]] bool workers_execute_requests(struct checkpoint_writer *writer,
                                            struct write_batch *batch);

void workers_read_list(struct database *db, struct worker_list *list);

/* An orphan ends when a paused game would, and the stored outcomes of its worker are deleted. */
bool workers_have_expired_games(struct database *db, int64_t now_seconds);
void workers_end_expired_games(struct checkpoint_writer *writer, int64_t now_seconds);

/* For a server that leaves its cluster. It marks every worker as down, and adopts their games. */
bool workers_need_takeover(struct database *db);
void workers_take_over_games(struct checkpoint_writer *writer, int64_t now_seconds);

#endif
