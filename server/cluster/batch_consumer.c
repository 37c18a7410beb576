#include "server/cluster/batch_consumer.h"

#include "common/base/memory.h"
#include "server/cluster/fragment.h"
#include "server/cluster/jetstream_session.h"
#include "server/runtime/clock.h"
#include "server/runtime/work_queue.h"

#include <string.h>

static constexpr char CONSUMER_NAME[] = "primary";
static constexpr int RECEIVE_TIMEOUT_MS = 100;
static constexpr int64_t CHECK_INTERVAL_NS = 2 * NANOSECONDS_PER_SECOND;
/* A delivered batch waits in memory for as long as the database fails, and needs no redelivery. */
static constexpr int64_t ACK_TIMEOUT_NS = 3600 * NANOSECONDS_PER_SECOND;

enum { MAX_UNACKNOWLEDGED = 4096, MAX_BATCHES_PER_JOB = 256, REASSEMBLY_BUFFER_COUNT = 256 };

struct batch_consumer {
    struct batch_consumer_options options;
    struct work_queue queue;
    struct work_item item;
    atomic_uint_fast64_t committed_number;
    atomic_bool is_draining;

    /* These belong to the job while it runs, and then to the event loop: */
    struct jetstream_session session;
    natsSubscription *subscription; /* null while the session is closed */
    int64_t next_check_ns;
    /* Deliveries are numbered from 1, and delivery n is at index n % MAX_UNACKNOWLEDGED. */
    natsMsg *deliveries[MAX_UNACKNOWLEDGED];
    uint64_t delivered_number, acknowledged_number;
    struct reassembly_buffer reassembly_buffers[REASSEMBLY_BUFFER_COUNT]; /* indexed by serial */
    struct delivered_batch {
        struct buffer bytes;
        uint64_t delivery_number;
    } batches[MAX_BATCHES_PER_JOB];
    size_t batch_count;
    struct error error, logged_error;
    bool has_stopped;
};

static void release_deliveries(struct batch_consumer *consumer, uint64_t last_number,
                               bool should_acknowledge)
{
    while (consumer->acknowledged_number < last_number) {
        natsMsg *message =
            consumer->deliveries[++consumer->acknowledged_number % MAX_UNACKNOWLEDGED];

        if (should_acknowledge) {
            natsMsg_Ack(message, nullptr);
        }
        natsMsg_Destroy(message);
    }
}

static void close_session(struct batch_consumer *consumer)
{
    release_deliveries(consumer, consumer->delivered_number, false);
    natsSubscription_Destroy(consumer->subscription);
    consumer->subscription = nullptr;
    jetstream_session_close(&consumer->session);
}

/* An existing consumer would deliver its unacknowledged batches only after ACK_TIMEOUT_NS, behind
 * later ones. A new one starts with the oldest. */
static natsStatus subscribe_to_batches(struct batch_consumer *consumer)
{
    const struct jetstream_session *session = &consumer->session;
    const struct jetstream_name stream_name = jetstream_get_stream_name(session);
    natsStatus status =
        js_DeleteConsumer(session->context, stream_name.text, CONSUMER_NAME, nullptr, nullptr);
    jsSubOptions options;

    if (status == NATS_TIMEOUT) {
        return status;
    }
    jsSubOptions_Init(&options);
    options.Stream = stream_name.text;
    options.Config.Durable = CONSUMER_NAME;
    options.Config.AckPolicy = js_AckExplicit;
    options.Config.AckWait = ACK_TIMEOUT_NS;
    options.Config.MaxAckPending = MAX_UNACKNOWLEDGED;
    status = js_SubscribeSync(&consumer->subscription, session->context,
                              jetstream_get_batch_subject(session, "*").text, nullptr, &options,
                              nullptr);
    /* The stream's own limit bounds the pending size. */
    return status == NATS_OK ? natsSubscription_SetPendingLimits(consumer->subscription, -1, -1)
                             : status;
}

/* Nothing else would reveal that the consumer has been deleted or lost. */
static natsStatus check_consumer(struct batch_consumer *consumer)
{
    jsConsumerInfo *info = nullptr;

    if (clock_get_monotonic_ns() < consumer->next_check_ns) {
        return NATS_OK;
    }
    const natsStatus status =
        natsSubscription_GetConsumerInfo(&info, consumer->subscription, nullptr, nullptr);
    jsConsumerInfo_Destroy(info);
    consumer->next_check_ns = clock_get_monotonic_ns() + CHECK_INTERVAL_NS;
    return status;
}

static void add_delivery(struct batch_consumer *consumer, natsMsg *message)
{
    const struct byte_span fragment = {(const uint8_t *)natsMsg_GetData(message),
                                       (size_t)natsMsg_GetDataLength(message)};
    struct delivered_batch *batch = &consumer->batches[consumer->batch_count];

    consumer->deliveries[++consumer->delivered_number % MAX_UNACKNOWLEDGED] = message;
    batch->delivery_number = consumer->delivered_number;
    consumer->batch_count += fragment_reassemble(
        &consumer->reassembly_buffers[fragment_get_serial(fragment) % REASSEMBLY_BUFFER_COUNT],
        fragment, &batch->bytes);
}

/* It waits only for the first message. */
static natsStatus receive_batches(struct batch_consumer *consumer)
{
    natsStatus status = NATS_OK;

    for (int timeout_ms = RECEIVE_TIMEOUT_MS;
         status == NATS_OK && consumer->batch_count < MAX_BATCHES_PER_JOB; timeout_ms = 0) {
        natsMsg *message = nullptr;

        if (consumer->delivered_number - consumer->acknowledged_number == MAX_UNACKNOWLEDGED) {
            uv_sleep((unsigned)timeout_ms);
            break;
        }
        status = natsSubscription_NextMsg(&message, consumer->subscription, timeout_ms);
        if (status == NATS_OK) {
            add_delivery(consumer, message);
        }
    }
    return status == NATS_TIMEOUT ? NATS_OK : status;
}

[[nodiscard]] static bool consume_batches(struct batch_consumer *consumer, struct error *error)
{
    if (!consumer->subscription &&
        (!jetstream_session_open(&consumer->session, error) ||
         !jetstream_check_status(subscribe_to_batches(consumer), error))) {
        return false;
    }
    return jetstream_check_status(check_consumer(consumer), error) &&
           jetstream_check_status(receive_batches(consumer), error);
}

/* Runs on a worker thread. */
static void run_job(struct work_item *item)
{
    struct batch_consumer *consumer = CONTAINER_OF(item, struct batch_consumer, item);

    consumer->has_stopped = consumer->is_draining;
    consumer->error = (struct error){};
    release_deliveries(consumer, consumer->committed_number, true);
    if (consumer->has_stopped) {
        close_session(consumer);
    } else if (!consume_batches(consumer, &consumer->error)) {
        close_session(consumer);
        uv_sleep(RECEIVE_TIMEOUT_MS);
    }
    /* Otherwise libnats would wait for this thread to end before it shuts down. */
    nats_ReleaseThreadMemory();
}

static void deliver_batches(struct work_item *item)
{
    struct batch_consumer *consumer = CONTAINER_OF(item, struct batch_consumer, item);
    const struct batch_consumer_options *options = &consumer->options;

    for (size_t i = 0; i < consumer->batch_count; i++) {
        struct delivered_batch *batch = &consumer->batches[i];

        options->on_batch(options->user_data, &batch->bytes, batch->delivery_number);
    }
    consumer->batch_count = 0;
    if (consumer->error.code != ERROR_NONE &&
        strcmp(consumer->error.message, consumer->logged_error.message) != 0) {
        struct error error = consumer->error;

        error_add_context(&error, "cannot read the workers' batches");
        log_write_line(options->log, error.message);
    }
    consumer->logged_error = consumer->error;
    if (!consumer->has_stopped) {
        work_queue_push(&consumer->queue, item);
    }
}

struct batch_consumer *batch_consumer_new(const struct batch_consumer_options *options)
{
    struct batch_consumer *consumer = xcalloc(sizeof *consumer);

    consumer->options = *options;
    consumer->session = (struct jetstream_session){.bus = options->bus, .prefix = options->prefix};
    consumer->item = (struct work_item){.work_cb = run_job, .after_work_cb = deliver_batches};
    work_queue_init(&consumer->queue, options->loop);
    work_queue_push(&consumer->queue, &consumer->item);
    return consumer;
}

void batch_consumer_free(struct batch_consumer *consumer)
{
    for (size_t i = 0; i < REASSEMBLY_BUFFER_COUNT; i++) {
        buffer_free(&consumer->reassembly_buffers[i].payload);
    }
    free(consumer);
}

void batch_consumer_acknowledge(struct batch_consumer *consumer, uint64_t delivery_number)
{
    consumer->committed_number = delivery_number;
}

bool batch_consumer_drain(struct batch_consumer *consumer)
{
    consumer->is_draining = true;
    return consumer->queue.item_count == 0;
}
