/* Connects the core of a worker or of a primary to the other game servers: batches, liveness,
 * ownership, relayed sessions and draining. Performs no I/O. See docs/cluster.md. */
#ifndef PAKU_SERVER_SESSION_CLUSTER_NODE_H
#define PAKU_SERVER_SESSION_CLUSTER_NODE_H

#include "server/session/server_core.h"
#include "server/worker/batch_sender.h"

/* Both arguments must outlive the node. A primary gets its workers from storage first, in the
 * core's context. */
struct cluster_node *cluster_node_new(struct server_core *core, struct rate_limiter *rate_limiter);
/* All sessions must be freed, and all JetStream requests completed. Free the core afterwards. */
void cluster_node_free(struct cluster_node *node);

/* Takes the place of server_core_receive_cluster_message(). */
void cluster_node_receive_message(struct cluster_node *node, struct byte_span bytes,
                                  struct timestamp now);
/* For the primary. As batch_receiver_queue_batch(). */
void cluster_node_receive_batch(struct cluster_node *node, struct buffer *batch,
                                uint64_t delivery_number, struct timestamp now);
void cluster_node_complete_request(struct cluster_node *node, struct jetstream_request *request,
                                   struct timestamp now);

/* Call it after other calls into the core or the node, before waiting for I/O. Returns when to call
 * it next, or INT64_MAX. */
int64_t cluster_node_update(struct cluster_node *node, struct timestamp now);

/* For a worker. It sends new rooms elsewhere, and gives up its own as their matches end. */
void cluster_node_start_drain(struct cluster_node *node, struct timestamp now);
/* Returns true once a shutdown would interrupt nobody. */
bool cluster_node_is_drained(const struct cluster_node *node);

/* Takes the place of server_core_shut_down(). A worker's last batch orphans its games. */
void cluster_node_shut_down(struct cluster_node *node, struct timestamp now);
/* Ends all relayed sessions. Call it when storage is drained, before the last messages are sent. */
void cluster_node_close_links(struct cluster_node *node);

struct cluster_node_status {
    /* Why this server cannot save games or use JetStream; null if it can. It is valid until the
     * next call into the node. */
    const char *problem;
    bool is_draining;
    size_t worker_count;
    size_t outgoing_relay_count, incoming_relay_count; /* sessions */
    struct batch_sender_stats batches;                 /* zeroed on the primary */
    uint64_t received_batch_count;
    uint32_t failure_count; /* how often this worker has been marked as down */
};
struct cluster_node_status cluster_node_get_status(const struct cluster_node *node);

#endif
