#include "server/cluster/jetstream_client.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "proto/api/token.h"
#include "server/cluster/fragment.h"
#include "server/cluster/jetstream_session.h"
#include "server/runtime/clock.h"
#include "server/runtime/work_queue.h"

#include <string.h>

/* After a failure, requests fail at once for this long, so that a queue of them does not wait for
 * one timeout each. */
static constexpr int64_t REOPEN_DELAY_NS = 200 * NANOSECONDS_PER_MILLISECOND;
/* Of a NATS message's maximum size, for its headers. */
static constexpr int64_t HEADER_ALLOWANCE = 160;
static constexpr char PROBE_KEY[] = "probe";

struct jetstream_client {
    struct jetstream_client_options options;
    struct work_queue queue;
    atomic_bool is_draining;

    /* These belong to the running job: */
    struct jetstream_session session;
    struct error last_error;
    int64_t reopen_at_ns;
};

struct request_job {
    struct work_item item;
    struct jetstream_client *client;
    struct jetstream_request *request;
};

struct jetstream_client *jetstream_client_new(const struct jetstream_client_options *options)
{
    struct jetstream_client *client = xcalloc(sizeof *client);

    client->options = *options;
    client->session = (struct jetstream_session){.bus = options->bus, .prefix = options->prefix};
    work_queue_init(&client->queue, options->loop);
    return client;
}

void jetstream_client_free(struct jetstream_client *client)
{
    free(client);
}

/* A repeated publication has the same serial and ids, so JetStream keeps each fragment once. */
static natsStatus publish_batch(const struct jetstream_client *client,
                                const struct jetstream_request *request)
{
    const struct jetstream_session *session = &client->session;
    const struct jetstream_name subject =
        jetstream_get_batch_subject(session, client->options.node_id);
    const int64_t max_size =
        natsConnection_GetMaxPayload(session->shared->connection) - HEADER_ALLOWANCE;
    const struct digest digest = hash_secret(request->key);
    struct buffer fragment = {};
    char message_id[JETSTREAM_KEY_SIZE + 16];
    natsStatus status = NATS_OK;
    jsPubOptions options;
    uint32_t serial = 0;

    memcpy(&serial, digest.bytes, sizeof serial);
    jsPubOptions_Init(&options);
    options.MsgId = message_id;
    for (size_t offset = 0; status == NATS_OK && offset < request->batch.size; fragment.size = 0) {
        STRING_FORMAT(message_id, "%s.%zu", request->key, offset);
        offset = fragment_write(&fragment, request->batch, serial, offset, max_size);
        status = js_Publish(nullptr, session->context, subject.text, fragment.data,
                            (int)fragment.size, &options, nullptr);
    }
    buffer_free(&fragment);
    return status;
}

/* kvStore_Get() would ask a random replica, which may be stale or frozen. This asks the leader. */
static natsStatus get_key(const struct jetstream_session *session,
                          struct jetstream_request *request)
{
    natsMsg *message = nullptr;
    jsErrCode error_code = 0;
    const natsStatus status = js_GetLastMsg(
        &message, session->context, jetstream_get_bucket_stream_name(session, request->bucket).text,
        jetstream_get_key_subject(session, request->bucket, request->key).text, nullptr,
        &error_code);

    if (error_code == JSNoMessageFoundErr) {
        request->status = JETSTREAM_NOT_FOUND;
        /* A worker's key also expires if the bucket has no quorum. This write then fails. */
        return request->bucket == BUCKET_WORKERS
                   ? kvStore_PutString(nullptr, session->buckets[BUCKET_WORKERS], PROBE_KEY, "")
                   : NATS_OK;
    }
    if (status == NATS_OK) {
        STRING_FORMAT(request->value, "%.*s", natsMsg_GetDataLength(message),
                      natsMsg_GetData(message));
        request->revision = (int64_t)natsMsg_GetSequence(message);
    }
    natsMsg_Destroy(message);
    return status;
}

/* libnats reports a wrong revision only as NATS_ERR, with the server's message. */
static natsStatus write_key(kvStore *bucket, struct jetstream_request *request)
{
    uint64_t revision = 0;
    const natsStatus status =
        request->operation == JETSTREAM_PUT_KEY
            ? kvStore_PutString(&revision, bucket, request->key, request->value)
            : kvStore_UpdateString(&revision, bucket, request->key, request->value,
                                   (uint64_t)request->revision);

    request->revision = (int64_t)revision;
    if (status == NATS_ERR && strstr(nats_get_error_message(status), "wrong last sequence")) {
        request->status = JETSTREAM_CONFLICT;
        return NATS_OK;
    }
    return status;
}

static natsStatus execute_operation(const struct jetstream_client *client,
                                    struct jetstream_request *request)
{
    request->status = JETSTREAM_OK;
    if (request->operation == JETSTREAM_PUBLISH_BATCH) {
        return publish_batch(client, request);
    }
    return request->operation == JETSTREAM_GET_KEY
               ? get_key(&client->session, request)
               : write_key(client->session.buckets[request->bucket], request);
}

[[nodiscard]] static bool ensure_session(struct jetstream_client *client, struct error *error)
{
    struct jetstream_session *session = &client->session;
    const uint32_t replica_count = client->options.replica_count;

    if (session->shared && !natsConnection_IsClosed(session->shared->connection)) {
        return true;
    }
    jetstream_session_close(session);
    return jetstream_session_open(session, error) &&
           (replica_count == 0 || jetstream_session_provision(session, replica_count, error)) &&
           jetstream_session_bind_buckets(session, error);
}

/* Runs on a worker thread. */
static void execute_job(struct work_item *item)
{
    const struct request_job *job = CONTAINER_OF(item, struct request_job, item);
    struct jetstream_client *client = job->client;
    struct jetstream_request *request = job->request;
    const bool is_allowed =
        !client->is_draining && clock_get_monotonic_ns() >= client->reopen_at_ns;

    if (!is_allowed || !ensure_session(client, &client->last_error) ||
        !jetstream_check_status(execute_operation(client, request), &client->last_error)) {
        request->status = JETSTREAM_FAILED;
        request->error = client->last_error;
        jetstream_session_close(&client->session);
    }
    if (is_allowed && request->status == JETSTREAM_FAILED) {
        client->reopen_at_ns = clock_get_monotonic_ns() + REOPEN_DELAY_NS;
    }
    /* Otherwise libnats would wait for this thread to end before it shuts down. */
    nats_ReleaseThreadMemory();
}

static void complete_job(struct work_item *item)
{
    struct request_job *job = CONTAINER_OF(item, struct request_job, item);
    const struct jetstream_client_options *options = &job->client->options;
    struct jetstream_request *request = job->request;

    free(job);
    options->on_complete(options->user_data, request);
}

void jetstream_client_submit(struct jetstream_client *client, struct jetstream_request *request)
{
    struct request_job *job = xcalloc(sizeof *job);

    *job = (struct request_job){.item = {.work_cb = execute_job, .after_work_cb = complete_job},
                                .client = client,
                                .request = request};
    work_queue_push(&client->queue, &job->item);
}

bool jetstream_client_drain(struct jetstream_client *client)
{
    client->is_draining = true;
    if (client->queue.item_count > 0) {
        return false;
    }
    jetstream_session_close(&client->session);
    return true;
}
