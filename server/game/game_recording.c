#include "server/game/game_recording.h"

#include "common/base/memory.h"
#include "proto/recording/game_step.h"
#include "proto/recording/rendered_diff.h"

#include <string.h>

struct chunk_encoder {
    struct buffer frame_data;
    struct render_context render_context;
    struct diff_codec codec;
};

static struct machine_state *get_machine(struct game_recording *recording)
{
    return (struct machine_state *)recording->states;
}

static uint8_t *get_snapshot(struct game_recording *recording)
{
    return recording->states + recording->driver->state_size;
}

struct game_recording *game_recording_new(const struct machine_driver *driver,
                                          const struct game_config *config)
{
    struct game_recording *recording = xcalloc(sizeof *recording + 2 * driver->state_size);

    recording->driver = driver;
    recording->metadata = game_config_create_metadata(config, driver);
    recording->writer = INITIAL_TRACK_WRITER;
    recording->resimulated.last_entry = INITIAL_TRACK_WRITER.last_entry;
    recording->has_player_scores = game_config_has_player_scores(config, driver);
    recording->metadata.has_player_scores = recording->has_player_scores;
    driver->reset(driver, get_machine(recording), &config->settings);
    if (game_recording_stores_frames(recording)) {
        recording->encoder = xcalloc(sizeof *recording->encoder);
    }
    return recording;
}

static void free_encoder(struct game_recording *recording)
{
    if (recording->encoder) {
        buffer_free(&recording->encoder->frame_data);
        free(recording->encoder);
        recording->encoder = nullptr;
    }
}

void game_recording_free(struct game_recording *recording)
{
    free_encoder(recording);
    buffer_free(&recording->inputs);
    buffer_free(&recording->events);
    free(recording);
}

static void encode_frame(struct game_recording *recording, const struct machine_state *machine)
{
    struct chunk_encoder *encoder = recording->encoder;

    recording->driver->render_frame(recording->driver, machine, &encoder->render_context);
    diff_write_rendered_frame(&encoder->codec, &encoder->render_context, &encoder->frame_data);
}

static void start_chunk(struct game_recording *recording, struct input_position position)
{
    recording->chunk_start = position;
    memcpy(get_snapshot(recording), recording->states, recording->driver->state_size);
    if (recording->encoder) {
        recording->encoder->frame_data.size = 0;
        memset(&recording->encoder->codec, 0, sizeof recording->encoder->codec);
    }
}

/* A ROM set has no get_progress(), but always has an encoder. */
static void get_progress(struct game_recording *recording, struct machine_progress *progress)
{
    if (recording->encoder) {
        *progress = machine_progress_from_frame(&recording->encoder->render_context.frame);
    } else {
        recording->driver->get_progress(get_machine(recording), progress);
    }
}

static inline struct game_step get_step(struct game_recording *recording)
{
    return (struct game_step){
        .driver = recording->driver,
        .machine = get_machine(recording),
        .metadata = &recording->metadata,
        .render_context = recording->encoder ? &recording->encoder->render_context : nullptr,
        .writer = &recording->writer,
        .inputs = &recording->inputs,
        .events = &recording->events};
}

void game_recording_run_frame(struct game_recording *recording, machine_input input)
{
    const struct game_metadata *metadata = &recording->metadata;

    if (game_recording_is_chunk_full(recording)) {
        start_chunk(recording,
                    (struct input_position){metadata->frame_count, (uint32_t)recording->inputs.size,
                                            recording->writer.last_entry});
        recording->chunk_event_offset = (uint32_t)recording->events.size;
        recording->checkpointed.track_sizes[TRACK_FRAMES] = 0;
    }
    /* A versus round is never ranked, so it needs no copy detection. */
    if (input != game_recording_get_last_input(recording) &&
        !machine_driver_is_versus(recording->driver)) {
        recording->is_opening_unregistered |=
            opening_add_change(&recording->opening, metadata->frame_count + 1, input);
    }
    const struct game_step step = get_step(recording);

    recording->is_finished = game_step_record_frame(&step, input);
    if (recording->encoder) {
        struct chunk_encoder *encoder = recording->encoder;

        diff_write_rendered_frame(&encoder->codec, &encoder->render_context, &encoder->frame_data);
    }
}

void game_recording_prefetch(const struct game_recording *recording)
{
    prefetch(&recording->metadata.frame_count,
             offsetof(struct game_recording, states) -
                 offsetof(struct game_recording, metadata.frame_count) +
                 sizeof(struct builtin_state));
}

void game_recording_prefetch_encoder(const struct game_recording *recording)
{
    const struct chunk_encoder *encoder = recording->encoder;
    constexpr size_t TILEMAP_SIZE = offsetof(struct frame, video.sprites);

    /* Most frames read neither tilemap. */
    if (encoder) {
        prefetch(&encoder->frame_data, sizeof encoder->frame_data);
        prefetch(encoder->render_context.frame.video.sprites,
                 sizeof(struct render_context) - TILEMAP_SIZE);
        prefetch(encoder->codec.frame.video.sprites,
                 offsetof(struct diff_codec, predictions) - TILEMAP_SIZE);
    }
}

enum replay_outcome { REPLAY_RUNNING, REPLAY_GAME_OVER, REPLAY_DIFFERS };

/* machine has run up to the entry. Only the versus machine accepts an input that steers a ghost. */
static bool is_entry_valid(const struct machine_driver *driver, const struct machine_state *machine,
                           const struct input_entry *entry)
{
    return entry->is_hash
               ? entry->hash == driver->hash_state(machine)
               : machine_driver_is_versus(driver) || !machine_input_has_steered_ghost(entry->input);
}

/* Runs machine from position up to last_frame, with the recorded inputs. */
static enum replay_outcome replay_inputs(struct game_recording *recording,
                                         struct machine_state *machine,
                                         struct input_position *position, uint32_t last_frame,
                                         bool should_encode)
{
    const struct machine_driver *driver = recording->driver;
    struct byte_reader reader =
        byte_reader_from_span(buffer_get_tail(&recording->inputs, position->input_size));
    bool is_running = true;

    while (position->frame_count < last_frame) {
        struct input_entry entry = position->last_entry;
        const bool has_entry = input_entry_read(&reader, &entry) && entry.frame <= last_frame;
        /* An input applies to its frame, and a hash to the state after it. */
        const int64_t run_end = has_entry ? (int64_t)entry.frame - !entry.is_hash : last_frame;

        for (; position->frame_count < run_end && is_running; position->frame_count++) {
            is_running = driver->run_frame(driver, machine, position->last_entry.input);
            if (should_encode) {
                encode_frame(recording, machine);
            }
        }
        if (position->frame_count != run_end ||
            (has_entry && !is_entry_valid(driver, machine, &entry))) {
            return REPLAY_DIFFERS;
        }
        if (has_entry) {
            position->last_entry = entry;
            position->input_size = (uint32_t)(recording->inputs.size - reader.remaining_size);
        }
    }
    return is_running ? REPLAY_RUNNING : REPLAY_GAME_OVER;
}

struct byte_span game_recording_get_frame_data(struct game_recording *recording)
{
    if (!recording->encoder) {
        struct input_position position = recording->chunk_start;
        struct machine_state machine;

        memcpy(&machine, get_snapshot(recording), recording->driver->state_size);
        recording->encoder = xcalloc(sizeof *recording->encoder);
        replay_inputs(recording, &machine, &position, recording->metadata.frame_count, true);
    }
    return buffer_get_span(&recording->encoder->frame_data);
}

void game_recording_stop_encoding(struct game_recording *recording)
{
    if (!game_recording_stores_frames(recording)) {
        free_encoder(recording);
    }
}

static uint32_t get_frame_data_size(const struct game_recording *recording)
{
    return game_recording_stores_frames(recording) ? (uint32_t)recording->encoder->frame_data.size
                                                   : 0;
}

static void mark_checkpointed(struct game_recording *recording)
{
    const struct game_metadata *metadata = &recording->metadata;

    recording->checkpointed = (struct checkpointed_state){metadata->frame_count,
                                                          metadata->pause_count,
                                                          metadata->ranking_status,
                                                          metadata->is_bot,
                                                          {(uint32_t)recording->inputs.size,
                                                           (uint32_t)recording->events.size,
                                                           get_frame_data_size(recording)}};
}

struct game_recording *game_recording_load(const struct interrupted_game *interrupted,
                                           const struct machine_driver *drivers)
{
    const struct game_metadata *stored = &interrupted->metadata;
    struct game_config config;
    const struct machine_driver *driver =
        game_config_find_replay_driver(stored, drivers, &config, &(struct error){});

    if (!driver || stored->frame_count == 0 || stored->frame_count > MAX_FRAMES) {
        return nullptr;
    }
    struct game_recording *recording = game_recording_new(driver, &config);
    recording->metadata = *stored;
    recording->metadata.ended_at = 0;
    write_bytes(&recording->inputs, buffer_get_span(&interrupted->inputs));
    write_bytes(&recording->events, buffer_get_span(&interrupted->events));
    mark_checkpointed(recording);
    return recording;
}

enum resimulation_status game_recording_resimulate(struct game_recording *recording,
                                                   uint32_t max_frame_count)
{
    const uint32_t frame_count = recording->metadata.frame_count;
    const uint32_t closed_frame_count = chunk_index_from_frame(frame_count) * CHUNK_FRAMES;
    struct input_position *position = &recording->resimulated;

    if (position->frame_count < closed_frame_count) {
        const uint32_t last_frame =
            (uint32_t)min_i64((int64_t)position->frame_count + max_frame_count, closed_frame_count);
        if (replay_inputs(recording, get_machine(recording), position, last_frame, false) !=
            REPLAY_RUNNING) {
            return RESIMULATION_FAILED;
        }
        if (last_frame < closed_frame_count) {
            return RESIMULATION_PENDING;
        }
    }
    start_chunk(recording, *position);
    const enum replay_outcome outcome =
        replay_inputs(recording, get_machine(recording), position, frame_count,
                      game_recording_is_encoding(recording));
    struct machine_progress progress;

    get_progress(recording, &progress);
    recording->is_finished = outcome == REPLAY_GAME_OVER || frame_count == MAX_FRAMES;
    return outcome != REPLAY_DIFFERS && position->input_size == recording->inputs.size &&
                   progress.score == recording->metadata.score
               ? RESIMULATION_DONE
               : RESIMULATION_FAILED;
}

void game_recording_finish_resimulation(struct game_recording *recording)
{
    struct machine_progress progress;
    struct byte_reader reader = byte_reader_from_span(buffer_get_span(&recording->events));
    const struct game_step step = get_step(recording);
    uint32_t started_level = 0;

    get_progress(recording, &progress);
    for (struct event event; event_read(&reader, &event);) {
        if (event.type == EVENT_LEVEL_STARTED) {
            started_level = event.level;
        }
        if (event.frame <= recording->chunk_start.frame_count) {
            recording->chunk_event_offset =
                (uint32_t)(recording->events.size - reader.remaining_size);
        }
    }
    recording->writer = (struct track_writer){
        recording->resimulated.last_entry, event_detector_from_progress(&progress, started_level)};
    recording->opening = opening_from_track(buffer_get_span(&recording->inputs));
    recording->checkpointed.track_sizes[TRACK_FRAMES] = get_frame_data_size(recording);
    recording->metadata.has_player_scores = recording->has_player_scores;
    game_step_update_player_scores(&step);
}

void game_recording_copy_inputs(const struct game_recording *recording, struct replay *replay)
{
    replay->metadata = recording->metadata;
    write_bytes(&replay->inputs, buffer_get_span(&recording->inputs));
    write_bytes(&replay->events, buffer_get_span(&recording->events));
}

bool game_recording_needs_journal(const struct game_recording *recording, uint32_t min_frame_count)
{
    const struct game_metadata *metadata = &recording->metadata;
    const struct checkpointed_state *checkpointed = &recording->checkpointed;

    const bool has_enough_frames =
        metadata->frame_count - checkpointed->frame_count >= min_frame_count;

    /* A full chunk of stored frames goes into a CHECKPOINT_CHUNK instead. */
    if (game_recording_stores_frames(recording)) {
        return has_enough_frames && !game_recording_is_chunk_full(recording);
    }
    return has_enough_frames || metadata->pause_count != checkpointed->pause_count ||
           metadata->ranking_status != checkpointed->ranking_status ||
           metadata->is_bot != checkpointed->is_bot;
}

static void copy_tracks(const struct game_recording *recording, struct checkpoint *checkpoint)
{
    const uint32_t chunk_offsets[TRACK_COUNT] = {recording->chunk_start.input_size,
                                                 recording->chunk_event_offset};
    static constexpr uint32_t NO_OFFSETS[TRACK_COUNT] = {};
    const uint32_t *offsets = checkpoint->has_frames ? chunk_offsets : NO_OFFSETS;
    struct buffer *tracks = checkpoint->chunk.tracks;

    if (checkpoint->type == CHECKPOINT_JOURNAL) {
        offsets = recording->checkpointed.track_sizes;
    }
    checkpoint->input_offset = offsets[TRACK_INPUTS];
    checkpoint->event_offset = offsets[TRACK_EVENTS];
    write_bytes(&tracks[TRACK_INPUTS], buffer_get_tail(&recording->inputs, offsets[TRACK_INPUTS]));
    write_bytes(&tracks[TRACK_EVENTS], buffer_get_tail(&recording->events, offsets[TRACK_EVENTS]));
    if (checkpoint->has_frames) {
        write_bytes(&tracks[TRACK_FRAMES],
                    buffer_get_tail(&recording->encoder->frame_data, offsets[TRACK_FRAMES]));
    }
}

void game_recording_fill_checkpoint(struct game_recording *recording, struct checkpoint *checkpoint)
{
    checkpoint->metadata = recording->metadata;
    if (checkpoint->type == CHECKPOINT_OPENING) {
        checkpoint->opening_digest = recording->opening.digest;
        recording->is_opening_unregistered = false;
    } else if (checkpoint->type != CHECKPOINT_STATUS_QUERY) {
        checkpoint->is_first = recording->checkpointed.frame_count == 0;
        copy_tracks(recording, checkpoint);
        mark_checkpointed(recording);
    }
}
