#include "server/worker/batch_sender.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/storage/worker_batch.h"

/* Beyond these, work stays in the write queue. It is bounded there, because no game starts and none
 * is journaled while the sink is unhealthy. */
static constexpr size_t MAX_UNCONFIRMED_COUNT = 4096;
static constexpr size_t MAX_UNCONFIRMED_SIZE = 32 << 20;

/* After a batch that is still unconfirmed. */
static constexpr int64_t SEND_INTERVAL_NS = 10 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t UNHEALTHY_SEND_INTERVAL_NS = 250 * NANOSECONDS_PER_MILLISECOND;

static constexpr int64_t MAX_HEALTHY_LATENCY_NS = 3 * NANOSECONDS_PER_SECOND;
/* It doubles while nothing is confirmed, so that a slow primary is not flooded. */
static constexpr int64_t MIN_REPLY_TIMEOUT_NS = NANOSECONDS_PER_SECOND;
static constexpr int64_t MAX_REPLY_TIMEOUT_NS = 4 * NANOSECONDS_PER_SECOND;

struct sent_batch {
    struct batch_header header;
    struct write_batch contents;
    struct buffer body;
    int64_t created_at_ns;
    /* A retransmission needs a new message id, or JetStream would drop it as a duplicate. */
    unsigned transmission_number;
    enum { SENT_UNPUBLISHED, SENT_PUBLISHED, SENT_CONFIRMED } state;
    STAILQ_ENTRY(sent_batch) list_entry;
};

struct batch_sender {
    struct batch_sink sink;
    struct write_queue *write_queue;
    const struct upstream *upstream;
    struct core_context *context;
    enum worker_state state;
    uint32_t failure_count;

    STAILQ_HEAD(, sent_batch) batches; /* in order; the first is unconfirmed */
    int64_t last_sequence;
    int64_t waiting_since_ns, reply_timeout_ns;
    struct batch_sender_stats stats;

    /* One batch is published at a time, so that they stay in order. */
    struct jetstream_request request;
    struct buffer payload;
    int64_t publishing_sequence; /* 0 if no request is outstanding */
    int64_t next_publish_ns;
};

static int64_t get_time_ns(const struct batch_sender *sender)
{
    return sender->context->now.monotonic_ns;
}

static struct sent_batch *find_batch(const struct batch_sender *sender, int64_t sequence)
{
    struct sent_batch *batch = STAILQ_FIRST(&sender->batches);

    while (batch && batch->header.sequence != sequence) {
        batch = STAILQ_NEXT(batch, list_entry);
    }
    return batch;
}

static struct sent_batch *find_unpublished_batch(const struct batch_sender *sender)
{
    struct sent_batch *batch = STAILQ_FIRST(&sender->batches);

    while (batch && batch->state != SENT_UNPUBLISHED) {
        batch = STAILQ_NEXT(batch, list_entry);
    }
    return batch;
}

static const struct worker_entry *find_own_entry(const struct batch_sender *sender)
{
    return worker_list_find(&sender->context->workers, sender->context->node_id);
}

const char *batch_sender_get_problem(const struct batch_sender *sender)
{
    const struct sent_batch *oldest = STAILQ_FIRST(&sender->batches);

    if (!sender->upstream->is_reachable) {
        return "the primary does not answer";
    }
    if (!sender->upstream->status.is_storage_healthy) {
        return "the primary cannot write to its database";
    }
    if (!find_own_entry(sender)) {
        return "the primary has not registered this worker";
    }
    if (oldest && get_time_ns(sender) - oldest->created_at_ns > MAX_HEALTHY_LATENCY_NS) {
        return "the primary has not confirmed a batch within 3 seconds";
    }
    return nullptr;
}

static void update_sink(struct batch_sender *sender)
{
    struct batch_sink *sink = &sender->sink;

    sink->is_healthy = !batch_sender_get_problem(sender);
    sink->unconfirmed_count = sender->stats.unconfirmed_count;
    if (sink->unconfirmed_count == 0) {
        sink->next_send_ns = 0;
    } else if (sink->unconfirmed_count >= MAX_UNCONFIRMED_COUNT ||
               sender->stats.unconfirmed_size >= MAX_UNCONFIRMED_SIZE ||
               find_unpublished_batch(sender)) {
        sink->next_send_ns = INT64_MAX;
    } else {
        sink->next_send_ns = sender->write_queue->last_write_ns +
                             (sink->is_healthy ? SEND_INTERVAL_NS : UNHEALTHY_SEND_INTERVAL_NS);
    }
}

static void publish_next_batch(struct batch_sender *sender)
{
    struct sent_batch *batch = find_unpublished_batch(sender);
    struct jetstream_request *request = &sender->request;

    if (!batch || sender->publishing_sequence || get_time_ns(sender) < sender->next_publish_ns) {
        return;
    }
    batch->header.confirmed_sequence = STAILQ_FIRST(&sender->batches)->header.sequence - 1;
    worker_batch_write_header(&sender->payload, &batch->header);
    write_bytes(&sender->payload, buffer_get_span(&batch->body));
    request->batch = buffer_get_span(&sender->payload);
    /* Equal ids must mean equal bytes, because a payload may be published in fragments. */
    STRING_FORMAT(request->key, "%s.%lld.%lld.%u", batch->header.worker_id,
                  (long long)batch->header.sequence, (long long)batch->header.confirmed_sequence,
                  batch->transmission_number);
    sender->publishing_sequence = batch->header.sequence;
    sender->context->callbacks.submit_request(sender->context->callbacks.user_data, request);
}

static void on_published(struct jetstream_request *request)
{
    struct batch_sender *sender = CONTAINER_OF(request, struct batch_sender, request);
    struct sent_batch *batch = find_batch(sender, sender->publishing_sequence);

    sender->publishing_sequence = 0;
    buffer_free(&sender->payload);
    if (request->status != JETSTREAM_OK) {
        sender->next_publish_ns = get_time_ns(sender) + CLUSTER_RETRY_DELAY_NS;
    } else if (batch && batch->state == SENT_UNPUBLISHED) {
        batch->state = SENT_PUBLISHED;
    }
    if (batch == STAILQ_FIRST(&sender->batches)) {
        sender->waiting_since_ns = get_time_ns(sender);
    }
    publish_next_batch(sender);
    update_sink(sender);
}

static bool is_batch_urgent(const struct write_batch *batch)
{
    const struct checkpoint *checkpoint = STAILQ_FIRST(&batch->checkpoints);

    while (checkpoint && !checkpoint_has_outcome(checkpoint)) {
        checkpoint = STAILQ_NEXT(checkpoint, list_entry);
    }
    return checkpoint || !STAILQ_EMPTY(&batch->requests) || write_batch_is_empty(batch);
}

static void send_batch(struct batch_sink *sink, struct write_batch *contents)
{
    struct batch_sender *sender = CONTAINER_OF(sink, struct batch_sender, sink);
    struct sent_batch *batch = xcalloc(sizeof *batch);

    batch->header = (struct batch_header){.sequence = ++sender->last_sequence,
                                          .state = sender->state,
                                          .is_urgent = sender->state != WORKER_ACTIVE ||
                                                       is_batch_urgent(contents)};
    STRING_COPY(batch->header.worker_id, sender->context->node_id);
    batch->created_at_ns = get_time_ns(sender);
    worker_batch_write_body(&batch->body, contents);
    write_batch_init(&batch->contents);
    STAILQ_CONCAT(&batch->contents.checkpoints, &contents->checkpoints);
    STAILQ_CONCAT(&batch->contents.requests, &contents->requests);
    STAILQ_INSERT_TAIL(&sender->batches, batch, list_entry);
    sender->stats.sent_count++;
    sender->stats.unconfirmed_count++;
    sender->stats.unconfirmed_size += batch->body.size;
    publish_next_batch(sender);
    update_sink(sender);
}

struct batch_sender *batch_sender_new(struct write_queue *write_queue,
                                      const struct upstream *upstream)
{
    struct batch_sender *sender = xcalloc(sizeof *sender);

    *sender = (struct batch_sender){
        .sink.send_batch = send_batch,
        .write_queue = write_queue,
        .upstream = upstream,
        .context = write_queue->context,
        .reply_timeout_ns = MIN_REPLY_TIMEOUT_NS,
        .request = {.operation = JETSTREAM_PUBLISH_BATCH, .on_complete = on_published}};
    STAILQ_INIT(&sender->batches);
    write_queue->sink = &sender->sink;
    return sender;
}

/* The caller frees the result. */
static struct sent_batch *pop_batch(struct batch_sender *sender)
{
    struct sent_batch *batch = STAILQ_FIRST(&sender->batches);

    STAILQ_REMOVE_HEAD(&sender->batches, list_entry);
    sender->stats.unconfirmed_count--;
    sender->stats.unconfirmed_size -= batch->body.size;
    buffer_free(&batch->body);
    return batch;
}

void batch_sender_free(struct batch_sender *sender)
{
    while (!STAILQ_EMPTY(&sender->batches)) {
        struct sent_batch *batch = pop_batch(sender);

        write_batch_drop(&batch->contents);
        free(batch);
    }
    sender->write_queue->sink = nullptr;
    buffer_free(&sender->payload);
    free(sender);
}

void batch_sender_set_state(struct batch_sender *sender, enum worker_state state)
{
    sender->state = state;
    write_queue_poll(sender->write_queue);
}

void batch_sender_handle_reply(struct batch_sender *sender, const struct envelope *reply)
{
    struct sent_batch *batch = find_batch(sender, reply->sequence);

    if (!batch || batch->state == SENT_CONFIRMED || reply->tag != BATCH_COMMITTED ||
        !worker_batch_read_outcome(reply->payload, &batch->contents)) {
        return;
    }
    batch->state = SENT_CONFIRMED;
    while (!STAILQ_EMPTY(&sender->batches) &&
           STAILQ_FIRST(&sender->batches)->state == SENT_CONFIRMED) {
        batch = pop_batch(sender);
        sender->waiting_since_ns = get_time_ns(sender);
        sender->reply_timeout_ns = MIN_REPLY_TIMEOUT_NS;
        update_sink(sender);
        write_queue_complete_batch(sender->write_queue, &batch->contents);
        free(batch);
    }
}

/* JetStream may have lost a batch, and NATS its reply. */
static void retransmit_if_due(struct batch_sender *sender)
{
    struct sent_batch *batch = STAILQ_FIRST(&sender->batches);

    if (!batch || batch->state != SENT_PUBLISHED || !sender->upstream->is_reachable ||
        !sender->upstream->status.is_storage_healthy) {
        sender->waiting_since_ns = get_time_ns(sender);
        return;
    }
    if (get_time_ns(sender) - sender->waiting_since_ns < sender->reply_timeout_ns) {
        return;
    }
    sender->reply_timeout_ns = min_i64(2 * sender->reply_timeout_ns, MAX_REPLY_TIMEOUT_NS);
    for (; batch; batch = STAILQ_NEXT(batch, list_entry)) {
        if (batch->state == SENT_PUBLISHED) {
            batch->state = SENT_UNPUBLISHED;
            batch->transmission_number++;
            sender->stats.retransmission_count++;
        }
    }
}

static void apply_primary_status(struct batch_sender *sender)
{
    const struct worker_entry *entry = find_own_entry(sender);
    const struct primary_status *status = &sender->upstream->status;
    const int64_t previous_moderation_count = sender->write_queue->moderation_count;

    if (entry) {
        sender->failure_count = entry->failure_count;
    }
    /* A failure counts as moderation, because each game must then be looked up. */
    write_queue_set_status(
        sender->write_queue, status->moderation_count + sender->failure_count,
        (struct tournament_status){status->tournament_revision, status->tournament_due_at});
    if (!sender->upstream->is_reachable || sender->state == WORKER_DOWN ||
        !STAILQ_EMPTY(&sender->batches)) {
        return;
    }
    /* Any batch registers a new worker, and brings back one that is down. It also has the primary
     * delete the previous batch's outcome, which may name a player who has been deleted. */
    if (entry
            ? sender->write_queue->moderation_count != previous_moderation_count
            : get_time_ns(sender) - sender->write_queue->last_write_ns >= CLUSTER_RETRY_DELAY_NS) {
        write_queue_poll(sender->write_queue);
    }
}

void batch_sender_update(struct batch_sender *sender)
{
    apply_primary_status(sender);
    retransmit_if_due(sender);
    publish_next_batch(sender);
    update_sink(sender);
}

uint32_t batch_sender_get_failure_count(const struct batch_sender *sender)
{
    return sender->failure_count;
}

struct batch_sender_stats batch_sender_get_stats(const struct batch_sender *sender)
{
    return sender->stats;
}
