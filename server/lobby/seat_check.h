/* Applies admin commands to seated players: renames, bans, deletions, token resets and the closing
 * of rooms. */
#ifndef PAKU_SERVER_LOBBY_SEAT_CHECK_H
#define PAKU_SERVER_LOBBY_SEAT_CHECK_H

#include "server/lobby/lobby.h"

/* Authenticates every seated player again. One who fails loses the seat. */
void lobby_check_seats(struct lobby *lobby);
void lobby_check_room_seats(struct lobby *lobby, const struct room *room);

#endif
