#include "server/game/game_registry.h"

#include "common/base/memory.h"
#include "common/base/string.h"

static const char *get_game_id(const struct hosted_game *hosted)
{
    return live_game_get_metadata(&hosted->game)->id;
}

struct hosted_game *game_registry_find(const struct game_registry *registry, const char *game_id)
{
    struct hosted_game *hosted = nullptr;

    HASH_FIND_STR(registry->by_id, game_id, hosted);
    return hosted;
}

struct game_list_entry hosted_game_get_list_entry(const struct hosted_game *hosted)
{
    return (struct game_list_entry){live_game_get_metadata(&hosted->game),
                                    game_broadcast_get_spectator_count(&hosted->broadcast),
                                    hosted->game.state != GAME_RUNNING};
}

/* Whenever the candidates reach twice max_count, the worse half is dropped, and the best of that
 * half becomes the threshold for further ones. */
struct game_list_entry *game_registry_list(const struct game_registry *registry, size_t max_count,
                                           size_t *entry_count)
{
    struct game_list_entry *entries = xcalloc(HASH_COUNT(registry->by_id) * sizeof *entries);
    struct game_list_entry threshold = {};

    *entry_count = 0;
    for (const struct hosted_game *hosted = registry->by_id; hosted;
         hosted = game_registry_get_next(hosted)) {
        const struct game_list_entry entry = hosted_game_get_list_entry(hosted);

        if (!hosted_game_is_live(hosted) ||
            (threshold.metadata && compare_game_list_entries(entry, threshold) > 0)) {
            continue;
        }
        entries[(*entry_count)++] = entry;
        if (*entry_count / 2 == max_count) {
            sort_game_list_entries(entries, *entry_count);
            threshold = entries[max_count];
            *entry_count = max_count;
        }
    }
    return entries;
}

bool game_registry_read_next_page(const struct game_registry *registry, struct game_page *page)
{
    const bool is_first_page = !page->next_id[0];
    const struct hosted_game *hosted =
        is_first_page ? registry->by_id : game_registry_find(registry, page->next_id);
    const bool is_position_valid = is_first_page || hosted;

    for (page->entry_count = 0; hosted && page->entry_count < GAME_PAGE_SIZE;
         hosted = game_registry_get_next(hosted)) {
        if (hosted_game_is_live(hosted)) {
            page->entries[page->entry_count++] = hosted_game_get_list_entry(hosted);
        }
    }
    STRING_COPY(page->next_id, hosted ? get_game_id(hosted) : "");
    return is_position_valid;
}

static bool is_better_game(const struct hosted_game *candidate, const struct hosted_game *best)
{
    return !best || compare_game_list_entries(hosted_game_get_list_entry(candidate),
                                              hosted_game_get_list_entry(best)) < 0;
}

static struct name_bucket *get_name_bucket(struct game_registry *registry,
                                           const struct player_name *name)
{
    unsigned hash = 0;

    HASH_VALUE(name->normalized, strlen(name->normalized), hash);
    return &registry->name_buckets[hash % NAME_BUCKET_COUNT];
}

void game_registry_update(struct game_registry *registry, struct hosted_game *hosted)
{
    const struct hosted_game *best = registry->cached_best_game;
    const char *game_id = get_game_id(hosted);
    struct name_bucket *bucket = get_name_bucket(registry, &hosted->game.name);

    if (hosted->hh.tbl) {
        LIST_REMOVE(hosted, name_entry);
    } else {
        HASH_ADD_KEYPTR(hh, registry->by_id, game_id, strlen(game_id), hosted);
    }
    LIST_INSERT_HEAD(bucket, hosted, name_entry);
    if (best && (best == hosted || is_better_game(hosted, best))) {
        game_registry_invalidate_cache(registry);
    }
}

void game_registry_remove(struct game_registry *registry, struct hosted_game *hosted)
{
    if (hosted->hh.tbl) {
        HASH_DEL(registry->by_id, hosted);
        LIST_REMOVE(hosted, name_entry);
    }
    if (registry->cached_best_game == hosted) {
        game_registry_invalidate_cache(registry);
    }
}

/* Ids take precedence, so that a player's choice of name cannot capture another game's link. */
static struct hosted_game *find_by_id_or_name(struct game_registry *registry, const char *target,
                                              const struct hosted_game *excluded)
{
    struct hosted_game *best = game_registry_find(registry, target);

    if (best && best != excluded && hosted_game_can_be_watched(best)) {
        return best;
    }
    const struct player_name name = player_name_from_string(target);
    best = nullptr;
    for (struct hosted_game *hosted = LIST_FIRST(get_name_bucket(registry, &name)); hosted;
         hosted = LIST_NEXT(hosted, name_entry)) {
        if (hosted != excluded && strcmp(name.normalized, hosted->game.name.normalized) == 0 &&
            hosted_game_is_live(hosted) && is_better_game(hosted, best)) {
            best = hosted;
        }
    }
    return best;
}

/* Every automatic spectator asks repeatedly, so they share one search. */
static struct hosted_game *find_best_running_game(struct game_registry *registry,
                                                  const struct hosted_game *excluded)
{
    struct hosted_game *best = registry->cached_best_game;

    if (best && best != excluded) {
        return best;
    }
    best = nullptr;
    for (struct hosted_game *hosted = registry->by_id; hosted;
         hosted = game_registry_get_next(hosted)) {
        if (hosted != excluded && hosted->game.state == GAME_RUNNING &&
            is_better_game(hosted, best)) {
            best = hosted;
        }
    }
    if (!excluded) {
        registry->cached_best_game = best;
    }
    return best;
}

struct hosted_game *game_registry_select(struct game_registry *registry, const char *target,
                                         const char *excluded_game_id)
{
    const struct hosted_game *excluded = game_registry_find(registry, excluded_game_id);

    return target[0] ? find_by_id_or_name(registry, target, excluded)
                     : find_best_running_game(registry, excluded);
}
