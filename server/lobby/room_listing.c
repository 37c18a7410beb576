#include "server/lobby/room_listing.h"

#include "common/base/memory.h"
#include "proto/message/match_fields.h"

#include <stdlib.h>
#include <string.h>

static const struct field NAME_FIELDS[] = {{.type = FIELD_STRING, .limit = NAME_SIZE}, {}};

#define FIELD_STRUCT struct room_details
static const struct field ROOM_FIELDS[] = {STRING(summary.code),
                                           RULES(summary.rules),
                                           STRING(summary.host_name),
                                           BOUNDED(summary.player_count, MAX_MATCH_PLAYERS),
                                           UNSIGNED(summary.max_player_count),
                                           UNSIGNED(summary.spectator_count),
                                           BOOL(summary.is_playing),
                                           STRING(summary.match_id),
                                           BOOL(is_listed),
                                           BOOL(is_reserved),
                                           ARRAY(names, summary.player_count, NAME_FIELDS),
                                           {}};
#undef FIELD_STRUCT

#define FIELD_STRUCT struct moderation_query
static const struct field SEARCH_FIELDS[] = {
    STRING(search), STRING(normalized_search), UNSIGNED(offset), UNSIGNED(limit), {}};
#undef FIELD_STRUCT

#define FIELD_STRUCT struct chat_line
static const struct field CHAT_LINE_FIELDS[] = {STRING(name), STRING(text), {}};
#undef FIELD_STRUCT

/* A response is a sequence of these. Only the rooms of the requested page are decoded. */
struct room_record {
    uint64_t sort_key;
    struct byte_span fields;
};

static void write_record(struct buffer *out, uint64_t sort_key, const struct room_details *room)
{
    struct buffer fields = {};

    write_fields(&fields, ROOM_FIELDS, room);
    write_varint(out, sort_key);
    write_blob(out, buffer_get_span(&fields));
    buffer_free(&fields);
}

void room_listing_respond_with_list(const struct lobby *lobby, struct buffer *response)
{
    struct room_summary *rooms = xcalloc(MAX_LISTED_ROOMS * sizeof *rooms);
    const size_t room_count = lobby_list_rooms(lobby, rooms, MAX_LISTED_ROOMS);

    for (size_t i = 0; i < room_count; i++) {
        const bool is_full = rooms[i].player_count >= rooms[i].max_player_count;

        write_record(response, is_full ? MAX_LISTED_ROOMS + i : i,
                     &(struct room_details){.summary = rooms[i], .is_listed = true});
    }
    free(rooms);
}

void room_listing_respond_with_details(const struct lobby *lobby, struct byte_reader *arguments,
                                       struct buffer *response)
{
    char code[ROOM_CODE_SIZE] = "";

    read_string(arguments, code, sizeof code);
    const struct room *room = lobby_find_room(lobby, code);
    if (room && !room->is_evicted) {
        const struct room_details details = room_get_details(room);
        write_record(response, 0, &details);
    }
}

void room_listing_write_search(struct buffer *arguments, const struct moderation_query *query)
{
    write_fields(arguments, SEARCH_FIELDS, query);
}

void room_listing_respond_to_search(const struct lobby *lobby, struct byte_reader *arguments,
                                    struct buffer *response)
{
    struct moderation_query query = {};
    const struct room *room = nullptr;

    read_fields(arguments, SEARCH_FIELDS, &query);
    for (uint64_t i = 0; i < (uint64_t)query.offset + query.limit; i++) {
        room = lobby_find_older_room(lobby, &query, room);
        if (!room) {
            return;
        }
        const struct room_details details = room_get_details(room);
        write_record(response, i, &details);
    }
}

/* The fields begin with the room's code, which therefore breaks ties between servers. */
static int compare_records(const void *left, const void *right)
{
    const struct room_record *a = left;
    const struct room_record *b = right;

    if (a->sort_key != b->sort_key) {
        return a->sort_key < b->sort_key ? -1 : 1;
    }
    if (a->fields.size == b->fields.size) {
        return memcmp(a->fields.data, b->fields.data, a->fields.size);
    }
    const bool is_shorter = a->fields.size < b->fields.size;
    const int order =
        memcmp(a->fields.data, b->fields.data, is_shorter ? a->fields.size : b->fields.size);
    return order != 0 ? order : !is_shorter - is_shorter;
}

size_t room_listing_read_page(struct byte_span responses, size_t offset, size_t limit,
                              struct room_details *rooms)
{
    struct byte_reader reader = byte_reader_from_span(responses);
    struct buffer storage = {};
    size_t record_count = 0;
    size_t room_count = 0;

    while (reader.remaining_size > 0 && !reader.has_failed) {
        struct room_record record = {.sort_key = read_varint(&reader, UINT32_MAX)};

        record.fields = read_blob(&reader);
        if (record.fields.size > 0) {
            memcpy(buffer_extend(&storage, sizeof record), &record, sizeof record);
            record_count++;
        }
    }
    struct room_record *records = (void *)storage.data;
    if (record_count > 1) {
        qsort(records, record_count, sizeof *records, compare_records);
    }
    for (size_t i = offset; i < record_count && room_count < limit; i++) {
        struct byte_reader fields = byte_reader_from_span(records[i].fields);

        read_fields(&fields, ROOM_FIELDS, &rooms[room_count]);
        room_count += byte_reader_is_finished(&fields);
    }
    buffer_free(&storage);
    return room_count;
}

void room_listing_respond_with_chat_line(const struct lobby *lobby, struct byte_reader *arguments,
                                         struct buffer *response)
{
    char code[ROOM_CODE_SIZE] = "";
    struct chat_line line;

    read_string(arguments, code, sizeof code);
    if (lobby_find_chat_line(lobby, code, (uint32_t)read_varint(arguments, UINT32_MAX), &line)) {
        write_fields(response, CHAT_LINE_FIELDS, &line);
    }
}

bool room_listing_read_chat_line(struct byte_span response, struct chat_line *line)
{
    struct byte_reader reader = byte_reader_from_span(response);

    read_fields(&reader, CHAT_LINE_FIELDS, line);
    return !reader.has_failed;
}
