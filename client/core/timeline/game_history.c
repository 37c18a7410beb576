#include "client/core/timeline/game_history.h"

#include "common/base/memory.h"
#include "proto/format/chunk_decoder.h"
#include "proto/format/compress.h"

#include <stdlib.h>

enum { READY_FRAMES = 60, CLEARED_FRAMES = 120 };

static struct split *get_stored_split(const struct game_history *history, size_t index)
{
    return utarray_eltptr(&history->splits, index);
}

static void update_split(struct split *split, const struct level_time *time,
                         const struct event *event)
{
    split->is_cleared = time->is_cleared;
    split->frame_count = time->frame_count;
    if (event->type == EVENT_DEATH) {
        split->death_count++;
        split->last_death_frame = event->frame;
        split->last_death_score = event->score;
    }
    split->ghost_count += event->type == EVENT_GHOST_EATEN;
    split->fruit_count += event->type == EVENT_FRUIT_EATEN;
}

static void append_event(struct game_history *history, const struct event *event)
{
    const size_t split_count = game_history_get_split_count(history);

    utarray_push_back(&history->events, event);
    level_time_process_event(&history->level_time, event);
    if (event->type == EVENT_LEVEL_STARTED) {
        const struct split split = {
            .level = event->level, .first_frame = event->frame, .first_score = event->score};

        utarray_push_back(&history->splits, &split);
    } else if (split_count > 0) {
        update_split(get_stored_split(history, split_count - 1), &history->level_time, event);
    }
}

static void append_event_track(struct game_history *history, const struct buffer *track)
{
    struct byte_reader reader = byte_reader_from_span(buffer_get_span(track));
    struct event event;

    while (event_read(&reader, &event)) {
        append_event(history, &event);
    }
}

void game_over_frame_update(uint32_t *game_over_frame, uint32_t frame_number, enum phase phase)
{
    if (phase == PHASE_PLAY) {
        *game_over_frame = 0;
    } else if (phase == PHASE_OVER && *game_over_frame == 0) {
        *game_over_frame = frame_number;
    }
}

/* A corrupt chunk is skipped, because playback and verification report it. */
static void scan_chunk_for_game_over(struct game_history *history, const struct replay *replay,
                                     uint32_t chunk_index)
{
    const int64_t last_frame =
        min_i64(chunk_get_first_frame(chunk_index + 1) - 1, replay->metadata.frame_count);
    struct chunk_decoder *decoder = xcalloc(sizeof *decoder);
    struct buffer frame_data = {};

    chunk_decoder_reset(decoder, chunk_index);
    if (decompress_block(&frame_data, replay_get_compressed_frame_data(replay, chunk_index),
                         MAX_FRAME_DATA_SIZE)) {
        while (decoder->frame_number < last_frame &&
               chunk_decoder_advance(decoder, buffer_get_span(&frame_data),
                                     decoder->frame_number + 1)) {
            game_over_frame_update(&history->game_over_frame, decoder->frame_number,
                                   decoder->codec.frame.status.phase);
        }
    }
    buffer_free(&frame_data);
    free(decoder);
}

/* The game-over screen is shorter than a chunk, so it starts in one of the last two. */
uint32_t game_history_get_game_over_scan_start(uint32_t frame_count)
{
    const uint32_t chunk_count = chunk_count_from_frames(frame_count);

    return chunk_get_first_frame(chunk_count > 2 ? chunk_count - 2 : 0);
}

static void find_game_over(struct game_history *history, const struct replay *replay)
{
    const uint32_t frame_count = replay_has_all_chunks(replay) ? replay->metadata.frame_count : 0;

    for (uint32_t frame_number = game_history_get_game_over_scan_start(frame_count);
         frame_number <= frame_count; frame_number += CHUNK_FRAMES) {
        scan_chunk_for_game_over(history, replay, chunk_index_from_frame(frame_number));
    }
}

void game_history_init(struct game_history *history)
{
    static const UT_icd event_icd = {.sz = sizeof(struct event)};
    static const UT_icd split_icd = {.sz = sizeof(struct split)};

    *history = (struct game_history){};
    utarray_init(&history->events, &event_icd);
    utarray_init(&history->splits, &split_icd);
}

void game_history_load_replay(struct game_history *history, const struct replay *replay)
{
    game_history_init(history);
    input_track_expand(&history->inputs, buffer_get_span(&replay->inputs),
                       replay->metadata.frame_count);
    append_event_track(history, &replay->events);
    history->score = replay->metadata.score;
    find_game_over(history, replay);
}

void game_history_free(struct game_history *history)
{
    buffer_free(&history->inputs);
    utarray_done(&history->events);
    utarray_done(&history->splits);
}

void game_history_append_frame(struct game_history *history, const struct frame *frame)
{
    const uint32_t frame_number = (uint32_t)history->inputs.size + 1;
    struct buffer track = {};

    write_u8(&history->inputs, (uint8_t)min_i64(frame->status.input, DIR_NONE));
    history->score = frame->status.score;
    game_over_frame_update(&history->game_over_frame, frame_number, frame->status.phase);
    if (game_history_get_event_count(history) < MAX_EVENTS) {
        event_detector_process_frame(&history->event_detector, frame_number, frame, &track);
    }
    append_event_track(history, &track);
    buffer_free(&track);
}

void game_history_copy_prefix(struct game_history *history, const struct game_history *source,
                              uint32_t frame_count, const struct frame *last_frame)
{
    struct game_history prefix;

    game_history_init(&prefix);
    prefix.score = last_frame->status.score;
    prefix.game_over_frame = source->game_over_frame <= frame_count ? source->game_over_frame : 0;
    write_bytes(&prefix.inputs, (struct byte_span){source->inputs.data, frame_count});
    for (size_t i = 0; i < game_history_get_event_count(source); i++) {
        const struct event *event = game_history_get_event(source, i);

        if (event->frame > frame_count) {
            break;
        }
        append_event(&prefix, event);
    }
    const struct split *last_split = utarray_back(&prefix.splits);

    prefix.event_detector =
        event_detector_from_frame(last_frame, last_split ? last_split->level : 0);
    game_history_free(history);
    *history = prefix;
}

const struct event *game_history_get_event(const struct game_history *history, size_t index)
{
    return utarray_eltptr(&history->events, index);
}

struct split game_history_get_split(const struct game_history *history, size_t index)
{
    struct split split = *get_stored_split(history, index);
    const bool has_next_split = index + 1 < game_history_get_split_count(history);
    uint32_t end_frame = (uint32_t)history->inputs.size + 1;
    uint32_t end_score = history->score;

    if (has_next_split && !split.is_cleared && split.death_count > 0) {
        /* After a death on an uncleared level, the next split is the other player's. */
        end_frame = split.last_death_frame;
        end_score = split.last_death_score;
    } else if (has_next_split) {
        end_frame = get_stored_split(history, index + 1)->first_frame;
        end_score = get_stored_split(history, index + 1)->first_score;
    } else if (history->game_over_frame > split.first_frame) {
        end_frame = history->game_over_frame;
    }
    if (!split.is_cleared) {
        split.frame_count = end_frame - split.first_frame;
    }
    /* Two players on the same level share a split, which may end in the other's turn. */
    split.points = (uint32_t)max_i64((int64_t)end_score - split.first_score, 0);
    return split;
}

size_t game_history_count_started_splits(const struct game_history *history, uint32_t frame_number)
{
    size_t started_count = 0;

    while (started_count < game_history_get_split_count(history) &&
           get_stored_split(history, started_count)->first_frame <= frame_number) {
        started_count++;
    }
    return started_count;
}

bool game_history_find_level(const struct game_history *history, uint32_t level,
                             uint32_t *first_frame, uint32_t *last_frame)
{
    const size_t split_count = game_history_get_split_count(history);
    const int64_t frame_count = (int64_t)history->inputs.size;

    for (size_t i = 0; i < split_count; i++) {
        const struct split split = game_history_get_split(history, i);
        int64_t end_frame = (int64_t)split.first_frame + split.frame_count - 1;

        if (split.level != level) {
            continue;
        }
        if (split.is_cleared) {
            end_frame += CLEARED_FRAMES;
        } else if (i + 1 == split_count) {
            end_frame = frame_count;
        }
        *first_frame = (uint32_t)max_i64((int64_t)split.first_frame - READY_FRAMES, 1);
        *last_frame = (uint32_t)min_i64(end_frame, frame_count);
        return true;
    }
    return false;
}
