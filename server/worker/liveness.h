/* Each worker keeps a key alive in BUCKET_WORKERS, and the primary marks a worker as down when its
 * key stays missing. Performs no I/O. */
#ifndef PAKU_SERVER_WORKER_LIVENESS_H
#define PAKU_SERVER_WORKER_LIVENESS_H

#include "server/game/write_queue.h"

/* On the primary, it watches the workers of write_queue->context. write_queue must outlive it. */
struct liveness *liveness_new(struct write_queue *write_queue);
/* No JetStream request may be outstanding. */
void liveness_free(struct liveness *liveness);

/* Call one of these several times a second: on a worker, and on the primary. */
void liveness_renew_key(struct liveness *liveness);
void liveness_check_workers(struct liveness *liveness);

/* The primary's first request creates the stream and the buckets, without which a worker cannot
 * register. */
void liveness_handle_heartbeat(struct liveness *liveness, const char *worker_id);

/* Sets the worker's entry in the list of context, as storage has reported it. */
void liveness_record_worker(struct core_context *context, const struct worker_entry *worker);

/* Returns the error of the latest request, or null. */
const char *liveness_get_problem(const struct liveness *liveness);

#endif
