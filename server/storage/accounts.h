/* Players and their credentials. Tokens and codes are stored only as digests.
 *
 * A player_id is a row id of the table `players`. 0 means no player. */
#ifndef PAKU_SERVER_STORAGE_ACCOUNTS_H
#define PAKU_SERVER_STORAGE_ACCOUNTS_H

#include "server/storage/database.h"
#include "server/storage/storage_request.h"

/* Returns the player_id of a registered name, or 0. */
int64_t accounts_find_player(struct database *db, const struct player_name *name);

/* As accounts_find_player(), but returns 0 for a banned player. */
int64_t accounts_find_visible_player(struct database *db, const struct player_name *name);

struct account {
    char name[NAME_SIZE];
    bool is_registered, is_banned, is_moderator;
};

/* Returns a zeroed account if there is no such player. */
struct account accounts_read_account(struct database *db, int64_t player_id);

/* Returns the player who has both name and token, or 0. It also matches former names, which a
 * client sends until it learns of a rename. */
int64_t accounts_find_player_with_token(struct database *db, const struct player_name *name,
                                        const struct digest *token);

/* For a server bot, which does not authenticate: its row is added with its first game or match. */
int64_t accounts_find_or_add_player(struct database *db, const struct player_name *name);

/* Adds a registered player, replacing an unregistered one with that name. Returns the player_id. */
int64_t accounts_add_player(struct database *db, const struct player_name *name);

/* Deletes the player with that name if it has only been used for a code, and never for a game. */
void accounts_delete_unregistered_player(struct database *db, const struct player_name *name);

/* Deletes the player's tokens, one-time code and recovery code. */
void accounts_delete_credentials(struct database *db, int64_t player_id);

/* Replaces the player's one-time code. expires_at is in Unix seconds. */
void accounts_store_code(struct database *db, int64_t player_id, const struct digest *code,
                         int64_t expires_at);

/* Executes an authentication or a request about a code, and sets its result, name and
 * has_added_name. Returns the player_id, or 0 unless the result is RESULT_OK. */
int64_t accounts_execute_request(struct database *db, struct storage_request *request);

/* Appends up to 64 zero-terminated names that token owns, the most recently played first. */
void accounts_read_token_names(struct database *db, const struct digest *token,
                               struct buffer *names);

#endif
