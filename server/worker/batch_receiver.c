#include "server/worker/batch_receiver.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/storage/worker_batch.h"
#include "server/worker/liveness.h"

struct received_batch {
    struct queued_request queued;
    struct worker_request parameters;
    struct core_context *context;
    struct buffer encoded;
    int64_t sequence;
    uint64_t delivery_number;
};

static void send_reply(const struct received_batch *batch)
{
    const struct worker_request *parameters = &batch->parameters;

    if (parameters->status == BATCH_MALFORMED) {
        core_context_log(
            batch->context,
            "dropped a worker's batch of %zu bytes: it is malformed, or its version is "
            "not %d",
            batch->encoded.size, WORKER_BATCH_VERSION);
        return;
    }
    liveness_record_worker(batch->context, &parameters->worker);
    core_context_send_envelope(batch->context, parameters->worker.id, CLUSTER_BATCH_REPLY,
                               (struct envelope){parameters->status, batch->sequence,
                                                 buffer_get_span(&parameters->outcome)});
}

/* Without a commit the server is stopping, and JetStream keeps the batch. */
static void on_batch_complete(struct queued_request *queued, bool is_committed)
{
    struct received_batch *batch = CONTAINER_OF(queued, struct received_batch, queued);
    const struct core_callbacks *callbacks = &batch->context->callbacks;

    if (is_committed) {
        send_reply(batch);
        callbacks->acknowledge_batches(callbacks->user_data, batch->delivery_number);
    }
    buffer_free(&batch->parameters.outcome);
    buffer_free(&batch->encoded);
    free(batch);
}

/* A malformed batch is queued too, so that acknowledgments stay in order. */
void batch_receiver_queue_batch(struct write_queue *write_queue, struct buffer *encoded,
                                uint64_t delivery_number)
{
    struct received_batch *batch = xcalloc(sizeof *batch);
    struct byte_reader reader = byte_reader_from_span(buffer_get_span(encoded));
    struct batch_header header;

    if (!worker_batch_read_header(&reader, &header)) {
        header = (struct batch_header){};
    }
    *batch = (struct received_batch){.queued = {.request = {.type = REQUEST_COMMIT_WORKER_BATCH,
                                                            .worker_request = &batch->parameters},
                                                .on_complete = on_batch_complete,
                                                .should_retry = true,
                                                .can_wait = !header.is_urgent},
                                     .parameters.batch = buffer_get_span(encoded),
                                     .context = write_queue->context,
                                     .encoded = *encoded,
                                     .sequence = header.sequence,
                                     .delivery_number = delivery_number};
    *encoded = (struct buffer){};
    STRING_COPY(batch->parameters.worker.id, header.worker_id);
    write_queue_add_request(write_queue, &batch->queued);
}
