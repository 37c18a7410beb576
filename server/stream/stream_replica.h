/* A server's replicas of the games that its spectators watch and that other servers host. */
#ifndef PAKU_SERVER_STREAM_STREAM_REPLICA_H
#define PAKU_SERVER_STREAM_STREAM_REPLICA_H

#include "server/stream/cluster_query.h"
#include "server/stream/local_games.h"
#include "server/stream/stream_source.h"

/* Initialize all but by_game_id, and zero that. */
struct replica_table {
    struct query_table *queries;
    struct local_games *local_games; /* null on an edge */
    struct spectator_queue *spectator_queue;
    struct stream_replica *by_game_id;
};

bool replica_table_contains(const struct replica_table *table, const char *game_id);

/* Moves the client to a game, and subscribes to that game if necessary. owner_id is empty if it is
 * unknown. */
void replica_table_attach_client(struct replica_table *table, const char *game_id,
                                 const char *owner_id, struct stream_client *client);

/* message has the type CLUSTER_STREAM_UPDATE or CLUSTER_STREAM_END. */
void replica_table_handle_message(struct replica_table *table,
                                  const struct cluster_message *message);

/* Renews subscriptions, and closes replicas that are unwatched or whose games are gone. The
 * spectators of a game that this server has adopted move to that game. */
void replica_table_update(struct replica_table *table);

void replica_table_clear(struct replica_table *table);

#endif
