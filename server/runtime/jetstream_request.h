/* One operation on NATS JetStream, which the server core asks its I/O layer to execute. */
#ifndef PAKU_SERVER_RUNTIME_JETSTREAM_REQUEST_H
#define PAKU_SERVER_RUNTIME_JETSTREAM_REQUEST_H

#include "common/base/error.h"
#include "proto/format/game_metadata.h"

enum jetstream_operation {
    JETSTREAM_PUBLISH_BATCH, /* JetStream drops it if it has recently stored the same key */
    JETSTREAM_GET_KEY,
    JETSTREAM_PUT_KEY,
    JETSTREAM_SWAP_KEY, /* compare-and-set: it writes only if the key has the given revision */
};

enum jetstream_bucket { BUCKET_OWNERS, BUCKET_WORKERS, BUCKET_COUNT };
/* A key expires this long after its latest write. */
enum { OWNER_KEY_TTL_SECONDS = 15, WORKER_KEY_TTL_SECONDS = 3 };

enum jetstream_status {
    JETSTREAM_OK,
    JETSTREAM_NOT_FOUND,
    JETSTREAM_CONFLICT,
    JETSTREAM_FAILED, /* a write may have taken effect */
};

enum { JETSTREAM_KEY_SIZE = 64 };

/* It must stay valid, and unchanged by its sender, until it completes. */
struct jetstream_request {
    enum jetstream_operation operation;
    enum jetstream_bucket bucket;
    char key[JETSTREAM_KEY_SIZE]; /* for a batch, its message id */
    struct byte_span batch;
    /* A read sets both, and a write sets the revision. That of a missing key is 0. */
    char value[ID_SIZE];
    int64_t revision;

    enum jetstream_status status;
    struct error error; /* with JETSTREAM_FAILED */
    void (*on_complete)(struct jetstream_request *request);
};

#endif
