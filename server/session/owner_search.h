/* The steps that find the server for a client's call in a cluster. Each one forwards the call to
 * another server, fails it, or continues with a callback. The client must have no pending request.
 */
#ifndef PAKU_SERVER_SESSION_OWNER_SEARCH_H
#define PAKU_SERVER_SESSION_OWNER_SEARCH_H

#include "server/session/client_state.h"

/* Calls on_unowned if every other server has responded that it does not have the game or room. */
void owner_search_query_servers(struct client_state *client, const struct join_call *call,
                                enum query_type type, const char *id,
                                void (*on_unowned)(struct client_state *client,
                                                   const struct join_call *call));

/* Calls on_claimed if this server has obtained the key. */
void owner_search_claim_key(struct client_state *client, const struct join_call *call,
                            enum owner_key key, const char *id,
                            void (*on_claimed)(struct client_state *client,
                                               const struct join_call *call,
                                               const struct claim_result *claim));

/* owner_id is another server. */
void owner_search_forward_call(struct client_state *client, const struct join_call *call,
                               const char *owner_id);

/* If this server is draining, it forwards the call to one that is not, and returns true. */
bool owner_search_forward_if_draining(struct client_state *client, const struct join_call *call);

/* Returns true if a call that a server has not answered is worth repeating here. */
bool owner_search_can_await_failover(const struct client_state *client);

/* Closes the connection unless the client has another game or room. A player who was playing then
 * reconnects, and the load balancer may choose the owner itself. */
void owner_search_fail_call(struct client_state *client, const struct join_call *call);

#endif
