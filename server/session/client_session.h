/* One client's connection to the server core: handshake, rate limits and message dispatch. */
#ifndef PAKU_SERVER_SESSION_CLIENT_SESSION_H
#define PAKU_SERVER_SESSION_CLIENT_SESSION_H

#include "server/session/client_state.h"

/* connection is passed to the core's callbacks. rate_limit_entry must outlive the session. */
struct client_session *client_session_new(struct server_core *core, void *connection,
                                          struct rate_limit_entry *rate_limit_entry,
                                          struct timestamp now);
/* For a connection that another server relays. */
struct client_session *client_session_new_relayed(struct server_core *core,
                                                  struct client_output output,
                                                  struct rate_limit_entry *rate_limit_entry,
                                                  int64_t connected_at_ns, redirect_cb *redirect);
/* Interrupts the game that the client plays. */
void client_session_free(struct client_session *session, struct timestamp now);

void client_session_receive_message(struct client_session *session, struct byte_span bytes,
                                    struct timestamp now);
/* For a relayed session. */
void client_session_receive_call(struct client_session *session,
                                 const struct relayed_call *relayed);
struct client_state *client_session_get_state(struct client_session *session);

/* For the sessions that this server relays to others. */
extern const struct relay_front_callbacks CLIENT_RELAY_CALLBACKS;

/* Call it for a WebSocket pong. */
void client_session_record_activity(struct client_session *session, struct timestamp now);

/* Ends the client's game, sends the error, and closes the connection. */
void client_session_kick(struct client_session *session, const struct error *error,
                         struct timestamp now);

/* Charges a message to the client's limits. Past a limit, kicks the client and returns false. */
bool client_session_charge_rate_limit(struct client_session *session, unsigned weight,
                                      struct timestamp now);

/* Call it periodically. Closes the connection after the handshake timeout or the idle timeout. */
void client_session_check_idle_timeout(struct client_session *session, struct timestamp now);

#endif
