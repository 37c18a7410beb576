#include "proto/message/room_message.h"

#include "proto/message/match_fields.h"

#include <string.h>

/* The bit offsets of an encoded input_change. Its input is at 0. */
enum { ROLE_SHIFT = 3, GAME_SHIFT = 6, FRAME_SHIFT = 10 };

#define FIELD_STRUCT struct seat_state
static const struct field SEAT_FIELDS[] = {UNSIGNED(seat_id),
                                           STRING(name),
                                           BOUNDED(status, SEAT_SERVER_BOT),
                                           BOOL(is_bot),
                                           BOOL(is_ready),
                                           UNSIGNED(win_count),
                                           BOUNDED(player_number, MAX_MATCH_PLAYERS),
                                           SIGNED(rating),
                                           {}};
#undef FIELD_STRUCT

#define FIELD_STRUCT struct game_confirmation
static const struct field CONFIRMATION_FIELDS[] = {BOUNDED(game_index, MAX_MATCH_PLAYERS - 1),
                                                   BOUNDED(frame_count, MAX_MATCH_FRAMES),
                                                   UNSIGNED(state_hash),
                                                   BOOL(has_ended),
                                                   {}};
#undef FIELD_STRUCT

#define FIELD_STRUCT struct room_message
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are member designators. */
#define CLOCK(path) BOUNDED(path.round_index, MAX_VERSUS_PLAYERS - 1), INT64(path.time_ns)
/* NOLINTEND(bugprone-macro-parentheses) */
#define LAYOUT(name, ...)                                                                          \
    [MESSAGE_##name] = {#name, (const struct field[]){__VA_ARGS__ __VA_OPT__(, ){}}}

/* The fields of each message type, in wire order. */
static const struct room_message_layout {
    const char *name;
    const struct field *fields;
} LAYOUTS[] = {
    LAYOUT(ROOM_JOIN, BOUNDED(join.intent, JOIN_QUICK_MATCH), STRING(join.credentials.subject),
           STRING(join.credentials.token), BOOL(join.is_bot), STRING(join.code),
           SETTINGS(join.settings)),
    LAYOUT(ROOM_WATCH, STRING(code)),
    LAYOUT(ROOM_LEAVE),
    LAYOUT(ROOM_READY, BOOL(is_ready)),
    LAYOUT(ROOM_CHAT, STRING(chat_text)),
    LAYOUT(ROOM_CONFIGURE, SETTINGS(settings)),
    LAYOUT(ROOM_START),
    LAYOUT(ROOM_ADD_BOT, BOUNDED(bot_strength, MAX_ROOM_BOT_STRENGTH)),
    LAYOUT(ROOM_REMOVE_SEAT, UNSIGNED(seat_id)),
    LAYOUT(RACE_REPORT, UNSIGNED(race_report.match_number), UNSIGNED(race_report.round_trip_ms),
           BOUNDED(race_report.report.first_frame, MAX_MATCH_FRAMES),
           REMAINDER(race_report.report.frame_inputs)),
    LAYOUT(VERSUS_INPUT, UNSIGNED(versus_input.match_number),
           BOUNDED(versus_input.round_index, MAX_VERSUS_PLAYERS - 1),
           BOUNDED(versus_input.input.frame, MAX_MATCH_FRAMES),
           BOUNDED(versus_input.input.direction, DIR_NONE)),
    LAYOUT(CLOCK_REQUEST, UNSIGNED(clock.request_id)),

    LAYOUT(ROOM_STATE, STRING(room.code), BOUNDED(room.type, ROOM_RESERVED),
           BOUNDED(room.stage, ROOM_FINISHING), SETTINGS(room.settings), BOOL(room.is_bot_offered),
           UNSIGNED(room.host_seat_id), UNSIGNED(room.spectator_count),
           UNSIGNED(room.finished_match_count), BOUNDED(room.seat_count, MAX_MATCH_PLAYERS),
           ARRAY(room.seats, room.seat_count, SEAT_FIELDS)),
    LAYOUT(CHAT_LINE, UNSIGNED(chat_line.line_id), UNSIGNED(chat_line.seat_id),
           STRING(chat_line.name), STRING(chat_line.text)),
    LAYOUT(MATCH_STATE, UNSIGNED(match_status.match_number), STRING(match_status.driver_version),
           CLOCK(match_status.clock), MATCH(match_status.match)),
    LAYOUT(MATCH_INPUTS, UNSIGNED(match_inputs.match_number),
           UNSIGNED(match_inputs.first_change_index),
           BOUNDED(match_inputs.confirmation_count, MAX_MATCH_PLAYERS),
           ARRAY(match_inputs.confirmations, match_inputs.confirmation_count, CONFIRMATION_FIELDS),
           REMAINDER(match_inputs.changes)),
    LAYOUT(ROOM_ENTERED, UNSIGNED(seat_id)),
    LAYOUT(ROOM_EXITED, BOUNDED(exit_reason, EXIT_CLOSED)),
    LAYOUT(CLOCK, UNSIGNED(clock.request_id), UNSIGNED(clock.match_number), CLOCK(clock.clock)),
};

void input_change_write(struct buffer *out, struct input_change change)
{
    write_u32(out, change.frame << FRAME_SHIFT | change.game_index << GAME_SHIFT |
                       change.role << ROLE_SHIFT | change.input);
}

bool input_change_read(struct byte_reader *reader, struct input_change *change)
{
    if (reader->remaining_size == 0) {
        return false;
    }
    const uint32_t bits = read_u32(reader);

    *change = (struct input_change){.game_index = bits % (1 << FRAME_SHIFT) >> GAME_SHIFT,
                                    .role = bits % (1 << GAME_SHIFT) >> ROLE_SHIFT,
                                    .frame = bits >> FRAME_SHIFT,
                                    .input = bits % (1 << ROLE_SHIFT)};
    reader->has_failed |= change->role >= MAX_VERSUS_PLAYERS || change->input > CONTROL_AI ||
                          change->frame > MAX_MATCH_FRAMES;
    return !reader->has_failed;
}

void room_message_write(struct buffer *out, const struct room_message *message)
{
    write_u8(out, message->type);
    write_fields(out, LAYOUTS[message->type].fields, message);
}

static bool are_changes_valid(struct byte_span changes)
{
    struct byte_reader reader = byte_reader_from_span(changes);

    for (struct input_change change; input_change_read(&reader, &change);) {
    }
    return byte_reader_is_finished(&reader);
}

static bool are_fields_consistent(const struct room_message *message)
{
    switch (message->type) {
    case MESSAGE_RACE_REPORT:
        return input_report_is_valid(&message->race_report.report);
    case MESSAGE_MATCH_INPUTS:
        return are_changes_valid(message->match_inputs.changes);
    case MESSAGE_MATCH_STATE: {
        const struct match *match = &message->match_status.match;
        return match->player_count >= MIN_MATCH_PLAYERS &&
               match->player_count <= match_mode_get_max_players(match->rules.mode) &&
               message->match_status.clock.round_index < match->player_count;
    }
    default:
        return true;
    }
}

bool room_message_read(struct byte_span bytes, struct room_message *message, struct error *error)
{
    struct byte_reader reader = byte_reader_from_span(bytes);
    const uint8_t type = read_u8(&reader);

    if (type >= COUNT_OF(LAYOUTS) || !LAYOUTS[type].name) {
        return FAIL(error, ERROR_PROTOCOL, "unknown message type %u", type);
    }
    memset(message, 0, sizeof *message);
    message->type = type;
    read_fields(&reader, LAYOUTS[type].fields, message);
    if (!byte_reader_is_finished(&reader) || !are_fields_consistent(message)) {
        return FAIL(error, ERROR_PROTOCOL,
                    "malformed %s message: a field is missing, extra or out of range",
                    LAYOUTS[type].name);
    }
    return true;
}
