#include "server/game/game_recording.h"

#include "tests/support/game_fixtures.h"
#include "tests/support/rom_fixtures.h"
#include "tests/support/test_harness.h"

enum { MAX_TEST_FRAMES = 6 * CHUNK_FRAMES };

static const char *const CONFIGS[] = {"", "ruleset=ninth-key", "players=2", "level=255 lives=5"};

/* A recording, and the recorder that renders and encodes every frame of the same game. */
struct game_pair {
    struct game_recording *recording;
    struct recorder *recorder;
    struct replay expected;      /* the recorder's full chunks */
    const uint8_t *frame_inputs; /* null for a fixed cycle of directions */
};

/* A bot's search costs far more than the code under test, so it plays each config once. */
static const uint8_t *get_bot_inputs(size_t config_index)
{
    static uint8_t frame_inputs[COUNT_OF(CONFIGS)][MAX_TEST_FRAMES];
    static bool has_played[COUNT_OF(CONFIGS)];

    if (!has_played[config_index]) {
        struct input_source *bot =
            create_bot_input(CONFIGS[config_index], config_index == 0 ? 2 : 1, 1);
        for (int i = 0; i < MAX_TEST_FRAMES; i++) {
            frame_inputs[config_index][i] = bot->get_next_input(bot);
        }
        bot->free(bot);
        has_played[config_index] = true;
    }
    return frame_inputs[config_index];
}

static struct game_pair create_pair(uint32_t seed)
{
    const size_t config_index = seed % COUNT_OF(CONFIGS);
    const struct game_config config = parse_test_config(CONFIGS[config_index]);

    return (struct game_pair){.recording = game_recording_new(get_driver(), &config),
                              .recorder = recorder_new(get_driver(), &config),
                              .frame_inputs = get_bot_inputs(config_index)};
}

static void free_pair(struct game_pair *pair)
{
    game_recording_free(pair->recording);
    recorder_free(pair->recorder);
    replay_free(&pair->expected);
}

static bool is_over(const struct game_pair *pair)
{
    return pair->recorder->is_finished || pair->recorder->metadata.frame_count == MAX_TEST_FRAMES;
}

static void run_frame(struct game_pair *pair)
{
    const struct game_metadata *expected = &pair->recorder->metadata;
    const struct game_metadata *actual = game_recording_get_metadata(pair->recording);
    const enum direction input = pair->frame_inputs ? pair->frame_inputs[expected->frame_count]
                                                    : expected->frame_count / 23 % DIR_NONE;

    recorder_step_frame(pair->recorder, input);
    game_recording_run_frame(pair->recording, input);
    assert_int_equal(actual->score, expected->score);
    assert_int_equal(actual->level, expected->level);
    assert_int_equal(actual->has_player_scores, expected->has_player_scores);
    assert_memory_equal(actual->player_scores, expected->player_scores,
                        sizeof actual->player_scores);
    assert_int_equal(game_recording_is_finished(pair->recording), pair->recorder->is_finished);
    if (recorder_is_chunk_full(pair->recorder) || is_over(pair)) {
        recorder_save_chunk(pair->recorder, &pair->expected);
    }
}

static void assert_same_frame_data(const struct game_pair *pair)
{
    assert_true(byte_span_equals(game_recording_get_frame_data(pair->recording),
                                 buffer_get_span(&pair->recorder->chunk.tracks[TRACK_FRAMES])));
}

/* Returns a bit for each type of event in the game. */
static unsigned assert_same_tracks(const struct game_pair *pair)
{
    struct replay actual = {};
    unsigned event_mask = 0;

    game_recording_copy_inputs(pair->recording, &actual);
    assert_true(
        byte_span_equals(buffer_get_span(&actual.inputs), buffer_get_span(&pair->expected.inputs)));
    assert_true(
        byte_span_equals(buffer_get_span(&actual.events), buffer_get_span(&pair->expected.events)));
    struct byte_reader reader = byte_reader_from_span(buffer_get_span(&actual.events));
    for (struct event event; event_read(&reader, &event);) {
        event_mask |= 1U << event.type;
    }
    replay_free(&actual);
    return event_mask;
}

/* Half of the changes are on the frames around the end of a chunk. */
static bool is_change_due(uint32_t *random_state, uint32_t frame_count)
{
    const bool is_near_boundary = (frame_count + 1) % CHUNK_FRAMES <= 2;

    return get_random_below(random_state, is_near_boundary ? 2 : 400) == 0;
}

TEST(frames_encoded_on_demand_equal_frames_encoded_live)
{
    unsigned event_mask = 0;
    unsigned arrival_count = 0;

    for (uint32_t seed = 0; seed < 24; seed++) {
        struct game_pair pair = create_pair(seed);
        uint32_t random_state = seed;
        bool is_watched = false;

        while (!is_over(&pair)) {
            run_frame(&pair);
            assert_int_equal(game_recording_is_encoding(pair.recording), is_watched);
            if (is_change_due(&random_state, pair.recorder->metadata.frame_count)) {
                is_watched = !is_watched;
                arrival_count += is_watched;
            }
            if (is_watched) {
                assert_same_frame_data(&pair);
            } else {
                game_recording_stop_encoding(pair.recording);
            }
        }
        assert_same_frame_data(&pair);
        event_mask |= assert_same_tracks(&pair);
        free_pair(&pair);
    }
    assert_int_equal(event_mask, (2U << EVENT_FRUIT_EATEN) - 1);
    assert_in_range(arrival_count, 100, UINT32_MAX);
}

static struct interrupted_game interrupt_game(const struct game_recording *recording)
{
    struct replay replay = {};

    game_recording_copy_inputs(recording, &replay);
    return (struct interrupted_game){
        .metadata = replay.metadata, .inputs = replay.inputs, .events = replay.events};
}

/* Frees the buffers of interrupted. Returns null if it cannot be resimulated. */
static struct game_recording *restore_game(struct interrupted_game *interrupted,
                                           const struct machine_driver *drivers,
                                           uint32_t slice_frame_count)
{
    struct game_recording *recording = game_recording_load(interrupted, drivers);
    enum resimulation_status status = RESIMULATION_PENDING;

    assert_non_null(recording);
    buffer_free(&interrupted->inputs);
    buffer_free(&interrupted->events);
    while (status == RESIMULATION_PENDING) {
        status = game_recording_resimulate(recording, slice_frame_count);
    }
    if (status == RESIMULATION_FAILED) {
        game_recording_free(recording);
        return nullptr;
    }
    game_recording_finish_resimulation(recording);
    return recording;
}

static void restart_recording(struct game_pair *pair, const struct machine_driver *drivers,
                              uint32_t slice_frame_count)
{
    struct interrupted_game interrupted = interrupt_game(pair->recording);

    game_recording_free(pair->recording);
    pair->recording = restore_game(&interrupted, drivers, slice_frame_count);
    assert_non_null(pair->recording);
    assert_int_equal(game_recording_is_finished(pair->recording), pair->recorder->is_finished);
    assert_false(game_recording_needs_journal(pair->recording, 1));
    assert_same_frame_data(pair);
}

TEST(recording_restored_at_any_frame_continues_identically)
{
    for (uint32_t seed = 0; seed < 8; seed++) {
        struct game_pair pair = create_pair(seed);
        uint32_t random_state = seed;

        while (!is_over(&pair)) {
            run_frame(&pair);
            if (is_change_due(&random_state, pair.recorder->metadata.frame_count) ||
                is_over(&pair)) {
                restart_recording(&pair, get_driver(), 1 + get_random_below(&random_state, 2000));
            }
        }
        assert_same_tracks(&pair);
        free_pair(&pair);
    }
}

TEST(restored_rom_game_stores_same_chunk)
{
    const struct machine_driver *drivers = &load_drivers(SWEEPER)->base;
    const struct game_config config = parse_test_config("ruleset=sweeper");
    struct game_pair pair = {.recording = game_recording_new(drivers->next, &config),
                             .recorder = recorder_new(drivers->next, &config)};
    struct checkpoint result = {.type = CHECKPOINT_RESULT, .has_frames = true};

    for (int i = 0; i < CHUNK_FRAMES + 100; i++) {
        run_frame(&pair);
    }
    restart_recording(&pair, drivers, 1000);
    run_frame(&pair);
    game_recording_fill_checkpoint(pair.recording, &result);

    for (int track = 0; track < TRACK_COUNT; track++) {
        assert_true(byte_span_equals(buffer_get_span(&result.chunk.tracks[track]),
                                     buffer_get_span(&pair.recorder->chunk.tracks[track])));
    }
    chunk_free(&result.chunk);
    free_pair(&pair);
}

TEST(resimulation_of_solo_game_fails_only_if_input_steers_ghost)
{
    struct game_pair pair = create_pair(0);

    run_frame(&pair);
    for (unsigned role = ROLE_PACMAN; role < ROLE_COUNT; role++) {
        struct interrupted_game interrupted = interrupt_game(pair.recording);
        const struct input_entry entry = {.frame = ++interrupted.metadata.frame_count,
                                          .input =
                                              machine_input_with_control(DIR_NONE, role, DIR_UP)};

        interrupted.inputs.size = 0;
        input_entry_write(&interrupted.inputs, &entry, 0);
        struct game_recording *recording = restore_game(&interrupted, get_driver(), 1000);
        assert_int_equal(recording != nullptr, role == ROLE_PACMAN);
        if (recording) {
            game_recording_free(recording);
        }
    }
    free_pair(&pair);
}

TEST(resimulation_fails_if_stored_game_differs)
{
    enum { WRONG_SCORE, WRONG_HASH, TRUNCATED_ENTRY, FRAMES_AFTER_GAME_OVER, DAMAGE_COUNT };
    struct game_pair pair = create_pair(0);

    for (int i = 0; i < 2 * CHUNK_FRAMES; i++) {
        run_frame(&pair);
    }
    for (int damage = 0; damage < DAMAGE_COUNT; damage++) {
        struct interrupted_game interrupted = interrupt_game(pair.recording);
        interrupted.metadata.score += damage == WRONG_SCORE;
        interrupted.inputs.data[interrupted.inputs.size - 1] ^= damage == WRONG_HASH;
        interrupted.inputs.size -= damage == TRUNCATED_ENTRY;
        interrupted.metadata.frame_count += damage == FRAMES_AFTER_GAME_OVER ? 100'000 : 0;

        assert_null(restore_game(&interrupted, get_driver(), 1000));
    }
    free_pair(&pair);
}
