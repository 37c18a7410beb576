/* Handles ROOM_JOIN: authenticates the player, and seats it. In a cluster it finds the room's
 * server first, or claims the right to create the room. */
#ifndef PAKU_SERVER_SESSION_ROOM_JOIN_H
#define PAKU_SERVER_SESSION_ROOM_JOIN_H

#include "server/session/client_state.h"

/* The client is sent a response or an error, now or later. */
void room_join_handle_message(struct client_state *client, const struct join_request *join);
void room_join_handle_call(struct client_state *client, const struct join_call *call);

/* Moves every player who waits for a quick match to the server that pairs them now. */
void room_join_move_searching_players(struct lobby *lobby, const char *owner_id);

#endif
