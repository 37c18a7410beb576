/* Handles the requests with which a player proves a name: to start a game, and for codes. */
#ifndef PAKU_SERVER_SESSION_AUTHENTICATION_H
#define PAKU_SERVER_SESSION_AUTHENTICATION_H

#include "server/session/client_state.h"

/* message is PLAY, CREATE_CODE, RECOVERY_CODE or REDEEM. The client is sent a response or an error,
 * now or after a commit. */
void authentication_handle_message(struct client_state *client, const struct message *message);

#endif
