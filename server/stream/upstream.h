/* An edge's or a worker's view of the primary: its heartbeats, and the status that they fetch. */
#ifndef PAKU_SERVER_STREAM_UPSTREAM_H
#define PAKU_SERVER_STREAM_UPSTREAM_H

#include "server/stream/core_context.h"
#include "server/stream/primary_status.h"

/* Initialize context and heartbeat_type, and zero the rest. */
struct upstream {
    struct core_context *context;
    enum cluster_message_type heartbeat_type;
    bool is_reachable;
    int64_t last_heartbeat_ns, last_received_ns;
    struct primary_status status; /* the latest; zeroed before the first */
};

/* Also sets context->workers. Returns false if the encoded status is malformed. */
[[nodiscard]] bool upstream_receive_status(struct upstream *upstream, struct byte_span encoded);

/* Sends a heartbeat if one is due, and detects a timeout. */
void upstream_update(struct upstream *upstream);

#endif
