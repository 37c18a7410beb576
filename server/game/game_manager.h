/* Owns all the games of the game server: admits, restores and frees them, and applies what storage
 * reports back. */
#ifndef PAKU_SERVER_GAME_GAME_MANAGER_H
#define PAKU_SERVER_GAME_GAME_MANAGER_H

#include "common/machine/builtin/builtin.h"
#include "server/game/game_checkpoint.h"
#include "server/game/game_router.h"
#include "server/game/start_queue.h"
#include "server/runtime/rate_limiter.h"

/* Other modules may use registry, admission and write_queue through their own functions. */
struct game_manager {
    struct game_registry registry;
    struct admission admission;
    struct write_queue write_queue;

    struct core_context *context;
    struct broadcast_services broadcast_services;
    struct scheduler *scheduler;
    struct start_queue start_queue;
    struct restore_queue restore_queue;
    const struct machine_driver *drivers;
    struct buffer compressed_assets[MAX_DRIVERS]; /* in the order of drivers */
    struct server_bots *bots;
    unsigned bot_count;
    struct game_router router;
    struct game_clock clock;
    /* Called when an admin command has changed a player. May be null. */
    void (*on_moderation)(void *user_data);
    void *user_data;
};

/* builtin_driver heads the list of drivers. All arguments must outlive the manager. */
struct game_manager *game_manager_new(const struct builtin_driver *builtin_driver,
                                      struct spectator_queue *spectator_queue,
                                      struct scheduler *scheduler, unsigned bot_count);
/* Drops whatever is not stored yet. */
void game_manager_free(struct game_manager *manager);

/* Creates a PENDING game, and charges it to rate_limit_entry. Next, call
 * game_manager_request_start(). */
[[nodiscard]] struct hosted_game *game_manager_admit_game(struct game_manager *manager,
                                                          const struct play_request *request,
                                                          const struct player_name *name,
                                                          struct rate_limit_entry *rate_limit_entry,
                                                          struct error *error);

/* Writes request once there is capacity for the game, or fails it after MAX_START_DELAY_NS. When it
 * completes, either start the game with live_game_start() or free it. */
void game_manager_request_start(struct hosted_game *hosted, struct queued_request *request);

/* Starts a game of a match that has been admitted, and queues its first checkpoint. start_ns is the
 * end of the countdown. owner must stay valid until the game has ended. */
struct live_game *game_manager_start_match_game(struct game_manager *manager,
                                                const struct live_game_options *options,
                                                struct game_owner *owner, int64_t start_ns);

/* Registers an interrupted game, and resimulates it on a worker thread. It then becomes paused, or
 * ends if its inputs give a different game. Returns false if its driver is missing. */
[[nodiscard]] bool game_manager_restore_game(struct game_manager *manager,
                                             const struct interrupted_game *interrupted);

/* Attaches player to a game that has none. If the game is still being restored, it goes first, and
 * the player is sent GAME when it is ready. */
void game_manager_rejoin_game(struct hosted_game *hosted, struct player_connection *player,
                              const struct rejoin_request *request);

void game_manager_free_game(struct hosted_game *hosted);

/* Runs the scheduler's current slot. */
void game_manager_run_slot(struct game_manager *manager, bool begins_frame);
bool game_manager_needs_ticks(const struct game_manager *manager);
void game_manager_compensate_stall(struct game_manager *manager, int64_t stall_ns);

/* Returns true if live_game_can_move() holds for every game, and none is about to start. */
bool game_manager_can_move_games(const struct game_manager *manager);

/* Journals the players' games for the next start, and ends the server bots' games. */
void game_manager_shut_down(struct game_manager *manager);

#endif
