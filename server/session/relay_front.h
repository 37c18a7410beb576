/* Relays this server's clients to the servers that have their games and rooms. Performs no I/O. */
#ifndef PAKU_SERVER_SESSION_RELAY_FRONT_H
#define PAKU_SERVER_SESSION_RELAY_FRONT_H

#include "server/session/join_call.h"
#include "server/stream/client_output.h"

#include <sys/queue.h>

/* Embedded in a client's state. Set output, and zero the rest. */
struct relay_client {
    const struct client_output *output;
    struct front_session *current; /* has its game or room; may be null */
    struct front_session *pending; /* replaces current if its call succeeds; may be null */
    int64_t detached_at_ns;
};

struct relay_front_callbacks {
    /* A call has succeeded. The client must leave what it has on this server. */
    void (*on_attached)(struct relay_client *client);
    /* The owner has sent the call on to relayed->owner_id. */
    void (*on_redirect)(struct relay_client *client, const struct relayed_call *relayed);
    /* The link has failed before the call's result arrived. */
    void (*on_call_failed)(struct relay_client *client, const struct join_call *call);
};

/* Initialize context and callbacks, and zero the rest. */
struct relay_front {
    struct core_context *context;
    const struct relay_front_callbacks *callbacks;
    LIST_HEAD(, front_link) links;
    size_t session_count;
};

/* The client must have no pending call. */
void relay_front_send_call(struct relay_front *front, struct relay_client *client,
                           const struct relayed_call *relayed);

/* message has the type CLUSTER_RELAY_FROM_OWNER. */
void relay_front_handle_message(struct relay_front *front, const struct cluster_message *message);
/* Sends what has been relayed, and closes links that have timed out or are unused. */
void relay_front_update(struct relay_front *front);

/* Disconnects the clients that a reconnect would not interrupt. */
void relay_front_disconnect_movable_clients(struct relay_front *front);
/* Disconnects all clients. */
void relay_front_close_links(struct relay_front *front);

bool relay_client_has_pending_call(const struct relay_client *client);
/* These two require client->current. */
void relay_client_forward_message(const struct relay_client *client, struct byte_span message);
void relay_client_forward_pong(const struct relay_client *client);

/* These do nothing without such a session. Unless is_final is set, the owner keeps the client's
 * game or seat. */
void relay_client_cancel_call(struct relay_client *client);
void relay_client_leave_owner(struct relay_client *client, bool is_final);

#endif
