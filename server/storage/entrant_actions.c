#include "server/storage/entrant_actions.h"

#include "proto/api/json_fields.h"

enum { MAX_CODES_PER_ACTION = 2000 };

bool entrant_actions_enter_player(struct action_context *context, struct error *error)
{
    char code[CODE_SIZE] = "";
    struct entrant_row entrant;

    return json_field_read_text(context->parameters, "code", code, sizeof code, error) &&
           tournament_enter_player(context->db, &context->row, context->caller_id, code,
                                   context->now_seconds, &entrant, error);
}

[[nodiscard]] static bool set_entrant_status(const struct action_context *context,
                                             enum entrant_status status, struct error *error)
{
    struct entrant_row entrant;

    if (!action_context_find_entrant(context, &entrant, error)) {
        return false;
    }
    EXECUTE(context->db, "UPDATE entrants SET status = ? WHERE key = ?", SQL_INT(status),
            SQL_INT(entrant.row_id));
    return true;
}

bool entrant_actions_approve_entrants(struct action_context *context, struct error *error)
{
    if (json_field_has_value(context->parameters, "player")) {
        return set_entrant_status(context, ENTRANT_ENTERED, error);
    }
    EXECUTE(context->db, "UPDATE entrants SET status = ? WHERE tournament = ? AND status = ?",
            SQL_INT(ENTRANT_ENTERED), SQL_INT(context->row.row_id), SQL_INT(ENTRANT_PENDING));
    return true;
}

bool entrant_actions_disqualify_entrant(struct action_context *context, struct error *error)
{
    return set_entrant_status(context, ENTRANT_DISQUALIFIED, error);
}

bool entrant_actions_annul_run(struct action_context *context, struct error *error)
{
    struct database *db = context->db;
    char run_id[ID_SIZE];

    if (!json_field_require_text(context->parameters, "run", run_id, sizeof run_id, error)) {
        return false;
    }
    const int64_t game_row_id = database_read_int64(
        db, QUERY(db,
                  "SELECT g.key FROM games g JOIN entrants e ON e.key = entrant "
                  "WHERE id = ? AND tournament = ?",
                  SQL_TEXT(run_id), SQL_INT(context->row.row_id)));
    if (!game_row_id) {
        return FAIL(error, ERROR_NOT_FOUND, "this tournament has no run \"%s\"", run_id);
    }
    tournament_annul_attempt(db, game_row_id);
    return true;
}

static void append_codes(const struct action_context *context, sqlite3_stmt *statement,
                         json_t *codes)
{
    while (database_step_row(context->db, statement)) {
        json_array_append_new(codes, json_string(format_code(get_column_text(statement, 0)).text));
    }
}

bool entrant_actions_issue_codes(struct action_context *context, struct error *error)
{
    struct database *db = context->db;
    const struct sql_parameter tournament = SQL_INT(context->row.row_id);
    uint32_t count = 1;

    if (!action_context_require_qualifier(context, error) ||
        !json_field_read_u32(context->parameters, "count", 1, MAX_CODES_PER_ACTION, &count,
                             error)) {
        return false;
    }
    if (database_read_int64(
            db, QUERY(db, "SELECT count(*) FROM entry_codes WHERE tournament = ?", tournament)) +
            count >
        MAX_TOURNAMENT_ENTRANTS) {
        return FAIL(error, ERROR_LIMIT_EXCEEDED, "a tournament has at most %d unused codes",
                    MAX_TOURNAMENT_ENTRANTS);
    }
    json_t *codes = json_array();
    while (json_array_size(codes) < count && !db->has_failed) {
        char code[CODE_LENGTH + 1];

        generate_random_id(code, sizeof code);
        append_codes(context,
                     QUERY(db, "INSERT OR IGNORE INTO entry_codes VALUES (?, ?) RETURNING code",
                           tournament, SQL_TEXT(code)),
                     codes);
    }
    json_object_set_new(context->result, "codes", codes);
    return true;
}

bool entrant_actions_list_codes(struct action_context *context, struct error *)
{
    json_t *codes = json_array();

    append_codes(context,
                 QUERY(context->db, "SELECT code FROM entry_codes WHERE tournament = ?",
                       SQL_INT(context->row.row_id)),
                 codes);
    json_object_set_new(context->result, "codes", codes);
    return true;
}
