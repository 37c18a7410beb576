/* Selects the game for a WATCH target among those of all game servers. A server's clients share one
 * query for each target, and its result is cached briefly. */
#ifndef PAKU_SERVER_STREAM_GAME_LOOKUP_H
#define PAKU_SERVER_STREAM_GAME_LOOKUP_H

#include "server/stream/stream_replica.h"

/* Initialize replicas, and zero the rest. */
struct lookup_table {
    struct replica_table replicas;
    struct game_lookup *by_target;
};

/* These two are as in struct stream_source_operations. */
void lookup_table_watch_game(struct lookup_table *table, struct stream_client *client,
                             const char *target, const char *own_game_id);
void lookup_table_switch_to_best_game(struct lookup_table *table, struct stream_client *client);

/* Repeats and expires lookups, and updates the replicas. */
void lookup_table_update(struct lookup_table *table);

static inline bool lookup_table_needs_ticks(const struct lookup_table *table)
{
    return table->by_target || table->replicas.by_game_id;
}

/* Also clears the replicas. */
void lookup_table_clear(struct lookup_table *table);

/* Encodes the response to QUERY_WATCH_TARGET. Without a game, the response is empty. */
void game_lookup_write_response(struct buffer *response, struct game_list_entry game);

#endif
