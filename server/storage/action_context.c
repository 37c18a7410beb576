#include "server/storage/action_context.h"

#include "proto/api/json_fields.h"
#include "server/storage/accounts.h"

bool action_context_require_qualifier(const struct action_context *context, struct error *error)
{
    return context->row.stage == STAGE_QUALIFIER ||
           FAIL(error, ERROR_INVALID_ARGUMENT, "the qualifier has ended");
}

bool action_context_find_entrant(const struct action_context *context, struct entrant_row *entrant,
                                 struct error *error)
{
    struct player_name name;

    if (!json_field_require_name(context->parameters, "player", &name, error)) {
        return false;
    }
    *entrant = tournament_read_entrant(context->db, &context->row,
                                       accounts_find_player(context->db, &name));
    return entrant->row_id ||
           FAIL(error, ERROR_NOT_FOUND, "\"%s\" has not entered this tournament", name.text);
}
