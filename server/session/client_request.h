/* What a client's requests have in common: their checks, their way through storage, and their
 * errors. */
#ifndef PAKU_SERVER_SESSION_CLIENT_REQUEST_H
#define PAKU_SERVER_SESSION_CLIENT_REQUEST_H

#include "server/session/client_state.h"

/* Checks that this server hosts games and that the token is valid, and computes its digest. */
[[nodiscard]] bool client_request_hash_token(const struct client_state *client, const char *token,
                                             struct digest *digest, struct error *error);

/* Sends ERROR on failure. */
[[nodiscard]] bool client_request_check_password(const struct client_state *client);

[[nodiscard]] bool client_request_check_idle(const struct client_state *client,
                                             struct error *error);
/* These also check that the client is idle, and charge it one start. The second requires healthy
 * storage and, unless name is null, a name that is not a server bot's. */
[[nodiscard]] bool client_request_admit_read(const struct client_state *client,
                                             struct error *error);
[[nodiscard]] bool client_request_admit_write(const struct client_state *client,
                                              const struct player_name *name, struct error *error);

/* Makes request the client's pending one. Set its on_complete, and the type and parameters of its
 * storage request. pending_game, which may be null, waits for capacity first. */
void client_request_submit(struct client_state *client, struct client_request *request,
                           struct hosted_game *pending_game);

/* Returns true if the request was granted. Otherwise it sends the reason to a client that waits. */
bool client_request_check_result(const struct client_request *request, bool is_committed);

void client_request_send_error(const struct client_state *client, const struct error *error);

#endif
