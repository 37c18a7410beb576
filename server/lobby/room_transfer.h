/* Encodes a room that has no running match, so that another server can continue it: its seats, its
 * host, its removed players, its chat and its last match. */
#ifndef PAKU_SERVER_LOBBY_ROOM_TRANSFER_H
#define PAKU_SERVER_LOBBY_ROOM_TRANSFER_H

#include "server/lobby/lobby.h"

/* room must have no runner, and must not be ROOM_RESERVED. */
void room_transfer_write(struct buffer *out, const struct room *room, const char *successor_id);

/* Creates the room, with all its players disconnected. Does nothing if it is for another successor,
 * is malformed, exists already or exceeds a limit. */
void lobby_receive_room_transfer(struct lobby *lobby, struct byte_span bytes,
                                 struct rate_limiter *rate_limiter);

#endif
