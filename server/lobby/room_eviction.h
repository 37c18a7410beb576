/* Moves rooms off a worker. It closes their occupants' connections without a message, so that they
 * reconnect. Unless a room has been transferred, the first player recreates it. */
#ifndef PAKU_SERVER_LOBBY_ROOM_EVICTION_H
#define PAKU_SERVER_LOBBY_ROOM_EVICTION_H

#include "server/lobby/lobby.h"
#include "server/stream/cluster_query.h"

/* For a worker that has been down: its matches are void, and its rooms may exist elsewhere. */
void lobby_evict_all_rooms(struct lobby *lobby);

/* For a room that was created under a key. JetStream may have lost the key meanwhile, so this asks
 * the other servers, and evicts the room if one of them has the same code. */
void lobby_evict_room_if_duplicate(struct lobby *lobby, const char *code,
                                   struct query_table *queries);

/* Call it periodically on a draining worker. It starts no more matches, and evicts each room whose
 * players have had time to see its last result. A QUERY_ROOM_TRANSFER, with the arguments of
 * room_transfer.h, takes the room to another server. */
void lobby_drain_rooms(struct lobby *lobby, struct query_table *queries);

#endif
