#include "server/lobby/room_transfer.h"

#include "common/base/string.h"
#include "proto/message/match_fields.h"
#include "server/lobby/seat_check.h"

/* It is followed by the room's snapshot, with each message as a blob. */
struct room_record {
    char successor_id[ID_SIZE], code[ROOM_CODE_SIZE];
    enum room_type type;
    struct room_settings settings;
    struct ip_address address;
    uint32_t host_seat_id, last_seat_id, finished_match_count;
    uint32_t seat_count, removed_player_count;
    struct seat_record {
        uint32_t id, win_count, player_number;
        struct room_player player;
        struct ip_address address;
        bool is_ready;
        int64_t absence_ns;
    } seats[MAX_MATCH_PLAYERS];
    struct removed_player removed_players[MAX_REMOVED_PLAYERS];
};

#define FIELD_STRUCT struct seat_record
static const struct field SEAT_FIELDS[] = {UNSIGNED(id),
                                           UNSIGNED(win_count),
                                           BOUNDED(player_number, MAX_MATCH_PLAYERS),
                                           STRING(player.name.text),
                                           STRING(player.name.normalized),
                                           BYTES(player.token_digest),
                                           BOOL(player.is_bot),
                                           BOUNDED(player.bot_strength, MAX_ROOM_BOT_STRENGTH),
                                           SIGNED(player.ratings[MATCH_RACE]),
                                           SIGNED(player.ratings[MATCH_VERSUS]),
                                           BYTES(address),
                                           BOOL(is_ready),
                                           INT64(absence_ns),
                                           {}};
#undef FIELD_STRUCT
static_assert(MATCH_MODE_COUNT == 2, "SEAT_FIELDS must have the rating of each mode");

#define FIELD_STRUCT struct removed_player
static const struct field REMOVED_PLAYER_FIELDS[] = {
    STRING(name.text), STRING(name.normalized), BYTES(token_digest), {}};
#undef FIELD_STRUCT

#define FIELD_STRUCT struct room_record
static const struct field ROOM_FIELDS[] = {
    STRING(successor_id),
    STRING(code),
    BOUNDED(type, ROOM_QUICK_MATCH),
    SETTINGS(settings),
    BYTES(address),
    UNSIGNED(host_seat_id),
    UNSIGNED(last_seat_id),
    UNSIGNED(finished_match_count),
    BOUNDED(seat_count, MAX_MATCH_PLAYERS),
    ARRAY(seats, seat_count, SEAT_FIELDS),
    BOUNDED(removed_player_count, MAX_REMOVED_PLAYERS),
    ARRAY(removed_players, removed_player_count, REMOVED_PLAYER_FIELDS),
    {}};
#undef FIELD_STRUCT

struct snapshot_writer {
    struct room_receiver receiver;
    struct buffer *out;
};

static void append_message(struct room_receiver *receiver, struct byte_span message)
{
    write_blob(CONTAINER_OF(receiver, struct snapshot_writer, receiver)->out, message);
}

static struct seat_record make_seat_record(const struct seat *seat)
{
    return (struct seat_record){
        .id = seat->id,
        .win_count = seat->win_count,
        .player_number = seat->player_number,
        .player = seat->player,
        .address = seat->rate_limit_entry->address,
        .is_ready = seat->is_ready,
        .absence_ns = seat->occupant ? 0 : room_get_time_ns(seat->room) - seat->disconnected_at_ns};
}

void room_transfer_write(struct buffer *out, const struct room *room, const char *successor_id)
{
    struct snapshot_writer writer = {.receiver.relay = append_message, .out = out};
    struct room_record record = {
        .type = room->type,
        .settings = room->settings,
        .address = room->rate_limit_entry->address,
        .host_seat_id = room->host ? room->host->id : 0,
        .last_seat_id = room->last_seat_id,
        .finished_match_count = room->finished_match_count,
        .seat_count = room->seat_count,
        .removed_player_count = (uint32_t)min_i64(room->removed_player_count, MAX_REMOVED_PLAYERS)};

    STRING_COPY(record.successor_id, successor_id);
    STRING_COPY(record.code, room->code);
    for (uint32_t i = 0; i < record.seat_count; i++) {
        record.seats[i] = make_seat_record(room->seats[i]);
    }
    for (uint32_t i = 0; i < record.removed_player_count; i++) {
        record.removed_players[i] = room->removed_players[i];
    }
    write_fields(out, ROOM_FIELDS, &record);
    room_stream_add_receiver(room->stream, &writer.receiver, RECEIVER_SPECTATOR);
    room_stream_flush_receiver(room->stream, &writer.receiver);
    room_stream_remove_receiver(room->stream, &writer.receiver);
}

/* A player whose seat is over the limit gets the error on returning. */
static void restore_seat(struct room *room, const struct seat_record *record,
                         struct rate_limiter *rate_limiter)
{
    struct rate_limit_entry *entry = rate_limiter_get_entry(rate_limiter, record->address);
    const int64_t now_ns = room_get_time_ns(room);

    if (!room_is_full(room) && record->absence_ns >= 0 &&
        rate_limit_try_acquire(entry, LIMIT_SEATS, 1, now_ns)) {
        struct seat *seat = room_add_seat(room, &record->player, entry);

        seat->id = record->id;
        seat->win_count = record->win_count;
        seat->player_number = record->player_number;
        seat->is_ready = record->is_ready;
        seat->disconnected_at_ns = now_ns - min_i64(record->absence_ns, INT64_MAX / 2);
    }
    rate_limit_entry_unref(entry);
}

static void restore_room(struct room *room, const struct room_record *record,
                         struct rate_limiter *rate_limiter)
{
    for (uint32_t i = 0; i < record->seat_count; i++) {
        restore_seat(room, &record->seats[i], rate_limiter);
    }
    for (uint32_t i = 0; i < record->removed_player_count; i++) {
        const struct removed_player *removed = &record->removed_players[i];

        room_exclude_player(room, &(struct room_player){.name = removed->name,
                                                        .token_digest = removed->token_digest});
    }
    room->host = room_find_seat_by_id(room, record->host_seat_id);
    room->last_seat_id = record->last_seat_id;
    room->finished_match_count = record->finished_match_count;
}

static void restore_stream(struct room_stream *stream, struct byte_reader *reader)
{
    struct room_message message;

    while (reader->remaining_size > 0) {
        if (!room_message_read(read_blob(reader), &message, &(struct error){}) ||
            !room_stream_apply_message(stream, &message)) {
            return;
        }
    }
}

void lobby_receive_room_transfer(struct lobby *lobby, struct byte_span bytes,
                                 struct rate_limiter *rate_limiter)
{
    struct byte_reader reader = byte_reader_from_span(bytes);
    struct room_record record = {};
    char code[ROOM_CODE_SIZE];
    struct error error;

    read_fields(&reader, ROOM_FIELDS, &record);
    if (reader.has_failed ||
        strcmp(record.successor_id, lobby->services.matches.manager->context->node_id) != 0 ||
        !room_code_parse(record.code, code, &error) || lobby_find_room(lobby, code) ||
        !room_settings_validate(&record.settings, &error)) {
        return;
    }
    struct rate_limit_entry *entry = rate_limiter_get_entry(rate_limiter, record.address);
    struct room *room =
        lobby_create_room(lobby, code, record.type, &record.settings, entry, &error);

    rate_limit_entry_unref(entry);
    if (room) {
        restore_room(room, &record, rate_limiter);
        restore_stream(room->stream, &reader);
        /* An admin command may have come while neither server had the seats. */
        lobby_check_room_seats(lobby, room);
        lobby_update_room(room);
    }
}
