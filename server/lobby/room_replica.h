/* A server's replicas of the rooms that its spectators watch and that other servers host. Each is a
 * room stream like the owner's, so this server itself serves snapshots, slow spectators and the
 * clock. Performs no I/O. */
#ifndef PAKU_SERVER_LOBBY_ROOM_REPLICA_H
#define PAKU_SERVER_LOBBY_ROOM_REPLICA_H

#include "server/lobby/room_entry.h"
#include "server/stream/cluster_query.h"

enum { MAX_EDGE_ROOM_SPECTATORS = 10000 }; /* in all the replicas of one server */

/* Initialize queries and lobby, and zero the rest. */
struct room_replicas {
    struct query_table *queries;
    struct lobby *lobby; /* null on an edge */
    struct room_replica *by_code;
    size_t spectator_count, waiting_count;
};

/* Embedded in a client's state. Set the first three fields and receiver.output, and zero the rest.
 */
struct replica_spectator {
    struct rate_limit_entry *rate_limit_entry;
    struct room_occupant *occupant; /* of the same client, for a room that moves to this server */
    /* Called just before it enters a room. It must leave its current game. */
    void (*before_enter)(struct replica_spectator *spectator);
    struct room_receiver receiver;
    struct room_replica *replica;           /* null unless it is in a room */
    struct room_replica *requested_replica; /* null unless it waits for the owner */
    LIST_ENTRY(replica_spectator) waiting_entry;
    int64_t detached_at_ns;
};

/* Handles ROOM_WATCH. After a success, the spectator is sent ROOM_ENTERED or an error, now or when
 * the other servers have responded. It stays in its current room until ROOM_ENTERED. */
[[nodiscard]] bool room_replicas_watch_room(struct room_replicas *replicas,
                                            struct replica_spectator *spectator,
                                            const char *typed_code, struct entry_error *error);

/* message is a snapshot, an update or CLUSTER_ROOM_NOT_FOUND. */
void room_replicas_handle_message(struct room_replicas *replicas,
                                  const struct cluster_message *message);

/* Serves the spectators, renews subscriptions, and closes replicas that are unwatched or have timed
 * out. The spectators of a room that has been recreated on this server move to that room. Call it
 * once per frame. */
void room_replicas_update(struct room_replicas *replicas);

void room_replicas_clear(struct room_replicas *replicas);

/* Handles any message from a client but ROOM_JOIN and ROOM_WATCH. */
void replica_spectator_receive_message(struct replica_spectator *spectator,
                                       const struct room_message *message);

/* Cancels a ROOM_WATCH that is unanswered, if there is one. Its guess stays charged. */
void replica_spectator_cancel_request(struct replica_spectator *spectator);

/* These cancel the spectator's request and remove it from its room, if it has either. Only the
 * second sends EXIT_LEFT. */
void replica_spectator_disconnect(struct replica_spectator *spectator);
void replica_spectator_leave_room(struct replica_spectator *spectator);

#endif
