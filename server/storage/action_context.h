/* The state of an HTTP action on one tournament, and the checks that the actions share. */
#ifndef PAKU_SERVER_STORAGE_ACTION_CONTEXT_H
#define PAKU_SERVER_STORAGE_ACTION_CONTEXT_H

#include "server/storage/tournament_entrants.h"

#include <jansson.h>

struct action_context {
    struct database *db;
    const json_t *parameters;
    json_t *result;
    int64_t caller_id, now_seconds;
    struct tournament_row row;
};

[[nodiscard]] bool action_context_require_qualifier(const struct action_context *context,
                                                    struct error *error);

/* Reads the parameter `player`. */
[[nodiscard]] bool action_context_find_entrant(const struct action_context *context,
                                               struct entrant_row *entrant, struct error *error);

#endif
