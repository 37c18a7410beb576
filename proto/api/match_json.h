/* The JSON of a match, in the HTTP API and in `--json`. See docs/http-api.md. */
#ifndef PAKU_PROTO_API_MATCH_JSON_H
#define PAKU_PROTO_API_MATCH_JSON_H

#include "common/base/error.h"
#include "proto/api/json_fields.h"
#include "proto/match/match.h"

#include <jansson.h>

/* Returns a new reference. */
json_t *json_from_match(const struct match *match);

/* Returns a new object with the fields of the rules, which a room's JSON has too. */
json_t *json_from_match_rules(const struct match_rules *rules);
void match_rules_read_json(struct json_reader *reader, struct match_rules *rules);

/* The inverse of json_from_match(). object may be null. Names are sanitized, and each game id is
 * empty or satisfies is_valid_game_id(). */
[[nodiscard]] bool match_from_json(json_t *object, struct match *match, struct error *error);

#endif
