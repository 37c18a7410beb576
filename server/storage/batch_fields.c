#include "server/storage/batch_fields.h"

#include "proto/message/match_fields.h"
#include "server/storage/storage_request.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are member designators. */
#define GAME(path)                                                                                 \
    METADATA(path), BOOL(path.has_player_scores), UNSIGNED(path.player_scores[0]),                 \
        UNSIGNED(path.player_scores[1])
#define RESUME_STATE(path)                                                                         \
    BYTES(path.token_digest), UNSIGNED(path.last_frame), BOOL(path.is_client_simulated),           \
        INT64(path.total_pause_ns), BOOL(path.has_pause_limit), UNSIGNED(path.max_pause_count),    \
        INT64(path.revision)
#define PLAYER_NAME(path) STRING(path.text), STRING(path.normalized)
/* NOLINTEND(bugprone-macro-parentheses) */

#define FIELD_STRUCT struct checkpoint
const struct field CHECKPOINT_FIELDS[] = {BOUNDED(type, CHECKPOINT_OPENING),
                                          BOOL(is_first),
                                          BOOL(is_server_bot),
                                          BOOL(has_frames),
                                          UNSIGNED(input_offset),
                                          UNSIGNED(event_offset),
                                          GAME(metadata),
                                          RESUME_STATE(resume_state),
                                          {}};
const struct field CHECKPOINT_OUTCOME_FIELDS[] = {
    STRING(metadata.name),
    BOOL(metadata.is_bot),
    BOUNDED(metadata.ranking_status, RANKING_STATUS_COUNT - 1),
    BOUNDED(intervention, INTERVENTION_SUPERSEDED),
    STRING(original_id),
    {}};
#undef FIELD_STRUCT

static_assert(MATCH_MODE_COUNT == 2, "REQUEST_OUTCOME_FIELDS lists each rating");

#define FIELD_STRUCT struct storage_request
const struct field REQUEST_FIELDS[] = {BOUNDED(type, REQUEST_SYNC_TOURNAMENTS),
                                       PLAYER_NAME(name),
                                       BOOL(can_add_name),
                                       BYTES(token_digest),
                                       BYTES(source.device_digest),
                                       BYTES(source.address),
                                       STRING(room_code),
                                       BYTES(code_digest),
                                       STRING(run.id),
                                       BOOL(attempt.is_attempt),
                                       STRING(attempt.info.tournament_id),
                                       STRING(attempt.info.entry_code),
                                       {}};
const struct field REQUEST_OUTCOME_FIELDS[] = {BOUNDED(result, RESULT_GAME_ADOPTED),
                                               STRING(name.text),
                                               BOUNDED(denial.code, ERROR_DATABASE),
                                               STRING(denial.message),
                                               BOOL(has_added_name),
                                               SIGNED(ratings[0]),
                                               SIGNED(ratings[1]),
                                               UNSIGNED(attempt.max_pause_count),
                                               GAME(run),
                                               {}};
#undef FIELD_STRUCT

static const struct field DIGEST_FIELDS[] = {{.type = FIELD_BYTES, .limit = sizeof(struct digest)},
                                             {}};

#define FIELD_STRUCT struct match_write
const struct field MATCH_WRITE_FIELDS[] = {
    MATCH(match), STRING(room_code), ARRAY(token_digests, match.player_count, DIGEST_FIELDS), {}};
const struct field MATCH_OUTCOME_FIELDS[] = {MATCH(stored_match), {}};
#undef FIELD_STRUCT

#define FIELD_STRUCT struct interrupted_game
const struct field INTERRUPTED_GAME_FIELDS[] = {GAME(metadata), RESUME_STATE(resume_state), {}};
#undef FIELD_STRUCT

#define FIELD_STRUCT struct error
const struct field ERROR_FIELDS[] = {BOUNDED(code, ERROR_DATABASE), STRING(message), {}};
#undef FIELD_STRUCT

#define LAYOUT(...)                                                                                \
    {                                                                                              \
        sizeof(FIELD_STRUCT), (const struct field[])                                               \
        {                                                                                          \
            __VA_ARGS__,                                                                           \
            {                                                                                      \
            }                                                                                      \
        }                                                                                          \
    }

#define FIELD_STRUCT struct room_presence
const struct array_layout PRESENCE_LAYOUT = LAYOUT(STRING(room_code), UNSIGNED(side_mask));
#undef FIELD_STRUCT

#define FIELD_STRUCT struct open_pairing
const struct array_layout PAIRING_LAYOUT =
    LAYOUT(STRING(presence.room_code), UNSIGNED(presence.side_mask), RULES(rules),
           PLAYER_NAME(players[0]), PLAYER_NAME(players[1]), UNSIGNED(start_request_count));
#undef FIELD_STRUCT

#define FIELD_STRUCT struct overtime_game
const struct array_layout OVERTIME_GAME_LAYOUT = LAYOUT(STRING(game_id), BOOL(is_overdue));
#undef FIELD_STRUCT
