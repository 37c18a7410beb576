#include "server/storage/moderation.h"

#include "common/base/string.h"
#include "server/storage/accounts.h"
#include "server/storage/audit_log.h"
#include "server/storage/bans.h"
#include "server/storage/entry_blocks.h"
#include "server/storage/leaderboard.h"
#include "server/storage/player_deletion.h"
#include "server/storage/reports.h"
#include "server/storage/run_sync.h"
#include "server/storage/schema.h"
#include "server/storage/short_transactions.h"

enum { CODE_TTL_SECONDS = 7 * 24 * 3600, ROOM_CLOSURE_SECONDS = 3600 };

[[nodiscard]] static bool check_authority(struct database *db, const struct admin_command *command,
                                          int64_t target_player_id, struct error *error)
{
    const struct account target = accounts_read_account(db, target_player_id);

    if (command->moderator_name && target.is_moderator) {
        return FAIL(error, ERROR_PERMISSION_DENIED,
                    "\"%s\" is a moderator, so only the server's operator can do that",
                    target.name);
    }
    return true;
}

static void count_command(struct database *db)
{
    EXECUTE(db, "UPDATE server SET moderation_count = moderation_count + 1", NO_PARAMETERS);
}

static void set_run_hidden(struct database *db, int64_t game_row_id, bool is_hidden)
{
    /* This is 0 if the flag already has the requested value. */
    const int64_t player_id = database_read_int64(
        db, QUERY(db,
                  "UPDATE games SET hidden = hidden & ~?1 | ?2 "
                  "WHERE key = ?3 AND hidden & ?1 <> ?2 RETURNING player",
                  SQL_INT(HIDDEN_BY_ADMIN), SQL_INT(is_hidden ? HIDDEN_BY_ADMIN : 0),
                  SQL_INT(game_row_id)));
    EXECUTE(
        db,
        "UPDATE match_players SET hidden = ? WHERE game_id = (SELECT id FROM games WHERE key = ?)",
        SQL_INT(is_hidden), SQL_INT(game_row_id));
    if (player_id && is_hidden) {
        leaderboard_remove_run_and_promote_next(db, game_row_id);
    } else if (player_id) {
        run_sync_rank_game(db, game_row_id, player_id);
    }
}

static void set_run_bot(struct database *db, int64_t game_row_id, bool is_bot)
{
    /* This is 0 if the flag already has the requested value. */
    const int64_t player_id = database_read_int64(
        db, QUERY(db, "UPDATE games SET bot = ?1 WHERE key = ?2 AND bot <> ?1 RETURNING player",
                  SQL_INT(is_bot), SQL_INT(game_row_id)));

    if (player_id) {
        leaderboard_remove_run_and_promote_next(db, game_row_id);
        run_sync_rank_game(db, game_row_id, player_id);
    }
}

[[nodiscard]] static bool change_run(struct database *db, const struct admin_command *command,
                                     struct error *error)
{
    const int64_t game_row_id =
        database_read_int64(db, QUERY(db, "SELECT key FROM games WHERE id = ? AND finished",
                                      SQL_TEXT(command->run_id)));

    if (!game_row_id) {
        return FAIL(error, ERROR_NOT_FOUND, "there is no run \"%.40s\"", command->run_id);
    }
    const int64_t player_id = database_read_int64(
        db, QUERY(db, "SELECT player FROM games WHERE key = ?", SQL_INT(game_row_id)));
    if (!check_authority(db, command, player_id, error)) {
        return false;
    }
    if (command->type == ADMIN_HIDE) {
        reports_resolve_subject(db, player_id, REPORT_RUN, command->run_id);
    }
    if (command->type == ADMIN_HIDE || command->type == ADMIN_UNHIDE) {
        set_run_hidden(db, game_row_id, command->type == ADMIN_HIDE);
    } else {
        set_run_bot(db, game_row_id, command->type == ADMIN_MARK_BOT);
    }
    return true;
}

static void set_banned(struct database *db, int64_t player_id, bool is_banned)
{
    EXECUTE(db, "UPDATE players SET banned = ? WHERE key = ?", SQL_INT(is_banned),
            SQL_INT(player_id));
    EXECUTE(db, "UPDATE ratings SET hidden = ? WHERE player = ?", SQL_INT(is_banned),
            SQL_INT(player_id));
}

static void issue_code(struct database *db, int64_t player_id, struct admin_command *command)
{
    generate_random_id(command->code, CODE_LENGTH + 1);
    const struct digest code = hash_secret(command->code);
    accounts_store_code(db, player_id, &code, command->unix_seconds + CODE_TTL_SECONDS);
}

static void revoke_credentials(struct database *db, int64_t player_id)
{
    accounts_delete_credentials(db, player_id);
    EXECUTE(db, "UPDATE games SET token = x'' WHERE player = ? AND finished = 0",
            SQL_INT(player_id));
}

static void warn_about_shared_devices(struct database *db, int64_t player_id,
                                      struct admin_command *command, const char *consequence)
{
    json_t *names = bans_read_names_on_devices(db, player_id);

    if (json_array_size(names) > 0) {
        char *warning = command->warnings[command->warning_count++];
        string_format(warning, WARNING_SIZE,
                      "A device is shared, as a kiosk is, so %s:", consequence);
        for (size_t i = 0; i < json_array_size(names); i++) {
            string_append(warning, WARNING_SIZE, "%s %s", i > 0 ? "," : "",
                          json_string_value(json_array_get(names, i)));
        }
        string_append(warning, WARNING_SIZE, ".");
    }
    json_decref(names);
}

static void ban_player(struct database *db, int64_t player_id, struct admin_command *command)
{
    set_banned(db, player_id, true);
    bans_store_terms(db, player_id, &command->ban, command->unix_seconds);
    reports_resolve_player(db, player_id);
    run_sync_schedule_player(db, player_id);
    if (command->ban.covers_devices) {
        warn_about_shared_devices(db, player_id, command, "these names are locked out of it too");
    }
    if (command->ban.covers_address && !bans_covers_address(db, player_id)) {
        string_format(command->warnings[command->warning_count++], WARNING_SIZE,
                      "No address is banned, because the player has not played in the last day.");
    }
}

static void unban_player(struct database *db, int64_t player_id)
{
    set_banned(db, player_id, false);
    bans_delete_terms(db, player_id);
    run_sync_schedule_player(db, player_id);
}

static void reserve_name(struct database *db, const struct player_name *name)
{
    EXECUTE(db, "REPLACE INTO reserved_names VALUES (?, ?)", SQL_TEXT(name->normalized),
            SQL_TEXT(name->text));
}

/* Returns false if the name was not reserved. */
static bool release_name(struct database *db, const struct player_name *name)
{
    return database_read_int64(db,
                               QUERY(db, "DELETE FROM reserved_names WHERE folded = ? RETURNING 1",
                                     SQL_TEXT(name->normalized)));
}

[[nodiscard]] static bool rename_player(struct database *db, int64_t player_id,
                                        struct admin_command *command, struct error *error)
{
    const struct player_name *name = &command->new_name;
    const int64_t owner_id = accounts_find_player(db, name);

    if (owner_id && owner_id != player_id) {
        return FAIL(error, ERROR_ALREADY_EXISTS, "the name \"%s\" is taken", name->text);
    }
    accounts_delete_unregistered_player(db, name);
    EXECUTE(db, "INSERT OR IGNORE INTO former_names VALUES (?, ?)",
            SQL_TEXT(command->player.normalized), SQL_INT(player_id));
    EXECUTE(db, "UPDATE players SET folded = ?, name = ? WHERE key = ?", SQL_TEXT(name->normalized),
            SQL_TEXT(name->text), SQL_INT(player_id));
    reserve_name(db, &command->player);
    release_name(db, name);
    reports_resolve_subject(db, player_id, REPORT_NAME, "");
    run_sync_schedule_player(db, player_id);
    /* With a code, a moderator could take over the name. */
    if (!command->moderator_name) {
        issue_code(db, player_id, command);
    }
    return true;
}

static void set_moderator(struct database *db, int64_t player_id, struct admin_command *command)
{
    EXECUTE(db, "UPDATE players SET moderator = ? WHERE key = ?",
            SQL_INT(command->type == ADMIN_ADD_MODERATOR), SQL_INT(player_id));
    if (command->type == ADMIN_ADD_MODERATOR) {
        warn_about_shared_devices(db, player_id, command,
                                  "whoever plays under these names can moderate");
    }
}

[[nodiscard]] static bool change_player(struct database *db, struct admin_command *command,
                                        struct error *error)
{
    const int64_t player_id = accounts_find_player(db, &command->player);

    if (!player_id) {
        return FAIL(error, ERROR_NOT_FOUND, "there is no player \"%s\"", command->player.text);
    }
    if (!check_authority(db, command, player_id, error)) {
        return false;
    }
    STRING_COPY(command->player.text, accounts_read_account(db, player_id).name);
    count_command(db);
    switch (command->type) {
    case ADMIN_RENAME:
        return rename_player(db, player_id, command, error);
    case ADMIN_BAN:
        ban_player(db, player_id, command);
        return true;
    case ADMIN_UNBAN:
        unban_player(db, player_id);
        return true;
    case ADMIN_DELETE:
        bans_delete_terms(db, player_id); /* so that the ban cannot end during the deletion */
        set_banned(db, player_id, true);
        revoke_credentials(db, player_id);
        player_deletion_run(db, player_id);
        return true;
    case ADMIN_RESET:
        revoke_credentials(db, player_id);
        issue_code(db, player_id, command);
        return true;
    default:
        set_moderator(db, player_id, command);
        return true;
    }
}

[[nodiscard]] static bool
change_reservation(struct database *db, const struct admin_command *command, struct error *error)
{
    const struct player_name *name = &command->player;

    if (command->type == ADMIN_RELEASE) {
        return release_name(db, name) ||
               FAIL(error, ERROR_NOT_FOUND, "the name \"%s\" is not reserved", name->text);
    }
    if (accounts_find_player(db, name)) {
        return FAIL(error, ERROR_ALREADY_EXISTS,
                    "the name \"%s\" is taken; renaming its player reserves it", name->text);
    }
    accounts_delete_unregistered_player(db, name);
    reserve_name(db, name);
    return true;
}

/* The server closes the room when it next authenticates the room's players. */
[[nodiscard]] static bool close_room(struct database *db, const struct admin_command *command,
                                     struct error *error)
{
    if (!check_authority(db, command, accounts_find_player(db, &command->player), error)) {
        return false;
    }
    EXECUTE(db, "DELETE FROM closed_rooms WHERE until <= ?", SQL_INT(command->unix_seconds));
    EXECUTE(db, "REPLACE INTO closed_rooms VALUES (?, ?)", SQL_TEXT(command->room_code),
            SQL_INT(command->unix_seconds + ROOM_CLOSURE_SECONDS));
    count_command(db);
    return true;
}

[[nodiscard]] static bool dismiss_report(struct database *db, const struct admin_command *command,
                                         struct error *error)
{
    const int64_t player_id = reports_dismiss_report(db, command->report_id);

    if (!player_id) {
        return FAIL(error, ERROR_NOT_FOUND, "there is no open report %u", command->report_id);
    }
    return check_authority(db, command, player_id, error);
}

[[nodiscard]] static bool dispatch_command(struct database *db, struct admin_command *command,
                                           struct error *error)
{
    switch (ADMIN_COMMAND_SPECS[command->type].target) {
    case TARGET_RUN:
        return change_run(db, command, error);
    case TARGET_PLAYER:
        return change_player(db, command, error);
    case TARGET_FREE_NAME:
        return change_reservation(db, command, error);
    case TARGET_ROOM:
        return close_room(db, command, error);
    default:
        return dismiss_report(db, command, error);
    }
}

static void write_audit_entry(struct database *db, const struct admin_command *command)
{
    const struct admin_text target = admin_command_format_target(command);
    char details[AUDIT_DETAILS_SIZE] = "";

    if (command->type == ADMIN_RENAME) {
        STRING_FORMAT(details, "to %s", command->new_name.text);
    } else if (command->type == ADMIN_BAN) {
        bans_describe_terms(&command->ban, command->unix_seconds, details, sizeof details);
    }
    audit_log_append(db, &(struct audit_entry){
                             .unix_seconds = command->unix_seconds,
                             .role = command->moderator_name ? AUDIT_MODERATOR : AUDIT_OPERATOR,
                             .actor = command->moderator_name ? command->moderator_name : "",
                             .action = ADMIN_COMMAND_SPECS[command->type].name,
                             .target = target.text,
                             .details = details});
}

bool moderation_apply_command(struct database *db, struct admin_command *command,
                              struct error *error)
{
    if (!dispatch_command(db, command, error)) {
        return false;
    }
    write_audit_entry(db, command);
    return true;
}

/* Call it within a transaction. It commits that, and leaves another one open. */
static void update_stale_rows(struct database *db)
{
    struct run_sync sync = {};

    database_exec_script(db, "COMMIT");
    run_sync_load_player(&sync, db);
    database_exec_script(db, "BEGIN IMMEDIATE");
    uint64_t deadline_ns = get_transaction_deadline();
    while (run_sync_run_step(&sync, db, deadline_ns) || entry_blocks_refresh_one(db)) {
        limit_transaction_time(db, &deadline_ns);
    }
    run_sync_reset(&sync);
}

bool moderation_execute_command(struct database *db, struct admin_command *command,
                                struct error *error)
{
    database_exec_script(db, "BEGIN IMMEDIATE");
    const bool ok = moderation_apply_command(db, command, error);
    if (ok) {
        update_stale_rows(db);
    }
    database_exec_script(db, ok ? "COMMIT" : "ROLLBACK");
    /* A failed statement returns no rows, so its error takes precedence over ERROR_NOT_FOUND. */
    if (!database_pop_error(db, error)) {
        return false;
    }
    return ok;
}

bool moderation_has_expired_rows(struct database *db, int64_t unix_seconds)
{
    return bans_find_expired(db, unix_seconds) || bans_has_expired_addresses(db, unix_seconds) ||
           reports_has_expired(db, unix_seconds);
}

void moderation_expire_rows(struct database *db, int64_t unix_seconds)
{
    for (int64_t player_id; (player_id = bans_find_expired(db, unix_seconds));) {
        const struct account account = accounts_read_account(db, player_id);

        unban_player(db, player_id);
        count_command(db);
        audit_log_append(db, &(struct audit_entry){.unix_seconds = unix_seconds,
                                                   .role = AUDIT_SERVER,
                                                   .actor = "",
                                                   .action = ADMIN_COMMAND_SPECS[ADMIN_UNBAN].name,
                                                   .target = account.name,
                                                   .details = "the ban has ended"});
    }
    bans_delete_expired_addresses(db, unix_seconds);
    reports_delete_expired(db, unix_seconds);
}

int64_t moderation_read_command_count(struct database *db)
{
    return database_read_int64(db, QUERY(db, "SELECT moderation_count FROM server", NO_PARAMETERS));
}
