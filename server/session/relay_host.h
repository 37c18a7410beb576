/* Runs the sessions that other servers relay to this one, as if their clients were connected here.
 * Performs no I/O. */
#ifndef PAKU_SERVER_SESSION_RELAY_HOST_H
#define PAKU_SERVER_SESSION_RELAY_HOST_H

#include "server/session/server_core.h"

/* Both arguments must outlive it. */
struct relay_host *relay_host_new(struct server_core *core, struct rate_limiter *rate_limiter);
/* Its links must be closed. */
void relay_host_free(struct relay_host *host);

/* message has the type CLUSTER_RELAY_TO_OWNER. */
void relay_host_handle_message(struct relay_host *host, const struct cluster_message *message);
/* Sends what the sessions have produced, and closes links that have timed out. */
void relay_host_update(struct relay_host *host);
/* Interrupts all sessions. */
void relay_host_close_links(struct relay_host *host);

bool relay_host_has_links(const struct relay_host *host);
size_t relay_host_get_session_count(const struct relay_host *host);

#endif
