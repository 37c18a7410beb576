/* The games that have started on this server: lookup by id or name, and ordering for spectators. */
#ifndef PAKU_SERVER_GAME_GAME_REGISTRY_H
#define PAKU_SERVER_GAME_GAME_REGISTRY_H

#include "common/base/hash_table.h"
#include "server/game/admission.h"
#include "server/game/game_broadcast.h"
#include "server/game/restore_queue.h"
#include "server/game/scheduler.h"
#include "server/game/timer_wheel.h"
#include "server/stream/game_order.h"

/* Embedded in what runs a game in place of a player's connection: a match. */
struct game_owner {
    void (*on_game_ended)(struct game_owner *owner);
};

/* A live game with all that the server attaches to it. The fields that each tick needs come first,
 * up to game.pace. */
struct hosted_game {
    struct scheduler_entry scheduler_entry;
    struct game_router *router;
    struct bot_slot *bot_slot; /* null unless a server bot plays */
    struct game_broadcast broadcast;
    struct live_game game;

    struct rate_limit_entry *rate_limit_entry; /* of the address that started it; may be null */
    struct game_owner *owner; /* null outside a match, and once the game has ended */
    bool is_superseded;       /* another server has it, or has ended it */
    struct load_charge charge;
    struct timer timer;
    struct restoration {
        struct restore_job job;
        struct hosted_game *hosted;
        int64_t loaded_at_ns;
        int64_t interrupted_at; /* Unix seconds */
        enum game_intervention deferred_intervention;
        struct rejoin_request rejoin; /* of broadcast.player, if there is one */
    } *restoration; /* null unless it was interrupted, and has not been resimulated */
    LIST_ENTRY(hosted_game) name_entry;
    UT_hash_handle hh;
};

/* A registered game that is still PENDING is being restored, and counts as paused. */
static inline bool hosted_game_is_live(const struct hosted_game *hosted)
{
    return (hosted->restoration && !hosted->is_superseded) || live_game_is_active(&hosted->game);
}

/* This includes a game whose result is not stored yet, so that a spectator can wait for it. */
static inline bool hosted_game_can_be_watched(const struct hosted_game *hosted)
{
    return hosted->game.state != GAME_REMOVED && !hosted->is_superseded;
}

enum { NAME_BUCKET_COUNT = 4096 };

/* A zero-initialized struct is valid and empty. Must not be moved. */
struct game_registry {
    struct hosted_game *by_id;
    struct hosted_game *cached_best_game; /* may be null */
    /* By the hash of the normalized name. A player can have several games, which uthash forbids. */
    LIST_HEAD(name_bucket, hosted_game) name_buckets[NAME_BUCKET_COUNT];
};

/* Registers the game if necessary. Call it again when its state or its name has changed. */
void game_registry_update(struct game_registry *registry, struct hosted_game *hosted);
void game_registry_remove(struct game_registry *registry, struct hosted_game *hosted);
struct hosted_game *game_registry_find(const struct game_registry *registry, const char *game_id);

/* Iterates from registry->by_id. Returns null after the last game. */
static inline struct hosted_game *game_registry_get_next(const struct hosted_game *hosted)
{
    return hosted->hh.next;
}

/* Returns the game that a WATCH target selects, or null: the game with that id, the best active
 * game of the player with that name or, for an empty target, the best running game. */
struct hosted_game *game_registry_select(struct game_registry *registry, const char *target,
                                         const char *excluded_game_id);

/* Call it periodically, since scores change. */
static inline void game_registry_invalidate_cache(struct game_registry *registry)
{
    registry->cached_best_game = nullptr;
}

struct game_list_entry hosted_game_get_list_entry(const struct hosted_game *hosted);

/* Returns running and paused games, unordered: the best max_count of them, and fewer than max_count
 * others. max_count must be positive. Release the array with free(). Its metadata is valid until
 * the next call into the server core. */
struct game_list_entry *game_registry_list(const struct game_registry *registry, size_t max_count,
                                           size_t *entry_count);

enum { GAME_PAGE_SIZE = 100 };

/* A position in a list of all games that is read over several iterations of the event loop. A
 * zero-initialized struct precedes the first page. */
struct game_page {
    char next_id[ID_SIZE]; /* empty after the last page */
    size_t entry_count;
    struct game_list_entry entries[GAME_PAGE_SIZE]; /* valid until the next call into the core */
};

/* Replaces page with the next running and paused games. If the game at which the page would begin
 * no longer exists, it returns false and resets page, and the caller must start again. */
[[nodiscard]] bool game_registry_read_next_page(const struct game_registry *registry,
                                                struct game_page *page);

#endif
