#include "client/core/timeline/timeline.h"

#include "common/base/memory.h"
#include "common/machine/builtin/builtin.h"
#include "proto/format/compress.h"

#include <stdlib.h>
#include <string.h>

/* A scan finishes at once when it is this close to the last frame, which takes about 10 ms. */
enum { SCAN_FINISH_FRAME_COUNT = 60'000 };
enum { FRAMES_SCANNED_PER_SEEK = 6000 };

static struct timeline *create_timeline(enum timeline_type type,
                                        const struct game_metadata *metadata)
{
    struct timeline *timeline = xcalloc(sizeof *timeline);

    timeline->type = type;
    timeline->metadata = *metadata;
    game_history_init(&timeline->history);
    return timeline;
}

/* Frees the timeline and returns null on failure. */
static struct timeline *load_assets(struct timeline *timeline, struct byte_span compressed_assets,
                                    struct error *error)
{
    if (!decompress_assets(&timeline->assets, compressed_assets)) {
        error_set(error, ERROR_INVALID_DATA, "the game's graphics and sound assets are damaged");
        timeline_free(timeline);
        return nullptr;
    }
    return timeline;
}

struct timeline *timeline_new_live(const struct game_metadata *metadata,
                                   struct byte_span compressed_assets, struct error *error)
{
    return load_assets(create_timeline(TIMELINE_LIVE, metadata), compressed_assets, error);
}

static const uint8_t *get_simulation_inputs(const struct timeline *timeline)
{
    return machine_driver_is_versus(timeline->rewind_buffer->driver)
               ? timeline->versus_inputs.data
               : timeline->history.inputs.data;
}

/* Simulates up to frame_limit more frames of a replay that has none. That makes the snapshots for
 * later seeks and, at the end, finds the game over. It moves the rewind buffer. */
static void scan_replay(struct timeline *timeline, uint32_t frame_limit)
{
    struct rewind_buffer *machine = timeline->rewind_buffer;
    const uint8_t *inputs = get_simulation_inputs(timeline);
    const uint32_t game_over_scan_start =
        game_history_get_game_over_scan_start(timeline->last_frame);
    const uint32_t target_frame = rewind_buffer_get_last_snapshot_frame(machine) + frame_limit;

    if (target_frame < game_over_scan_start) {
        rewind_buffer_seek(machine, inputs, target_frame);
        timeline->is_scan_pending = !machine->is_finished;
        return;
    }
    for (uint32_t frame_number = game_over_scan_start; frame_number <= timeline->last_frame;
         frame_number++) {
        rewind_buffer_seek(machine, inputs, frame_number);
        game_over_frame_update(&timeline->history.game_over_frame, frame_number,
                               timeline_get_frame(timeline)->status.phase);
    }
    timeline->is_scan_pending = false;
}

[[nodiscard]] static bool start_replay_simulation(struct timeline *timeline, struct error *error)
{
    struct game_config config;

    timeline->replay_driver = builtin_driver_new();
    const struct machine_driver *driver = game_config_find_replay_driver(
        &timeline->metadata, &timeline->replay_driver->base, &config, error);
    if (!driver) {
        return FAIL(error, ERROR_UNSUPPORTED,
                    "the replay has no frame data, and this paku cannot simulate its machine");
    }
    timeline->rewind_buffer = rewind_buffer_new(driver, &config.settings);
    if (machine_driver_is_versus(driver)) {
        input_track_expand_to_size(&timeline->versus_inputs,
                                   buffer_get_span(&timeline->replay.inputs), timeline->last_frame,
                                   driver->input_size);
    }
    timeline->is_scan_pending = true;
    if (timeline->last_frame <= SCAN_FINISH_FRAME_COUNT) {
        timeline_finish_scan(timeline);
    }
    return true;
}

struct timeline *timeline_from_replay(struct replay *replay, struct error *error)
{
    struct timeline *timeline = create_timeline(TIMELINE_REPLAY, &replay->metadata);

    timeline->replay = *replay;
    *replay = (struct replay){};
    timeline->last_frame = timeline->metadata.frame_count;
    game_history_load_replay(&timeline->history, &timeline->replay);
    if (!replay_has_frames(&timeline->replay) && !start_replay_simulation(timeline, error)) {
        timeline_free(timeline);
        return nullptr;
    }
    return load_assets(timeline, buffer_get_span(&timeline->replay.compressed_assets), error);
}

struct timeline *timeline_new_practice(const struct machine_driver *driver,
                                       const struct game_config *config)
{
    const struct game_metadata metadata = game_config_create_metadata(config, driver);
    struct timeline *timeline = create_timeline(TIMELINE_PRACTICE, &metadata);

    timeline->assets = driver->assets;
    timeline->rewind_buffer = rewind_buffer_new(driver, &config->settings);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline) {
        return;
    }
    switch (timeline->type) {
    case TIMELINE_LIVE:
        for (uint32_t i = 0; i < chunk_count_from_frames(timeline->last_frame); i++) {
            buffer_free(&timeline->chunks[i].frame_data);
        }
        break;
    case TIMELINE_REPLAY:
        replay_free(&timeline->replay);
        buffer_free(&timeline->replay_frame_data);
        buffer_free(&timeline->versus_inputs);
        builtin_driver_free(timeline->replay_driver);
        break;
    case TIMELINE_PRACTICE:
        break;
    }
    rewind_buffer_free(timeline->rewind_buffer);
    game_history_free(&timeline->history);
    free(timeline);
}

bool timeline_validate_opponent(const struct timeline *timeline, struct error *error)
{
    if (game_metadata_is_versus(&timeline->metadata)) {
        return FAIL(error, ERROR_UNSUPPORTED, "you can race only a solo run, not a versus round");
    }
    return true;
}

uint32_t timeline_find_available_frame(const struct timeline *timeline, uint32_t frame_number)
{
    while (frame_number <= timeline->last_frame) {
        const uint32_t chunk_index = chunk_index_from_frame(frame_number);

        if (timeline->type != TIMELINE_LIVE ||
            frame_number <
                chunk_get_first_frame(chunk_index) + timeline->chunks[chunk_index].frame_count) {
            return frame_number;
        }
        frame_number = chunk_get_first_frame(chunk_index + 1);
    }
    return 0;
}

/* For a replay, this also decompresses the chunk, unless the decoder was already in it. */
[[nodiscard]] static bool rewind_to_keyframe(struct timeline *timeline,
                                             struct chunk_decoder *decoder, uint32_t chunk_index)
{
    const bool is_same_chunk =
        decoder->frame_number > 0 && chunk_index_from_frame(decoder->frame_number) == chunk_index;

    chunk_decoder_reset(decoder, chunk_index);
    if (timeline->type == TIMELINE_LIVE || is_same_chunk) {
        return true;
    }
    if (!decompress_block(&timeline->replay_frame_data,
                          replay_get_compressed_frame_data(&timeline->replay, chunk_index),
                          MAX_FRAME_DATA_SIZE)) {
        decoder->frame_number = 0;
        return false;
    }
    return true;
}

[[nodiscard]] static bool seek_decoder(struct timeline *timeline, struct chunk_decoder *decoder,
                                       uint32_t frame_number)
{
    const uint32_t chunk_index = chunk_index_from_frame(frame_number);
    const struct buffer *frame_data = timeline->type == TIMELINE_REPLAY
                                          ? &timeline->replay_frame_data
                                          : &timeline->chunks[chunk_index].frame_data;

    if (!chunk_decoder_can_reach(decoder, frame_number) &&
        !rewind_to_keyframe(timeline, decoder, chunk_index)) {
        return false;
    }
    return chunk_decoder_advance(decoder, buffer_get_span(frame_data), frame_number);
}

[[nodiscard]] static bool seek_machine(struct timeline *timeline, uint32_t frame_number,
                                       struct error *error)
{
    if (timeline->is_scan_pending) {
        const bool is_near_end = frame_number + SCAN_FINISH_FRAME_COUNT >= timeline->last_frame;

        scan_replay(timeline, is_near_end ? MAX_FRAMES : FRAMES_SCANNED_PER_SEEK);
    }
    rewind_buffer_seek(timeline->rewind_buffer, get_simulation_inputs(timeline), frame_number);
    if (timeline->rewind_buffer->frame < frame_number) {
        return FAIL(error, ERROR_INVALID_DATA,
                    "the inputs end the game at frame %u, expected %u frames",
                    timeline->rewind_buffer->frame, timeline->last_frame);
    }
    return true;
}

[[nodiscard]] static bool seek_display_decoder(struct timeline *timeline, uint32_t frame_number,
                                               struct error *error)
{
    if (!seek_decoder(timeline, &timeline->display_decoder, frame_number)) {
        return FAIL(error, ERROR_INVALID_DATA, "the frame data is damaged at frame %u",
                    frame_number);
    }
    return true;
}

bool timeline_seek(struct timeline *timeline, uint32_t frame_number, struct error *error)
{
    const bool has_succeeded = timeline->rewind_buffer
                                   ? seek_machine(timeline, frame_number, error)
                                   : seek_display_decoder(timeline, frame_number, error);

    timeline->position = has_succeeded ? frame_number : 0;
    return has_succeeded;
}

void timeline_finish_scan(struct timeline *timeline)
{
    if (timeline->is_scan_pending) {
        scan_replay(timeline, MAX_FRAMES);
        timeline->position = 0;
    }
}

bool timeline_append_frames(struct timeline *timeline, const struct frame_batch *batch,
                            struct error *error)
{
    const uint32_t chunk_index = chunk_index_from_frame(batch->first_frame);
    const uint32_t last_frame = batch->first_frame + batch->frame_count - 1;

    if (timeline->type != TIMELINE_LIVE) {
        return FAIL(error, ERROR_PROTOCOL, "frame %u arrived for a game that has ended",
                    batch->first_frame);
    }
    struct chunk_buffer *chunk = &timeline->chunks[chunk_index];

    if (batch->first_frame == chunk_get_first_frame(chunk_index) &&
        last_frame >= timeline->last_frame) {
        chunk->frame_data.size = 0;
        chunk->frame_count = 0;
    } else if (batch->first_frame != timeline->last_frame + 1) {
        return FAIL(error, ERROR_PROTOCOL, "a batch starts at frame %u, expected frame %u",
                    batch->first_frame, timeline->last_frame + 1);
    }
    if (chunk->frame_data.size + batch->diffs.size > MAX_FRAME_DATA_SIZE) {
        return FAIL(error, ERROR_PROTOCOL, "chunk %u exceeds the limit of %d MiB", chunk_index,
                    MAX_FRAME_DATA_SIZE >> 20);
    }
    write_bytes(&chunk->frame_data, batch->diffs);
    chunk->frame_count += batch->frame_count;
    timeline->last_frame = last_frame;
    return true;
}

bool timeline_is_chunk_missing(const struct timeline *timeline, uint32_t chunk_index)
{
    return timeline->type == TIMELINE_LIVE && chunk_index < timeline->last_frame / CHUNK_FRAMES &&
           timeline->chunks[chunk_index].frame_count < CHUNK_FRAMES;
}

bool timeline_insert_chunk(struct timeline *timeline, uint32_t chunk_index,
                           struct byte_span compressed_frames)
{
    struct buffer frame_data = {};

    if (!decompress_block(&frame_data, compressed_frames, MAX_FRAME_DATA_SIZE)) {
        buffer_free(&frame_data);
        return false;
    }
    buffer_free(&timeline->chunks[chunk_index].frame_data);
    timeline->chunks[chunk_index] = (struct chunk_buffer){frame_data, CHUNK_FRAMES};
    return true;
}

void timeline_update_history(struct timeline *timeline)
{
    if (timeline->type != TIMELINE_LIVE) {
        return;
    }
    for (int i = 0; i < CHUNK_FRAMES; i++) {
        const uint32_t frame_number = (uint32_t)timeline->history.inputs.size + 1;

        if (timeline_find_available_frame(timeline, frame_number) != frame_number ||
            !seek_decoder(timeline, &timeline->history_decoder, frame_number)) {
            return;
        }
        game_history_append_frame(&timeline->history, &timeline->history_decoder.codec.frame);
    }
}

void timeline_simulate_frame(struct timeline *timeline, enum direction input)
{
    struct buffer *inputs = &timeline->history.inputs;

    /* The input is needed to simulate the frame, and the history then appends it from the frame. */
    write_u8(inputs, input);
    rewind_buffer_seek(timeline->rewind_buffer, inputs->data, (uint32_t)inputs->size);
    inputs->size--;
    game_history_append_frame(&timeline->history, timeline_get_frame(timeline));
    timeline->position = timeline->last_frame = (uint32_t)inputs->size;
}

void timeline_truncate(struct timeline *timeline, uint32_t frame_number)
{
    rewind_buffer_seek(timeline->rewind_buffer, timeline->history.inputs.data, frame_number);
    rewind_buffer_truncate(timeline->rewind_buffer);
    game_history_copy_prefix(&timeline->history, &timeline->history, frame_number,
                             timeline_get_frame(timeline));
    timeline->position = timeline->last_frame = frame_number;
}

bool timeline_copy_prefix(struct timeline *timeline, const struct timeline *source,
                          struct error *error)
{
    const struct frame *expected_frame = timeline_get_frame(source);

    if (game_metadata_is_versus(&source->metadata)) {
        return FAIL(error, ERROR_UNSUPPORTED, "a versus round needs its other players");
    }
    game_history_copy_prefix(&timeline->history, &source->history, source->position,
                             expected_frame);
    rewind_buffer_seek(timeline->rewind_buffer, timeline->history.inputs.data, source->position);
    if (memcmp(timeline_get_frame(timeline), expected_frame, sizeof *expected_frame) != 0) {
        return FAIL(error, ERROR_INVALID_DATA, "the recorded inputs do not reproduce frame %u",
                    source->position);
    }
    timeline->position = timeline->last_frame = source->position;
    return true;
}
