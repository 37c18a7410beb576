#include "server/storage/tournament_actions.h"

#include "common/base/string.h"
#include "proto/api/json_fields.h"
#include "proto/tournament/tournament_settings.h"
#include "server/storage/entrant_actions.h"
#include "server/storage/pairing_actions.h"
#include "server/storage/tournament_bracket.h"
#include "server/storage/tournament_sync.h"

#include <string.h>

enum {
    MAX_UNFINISHED_TOURNAMENTS = 20, /* these two are per organizer */
    MAX_DAILY_TOURNAMENTS = 100,
};

static bool has_attempts(const struct action_context *context)
{
    return database_read_int64(
        context->db,
        QUERY(context->db, "SELECT 1 FROM entrants WHERE tournament = ? AND attempts LIMIT 1",
              SQL_INT(context->row.row_id)));
}

static bool update_settings(struct action_context *context, struct error *error)
{
    struct tournament_row *row = &context->row;
    const struct tournament_settings previous = row->settings;

    if (!tournament_settings_apply_json(&row->settings, context->parameters, context->now_seconds,
                                        error)) {
        return false;
    }
    if (strcmp(previous.rules.ruleset, row->settings.rules.ruleset) != 0 && has_attempts(context)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "the ruleset cannot change after the first attempt");
    }
    if (row->stage != STAGE_QUALIFIER && row->settings.ends_at != previous.ends_at) {
        return tournament_bracket_delete(context->db, row, error);
    }
    return tournament_settings_have_equal_rules(&previous, &row->settings) ||
           action_context_require_qualifier(context, error);
}

static bool open_qualifier(struct action_context *context, struct error *error)
{
    struct tournament_settings *settings = &context->row.settings;

    settings->starts_at = min_i64(settings->starts_at, context->now_seconds);
    return action_context_require_qualifier(context, error);
}

/* A new overtime counts from now, also if the qualifier has ended earlier. */
static bool close_qualifier(struct action_context *context, struct error *error)
{
    struct tournament_settings *settings = &context->row.settings;

    if (!open_qualifier(context, error) ||
        !json_field_read_u32(context->parameters, "overtime", 0, MAX_OVERTIME_SECONDS,
                             &settings->overtime_seconds, error)) {
        return false;
    }
    if (json_field_has_value(context->parameters, "overtime") ||
        context->now_seconds < settings->ends_at) {
        settings->ends_at = context->now_seconds;
    }
    return true;
}

static bool cancel_tournament(struct action_context *context, struct error *error)
{
    if (context->row.stage == STAGE_FINISHED) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "the tournament has finished");
    }
    context->row.stage = STAGE_CANCELED;
    return true;
}

static bool hide_tournament(struct action_context *context, struct error *)
{
    context->row.is_hidden = true;
    return true;
}

static bool unhide_tournament(struct action_context *context, struct error *)
{
    context->row.is_hidden = false;
    return true;
}

static const struct action_spec {
    const char *name;
    bool (*execute)(struct action_context *context, struct error *error);
    enum { FOR_ORGANIZER, FOR_ANYONE, FOR_MODERATOR } required_role;
    const char *audit_name; /* null if it does not change the tournament's row or bracket */
} ACTIONS[] = {
    {"enter", entrant_actions_enter_player, FOR_ANYONE, nullptr},
    {"update", update_settings, FOR_ORGANIZER, "tournament-update"},
    {"open", open_qualifier, FOR_ORGANIZER, "tournament-open"},
    {"close", close_qualifier, FOR_ORGANIZER, "tournament-close"},
    {"approve", entrant_actions_approve_entrants, FOR_ORGANIZER, "tournament-approve"},
    {"disqualify", entrant_actions_disqualify_entrant, FOR_ORGANIZER, "tournament-disqualify"},
    {"annul", entrant_actions_annul_run, FOR_ORGANIZER, "tournament-annul"},
    {"issue_codes", entrant_actions_issue_codes, FOR_ORGANIZER, "tournament-issue-codes"},
    {"list_codes", entrant_actions_list_codes, FOR_ORGANIZER, nullptr},
    {"start_match", pairing_actions_start_match, FOR_ORGANIZER, "tournament-start-match"},
    {"forfeit", pairing_actions_forfeit_player, FOR_ORGANIZER, "tournament-forfeit"},
    {"correct", pairing_actions_correct_result, FOR_ORGANIZER, "tournament-correct"},
    {"pin", pairing_actions_pin_scene, FOR_ORGANIZER, "tournament-pin"},
    {"cancel", cancel_tournament, FOR_ORGANIZER, "tournament-cancel"},
    {"hide", hide_tournament, FOR_MODERATOR, "tournament-hide"},
    {"unhide", unhide_tournament, FOR_MODERATOR, "tournament-unhide"},
};

[[nodiscard]] static const struct action_spec *find_action(const json_t *parameters,
                                                           struct error *error)
{
    char name[32];

    if (!json_field_require_text(parameters, "action", name, sizeof name, error)) {
        return nullptr;
    }
    for (size_t i = 0; i < COUNT_OF(ACTIONS); i++) {
        if (strcmp(name, ACTIONS[i].name) == 0) {
            return &ACTIONS[i];
        }
    }
    error_set(error, ERROR_INVALID_ARGUMENT, "\"%s\" is not an action on a tournament", name);
    return nullptr;
}

/* Reads *row. */
[[nodiscard]] static bool authorize_caller(struct database *db, struct action_call *call,
                                           const struct action_spec *action,
                                           struct tournament_row *row, struct error *error)
{
    const bool is_visible = tournament_row_read_visible(db, call->path_id, row, error);

    if (action->required_role == FOR_MODERATOR) {
        call->required_role = ROLE_MODERATOR; /* for the audit log */
        return call->caller.is_moderator
                   ? row->row_id != 0
                   : FAIL(error, ERROR_PERMISSION_DENIED, "only a moderator can do that");
    }
    if (!is_visible) {
        return false;
    }
    if (action->required_role == FOR_ORGANIZER && row->organizer_id != call->caller.player_id) {
        return FAIL(error, ERROR_PERMISSION_DENIED, "only the tournament's organizer can do that");
    }
    return row->stage != STAGE_CANCELED ||
           FAIL(error, ERROR_INVALID_ARGUMENT, "the tournament has been canceled");
}

static void describe_call(struct action_call *call, const struct tournament_row *row)
{
    char *parameters = json_dumps(call->parameters, JSON_ENSURE_ASCII);

    STRING_COPY(call->audit_target, row->id);
    STRING_COPY(call->audit_details, parameters ? parameters : "");
    free(parameters);
    call->result = json_pack("{ss}", "tournament", row->id);
}

bool tournament_actions_execute(struct database *db, struct action_call *call, struct error *error)
{
    const struct action_spec *action = find_action(call->parameters, error);
    struct action_context context = {.db = db,
                                     .parameters = call->parameters,
                                     .caller_id = call->caller.player_id,
                                     .now_seconds = call->unix_seconds};

    if (!action || !authorize_caller(db, call, action, &context.row, error)) {
        return false;
    }
    describe_call(call, &context.row);
    call->audit_name = action->audit_name;
    context.result = call->result;
    if (!action->execute(&context, error)) {
        return false;
    }
    if (action->audit_name) {
        tournament_row_write(db, &context.row, context.now_seconds);
        tournament_bracket_settle(db, &context.row, context.now_seconds);
        tournament_close_qualifier_if_due(db, &context.row, context.now_seconds);
    }
    return true;
}

[[nodiscard]] static bool
check_organizer_limits(struct database *db, const struct action_call *call, struct error *error)
{
    const struct sql_parameter organizer = SQL_INT(call->caller.player_id);

    if (database_read_int64(db, QUERY(db, "SELECT count(due) FROM tournaments WHERE organizer = ?",
                                      organizer)) >= MAX_UNFINISHED_TOURNAMENTS) {
        return FAIL(error, ERROR_LIMIT_EXCEEDED,
                    "you have %d unfinished tournaments; finish or cancel one first",
                    MAX_UNFINISHED_TOURNAMENTS);
    }
    return database_read_int64(db, QUERY(db,
                                         "SELECT count(*) FROM tournaments "
                                         "WHERE organizer = ? AND created > ? - 24 * 3600",
                                         organizer, SQL_INT(call->unix_seconds))) <
               MAX_DAILY_TOURNAMENTS ||
           FAIL(error, ERROR_LIMIT_EXCEEDED, "a player can create %d tournaments a day",
                MAX_DAILY_TOURNAMENTS);
}

bool tournament_actions_create(struct database *db, struct action_call *call, struct error *error)
{
    struct tournament_row row = {.organizer_id = call->caller.player_id,
                                 .settings = tournament_settings_get_default()};

    if (!tournament_settings_apply_json(&row.settings, call->parameters, call->unix_seconds,
                                        error) ||
        !check_organizer_limits(db, call, error)) {
        return false;
    }
    tournament_row_insert(db, &row, call->unix_seconds);
    describe_call(call, &row);
    call->audit_name = "tournament-create";
    return true;
}
