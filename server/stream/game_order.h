/* Orders live games by how worthwhile they are to watch. */
#ifndef PAKU_SERVER_STREAM_GAME_ORDER_H
#define PAKU_SERVER_STREAM_GAME_ORDER_H

#include "proto/format/game_metadata.h"

struct game_list_entry {
    const struct game_metadata *metadata;
    unsigned spectator_count;
    bool is_paused;
};

/* Returns a negative number if a is the better game to watch: running before paused, people before
 * bots, and then by score. */
int compare_game_list_entries(struct game_list_entry a, struct game_list_entry b);

/* Sorts from the best game to the worst. */
void sort_game_list_entries(struct game_list_entry *entries, size_t entry_count);

#endif
