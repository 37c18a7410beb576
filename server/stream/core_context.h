/* The environment of the server core: the current time, and the callbacks that do its I/O. */
#ifndef PAKU_SERVER_STREAM_CORE_CONTEXT_H
#define PAKU_SERVER_STREAM_CORE_CONTEXT_H

#include "server/runtime/jetstream_request.h"
#include "server/runtime/timestamp.h"
#include "server/runtime/work_item.h"
#include "server/runtime/worker_list.h"
#include "server/stream/cluster_message.h"

#include <string.h>

struct write_batch;

/* No callback may call back into the core before it returns. */
struct core_callbacks {
    void *user_data;
    /* Sends or queues a message. */
    void (*send)(void *connection, struct byte_span message);
    /* Returns false while earlier messages are still queued. */
    bool (*is_writable)(void *connection);
    /* Hints that the next send is to this connection. May be null. */
    void (*prefetch)(void *connection);
    /* Sends a WebSocket ping. Call client_session_record_activity() for the pong. */
    void (*ping)(void *connection);
    void (*close)(void *connection);
    /* Starts committing a batch; call server_core_on_commit() afterwards. At most one is in flight.
     */
    void (*write_batch)(void *user_data, struct write_batch *batch);
    void (*queue_work)(void *user_data, struct work_item *item);
    void (*log)(void *user_data, const char *line);
    /* These two are used only in a cluster. Delivery is not guaranteed. */
    void (*publish)(void *user_data, struct subject subject, struct byte_span message);
    void (*set_subscription)(void *user_data, struct subject subject, bool is_subscribed);
    /* These two are used only with workers. Requests are executed in order; call
     * cluster_node_complete_request() after each. */
    void (*submit_request)(void *user_data, struct jetstream_request *request);
    /* Removes the batches up to this one, as given to cluster_node_receive_batch(), from JetStream.
     */
    void (*acknowledge_batches)(void *user_data, uint64_t delivery_number);
};

struct core_context {
    struct core_callbacks callbacks;
    struct timestamp now;
    /* When the event loop last resumed after a stall. Timeouts count from no earlier than this. */
    int64_t stall_end_ns;
    struct buffer encode_buffer; /* reused for each outgoing message */
    char node_id[ID_SIZE];       /* empty outside a cluster */
    struct worker_list workers;
    struct worker_list previous_workers; /* as of core_context_detect_worker_loss() */
    int64_t failover_end_ns;
};

PRINTF_LIKE(2) void core_context_log(const struct core_context *context, const char *format, ...);
/* Sets message->sender_id. */
void core_context_publish(struct core_context *context, struct subject subject,
                          struct cluster_message *message);
void core_context_send_envelope(struct core_context *context, const char *node_id,
                                enum cluster_message_type type, struct envelope envelope);
void core_context_set_subscription(const struct core_context *context, struct subject subject,
                                   bool is_subscribed);

/* Returns true if other servers may have games and rooms. */
static inline bool core_context_has_peers(const struct core_context *context)
{
    return context->workers.worker_count > 0 ||
           (context->node_id[0] && strcmp(context->node_id, PRIMARY_NODE_ID) != 0);
}

/* Call it whenever context->workers may have changed. */
void core_context_detect_worker_loss(struct core_context *context);

/* Returns true for a while after a worker has left the list. A game that no server has may then
 * still be adopted, when its player reconnects. */
static inline bool core_context_is_in_failover(const struct core_context *context)
{
    return context->now.monotonic_ns < context->failover_end_ns;
}

/* Returns the time since start_ns, or since the last stall if that is shorter. */
static inline int64_t core_context_get_elapsed_ns(const struct core_context *context,
                                                  int64_t start_ns)
{
    return context->now.monotonic_ns - max_i64(start_ns, context->stall_end_ns);
}

#endif
