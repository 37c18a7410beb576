#include "server/storage/pairing_actions.h"

#include "proto/api/json_fields.h"
#include "server/storage/tournament_bracket.h"

enum { BOTH_SIDES_MASK = 3 };

/* Reads the bracket, and the parameter `pairing`, which must have both players. */
[[nodiscard]] static bool find_pairing(const struct action_context *context,
                                       struct bracket *bracket, uint32_t *pairing_index,
                                       struct error *error)
{
    uint32_t number = 0;

    if (context->row.seeded_count == 0) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "the tournament has no seeded bracket");
    }
    if (!json_field_read_u32(context->parameters, "pairing", 1,
                             bracket_get_pairing_count(context->row.seeded_count), &number,
                             error)) {
        return false;
    }
    if (number == 0) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "\"pairing\" is required");
    }
    *pairing_index = number - 1;
    tournament_bracket_read(context->db, &context->row, bracket);
    return pairing_has_both_players(&bracket->pairings[*pairing_index]) ||
           FAIL(error, ERROR_INVALID_ARGUMENT, "pairing %u does not have two players", number);
}

[[nodiscard]] static bool find_open_pairing(const struct action_context *context,
                                            struct bracket *bracket, uint32_t *pairing_index,
                                            struct error *error)
{
    return find_pairing(context, bracket, pairing_index, error) &&
           (pairing_is_open(&bracket->pairings[*pairing_index]) ||
            FAIL(error, ERROR_INVALID_ARGUMENT, "pairing %u has been decided", *pairing_index + 1));
}

/* Reads the parameter `player`, which must be in the pairing. */
[[nodiscard]] static bool find_side(const struct action_context *context,
                                    const struct pairing *pairing, unsigned *side,
                                    struct error *error)
{
    struct entrant_row entrant;

    if (!action_context_find_entrant(context, &entrant, error)) {
        return false;
    }
    *side = entrant.seed == pairing->seeds[1];
    return entrant.seed == pairing->seeds[*side] ||
           FAIL(error, ERROR_INVALID_ARGUMENT, "that player is not in the pairing");
}

bool pairing_actions_start_match(struct action_context *context, struct error *error)
{
    struct bracket bracket;
    uint32_t pairing_index = 0;

    if (!find_open_pairing(context, &bracket, &pairing_index, error)) {
        return false;
    }
    return database_read_int64(
               context->db,
               QUERY(context->db,
                     "UPDATE pairings SET start_requests = start_requests + 1 "
                     "WHERE tournament = ? AND position = ? AND presence = ? RETURNING 1",
                     SQL_INT(context->row.row_id), SQL_INT(pairing_index),
                     SQL_INT(BOTH_SIDES_MASK))) ||
           FAIL(error, ERROR_INVALID_ARGUMENT,
                "both players must be in the room; wait, or forfeit the absent one");
}

bool pairing_actions_forfeit_player(struct action_context *context, struct error *error)
{
    struct bracket bracket;
    uint32_t index = 0;
    unsigned side = 0;

    if (!find_open_pairing(context, &bracket, &index, error) ||
        !find_side(context, &bracket.pairings[index], &side, error)) {
        return false;
    }
    bracket_set_winner(&bracket, index, bracket.pairings[index].seeds[1 - side], DECISION_FORFEIT);
    tournament_bracket_write(context->db, &context->row, &bracket, context->now_seconds);
    return true;
}

bool pairing_actions_correct_result(struct action_context *context, struct error *error)
{
    const bool has_winner = json_field_has_value(context->parameters, "player");
    struct bracket bracket;
    uint32_t index = 0;
    unsigned side = 0;

    if (!find_pairing(context, &bracket, &index, error) ||
        (has_winner && !find_side(context, &bracket.pairings[index], &side, error))) {
        return false;
    }
    if (has_winner) {
        bracket_set_winner(&bracket, index, bracket.pairings[index].seeds[side],
                           DECISION_CORRECTED);
    } else {
        bracket_reset_pairing(&bracket, index);
    }
    tournament_bracket_write(context->db, &context->row, &bracket, context->now_seconds);
    return true;
}

bool pairing_actions_pin_scene(struct action_context *context, struct error *error)
{
    struct tournament_row *row = &context->row;
    unsigned scene = SCENE_AUTO;
    struct bracket bracket;
    uint32_t index = 0;

    if (!json_field_read_choice(context->parameters, "scene", SCENE_NAMES, SCENE_COUNT, &scene,
                                error)) {
        return false;
    }
    const bool has_pairing =
        scene == SCENE_MATCH && json_field_has_value(context->parameters, "pairing");
    if (has_pairing && !find_pairing(context, &bracket, &index, error)) {
        return false;
    }
    row->scene = scene;
    row->scene_pairing_number = has_pairing ? index + 1 : 0;
    return true;
}
