#include "server/session/join_call.h"

#include "proto/message/match_fields.h"

#define FIELD_STRUCT struct relayed_call
static const struct field CALL_FIELDS[] = {BOUNDED(call.type, CALL_ROOM_JOIN),
                                           STRING(call.rejoin.credentials.subject),
                                           STRING(call.rejoin.driver_version),
                                           UNSIGNED(call.rejoin.frame_count),
                                           BOUNDED(call.join.intent, JOIN_QUICK_MATCH),
                                           STRING(call.join.credentials.subject),
                                           BOOL(call.join.is_bot),
                                           STRING(call.join.code),
                                           SETTINGS(call.join.settings),
                                           BYTES(call.token_digest),
                                           UNSIGNED(call.prior_search_ms),
                                           BOUNDED(call.hop_count, UINT8_MAX),
                                           STRING(owner_id),
                                           BYTES(address),
                                           BYTES(device_digest),
                                           BOOL(has_access_info),
                                           BOOL(has_player_info),
                                           BOOL(is_guess_limit_reached),
                                           BOOL(player_info.is_bot),
                                           BOOL(player_info.is_reconnect),
                                           INT64(connection_age_ns),
                                           INT64(owner_time_ns),
                                           {}};
#undef FIELD_STRUCT

void relayed_call_write(struct buffer *out, const struct relayed_call *relayed)
{
    write_fields(out, CALL_FIELDS, relayed);
}

bool relayed_call_read(struct byte_span bytes, struct relayed_call *relayed)
{
    struct byte_reader reader = byte_reader_from_span(bytes);

    *relayed = (struct relayed_call){};
    read_fields(&reader, CALL_FIELDS, relayed);
    return byte_reader_is_finished(&reader) && is_valid_game_id(relayed->owner_id);
}
