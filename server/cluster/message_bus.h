/* Sends payloads of any size between servers over NATS. A payload may be lost, but payloads are
 * never reordered.
 *
 * Blocking calls run on a dedicated thread, which also reconnects indefinitely. Call the functions
 * below on the event loop thread. */
#ifndef PAKU_SERVER_CLUSTER_MESSAGE_BUS_H
#define PAKU_SERVER_CLUSTER_MESSAGE_BUS_H

#include "server/cluster/nats_connector.h"
#include "server/runtime/log.h"
#include "server/stream/cluster_message.h"

#include <stdatomic.h>
#include <uv.h>

/* Everything that these fields point to must outlive the bus. */
struct message_bus_options {
    uv_loop_t *loop;
    struct log *log;
    struct nats_connector_options nats;
    const char *subject_prefix; /* the first token of every subject; at most 64 characters */
};

/* Called on the event loop thread. The callee may move the contents out of payload. */
typedef void message_bus_receive_cb(void *user_data, struct subject subject,
                                    struct buffer *payload);

/* Returns null if the options are invalid. Does not wait for the connection. */
[[nodiscard]] struct message_bus *message_bus_open(const struct message_bus_options *options,
                                                   message_bus_receive_cb *on_message,
                                                   void *user_data, struct error *error);

/* Takes ownership of the contents of payload. */
void message_bus_publish(struct message_bus *bus, struct subject subject, struct buffer *payload);

/* A subscription persists across reconnections. Calls for one subject must alternate. */
void message_bus_set_subscription(struct message_bus *bus, struct subject subject,
                                  bool is_subscribed);

/* A connection that stays valid, although it may be closed, until it is released. */
struct shared_connection {
    natsConnection *connection;
    atomic_int reference_count;
};
/* These two may be called on any thread. The first returns null while the bus is disconnected.
 * Release every connection before draining the bus. */
[[nodiscard]] struct shared_connection *message_bus_acquire_connection(struct message_bus *bus);
void shared_connection_release(struct shared_connection *shared);

/* Starts to send the queued payloads and disconnect. Call it until it returns true. */
bool message_bus_drain(struct message_bus *bus);

/* Blocks until the bus is drained. The loop must run once more to free it. */
void message_bus_close(struct message_bus *bus);

#endif
