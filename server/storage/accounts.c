#include "server/storage/accounts.h"

#include "common/base/string.h"
#include "server/storage/bans.h"

enum { CODE_TTL_SECONDS = 600 };

int64_t accounts_find_player(struct database *db, const struct player_name *name)
{
    return database_read_int64(db,
                               QUERY(db, "SELECT key FROM players WHERE folded = ? AND registered",
                                     SQL_TEXT(name->normalized)));
}

void accounts_delete_credentials(struct database *db, int64_t player_id)
{
    EXECUTE(db, "DELETE FROM tokens WHERE player = ?", SQL_INT(player_id));
    EXECUTE(db, "DELETE FROM codes WHERE player = ?", SQL_INT(player_id));
    EXECUTE(db, "DELETE FROM recovery_codes WHERE player = ?", SQL_INT(player_id));
}

void accounts_delete_unregistered_player(struct database *db, const struct player_name *name)
{
    const int64_t player_id = database_read_int64(
        db, QUERY(db, "SELECT key FROM players WHERE folded = ? AND NOT registered",
                  SQL_TEXT(name->normalized)));

    if (player_id) {
        accounts_delete_credentials(db, player_id);
        EXECUTE(db, "DELETE FROM players WHERE key = ?", SQL_INT(player_id));
    }
}

int64_t accounts_add_player(struct database *db, const struct player_name *name)
{
    accounts_delete_unregistered_player(db, name);
    return database_read_int64(
        db, QUERY(db, "INSERT INTO players (folded, name) VALUES (?, ?) RETURNING key",
                  SQL_TEXT(name->normalized), SQL_TEXT(name->text)));
}

int64_t accounts_find_or_add_player(struct database *db, const struct player_name *name)
{
    const int64_t player_id = accounts_find_player(db, name);

    return player_id ? player_id : accounts_add_player(db, name);
}

int64_t accounts_find_visible_player(struct database *db, const struct player_name *name)
{
    return database_read_int64(
        db, QUERY(db, "SELECT key FROM players WHERE folded = ? AND registered AND NOT banned",
                  SQL_TEXT(name->normalized)));
}

struct account accounts_read_account(struct database *db, int64_t player_id)
{
    sqlite3_stmt *row =
        QUERY(db, "SELECT name, registered, banned, moderator FROM players WHERE key = ?",
              SQL_INT(player_id));
    struct account account = {};

    while (database_step_row(db, row)) {
        STRING_COPY(account.name, get_column_text(row, 0));
        account.is_registered = sqlite3_column_int(row, 1);
        account.is_banned = sqlite3_column_int(row, 2);
        account.is_moderator = sqlite3_column_int(row, 3);
    }
    return account;
}

static void add_token(struct database *db, int64_t player_id, const struct digest *token)
{
    EXECUTE(db, "INSERT OR IGNORE INTO tokens VALUES (?, ?)", SQL_INT(player_id),
            SQL_DIGEST(token));
}

void accounts_store_code(struct database *db, int64_t player_id, const struct digest *code,
                         int64_t expires_at)
{
    EXECUTE(db, "REPLACE INTO codes VALUES (?, ?, ?)", SQL_INT(player_id), SQL_DIGEST(code),
            SQL_INT(expires_at));
}

static void store_recovery_code(struct database *db, int64_t player_id, const struct digest *code)
{
    EXECUTE(db, "REPLACE INTO recovery_codes VALUES (?, ?)", SQL_INT(player_id), SQL_DIGEST(code));
}

int64_t accounts_find_player_with_token(struct database *db, const struct player_name *name,
                                        const struct digest *token)
{
    return database_read_int64(
        db, QUERY(db,
                  "SELECT player FROM tokens JOIN ("
                  "  SELECT key AS player, 0 AS is_former FROM players WHERE folded = ?1 UNION ALL"
                  "  SELECT player, 1 FROM former_names WHERE folded = ?1) USING (player) "
                  "WHERE digest = ?2 ORDER BY is_former LIMIT 1",
                  SQL_TEXT(name->normalized), SQL_DIGEST(token)));
}

/* player_id is 0 for a name that is not registered yet. Sets request->result on failure. */
[[nodiscard]] static bool check_bans(struct database *db, int64_t player_id,
                                     struct storage_request *request)
{
    const struct ban_subject subject = {player_id, &request->token_digest, &request->source};

    if (!bans_check_admission(db, &subject, request->unix_seconds, &request->denial)) {
        request->result = RESULT_BANNED;
        return false;
    }
    return true;
}

/* These two set request->result on failure. */

[[nodiscard]] static bool check_name_reservation(struct database *db,
                                                 struct storage_request *request)
{
    if (database_read_int64(db, QUERY(db, "SELECT 1 FROM reserved_names WHERE folded = ?",
                                      SQL_TEXT(request->name.normalized)))) {
        request->result = RESULT_RESERVED_NAME;
        return FAIL(&request->denial, ERROR_PERMISSION_DENIED,
                    "the name \"%s\" is not available on this server; choose another",
                    request->name.text);
    }
    return true;
}

[[nodiscard]] static bool check_room_closure(struct database *db, struct storage_request *request)
{
    if (request->room_code[0] &&
        database_read_int64(db,
                            QUERY(db, "SELECT 1 FROM closed_rooms WHERE code = ? AND until > ?",
                                  SQL_TEXT(request->room_code), SQL_INT(request->unix_seconds)))) {
        request->result = RESULT_ROOM_CLOSED;
        return FAIL(&request->denial, ERROR_PERMISSION_DENIED, "a moderator has closed the room %s",
                    request->room_code);
    }
    return true;
}

/* Returns the player_id, adding an unregistered player if the name is unused. Returns 0 if the
 * request is denied, after setting request->result if there is a specific reason. */
static int64_t find_or_add_player(struct database *db, struct storage_request *request)
{
    int64_t player_id = accounts_find_player_with_token(db, &request->name, &request->token_digest);

    if (player_id || accounts_find_player(db, &request->name)) {
        return player_id;
    }
    if (request->type == REQUEST_CREATE_RECOVERY_CODE) {
        request->result = RESULT_UNKNOWN_NAME;
        return 0;
    }
    if (!check_name_reservation(db, request) || !check_bans(db, 0, request)) {
        return 0;
    }
    if (!request->can_add_name) {
        request->result = RESULT_NAME_LIMIT;
        return 0;
    }
    player_id = accounts_add_player(db, &request->name);
    EXECUTE(db, "UPDATE players SET registered = 0 WHERE key = ?", SQL_INT(player_id));
    add_token(db, player_id, &request->token_digest);
    request->has_added_name = true;
    return player_id;
}

/* Adds the request's token to the code's player, and deletes the code unless it is a recovery code.
 * Returns the player_id, or 0 if the code is unknown or has expired. */
static int64_t redeem_code(struct database *db, const struct storage_request *request)
{
    const struct digest *code = &request->code_digest;
    int64_t player_id = database_read_int64(
        db, QUERY(db, "DELETE FROM codes WHERE digest = ? AND expires > ? RETURNING player",
                  SQL_DIGEST(code), SQL_INT(request->unix_seconds)));

    if (!player_id) {
        player_id = database_read_int64(
            db, QUERY(db, "SELECT player FROM recovery_codes WHERE digest = ?", SQL_DIGEST(code)));
    }
    if (player_id) {
        add_token(db, player_id, &request->token_digest);
    }
    return player_id;
}

/* Sets request->result and the stored spelling of the name. */
static void authorize_player(struct database *db, int64_t player_id,
                             struct storage_request *request)
{
    const struct account account = accounts_read_account(db, player_id);

    STRING_COPY(request->name.text, account.name);
    if (request->type == REQUEST_CREATE_RECOVERY_CODE && !account.is_registered) {
        request->result = RESULT_UNKNOWN_NAME;
        return;
    }
    if (!check_bans(db, account.is_registered ? player_id : 0, request)) {
        return;
    }
    request->result = RESULT_OK;
    if (request->type != REQUEST_AUTHENTICATE) {
        return;
    }
    if (!account.is_registered) {
        EXECUTE(db, "UPDATE players SET registered = 1 WHERE key = ?", SQL_INT(player_id));
    }
    bans_record_source(db, player_id, &request->source, request->unix_seconds);
}

int64_t accounts_execute_request(struct database *db, struct storage_request *request)
{
    request->result = RESULT_DENIED;
    if (!check_room_closure(db, request)) {
        return 0;
    }
    const int64_t player_id = request->type == REQUEST_REDEEM_CODE
                                  ? redeem_code(db, request)
                                  : find_or_add_player(db, request);
    if (player_id) {
        authorize_player(db, player_id, request);
    }
    if (request->result != RESULT_OK) {
        return 0;
    }
    if (request->type == REQUEST_CREATE_CODE) {
        accounts_store_code(db, player_id, &request->code_digest,
                            request->unix_seconds + CODE_TTL_SECONDS);
    } else if (request->type == REQUEST_CREATE_RECOVERY_CODE) {
        store_recovery_code(db, player_id, &request->code_digest);
    }
    return player_id;
}

void accounts_read_token_names(struct database *db, const struct digest *token,
                               struct buffer *names)
{
    sqlite3_stmt *statement =
        QUERY(db,
              "SELECT p.name FROM tokens t JOIN players p ON p.key = t.player "
              "WHERE t.digest = ? AND p.registered "
              "ORDER BY (SELECT max(saved) FROM games WHERE player = p.key AND finished = 1) DESC "
              "LIMIT 64",
              SQL_DIGEST(token));

    while (database_step_row(db, statement)) {
        write_bytes(names, get_column_blob(statement, 0));
        write_u8(names, 0);
    }
}
