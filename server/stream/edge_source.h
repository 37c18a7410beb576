/* The stream source of an edge, which replicates the game servers' games on demand. */
#ifndef PAKU_SERVER_STREAM_EDGE_SOURCE_H
#define PAKU_SERVER_STREAM_EDGE_SOURCE_H

#include "server/stream/cluster_query.h"
#include "server/stream/stream_source.h"
#include "server/stream/upstream.h"

/* Release the source with its free operation. */
struct stream_source *edge_source_new(struct spectator_queue *spectator_queue,
                                      struct upstream *upstream, struct query_table *queries);

#endif
