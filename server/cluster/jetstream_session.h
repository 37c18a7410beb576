/* A JetStream context on the message bus's connection, and the stream and buckets of a deployment.
 * Its functions block, and only one thread at a time may use a session. */
#ifndef PAKU_SERVER_CLUSTER_JETSTREAM_SESSION_H
#define PAKU_SERVER_CLUSTER_JETSTREAM_SESSION_H

#include "server/cluster/message_bus.h"
#include "server/runtime/jetstream_request.h"

/* Initialize bus and prefix, and zero the rest. */
struct jetstream_session {
    struct message_bus *bus;
    const char *prefix;
    struct shared_connection *shared; /* null while it is closed */
    jsCtx *context;
    kvStore *buckets[BUCKET_COUNT]; /* null until they are bound */
};

struct jetstream_name {
    char text[192];
};
struct jetstream_name jetstream_get_stream_name(const struct jetstream_session *session);
/* worker_id may be the wildcard "*". */
struct jetstream_name jetstream_get_batch_subject(const struct jetstream_session *session,
                                                  const char *worker_id);
/* The stream that stores a bucket, and the subject of a key in it. */
struct jetstream_name jetstream_get_bucket_stream_name(const struct jetstream_session *session,
                                                       enum jetstream_bucket bucket);
struct jetstream_name jetstream_get_key_subject(const struct jetstream_session *session,
                                                enum jetstream_bucket bucket, const char *key);

/* Close the session after a failure of any of these. */
[[nodiscard]] bool jetstream_session_open(struct jetstream_session *session, struct error *error);
/* Creates the stream and the buckets, or sets the replica count of existing ones. */
[[nodiscard]] bool jetstream_session_provision(struct jetstream_session *session,
                                               uint32_t replica_count, struct error *error);
[[nodiscard]] bool jetstream_session_bind_buckets(struct jetstream_session *session,
                                                  struct error *error);
void jetstream_session_close(struct jetstream_session *session);

/* Returns false, and sets error, unless status is NATS_OK. */
[[nodiscard]] bool jetstream_check_status(natsStatus status, struct error *error);

#endif
