/* Stores games, runs, matches, accounts and leaderboards in SQLite. This is the public header.
 *
 * Every function blocks on disk I/O, so none may be called on the event loop while it is serving.
 * One thread may write while other threads read. Up to four reads run at once. */
#ifndef PAKU_SERVER_STORAGE_STORAGE_H
#define PAKU_SERVER_STORAGE_STORAGE_H

#include "proto/api/leaderboard_query.h"
#include "server/storage/moderation_lists.h"
#include "server/storage/storage_types.h"
#include "server/storage/write_batch.h"

struct storage;

/* Opens the database exclusively for a server, and creates or upgrades it if necessary. drivers
 * must outlive the result. Returns null on failure; another program's file is not modified. If the
 * disk is full, it opens read-only, and storage_write_batch() fails until there is space. */
[[nodiscard]] struct storage *storage_open(const char *path, const struct machine_driver *drivers,
                                           const struct retention_policy *retention,
                                           struct error *error);

/* Opens an existing database, which a server may be using, for storage_check_integrity() or, if
 * is_writable, for storage_execute_admin_command(). Never upgrades the file. Returns null on
 * failure. */
[[nodiscard]] struct storage *storage_open_shared(const char *path, bool is_writable,
                                                  struct error *error);

/* storage may be null. */
void storage_close(struct storage *storage);

/* Returns the random id that was generated when the database was created. */
const char *storage_get_server_id(const struct storage *storage);

/* For a primary. Reads the workers that are not down. */
[[nodiscard]] bool storage_read_workers(struct storage *storage, struct worker_list *list,
                                        struct error *error);

/* For a server without a cluster. Makes it the owner of the games that workers have left in the
 * database. Call it before storage_recover_games(). */
[[nodiscard]] bool storage_take_over_workers(struct storage *storage, int64_t now_seconds,
                                             struct error *error);

/* Calls restore for each game that this server was running when it last stopped. A game that is not
 * restored is stored as a run that ends at its last saved frame. */
[[nodiscard]] bool storage_recover_games(struct storage *storage, restore_cb *restore,
                                         void *user_data, struct error *error);

/* Executes batch in one transaction, and sets its is_committed, error and result fields. Writing
 * the same checkpoints again has no effect. See also write_batch_is_poll(). */
void storage_write_batch(struct storage *storage, struct write_batch *batch);

/* A command that affects all of a player's runs uses many short transactions, so that a server can
 * write between them. If it is interrupted, executing it again completes it. */
[[nodiscard]] bool storage_execute_admin_command(struct storage *storage,
                                                 struct admin_command *command,
                                                 struct error *error);

/* For a storage from storage_open_shared(). Returns a new array, or null on failure. */
[[nodiscard]] json_t *storage_read_moderation_list(struct storage *storage,
                                                   const struct moderation_query *query,
                                                   struct error *error);

/* Checks the caller and runs call->execute on a read connection. A failure sets call->error. */
void storage_execute_read_action(struct storage *storage, struct action_call *call);

/* Reports each inconsistency and each complete run to callbacks. Returns false only if the database
 * could not be read to the end. */
[[nodiscard]] bool storage_check_integrity(struct storage *storage,
                                           const struct check_callbacks *callbacks,
                                           struct error *error);

/* Writes a consistent snapshot of the database at path to backup_path, a new file with mode 0600,
 * and syncs it to disk. */
[[nodiscard]] bool storage_back_up(const char *path, const char *backup_path, struct error *error);

/* List queries. They omit hidden runs, and succeed with an empty list if nothing matches. Free the
 * list's array after a failure too. */

/* Reads each player's best run, in rank order. now_seconds selects the day or week. */
[[nodiscard]] bool storage_read_leaderboard(struct storage *storage,
                                            const struct leaderboard_query *query,
                                            int64_t now_seconds, struct run_list *list,
                                            struct error *error);

/* Reads runs from newest to oldest. Uses only the player, offset and limit of query. */
[[nodiscard]] bool storage_read_latest_runs(struct storage *storage,
                                            const struct leaderboard_query *query,
                                            struct run_list *list, struct error *error);

/* Reads the finished matches of query->player from newest to oldest. Also uses the offset and limit
 * of query. */
[[nodiscard]] bool storage_read_latest_matches(struct storage *storage,
                                               const struct leaderboard_query *query,
                                               struct match_list *list, struct error *error);

/* Reads a mode's rating leaderboard. Uses only the around, offset and limit of query. */
[[nodiscard]] bool storage_read_ratings(struct storage *storage, enum match_mode mode,
                                        const struct leaderboard_query *query, int64_t now_seconds,
                                        struct rating_list *list, struct error *error);

/* Sets match_id to the run's match, or to an empty string. */
[[nodiscard]] bool storage_read_match_id(struct storage *storage, const char *run_id,
                                         char match_id[ID_SIZE], struct error *error);

/* Appends the zero-terminated names that token owns, the most recently played first. */
[[nodiscard]] bool storage_read_token_names(struct storage *storage, const struct digest *token,
                                            struct buffer *names, struct error *error);

/* Lookups. They fail with ERROR_NOT_FOUND if the row does not exist, the run is hidden or the
 * player is banned. */

[[nodiscard]] bool storage_read_run(struct storage *storage, const char *id,
                                    struct game_metadata *run, struct error *error);

/* replay must be empty. Free it after a failure too. It has no chunks if the run is stored without
 * frames. */
[[nodiscard]] bool storage_read_replay(struct storage *storage, const char *id,
                                       struct replay *replay, struct error *error);

[[nodiscard]] bool storage_read_player_statistics(struct storage *storage,
                                                  const struct player_name *name,
                                                  struct player_statistics *statistics,
                                                  struct error *error);

[[nodiscard]] bool storage_read_rating_histories(struct storage *storage,
                                                 const struct player_name *name,
                                                 int64_t now_seconds,
                                                 struct rating_history histories[MATCH_MODE_COUNT],
                                                 struct error *error);

/* A seat whose player is banned or deleted, or whose run is hidden, has the name
 * REMOVED_PLAYER_NAME. The id of a hidden or deleted game is empty. */
[[nodiscard]] bool storage_read_match(struct storage *storage, const char *id, struct match *match,
                                      struct error *error);

/* See tournament_queries.h for these three. */
[[nodiscard]] bool storage_read_tournament(struct storage *storage, const char *typed_id,
                                           int64_t now_seconds, struct tournament *tournament,
                                           struct error *error);
[[nodiscard]] bool storage_read_tournament_list(struct storage *storage,
                                                const struct leaderboard_query *query,
                                                int64_t now_seconds, struct tournament_list *list,
                                                struct error *error);
[[nodiscard]] bool storage_read_tournament_runs(struct storage *storage, const char *typed_id,
                                                const struct leaderboard_query *query,
                                                struct run_list *list, struct error *error);

/* Appends the assets of a run or live game. It also finds those of a hidden run. */
[[nodiscard]] bool storage_read_assets(struct storage *storage, const char *id,
                                       struct buffer *compressed, struct error *error);

/* Appends the frame data of a completed chunk of a run or live game, if its frames are stored. */
[[nodiscard]] bool storage_read_frame_data(struct storage *storage, const char *id,
                                           uint32_t chunk_index, struct buffer *compressed,
                                           struct error *error);

#endif
