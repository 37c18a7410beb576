#include "server/storage/journal_record.h"

enum {
    FLAG_BOT = 1,
    FLAG_CLIENT_SIMULATED = 2,
    FLAG_PLAYER_SCORES = 4,
    FLAG_REVISION = 8,
    ALL_FLAGS = 15
};

struct saved_progress saved_progress_from_state(const struct game_metadata *metadata,
                                                const struct resume_state *resume_state)
{
    return (struct saved_progress){
        .saved_at = metadata->ended_at,
        .total_pause_ns = resume_state->total_pause_ns,
        .revision = resume_state->revision,
        .frame_count = metadata->frame_count,
        .score = metadata->score,
        .level = metadata->level,
        .pause_count = metadata->pause_count,
        .ranking_status = metadata->ranking_status,
        .is_bot = metadata->is_bot,
        .is_client_simulated = resume_state->is_client_simulated,
        .has_player_scores = metadata->has_player_scores,
        .player_scores = {metadata->player_scores[0], metadata->player_scores[1]},
    };
}

void saved_progress_copy_to_state(const struct saved_progress *progress,
                                  struct game_metadata *metadata, struct resume_state *resume_state)
{
    metadata->ended_at = progress->saved_at;
    metadata->frame_count = progress->frame_count;
    metadata->score = progress->score;
    metadata->level = progress->level;
    metadata->pause_count = progress->pause_count;
    metadata->ranking_status = progress->ranking_status;
    metadata->is_bot = progress->is_bot;
    metadata->has_player_scores = progress->has_player_scores;
    metadata->player_scores[0] = progress->player_scores[0];
    metadata->player_scores[1] = progress->player_scores[1];
    resume_state->total_pause_ns = progress->total_pause_ns;
    resume_state->revision = progress->revision;
    resume_state->is_client_simulated = progress->is_client_simulated;
}

struct journal_record journal_record_from_checkpoint(const struct checkpoint *checkpoint)
{
    return (struct journal_record){
        .game_id = byte_span_from_string(checkpoint->metadata.id),
        .progress = saved_progress_from_state(&checkpoint->metadata, &checkpoint->resume_state),
        .offsets = {checkpoint->input_offset, checkpoint->event_offset},
        .tracks = {buffer_get_span(&checkpoint->chunk.tracks[TRACK_INPUTS]),
                   buffer_get_span(&checkpoint->chunk.tracks[TRACK_EVENTS])},
    };
}

void journal_record_write(struct buffer *out, const struct journal_record *record)
{
    const struct saved_progress *progress = &record->progress;

    write_blob(out, record->game_id);
    write_varint(out, (uint64_t)progress->saved_at);
    write_varint(out, (uint64_t)progress->total_pause_ns);
    write_varint(out, progress->frame_count);
    write_varint(out, progress->score);
    write_varint(out, progress->level);
    write_varint(out, progress->pause_count);
    write_varint(out, progress->ranking_status);
    write_varint(out, (progress->is_bot ? FLAG_BOT : 0U) |
                          (progress->is_client_simulated ? FLAG_CLIENT_SIMULATED : 0U) |
                          (progress->has_player_scores ? FLAG_PLAYER_SCORES : 0U) |
                          (progress->revision ? FLAG_REVISION : 0U));
    if (progress->revision) {
        write_varint(out, (uint64_t)progress->revision);
    }
    if (progress->has_player_scores) {
        write_varint(out, progress->player_scores[0]);
        write_varint(out, progress->player_scores[1]);
    }
    for (int track = 0; track < JOURNAL_TRACK_COUNT; track++) {
        write_varint(out, record->offsets[track]);
        write_blob(out, record->tracks[track]);
    }
}

static void read_progress(struct byte_reader *reader, struct saved_progress *progress)
{
    progress->saved_at = (int64_t)read_varint(reader, UINT64_MAX);
    progress->total_pause_ns = (int64_t)read_varint(reader, UINT64_MAX);
    progress->frame_count = (uint32_t)read_varint(reader, MAX_FRAMES);
    progress->score = (uint32_t)read_varint(reader, UINT32_MAX);
    progress->level = (uint32_t)read_varint(reader, UINT32_MAX);
    progress->pause_count = (uint32_t)read_varint(reader, UINT32_MAX);
    progress->ranking_status = (enum ranking_status)read_varint(reader, RANKING_STATUS_COUNT - 1);

    const uint64_t flags = read_varint(reader, ALL_FLAGS);
    progress->revision = flags & FLAG_REVISION ? (int64_t)read_varint(reader, INT64_MAX) : 0;
    progress->is_bot = flags & FLAG_BOT;
    progress->is_client_simulated = flags & FLAG_CLIENT_SIMULATED;
    progress->has_player_scores = flags & FLAG_PLAYER_SCORES;
    for (size_t i = 0; i < COUNT_OF(progress->player_scores); i++) {
        progress->player_scores[i] =
            progress->has_player_scores ? (uint32_t)read_varint(reader, UINT32_MAX) : 0;
    }
}

bool journal_record_read(struct byte_reader *reader, struct journal_record *record)
{
    if (reader->remaining_size == 0) {
        return false;
    }
    record->game_id = read_blob(reader);
    read_progress(reader, &record->progress);
    for (int track = 0; track < JOURNAL_TRACK_COUNT; track++) {
        record->offsets[track] = (uint32_t)read_varint(reader, UINT32_MAX);
        record->tracks[track] = read_blob(reader);
    }
    return !reader->has_failed;
}

void merged_record_add(struct merged_record *merged, const struct journal_record *record)
{
    bool replaces_all = !merged->has_records;
    bool leaves_gap = false;

    for (int track = 0; track < JOURNAL_TRACK_COUNT; track++) {
        const size_t end_offset = merged->offsets[track] + merged->chunk.tracks[track].size;
        replaces_all |= record->offsets[track] < merged->offsets[track];
        leaves_gap |= record->offsets[track] > end_offset;
    }
    if (leaves_gap && !replaces_all) {
        return;
    }
    merged->has_records = true;
    merged->progress = record->progress;
    for (int track = 0; track < JOURNAL_TRACK_COUNT; track++) {
        if (replaces_all) {
            merged->offsets[track] = record->offsets[track];
        }
        merged->chunk.tracks[track].size = record->offsets[track] - merged->offsets[track];
        write_bytes(&merged->chunk.tracks[track], record->tracks[track]);
    }
}

struct journal_record merged_record_get(const struct merged_record *merged, const char *game_id)
{
    struct journal_record record = {.game_id = byte_span_from_string(game_id),
                                    .progress = merged->progress};

    for (int track = 0; track < JOURNAL_TRACK_COUNT; track++) {
        record.offsets[track] = merged->offsets[track];
        record.tracks[track] = buffer_get_span(&merged->chunk.tracks[track]);
    }
    return record;
}
