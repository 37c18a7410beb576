#include "server/storage/worker_batch.h"

#include "common/base/memory.h"
#include "server/storage/batch_fields.h"
#include "server/storage/journal_record.h"

#include <string.h>

/* Each checkpoint and request of a body begins with its tag, and the journal records follow. */
enum item_tag { TAG_JOURNAL_RECORDS, TAG_CHECKPOINT, TAG_REQUEST };

#define FIELD_STRUCT struct batch_header
static const struct field HEADER_FIELDS[] = {STRING(worker_id),         INT64(sequence),
                                             INT64(confirmed_sequence), BOUNDED(state, WORKER_DOWN),
                                             BOOL(is_urgent),           {}};
#undef FIELD_STRUCT

void worker_batch_write_header(struct buffer *out, const struct batch_header *header)
{
    write_u8(out, WORKER_BATCH_VERSION);
    write_fields(out, HEADER_FIELDS, header);
}

bool worker_batch_read_header(struct byte_reader *reader, struct batch_header *header)
{
    *header = (struct batch_header){};
    if (read_u8(reader) != WORKER_BATCH_VERSION) {
        return false;
    }
    read_fields(reader, HEADER_FIELDS, header);
    return !reader->has_failed && is_valid_game_id(header->worker_id) &&
           strcmp(header->worker_id, PRIMARY_NODE_ID) != 0 && header->confirmed_sequence >= 0 &&
           header->sequence > header->confirmed_sequence;
}

static void read_buffer(struct byte_reader *reader, struct buffer *buffer)
{
    buffer->size = 0;
    write_bytes(buffer, read_blob(reader));
}

static void write_array(struct buffer *out, const struct array_layout *layout,
                        const struct buffer *array)
{
    write_varint(out, array->size / layout->element_size);
    for (size_t offset = 0; offset < array->size; offset += layout->element_size) {
        write_fields(out, layout->fields, array->data + offset);
    }
}

static void read_array(struct byte_reader *reader, const struct array_layout *layout,
                       struct buffer *array)
{
    array->size = 0;
    for (uint64_t count = read_varint(reader, reader->remaining_size);
         count > 0 && !reader->has_failed; count--) {
        read_fields(reader, layout->fields,
                    memset(buffer_extend(array, layout->element_size), 0, layout->element_size));
    }
}

static void write_checkpoint(struct buffer *out, const struct checkpoint *checkpoint)
{
    write_fields(out, CHECKPOINT_FIELDS, checkpoint);
    /* A varint has at most 63 bits. */
    write_u32(out, (uint32_t)checkpoint->opening_digest);
    write_u32(out, (uint32_t)(checkpoint->opening_digest >> 32));
    for (int track = 0; track < TRACK_COUNT; track++) {
        write_blob(out, buffer_get_span(&checkpoint->chunk.tracks[track]));
    }
}

static struct checkpoint *read_checkpoint(struct byte_reader *reader)
{
    struct checkpoint *checkpoint = xcalloc(sizeof *checkpoint);

    read_fields(reader, CHECKPOINT_FIELDS, checkpoint);
    checkpoint->opening_digest = read_u32(reader);
    checkpoint->opening_digest |= (uint64_t)read_u32(reader) << 32;
    for (int track = 0; track < TRACK_COUNT; track++) {
        read_buffer(reader, &checkpoint->chunk.tracks[track]);
    }
    reader->has_failed |=
        !is_valid_game_id(checkpoint->metadata.id) || checkpoint->metadata.frame_count == 0;
    return checkpoint;
}

static void write_request(struct buffer *out, const struct storage_request *request)
{
    write_fields(out, REQUEST_FIELDS, request);
    write_varint(out, request->first_checkpoint != nullptr);
    if (request->first_checkpoint) {
        write_checkpoint(out, request->first_checkpoint);
    }
    if (request->type == REQUEST_ADOPT_GAME) {
        write_varint(out, (uint64_t)request->adopted_game->resume_state.revision);
    } else if (request->type == REQUEST_STORE_MATCH) {
        write_fields(out, MATCH_WRITE_FIELDS, request->match_write);
    } else if (request->type == REQUEST_SYNC_TOURNAMENTS) {
        write_varint(out, request->tournament_sync->has_player_changes);
        write_array(out, &PRESENCE_LAYOUT, &request->tournament_sync->presences);
        write_array(out, &OVERTIME_GAME_LAYOUT, &request->tournament_sync->unknown_games);
    }
}

static struct storage_request *read_request(struct byte_reader *reader, int64_t now_seconds)
{
    struct storage_request *request = xcalloc(sizeof *request);

    request->unix_seconds = now_seconds;
    read_fields(reader, REQUEST_FIELDS, request);
    if (read_varint(reader, 1)) {
        request->first_checkpoint = read_checkpoint(reader);
    }
    if (request->type == REQUEST_ADOPT_GAME) {
        request->adopted_game = xcalloc(sizeof *request->adopted_game);
        request->adopted_game->resume_state.revision = (int64_t)read_varint(reader, INT64_MAX >> 8);
    } else if (request->type == REQUEST_STORE_MATCH) {
        request->match_write = xcalloc(sizeof *request->match_write);
        read_fields(reader, MATCH_WRITE_FIELDS, request->match_write);
    } else if (request->type == REQUEST_SYNC_TOURNAMENTS) {
        request->tournament_sync = xcalloc(sizeof *request->tournament_sync);
        request->tournament_sync->has_player_changes = read_varint(reader, 1);
        read_array(reader, &PRESENCE_LAYOUT, &request->tournament_sync->presences);
        read_array(reader, &OVERTIME_GAME_LAYOUT, &request->tournament_sync->unknown_games);
    }
    return request;
}

static void free_request(struct storage_request *request)
{
    if (request->adopted_game) {
        interrupted_game_free(request->adopted_game);
    }
    if (request->tournament_sync) {
        tournament_sync_free(request->tournament_sync);
    }
    checkpoint_free(request->first_checkpoint);
    free(request->adopted_game);
    free(request->match_write);
    free(request->tournament_sync);
    free(request);
}

void worker_batch_write_body(struct buffer *out, const struct write_batch *batch)
{
    const struct checkpoint *checkpoint = nullptr;
    const struct storage_request *request = nullptr;
    struct buffer records = {};

    STAILQ_FOREACH(checkpoint, &batch->checkpoints, list_entry)
    {
        if (checkpoint_is_journal_record(checkpoint) && !checkpoint->is_first) {
            const struct journal_record record = journal_record_from_checkpoint(checkpoint);

            journal_record_write(&records, &record);
        } else {
            write_u8(out, TAG_CHECKPOINT);
            write_checkpoint(out, checkpoint);
        }
    }
    STAILQ_FOREACH(request, &batch->requests, list_entry)
    {
        write_u8(out, TAG_REQUEST);
        write_request(out, request);
    }
    write_u8(out, TAG_JOURNAL_RECORDS);
    write_blob(out, buffer_get_span(&records));
    buffer_free(&records);
}

bool worker_batch_read(struct byte_span bytes, int64_t now_seconds, struct worker_batch *batch)
{
    struct byte_reader reader = byte_reader_from_span(bytes);

    *batch = (struct worker_batch){.contents.unix_seconds = now_seconds};
    write_batch_init(&batch->contents);
    if (!worker_batch_read_header(&reader, &batch->header)) {
        return false;
    }
    for (uint64_t tag; (tag = read_varint(&reader, TAG_REQUEST)) != TAG_JOURNAL_RECORDS;) {
        if (tag == TAG_CHECKPOINT) {
            struct checkpoint *checkpoint = read_checkpoint(&reader);
            STAILQ_INSERT_TAIL(&batch->contents.checkpoints, checkpoint, list_entry);
        } else {
            struct storage_request *request = read_request(&reader, now_seconds);
            STAILQ_INSERT_TAIL(&batch->contents.requests, request, list_entry);
        }
    }
    batch->journal_records = read_blob(&reader);
    return !reader.has_failed;
}

void worker_batch_free(struct worker_batch *batch)
{
    checkpoint_list_free(&batch->contents.checkpoints);
    for (struct storage_request *request; (request = STAILQ_FIRST(&batch->contents.requests));) {
        STAILQ_REMOVE_HEAD(&batch->contents.requests, list_entry);
        free_request(request);
    }
}

static void write_request_outcome(struct buffer *out, const struct storage_request *request)
{
    write_fields(out, REQUEST_OUTCOME_FIELDS, request);
    if (request->type == REQUEST_ADOPT_GAME) {
        write_fields(out, INTERRUPTED_GAME_FIELDS, request->adopted_game);
        write_blob(out, buffer_get_span(&request->adopted_game->inputs));
        write_blob(out, buffer_get_span(&request->adopted_game->events));
    } else if (request->type == REQUEST_STORE_MATCH) {
        write_fields(out, MATCH_OUTCOME_FIELDS, request->match_write);
    } else if (request->type == REQUEST_SYNC_TOURNAMENTS) {
        write_varint(out, (uint64_t)request->tournament_sync->revision);
        write_array(out, &PAIRING_LAYOUT, &request->tournament_sync->open_pairings);
        write_array(out, &OVERTIME_GAME_LAYOUT, &request->tournament_sync->overtime_games);
    }
}

static void read_request_outcome(struct byte_reader *reader, struct storage_request *request)
{
    read_fields(reader, REQUEST_OUTCOME_FIELDS, request);
    if (request->type == REQUEST_ADOPT_GAME) {
        read_fields(reader, INTERRUPTED_GAME_FIELDS, request->adopted_game);
        read_buffer(reader, &request->adopted_game->inputs);
        read_buffer(reader, &request->adopted_game->events);
    } else if (request->type == REQUEST_STORE_MATCH) {
        read_fields(reader, MATCH_OUTCOME_FIELDS, request->match_write);
    } else if (request->type == REQUEST_SYNC_TOURNAMENTS) {
        request->tournament_sync->revision = (int64_t)read_varint(reader, INT64_MAX);
        read_array(reader, &PAIRING_LAYOUT, &request->tournament_sync->open_pairings);
        read_array(reader, &OVERTIME_GAME_LAYOUT, &request->tournament_sync->overtime_games);
    }
}

void worker_batch_write_outcome(struct buffer *out, const struct write_batch *batch)
{
    const struct checkpoint *checkpoint = nullptr;
    const struct storage_request *request = nullptr;

    STAILQ_FOREACH(checkpoint, &batch->checkpoints, list_entry)
    {
        if (checkpoint_has_outcome(checkpoint)) {
            write_fields(out, CHECKPOINT_OUTCOME_FIELDS, checkpoint);
            write_varint(out, checkpoint->ban_notice != nullptr);
        }
        if (checkpoint->ban_notice) {
            write_fields(out, ERROR_FIELDS, checkpoint->ban_notice);
        }
    }
    STAILQ_FOREACH(request, &batch->requests, list_entry)
    {
        write_request_outcome(out, request);
    }
}

bool worker_batch_read_outcome(struct byte_span bytes, struct write_batch *batch)
{
    struct byte_reader reader = byte_reader_from_span(bytes);
    struct checkpoint *checkpoint = nullptr;
    struct storage_request *request = nullptr;

    STAILQ_FOREACH(checkpoint, &batch->checkpoints, list_entry)
    {
        if (!checkpoint_has_outcome(checkpoint)) {
            continue;
        }
        read_fields(&reader, CHECKPOINT_OUTCOME_FIELDS, checkpoint);
        free(checkpoint->ban_notice);
        checkpoint->ban_notice = read_varint(&reader, 1) ? xcalloc(sizeof(struct error)) : nullptr;
        if (checkpoint->ban_notice) {
            read_fields(&reader, ERROR_FIELDS, checkpoint->ban_notice);
        }
    }
    STAILQ_FOREACH(request, &batch->requests, list_entry)
    {
        read_request_outcome(&reader, request);
    }
    return !reader.has_failed;
}
