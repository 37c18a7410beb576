/* Connects a server to the others through NATS. It routes incoming messages by subject, proxied
 * HTTP to callbacks and the rest to the server core, and does the cluster node's work on JetStream.
 * See docs/cluster.md and docs/edges.md. */
#ifndef PAKU_SERVER_CLUSTER_CLUSTER_H
#define PAKU_SERVER_CLUSTER_CLUSTER_H

#include "server/cluster/message_bus.h"
#include "server/runtime/tick_loop.h"
#include "server/session/cluster_node.h"

struct cluster_callbacks {
    void *user_data;
    /* Called on the primary. */
    void (*on_http_request)(void *user_data, struct byte_span payload);
    /* Called on the others. The callee may move the contents out of payload. */
    void (*on_http_response)(void *user_data, struct buffer *payload);
};

struct cluster_options {
    struct message_bus_options bus;
    uint32_t replica_count;     /* in JetStream */
    const char *advertised_url; /* to which edges redirect players */
    struct server_core *core;
    struct cluster_node *node; /* null on an edge */
    struct tick_loop *tick_loop;
    struct cluster_callbacks callbacks;
};

/* Must not be moved. A zero-initialized cluster is standalone, and discards outgoing messages. */
struct cluster {
    struct cluster_options options;
    struct message_bus *bus;            /* null if standalone */
    struct jetstream_client *jetstream; /* null if standalone or drained, and on an edge */
    struct batch_consumer *consumer;    /* null except on a primary that has needed JetStream */
    char node_id[ID_SIZE];              /* random for each process; unused on the primary */
};

/* Does not wait for the connection. A primary with no NATS URL stays standalone. */
[[nodiscard]] bool cluster_join(struct cluster *cluster, const struct cluster_options *options,
                                struct error *error);

/* Starts to send the queued messages and disconnect. Call it until it returns true. */
bool cluster_drain(struct cluster *cluster);

/* Makes the cluster standalone. It must be drained, unless the loop has not run yet. The loop must
 * run once more. */
void cluster_leave(struct cluster *cluster);

void cluster_publish(struct cluster *cluster, struct subject subject, struct byte_span message);
void cluster_set_subscription(struct cluster *cluster, struct subject subject, bool is_subscribed);

/* As in struct core_callbacks. */
void cluster_submit_request(struct cluster *cluster, struct jetstream_request *request);
void cluster_acknowledge_batches(struct cluster *cluster, uint64_t delivery_number);

/* These take ownership of the contents of payload. */
void cluster_send_http_request(struct cluster *cluster, struct buffer *payload);
void cluster_send_http_response(struct cluster *cluster, const char *edge_id,
                                struct buffer *payload);

#endif
