/* Handles REJOIN: attaches the player to its game, or sends the result of one that has ended. In a
 * cluster it finds the game's server, and adopts the game if that server is down. */
#ifndef PAKU_SERVER_SESSION_GAME_REJOIN_H
#define PAKU_SERVER_SESSION_GAME_REJOIN_H

#include "server/session/client_state.h"

/* The client is sent a response or an error, now or later. */
void game_rejoin_handle_message(struct client_state *client, const struct rejoin_request *rejoin);
void game_rejoin_handle_call(struct client_state *client, const struct join_call *call);

#endif
