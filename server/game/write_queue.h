/* Collects checkpoints and requests into batches, with one batch in flight at a time, and retries
 * checkpoints until they are committed. On a worker, a batch sink takes the batches instead. */
#ifndef PAKU_SERVER_GAME_WRITE_QUEUE_H
#define PAKU_SERVER_GAME_WRITE_QUEUE_H

#include "server/storage/write_batch.h"
#include "server/stream/core_context.h"

/* For a request that is refused, or fails, while writes fail. */
extern const struct error STORAGE_UNAVAILABLE_ERROR;

struct queued_request {
    struct storage_request request;
    /* Called once, after the batch's checkpoints have been reported. */
    void (*on_complete)(struct queued_request *queued, bool is_committed);
    /* A failed batch does not complete it; it waits for the next one. */
    bool should_retry;
    bool can_wait; /* for as long as a journal checkpoint */
    /* During on_complete: why it was never written. Null if it reached storage. */
    const struct error *rejection;
};

struct write_queue_listener {
    void *user_data;
    /* Not called for CHECKPOINT_JOURNAL and CHECKPOINT_OPENING, in which nothing comes back. */
    void (*on_checkpoint_committed)(void *user_data, const struct checkpoint *checkpoint);
    /* An admin command has changed a player, or this worker has been down. */
    void (*on_moderation)(void *user_data);
};

/* Each commit costs a sync and several pages, whatever it holds, so work may wait to share one. */
enum commit_pacing {
    COMMIT_PACING_NORMAL, /* journal checkpoints wait */
    COMMIT_PACING_BUSY,   /* starts and results are frequent, and wait briefly too */
    COMMIT_PACING_NONE,   /* for a shutdown */
};

/* It gets any number of batches committed, and reports them in order. It keeps its last three
 * fields up to date. */
struct batch_sink {
    /* Moves the checkpoints and requests out of batch. */
    void (*send_batch)(struct batch_sink *sink, struct write_batch *batch);
    int64_t next_send_ns;
    bool is_healthy;
    size_t unconfirmed_count;
};

/* Must not be moved. */
struct write_queue {
    struct core_context *context;
    struct write_queue_listener listener;
    struct batch_sink *sink; /* null except on a worker */
    struct write_batch pending;
    struct write_batch in_flight; /* belongs to storage during a write; kept after a failed one */
    size_t checkpoint_count;      /* in both */
    struct checkpoint_list spare_checkpoints; /* journals of the last commit, for reuse */
    bool has_urgent_work;                     /* someone waits for an item of pending */
    bool is_writing;
    enum commit_pacing pacing;
    int64_t retry_at_ns;                        /* 0 unless the last write failed */
    int64_t last_write_ns;                      /* when the latest write started */
    int64_t moderation_count;                   /* as last reported to the listener */
    struct tournament_status tournament_status; /* as of the latest commit */
};

void write_queue_init(struct write_queue *queue, struct core_context *context,
                      struct write_queue_listener listener);

/* Fails all requests, and drops all checkpoints. */
void write_queue_free(struct write_queue *queue);

/* Returns an empty checkpoint of this type. Fill it before the next write_queue_flush(). */
struct checkpoint *write_queue_add_checkpoint(struct write_queue *queue, enum checkpoint_type type);
/* queued must stay valid until it completes. */
void write_queue_add_request(struct write_queue *queue, struct queued_request *queued);

/* Starts a write if work is due, no write is in flight and no retry delay is running. */
void write_queue_flush(struct write_queue *queue);

static inline void write_queue_set_pacing(struct write_queue *queue, enum commit_pacing pacing)
{
    queue->pacing = pacing;
}

/* Returns when write_queue_poll() is due, or INT64_MAX while writes make it unnecessary. */
int64_t write_queue_get_poll_deadline(const struct write_queue *queue, int64_t interval_ns);
/* Starts a batch even if it is empty, to detect admin commands and missing database files. */
void write_queue_poll(struct write_queue *queue);

/* Handles the outcome of the write in flight. */
void write_queue_on_commit(struct write_queue *queue);

/* For the sink. Both leave batch empty; the second fails its requests. */
void write_queue_complete_batch(struct write_queue *queue, struct write_batch *batch);
void write_batch_drop(struct write_batch *batch);
/* For the sink. The arguments are as in struct write_batch. */
void write_queue_set_status(struct write_queue *queue, int64_t moderation_count,
                            struct tournament_status tournament_status);

/* Returns false while writes fail or are slow. */
bool write_queue_is_healthy(const struct write_queue *queue);
bool write_queue_is_drained(const struct write_queue *queue);

static inline bool write_queue_is_retrying(const struct write_queue *queue)
{
    return queue->retry_at_ns != 0;
}

#endif
