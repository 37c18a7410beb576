#include "server/stream/upstream.h"

bool upstream_receive_status(struct upstream *upstream, struct byte_span encoded)
{
    struct primary_status status;

    if (!primary_status_read(encoded, &status)) {
        return false;
    }
    if (!upstream->is_reachable) {
        core_context_log(upstream->context, "the primary at %s answers", status.url);
    }
    upstream->status = status;
    upstream->context->workers = status.workers;
    upstream->is_reachable = true;
    upstream->last_received_ns = upstream->context->now.monotonic_ns;
    return true;
}

void upstream_update(struct upstream *upstream)
{
    const int64_t now_ns = upstream->context->now.monotonic_ns;
    const int64_t interval_ns =
        upstream->is_reachable ? HEARTBEAT_INTERVAL_NS : CLUSTER_RETRY_DELAY_NS;

    if (now_ns - upstream->last_heartbeat_ns >= interval_ns) {
        upstream->last_heartbeat_ns = now_ns;
        core_context_publish(upstream->context, make_node_subject(PRIMARY_NODE_ID),
                             &(struct cluster_message){.type = upstream->heartbeat_type});
    }
    if (upstream->is_reachable &&
        core_context_get_elapsed_ns(upstream->context, upstream->last_received_ns) >
            UPSTREAM_TIMEOUT_NS) {
        upstream->is_reachable = false;
        core_context_log(upstream->context, "the primary does not answer");
    }
}
