#include "server/stream/game_order.h"

#include <stdlib.h>
#include <string.h>

int compare_game_list_entries(struct game_list_entry a, struct game_list_entry b)
{
    const uint32_t score_a = game_metadata_get_best_score(a.metadata);
    const uint32_t score_b = game_metadata_get_best_score(b.metadata);

    if (a.is_paused != b.is_paused) {
        return a.is_paused - b.is_paused;
    }
    if (a.metadata->is_bot != b.metadata->is_bot) {
        return a.metadata->is_bot - b.metadata->is_bot;
    }
    if (score_a != score_b) {
        return score_a < score_b ? 1 : -1;
    }
    return strcmp(a.metadata->id, b.metadata->id);
}

static int compare_entry_pointers(const void *left, const void *right)
{
    return compare_game_list_entries(*(const struct game_list_entry *)left,
                                     *(const struct game_list_entry *)right);
}

void sort_game_list_entries(struct game_list_entry *entries, size_t entry_count)
{
    qsort(entries, entry_count, sizeof *entries, compare_entry_pointers);
}
