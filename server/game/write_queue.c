#include "server/game/write_queue.h"

#include "common/base/memory.h"

const struct error STORAGE_UNAVAILABLE_ERROR = {
    ERROR_UNAVAILABLE, "the server cannot save games just now; try again soon"};

/* From the start of the previous write. */
static const struct commit_delays {
    int64_t journal_ns, urgent_ns;
} COMMIT_DELAYS[] = {
    [COMMIT_PACING_NORMAL] = {200 * NANOSECONDS_PER_MILLISECOND, 0},
    [COMMIT_PACING_BUSY] = {200 * NANOSECONDS_PER_MILLISECOND, 50 * NANOSECONDS_PER_MILLISECOND},
    [COMMIT_PACING_NONE] = {0, 0},
};

static constexpr int64_t RETRY_DELAY_NS = 500 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t BACKLOG_POLL_INTERVAL_NS = 60 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t MAX_HEALTHY_COMMIT_NS = 2 * NANOSECONDS_PER_SECOND;

void write_queue_init(struct write_queue *queue, struct core_context *context,
                      struct write_queue_listener listener)
{
    *queue = (struct write_queue){.context = context, .listener = listener};
    write_batch_init(&queue->pending);
    write_batch_init(&queue->in_flight);
    STAILQ_INIT(&queue->spare_checkpoints);
}

static struct checkpoint *allocate_checkpoint(struct write_queue *queue)
{
    struct checkpoint *checkpoint = STAILQ_FIRST(&queue->spare_checkpoints);

    if (!checkpoint) {
        return xcalloc(sizeof *checkpoint);
    }
    STAILQ_REMOVE_HEAD(&queue->spare_checkpoints, list_entry);
    struct chunk chunk = checkpoint->chunk;
    for (int track = 0; track < TRACK_COUNT; track++) {
        chunk.tracks[track].size = 0;
    }
    *checkpoint = (struct checkpoint){.chunk = chunk};
    return checkpoint;
}

struct checkpoint *write_queue_add_checkpoint(struct write_queue *queue, enum checkpoint_type type)
{
    struct checkpoint *checkpoint = allocate_checkpoint(queue);

    checkpoint->type = type;
    STAILQ_INSERT_TAIL(&queue->pending.checkpoints, checkpoint, list_entry);
    queue->checkpoint_count++;
    queue->has_urgent_work |= checkpoint_has_outcome(checkpoint);
    return checkpoint;
}

void write_queue_add_request(struct write_queue *queue, struct queued_request *queued)
{
    STAILQ_INSERT_TAIL(&queue->pending.requests, &queued->request, list_entry);
    queue->has_urgent_work |= !queued->can_wait;
}

static void start_write(struct write_queue *queue)
{
    const struct core_context *context = queue->context;

    STAILQ_CONCAT(&queue->in_flight.checkpoints, &queue->pending.checkpoints);
    STAILQ_CONCAT(&queue->in_flight.requests, &queue->pending.requests);
    queue->in_flight.is_probe = write_queue_is_retrying(queue);
    queue->in_flight.unix_seconds = context->now.unix_seconds;
    queue->has_urgent_work = false;
    queue->last_write_ns = context->now.monotonic_ns;
    if (queue->sink) {
        queue->sink->send_batch(queue->sink, &queue->in_flight);
        return;
    }
    queue->is_writing = true;
    context->callbacks.write_batch(context->callbacks.user_data, &queue->in_flight);
}

/* After a failure even an empty batch is written, to detect that the database has recovered. */
static bool is_write_due(const struct write_queue *queue)
{
    const int64_t now_ns = queue->context->now.monotonic_ns;

    if (write_queue_is_retrying(queue)) {
        return now_ns >= queue->retry_at_ns;
    }
    const struct commit_delays *delays = &COMMIT_DELAYS[queue->pacing];
    return !write_batch_is_empty(&queue->pending) &&
           now_ns >= queue->last_write_ns +
                         (queue->has_urgent_work ? delays->urgent_ns : delays->journal_ns) &&
           (!queue->sink || now_ns >= queue->sink->next_send_ns);
}

void write_queue_flush(struct write_queue *queue)
{
    if (!queue->is_writing && is_write_due(queue)) {
        start_write(queue);
    }
}

int64_t write_queue_get_poll_deadline(const struct write_queue *queue, int64_t interval_ns)
{
    if (queue->sink || queue->is_writing || write_queue_is_retrying(queue)) {
        return INT64_MAX;
    }
    return queue->last_write_ns +
           (queue->in_flight.has_backlog ? BACKLOG_POLL_INTERVAL_NS : interval_ns);
}

void write_queue_poll(struct write_queue *queue)
{
    start_write(queue);
}

bool write_queue_is_healthy(const struct write_queue *queue)
{
    const bool is_slow =
        queue->is_writing &&
        queue->context->now.monotonic_ns - queue->last_write_ns > MAX_HEALTHY_COMMIT_NS;

    return queue->sink ? queue->sink->is_healthy : !write_queue_is_retrying(queue) && !is_slow;
}

bool write_queue_is_drained(const struct write_queue *queue)
{
    return queue->checkpoint_count == 0 && !queue->is_writing &&
           write_batch_is_empty(&queue->in_flight) && write_batch_is_empty(&queue->pending) &&
           (!queue->sink || queue->sink->unconfirmed_count == 0);
}

/* The spares that the last interval has not needed are freed, so their number follows the load. */
static void release_committed_checkpoints(struct write_queue *queue,
                                          struct checkpoint_list *checkpoints)
{
    checkpoint_list_free(&queue->spare_checkpoints);
    while (!STAILQ_EMPTY(checkpoints)) {
        struct checkpoint *checkpoint = STAILQ_FIRST(checkpoints);
        STAILQ_REMOVE_HEAD(checkpoints, list_entry);
        queue->checkpoint_count--;
        if (!checkpoint_has_outcome(checkpoint)) {
            STAILQ_INSERT_HEAD(&queue->spare_checkpoints, checkpoint, list_entry);
        } else {
            queue->listener.on_checkpoint_committed(queue->listener.user_data, checkpoint);
            checkpoint_free(checkpoint);
        }
    }
}

enum completion { COMPLETION_COMMITTED, COMPLETION_FAILED, COMPLETION_DROPPED };

/* The requests that are retried stay in batch, so that they keep their order. */
static void complete_requests(struct write_batch *batch, enum completion completion)
{
    struct write_batch finished;

    write_batch_init(&finished);
    STAILQ_CONCAT(&finished.requests, &batch->requests);
    while (!STAILQ_EMPTY(&finished.requests)) {
        struct queued_request *queued =
            CONTAINER_OF(STAILQ_FIRST(&finished.requests), struct queued_request, request);
        STAILQ_REMOVE_HEAD(&finished.requests, list_entry);
        if (completion == COMPLETION_FAILED && queued->should_retry) {
            STAILQ_INSERT_TAIL(&batch->requests, &queued->request, list_entry);
        } else {
            queued->on_complete(queued, completion == COMPLETION_COMMITTED);
        }
    }
}

void write_queue_complete_batch(struct write_queue *queue, struct write_batch *batch)
{
    release_committed_checkpoints(queue, &batch->checkpoints);
    complete_requests(batch, COMPLETION_COMMITTED);
}

void write_queue_set_status(struct write_queue *queue, int64_t moderation_count,
                            struct tournament_status tournament_status)
{
    queue->tournament_status = tournament_status;
    if (moderation_count != queue->moderation_count) {
        queue->moderation_count = moderation_count;
        queue->listener.on_moderation(queue->listener.user_data);
    }
}

void write_batch_drop(struct write_batch *batch)
{
    complete_requests(batch, COMPLETION_DROPPED);
    checkpoint_list_free(&batch->checkpoints);
}

void write_queue_on_commit(struct write_queue *queue)
{
    struct write_batch *batch = &queue->in_flight;

    queue->is_writing = false;
    if (!batch->is_committed) {
        if (!write_queue_is_retrying(queue)) {
            core_context_log(queue->context,
                             "cannot write to the database, and will keep trying: %s",
                             batch->error.message);
        }
        queue->retry_at_ns = queue->context->now.monotonic_ns + RETRY_DELAY_NS;
        complete_requests(batch, COMPLETION_FAILED);
        return;
    }
    if (write_queue_is_retrying(queue)) {
        core_context_log(queue->context, "the database can be written again");
    }
    queue->retry_at_ns = 0;
    write_queue_complete_batch(queue, batch);
    write_queue_set_status(queue, batch->moderation_count, batch->tournament_status);
}

void write_queue_free(struct write_queue *queue)
{
    write_batch_drop(&queue->in_flight);
    write_batch_drop(&queue->pending);
    checkpoint_list_free(&queue->spare_checkpoints);
}
