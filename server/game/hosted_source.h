/* The stream source of a game server. It streams the server's own games and replicas of the others'
 * to its spectators, and answers the other servers' lookups and subscriptions. */
#ifndef PAKU_SERVER_GAME_HOSTED_SOURCE_H
#define PAKU_SERVER_GAME_HOSTED_SOURCE_H

#include "server/game/game_registry.h"
#include "server/stream/cluster_query.h"
#include "server/stream/stream_source.h"

/* Release the source with its free operation. */
struct stream_source *hosted_source_new(struct spectator_queue *spectator_queue,
                                        struct query_table *queries, struct game_registry *registry,
                                        const char *server_id);

/* For QUERY_WATCH_TARGET, whose argument is the target, as a string. */
void hosted_source_respond_to_lookup(struct game_registry *registry, struct byte_reader *arguments,
                                     struct buffer *response);

#endif
