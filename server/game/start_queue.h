/* Holds the storage requests that would start games, in order, until admission and storage have
 * capacity.
 *
 * A burst of connections keeps the event loop busy only briefly, so a start waits for later
 * measurements instead of being rejected at once. */
#ifndef PAKU_SERVER_GAME_START_QUEUE_H
#define PAKU_SERVER_GAME_START_QUEUE_H

#include "server/game/admission.h"
#include "server/game/write_queue.h"

constexpr int64_t MAX_START_DELAY_NS = 5 * NANOSECONDS_PER_SECOND;

/* The most starts in the write queue. A whole burst in one commit would delay every other write,
 * and make storage appear unhealthy. */
enum { MAX_STARTING_COUNT = 512 };

/* Must not be moved. */
struct start_queue {
    struct admission *admission;
    struct write_queue *write_queue;
    STAILQ_HEAD(, waiting_start) starts;
    /* The total time for which starts have waited for healthy storage. It extends deadlines. */
    int64_t storage_wait_ns;
};

void start_queue_init(struct start_queue *queue, struct admission *admission,
                      struct write_queue *write_queue);

/* charge is in LOAD_WAITING. It and request must stay valid until request completes. */
void start_queue_add(struct start_queue *queue, struct queued_request *request,
                     struct load_charge *charge, int64_t now_ns);

/* Passes the requests for which there is capacity to the write queue, and fails those that have
 * waited for MAX_START_DELAY_NS. Call it once per frame. */
void start_queue_update(struct start_queue *queue, int64_t now_ns);

/* Fails all requests, as a storage failure does. */
void start_queue_clear(struct start_queue *queue);

#endif
