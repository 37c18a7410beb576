#include "server/stream/edge_source.h"

#include "common/base/memory.h"
#include "server/stream/game_lookup.h"

#include <stdlib.h>

enum { FRAMES_PER_TIMEOUT_CHECK = 4 };

struct edge_source {
    struct stream_source source;
    struct upstream *upstream;
    struct lookup_table lookups;
    unsigned frame_count;
};

static struct edge_source *get_edge(const struct stream_source *source)
{
    return CONTAINER_OF(source, struct edge_source, source);
}

static void watch_game(struct stream_source *source, struct stream_client *client,
                       const char *target, const char *own_game_id)
{
    lookup_table_watch_game(&get_edge(source)->lookups, client, target, own_game_id);
}

static void switch_to_best_game(struct stream_source *source, struct stream_client *client)
{
    lookup_table_switch_to_best_game(&get_edge(source)->lookups, client);
}

static void receive_cluster_message(struct stream_source *source,
                                    const struct cluster_message *message)
{
    if (message->type != CLUSTER_SUBSCRIBE) {
        replica_table_handle_message(&get_edge(source)->lookups.replicas, message);
    }
}

/* An edge always sends heartbeats. */
static bool needs_ticks(const struct stream_source *)
{
    return true;
}

static void update_source(struct stream_source *source)
{
    struct edge_source *edge = get_edge(source);

    if (edge->frame_count++ % FRAMES_PER_TIMEOUT_CHECK == 0) {
        upstream_update(edge->upstream);
        lookup_table_update(&edge->lookups);
    }
}

static void free_source(struct stream_source *source)
{
    struct edge_source *edge = get_edge(source);

    lookup_table_clear(&edge->lookups);
    free(edge);
}

struct stream_source *edge_source_new(struct spectator_queue *spectator_queue,
                                      struct upstream *upstream, struct query_table *queries)
{
    static const struct stream_source_operations operations = {
        .watch = watch_game,
        .switch_to_best_game = switch_to_best_game,
        .receive_cluster_message = receive_cluster_message,
        .update = update_source,
        .needs_ticks = needs_ticks,
        .free = free_source,
    };
    struct edge_source *edge = xcalloc(sizeof *edge);

    edge->source.operations = &operations;
    edge->upstream = upstream;
    edge->lookups.replicas =
        (struct replica_table){.queries = queries, .spectator_queue = spectator_queue};
    return &edge->source;
}
