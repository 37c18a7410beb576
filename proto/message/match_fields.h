/* The fields of a match and of its rules, for the tables of field_codec.h. */
#ifndef PAKU_PROTO_MESSAGE_MATCH_FIELDS_H
#define PAKU_PROTO_MESSAGE_MATCH_FIELDS_H

#include "proto/match/match_rules.h"
#include "proto/message/field_codec.h"

extern const struct field MATCH_PLAYER_FIELDS[], GAME_ID_FIELDS[];

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are member designators. */
#define RULES(path)                                                                                \
    BOUNDED(path.mode, MATCH_MODE_COUNT - 1), STRING(path.ruleset),                                \
        UNSIGNED(path.duration_seconds), UNSIGNED(path.level_count)
#define SETTINGS(path) RULES(path.rules), BOOL(path.is_listed), UNSIGNED(path.start_player_count)
#define MATCH(path)                                                                                \
    STRING(path.id), RULES(path.rules), BOUNDED(path.state, MATCH_VOID), BOOL(path.is_rated),      \
        INT64(path.started_at), INT64(path.ended_at),                                              \
        BOUNDED(path.player_count, MAX_MATCH_PLAYERS),                                             \
        ARRAY(path.players, path.player_count, MATCH_PLAYER_FIELDS),                               \
        ARRAY(path.game_ids, path.player_count, GAME_ID_FIELDS)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
