/* Where spectators get their games. A game server streams its own and replicas of the others'
 * (server/game/hosted_source.h), and an edge only replicas (edge_source.h). */
#ifndef PAKU_SERVER_STREAM_STREAM_SOURCE_H
#define PAKU_SERVER_STREAM_STREAM_SOURCE_H

#include "server/stream/spectator_group.h"

/* A client as a stream source sees it. */
struct stream_client {
    struct spectator spectator;
    /* Called just before the client joins a group. It must leave its current game. */
    void (*before_attach)(struct stream_client *client);
    /* A source that cannot answer at once keeps the client in a list meanwhile. */
    enum pending_lookup { LOOKUP_NONE, LOOKUP_FOR_WATCH, LOOKUP_FOR_NEXT_GAME } pending_lookup;
    LIST_ENTRY(stream_client) lookup_entry;
    char own_game_id[ID_SIZE]; /* which the pending lookup must not select; may be empty */
};

static inline void stream_client_cancel_lookup(struct stream_client *client)
{
    if (client->pending_lookup != LOOKUP_NONE) {
        client->pending_lookup = LOOKUP_NONE;
        LIST_REMOVE(client, lookup_entry);
    }
}

/* Embedded in each implementation's state. */
struct stream_source {
    const struct stream_source_operations *operations;
    char server_id[ID_SIZE];        /* the primary's; empty until this server has heard from it */
    char game_server_url[URL_SIZE]; /* where to play instead; empty except on an edge */
};

struct stream_source_operations {
    /* Attaches the client to the game that a WATCH target selects, now or later, or sends it an
     * error. own_game_id, which may be empty, is never selected. */
    void (*watch)(struct stream_source *source, struct stream_client *client, const char *target,
                  const char *own_game_id);
    /* Moves the client to the best game, if spectator_should_switch_game() agrees. */
    void (*switch_to_best_game)(struct stream_source *source, struct stream_client *client);
    /* message has the type CLUSTER_SUBSCRIBE, CLUSTER_STREAM_UPDATE or CLUSTER_STREAM_END. */
    void (*receive_cluster_message)(struct stream_source *source,
                                    const struct cluster_message *message);
    /* Called once per frame, while needs_ticks() or anything else keeps the server awake. */
    void (*update)(struct stream_source *source);
    bool (*needs_ticks)(const struct stream_source *source);
    void (*free)(struct stream_source *source);
};

#endif
