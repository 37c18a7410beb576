#include "server/cluster/jetstream_session.h"

#include "common/base/string.h"

static constexpr int64_t REQUEST_TIMEOUT_MS = 1500;
/* A full stream rejects batches, which then wait on their workers. */
static constexpr int64_t MAX_STREAM_SIZE = 256 << 20;
static constexpr int64_t DUPLICATE_WINDOW_NS = 30 * NANOSECONDS_PER_SECOND;

static const struct bucket_spec {
    const char *name;
    int64_t ttl_seconds;
} BUCKET_SPECS[BUCKET_COUNT] = {[BUCKET_OWNERS] = {"owners", OWNER_KEY_TTL_SECONDS},
                                [BUCKET_WORKERS] = {"workers", WORKER_KEY_TTL_SECONDS}};

static struct jetstream_name format_name(const struct jetstream_session *session, const char *name)
{
    struct jetstream_name qualified;

    STRING_FORMAT(qualified.text, "%s-%s", session->prefix, name);
    return qualified;
}

struct jetstream_name jetstream_get_stream_name(const struct jetstream_session *session)
{
    return format_name(session, "batches");
}

struct jetstream_name jetstream_get_batch_subject(const struct jetstream_session *session,
                                                  const char *worker_id)
{
    struct jetstream_name subject;

    STRING_FORMAT(subject.text, "%s.batches.%s", session->prefix, worker_id);
    return subject;
}

struct jetstream_name jetstream_get_bucket_stream_name(const struct jetstream_session *session,
                                                       enum jetstream_bucket bucket)
{
    struct jetstream_name name;

    STRING_FORMAT(name.text, "KV_%s", format_name(session, BUCKET_SPECS[bucket].name).text);
    return name;
}

struct jetstream_name jetstream_get_key_subject(const struct jetstream_session *session,
                                                enum jetstream_bucket bucket, const char *key)
{
    struct jetstream_name subject;

    STRING_FORMAT(subject.text, "$KV.%s.%s", format_name(session, BUCKET_SPECS[bucket].name).text,
                  key);
    return subject;
}

bool jetstream_check_status(natsStatus status, struct error *error)
{
    switch (status) {
    case NATS_OK:
        return true;
    case NATS_NO_RESPONDERS:
        return FAIL(error, ERROR_UNAVAILABLE,
                    "JetStream does not answer; nats-server must run with --jetstream, and a NATS "
                    "cluster must have elected its leaders");
    case NATS_NOT_FOUND:
        return FAIL(error, ERROR_UNAVAILABLE,
                    "JetStream lacks the stream and the buckets, which the primary creates");
    case NATS_TIMEOUT:
        return FAIL(error, ERROR_TIMEOUT, "JetStream does not answer within %lld ms",
                    (long long)REQUEST_TIMEOUT_MS);
    case NATS_CONNECTION_CLOSED:
        return FAIL(error, ERROR_NETWORK, "NATS is not connected");
    default:
        return FAIL(error, ERROR_NETWORK, "JetStream: %.300s", nats_get_error_message(status));
    }
}

bool jetstream_session_open(struct jetstream_session *session, struct error *error)
{
    jsOptions options;

    session->shared = message_bus_acquire_connection(session->bus);
    jsOptions_Init(&options);
    options.Wait = REQUEST_TIMEOUT_MS;
    return jetstream_check_status(
        session->shared
            ? natsConnection_JetStream(&session->context, session->shared->connection, &options)
            : NATS_CONNECTION_CLOSED,
        error);
}

void jetstream_session_close(struct jetstream_session *session)
{
    for (int bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        kvStore_Destroy(session->buckets[bucket]);
    }
    jsCtx_Destroy(session->context);
    shared_connection_release(session->shared);
    *session = (struct jetstream_session){.bus = session->bus, .prefix = session->prefix};
}

/* Returns NATS_NOT_FOUND if the stream does not exist. */
static natsStatus set_replica_count(const struct jetstream_session *session,
                                    const char *stream_name, uint32_t replica_count)
{
    jsStreamInfo *info = nullptr;
    natsStatus status = js_GetStreamInfo(&info, session->context, stream_name, nullptr, nullptr);

    if (status == NATS_OK && info->Config->Replicas != replica_count) {
        info->Config->Replicas = replica_count;
        status = js_UpdateStream(nullptr, session->context, info->Config, nullptr, nullptr);
    }
    jsStreamInfo_Destroy(info);
    return status;
}

static natsStatus provision_stream(const struct jetstream_session *session, uint32_t replica_count)
{
    const struct jetstream_name name = jetstream_get_stream_name(session);
    const struct jetstream_name subject = jetstream_get_batch_subject(session, "*");
    const natsStatus status = set_replica_count(session, name.text, replica_count);
    jsStreamConfig config;

    if (status != NATS_NOT_FOUND) {
        return status;
    }
    jsStreamConfig_Init(&config);
    config.Name = name.text;
    config.Subjects = (const char *[]){subject.text};
    config.SubjectsLen = 1;
    config.Retention = js_WorkQueuePolicy;
    config.Discard = js_DiscardNew;
    config.MaxBytes = MAX_STREAM_SIZE;
    config.Duplicates = DUPLICATE_WINDOW_NS;
    config.Replicas = replica_count;
    return js_AddStream(nullptr, session->context, &config, nullptr, nullptr);
}

static natsStatus provision_bucket(const struct jetstream_session *session,
                                   enum jetstream_bucket bucket, uint32_t replica_count)
{
    const struct bucket_spec *spec = &BUCKET_SPECS[bucket];
    const struct jetstream_name name = format_name(session, spec->name);
    kvStore *store = nullptr;
    kvConfig config;

    natsStatus status = set_replica_count(
        session, jetstream_get_bucket_stream_name(session, bucket).text, replica_count);
    if (status != NATS_NOT_FOUND) {
        return status;
    }
    kvConfig_Init(&config);
    config.Bucket = name.text;
    config.History = 1;
    config.TTL = spec->ttl_seconds * NANOSECONDS_PER_SECOND;
    config.Replicas = (int)replica_count;
    status = js_CreateKeyValue(&store, session->context, &config);
    kvStore_Destroy(store);
    return status;
}

bool jetstream_session_provision(struct jetstream_session *session, uint32_t replica_count,
                                 struct error *error)
{
    natsStatus status = provision_stream(session, replica_count);

    for (enum jetstream_bucket bucket = 0; status == NATS_OK && bucket < BUCKET_COUNT; bucket++) {
        status = provision_bucket(session, bucket, replica_count);
    }
    return jetstream_check_status(status, error);
}

bool jetstream_session_bind_buckets(struct jetstream_session *session, struct error *error)
{
    natsStatus status = NATS_OK;

    for (int bucket = 0; status == NATS_OK && bucket < BUCKET_COUNT; bucket++) {
        status = js_KeyValue(&session->buckets[bucket], session->context,
                             format_name(session, BUCKET_SPECS[bucket].name).text);
    }
    return jetstream_check_status(status, error);
}
