/* The games that this server hosts, as its lookups and replicas see them. */
#ifndef PAKU_SERVER_STREAM_LOCAL_GAMES_H
#define PAKU_SERVER_STREAM_LOCAL_GAMES_H

#include "server/stream/game_order.h"
#include "server/stream/spectator_group.h"

/* Embedded in the implementation's state. */
struct local_games {
    /* Returns the game that a WATCH target selects. Its metadata is null if there is none. */
    struct game_list_entry (*select_game)(struct local_games *games, const char *target,
                                          const char *excluded_game_id);
    bool (*has_game)(struct local_games *games, const char *game_id);
    /* The game must exist, and the spectator must be in no group. */
    void (*add_spectator)(struct local_games *games, const char *game_id,
                          struct spectator *spectator);
};

#endif
