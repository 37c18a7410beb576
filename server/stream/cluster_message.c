#include "server/stream/cluster_message.h"

#include "common/base/string.h"

#include <string.h>

static void write_embedded_message(struct buffer *out, const struct message *message)
{
    struct buffer encoded = {};

    message_write(&encoded, message);
    write_blob(out, buffer_get_span(&encoded));
    buffer_free(&encoded);
}

static void write_update(struct buffer *out, const struct stream_update *update)
{
    write_embedded_message(out, &(struct message){.type = MESSAGE_GAME,
                                                  .game = {update->metadata, false, update->epoch,
                                                           update->compressed_assets}});
    write_embedded_message(out, &(struct message){.type = MESSAGE_STATE, .status = update->status});
    write_varint(out, update->frame_data_offset);
    write_blob(out, update->frame_data);
}

void cluster_message_write(struct buffer *out, const struct cluster_message *message)
{
    write_u8(out, CLUSTER_PROTOCOL_VERSION);
    write_u8(out, message->type);
    write_string(out, message->sender_id);
    write_string(out, cluster_message_is_for_room(message) ? message->room_code : message->game_id);
    switch (message->type) {
    case CLUSTER_HEARTBEAT:
    case CLUSTER_WORKER_HEARTBEAT:
    case CLUSTER_ROOM_NOT_FOUND:
        break;
    case CLUSTER_SUBSCRIBE:
    case CLUSTER_ROOM_SUBSCRIBE:
        write_varint(out, message->subscription.spectator_count);
        write_varint(out, message->subscription.needs_snapshot);
        break;
    case CLUSTER_PRIMARY_STATUS:
    case CLUSTER_QUERY:
    case CLUSTER_QUERY_RESPONSE:
    case CLUSTER_BATCH_REPLY:
    case CLUSTER_RELAY_TO_OWNER:
    case CLUSTER_RELAY_FROM_OWNER:
        write_varint(out, message->envelope.tag);
        write_varint(out, (uint64_t)message->envelope.sequence);
        write_blob(out, message->envelope.payload);
        break;
    case CLUSTER_STREAM_UPDATE:
        write_update(out, &message->update);
        break;
    case CLUSTER_STREAM_END:
        write_blob(out, message->final_message);
        break;
    case CLUSTER_ROOM_SNAPSHOT:
    case CLUSTER_ROOM_UPDATE:
        write_string(out, message->room_update.stream_id);
        write_varint(out, message->room_update.sequence);
        write_blob(out, message->room_update.messages);
        break;
    }
}

[[nodiscard]] static bool read_embedded_message(struct byte_reader *reader,
                                                enum message_type expected_type,
                                                struct message *message)
{
    return message_read(read_blob(reader), message, &(struct error){}) &&
           message->type == expected_type;
}

[[nodiscard]] static bool read_update(struct byte_reader *reader, struct stream_update *update)
{
    struct message game;
    struct message status;

    if (!read_embedded_message(reader, MESSAGE_GAME, &game) ||
        !read_embedded_message(reader, MESSAGE_STATE, &status)) {
        return false;
    }
    *update = (struct stream_update){.metadata = game.game.metadata,
                                     .epoch = game.game.epoch,
                                     .status = status.status,
                                     .compressed_assets = game.game.compressed_assets};
    update->frame_data_offset = read_varint(reader, MAX_FRAME_DATA_SIZE);
    update->frame_data = read_blob(reader);
    return update->metadata.frame_count > 0 && update->metadata.frame_count <= MAX_FRAMES &&
           update->frame_data_offset + update->frame_data.size <= MAX_FRAME_DATA_SIZE;
}

[[nodiscard]] static bool read_body(struct byte_reader *reader, struct cluster_message *message)
{
    switch (message->type) {
    case CLUSTER_HEARTBEAT:
    case CLUSTER_WORKER_HEARTBEAT:
    case CLUSTER_ROOM_NOT_FOUND:
        return true;
    case CLUSTER_SUBSCRIBE:
    case CLUSTER_ROOM_SUBSCRIBE:
        message->subscription.spectator_count = (uint32_t)read_varint(reader, UINT32_MAX);
        message->subscription.needs_snapshot = read_varint(reader, 1);
        return true;
    case CLUSTER_PRIMARY_STATUS:
    case CLUSTER_QUERY:
    case CLUSTER_QUERY_RESPONSE:
    case CLUSTER_BATCH_REPLY:
    case CLUSTER_RELAY_TO_OWNER:
    case CLUSTER_RELAY_FROM_OWNER:
        message->envelope.tag = (uint32_t)read_varint(reader, UINT32_MAX);
        message->envelope.sequence = (int64_t)read_varint(reader, INT64_MAX);
        message->envelope.payload = read_blob(reader);
        return true;
    case CLUSTER_STREAM_UPDATE:
        return read_update(reader, &message->update);
    case CLUSTER_STREAM_END:
        message->final_message = read_blob(reader);
        return true;
    case CLUSTER_ROOM_SNAPSHOT:
    case CLUSTER_ROOM_UPDATE:
        read_string(reader, message->room_update.stream_id, sizeof message->room_update.stream_id);
        message->room_update.sequence = (uint32_t)read_varint(reader, UINT32_MAX);
        message->room_update.messages = read_blob(reader);
        return message->room_update.stream_id[0];
    }
    return false;
}

static bool is_canonical_room_code(const char *text)
{
    char code[ROOM_CODE_SIZE];

    return room_code_parse(text, code, &(struct error){}) && strcmp(code, text) == 0;
}

/* The ids become parts of subjects, so they must not contain wildcards or separators. */
static bool has_valid_ids(const struct cluster_message *message)
{
    const bool needs_game_id =
        message->type >= CLUSTER_SUBSCRIBE && message->type <= CLUSTER_STREAM_END;

    if (!is_valid_game_id(message->sender_id)) {
        return false;
    }
    if (cluster_message_is_for_room(message)) {
        return is_canonical_room_code(message->room_code);
    }
    return is_valid_game_id(message->game_id) || (!needs_game_id && !message->game_id[0]);
}

bool cluster_message_read(struct byte_span bytes, struct cluster_message *message)
{
    struct byte_reader reader = byte_reader_from_span(bytes);

    if (read_u8(&reader) != CLUSTER_PROTOCOL_VERSION) {
        return false;
    }
    *message = (struct cluster_message){.type = read_u8(&reader)};
    read_string(&reader, message->sender_id, sizeof message->sender_id);
    if (cluster_message_is_for_room(message)) {
        read_string(&reader, message->room_code, sizeof message->room_code);
    } else {
        read_string(&reader, message->game_id, sizeof message->game_id);
    }
    return read_body(&reader, message) && byte_reader_is_finished(&reader) &&
           has_valid_ids(message);
}

struct subject make_subject(const char *category, const char *id)
{
    struct subject subject;

    STRING_FORMAT(subject.name, "%s.%s", category, id);
    return subject;
}
