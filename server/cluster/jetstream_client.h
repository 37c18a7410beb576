/* Executes JetStream requests in order, on libuv's thread pool. Call the functions on the event
 * loop thread. */
#ifndef PAKU_SERVER_CLUSTER_JETSTREAM_CLIENT_H
#define PAKU_SERVER_CLUSTER_JETSTREAM_CLIENT_H

#include "server/cluster/message_bus.h"
#include "server/runtime/jetstream_request.h"

/* Everything that these fields point to must outlive the client. */
struct jetstream_client_options {
    uv_loop_t *loop;
    struct message_bus *bus;
    const char *prefix, *node_id;
    /* The primary creates the stream and the buckets with this many replicas. It is 0 on a worker.
     */
    uint32_t replica_count;
    void (*on_complete)(void *user_data, struct jetstream_request *request);
    void *user_data;
};

/* It contacts JetStream only for a request. */
struct jetstream_client *jetstream_client_new(const struct jetstream_client_options *options);
/* It must be drained. */
void jetstream_client_free(struct jetstream_client *client);

void jetstream_client_submit(struct jetstream_client *client, struct jetstream_request *request);

/* Fails all further requests, and releases the connection. Call it until it returns true. */
bool jetstream_client_drain(struct jetstream_client *client);

#endif
