/* Keeps the lobby and the games in line with the tournaments in the database: it reserves a room
 * for each open pairing, reports who is in it, and ends attempts whose overtime is over. It has no
 * state that a restart could lose. With workers, each server has one, which reserves only the rooms
 * that are requested there. Performs no I/O. */
#ifndef PAKU_SERVER_LOBBY_TOURNAMENT_DIRECTOR_H
#define PAKU_SERVER_LOBBY_TOURNAMENT_DIRECTOR_H

#include "server/lobby/lobby.h"

/* Sets lobby->director. lobby must outlive the director. */
void tournament_director_create(struct lobby *lobby);
/* No further commit may be reported. */
void tournament_director_free(struct tournament_director *director);

/* Call it after each batch. It queues a sync if one is needed. */
void tournament_director_update(struct tournament_director *director);

/* Reserves the room, if an open pairing has this code, before later storage requests complete. */
void tournament_director_request_room(struct tournament_director *director, const char *code);

#endif
