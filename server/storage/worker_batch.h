/* The encoding of a write batch that a worker sends to the primary, and of its outcome: the fields
 * that storage sets. See docs/cluster.md for the rules on versions. */
#ifndef PAKU_SERVER_STORAGE_WORKER_BATCH_H
#define PAKU_SERVER_STORAGE_WORKER_BATCH_H

#include "server/storage/write_batch.h"

enum { WORKER_BATCH_VERSION = 1 };

struct batch_header {
    char worker_id[ID_SIZE];
    int64_t sequence;           /* from 1 */
    int64_t confirmed_sequence; /* the worker has the outcomes up to this one */
    enum worker_state state;    /* after this batch */
    bool is_urgent;             /* someone waits for its outcome */
};

/* An encoded batch is a header followed by a body. */
void worker_batch_write_header(struct buffer *out, const struct batch_header *header);
void worker_batch_write_body(struct buffer *out, const struct write_batch *batch);

/* Returns false if the header is malformed or has another version. */
[[nodiscard]] bool worker_batch_read_header(struct byte_reader *reader,
                                            struct batch_header *header);

/* Must not be moved. */
struct worker_batch {
    struct batch_header header;
    struct write_batch contents; /* owns its checkpoints and requests */
    /* Most checkpoints are only appended to the input journal, so they stay in its encoding. This
     * points into the input. */
    struct byte_span journal_records;
};

/* The requests get now_seconds as their time, so that one clock decides all deadlines. Free batch
 * after a failure too. */
[[nodiscard]] bool worker_batch_read(struct byte_span bytes, int64_t now_seconds,
                                     struct worker_batch *batch);
void worker_batch_free(struct worker_batch *batch);

/* Writes nothing for a batch without requests whose checkpoints have no outcome. */
void worker_batch_write_outcome(struct buffer *out, const struct write_batch *batch);
/* Applies an outcome to the batch that it belongs to. It may be repeated after a failure. */
[[nodiscard]] bool worker_batch_read_outcome(struct byte_span bytes, struct write_batch *batch);

#endif
