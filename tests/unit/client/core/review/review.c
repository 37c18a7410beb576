#include "client/core/review/review.h"

#include "client/core/view/review_report.h"
#include "common/base/hash_table.h"
#include "common/base/memory.h"
#include "common/base/string.h"
#include "proto/format/route.h"
#include "tests/support/test_harness.h"
#include "tests/support/timeline_fixtures.h"

#include <stdio.h>

struct reviewed_run {
    struct timeline *timeline;
    struct review *review;
};

static struct reviewed_run review_replay(struct replay replay)
{
    struct error error;
    struct reviewed_run run = {.timeline = timeline_from_replay(&replay, &error)};
    enum review_state state = REVIEW_RUNNING;

    run.review =
        review_new(get_builtin_driver(), &run.timeline->metadata, &run.timeline->history, &error);
    assert_non_null(run.review);
    while (state == REVIEW_RUNNING) {
        state = review_advance(run.review, &error);
    }
    assert_int_equal(state, REVIEW_FINISHED);
    assert_int_equal(review_get_progress_percent(run.review), 100);
    assert_int_equal(review_get_game_over_frame(run.review), run.timeline->history.game_over_frame);
    return run;
}

static struct reviewed_run review_bot_game(uint32_t seed)
{
    static const char *const configs[] = {"", "level=5", "level=21", "players=2", "level=256"};
    const char *config = configs[seed % COUNT_OF(configs)];

    return review_replay(record_replay(config, create_bot_input(config, 1, seed), 20000));
}

static struct route parse_route(struct byte_span text)
{
    struct route route = {};
    struct error error;

    assert_true(route_parse(text, game_config_validate_setting, &route, &error));
    return route;
}

static struct reviewed_run review_route(const char *text, uint32_t play_frame_count)
{
    struct route route = parse_route(byte_span_from_string(text));
    const struct game_config config = parse_test_config(route.config);
    struct buffer inputs = {};
    struct replay replay = {};

    for (uint32_t frame = 1; frame < FIRST_PLAY_FRAME + play_frame_count; frame++) {
        write_u8(&inputs, route_get_input_for_frame(&route, frame, FIRST_PLAY_FRAME));
    }
    replay_record(&replay, get_driver(), &config, buffer_get_span(&inputs));
    buffer_free(&inputs);
    route_free(&route);
    return review_replay(replay);
}

static void free_run(struct reviewed_run *run)
{
    review_free(run->review);
    timeline_free(run->timeline);
}

static struct builtin_state get_state_after(const struct reviewed_run *run, uint32_t frame_number)
{
    const struct game_config config = parse_test_config(run->timeline->metadata.settings);
    struct builtin_state game;

    builtin_reset(get_builtin_driver(), &game, &config.settings);
    while (game.frame_number < frame_number) {
        builtin_run_frame(get_builtin_driver(), &game,
                          run->timeline->history.inputs.data[game.frame_number]);
    }
    return game;
}

static void assert_route_escapes(const struct reviewed_run *run, const struct escape *escape,
                                 uint32_t death_frame)
{
    struct buffer text = {};
    struct builtin_state game;

    review_write_escape_route(run->review, escape, &text);
    struct route route = parse_route(buffer_get_span(&text));
    const struct game_config config = parse_test_config(route.config);
    builtin_reset(get_builtin_driver(), &game, &config.settings);
    for (uint32_t frame = 1; frame <= death_frame + 180; frame++) {
        const enum direction input = route_get_input_for_frame(&route, frame, FIRST_PLAY_FRAME);

        builtin_run_frame(get_builtin_driver(), &game, input);
        if (frame >= escape->first_frame) {
            assert_int_not_equal(builtin_get_phase(&game), PHASE_DYING);
        } else if (frame >= FIRST_PLAY_FRAME) {
            assert_int_equal(input, run->timeline->history.inputs.data[frame - 1]);
        }
    }
    route_free(&route);
    buffer_free(&text);
}

TEST(every_death_is_reviewed_and_every_escape_survives_when_replayed)
{
    unsigned death_count = 0;
    unsigned escape_count = 0;
    unsigned human_escape_count = 0;
    unsigned exhaustive_count = 0;

    for (uint32_t seed = 1; death_count < select_iteration_count(60, 1000); seed++) {
        struct reviewed_run run = review_bot_game(seed);
        const struct game_history *history = &run.timeline->history;
        size_t death_index = 0;

        for (size_t i = 0; i < game_history_get_event_count(history); i++) {
            if (game_history_get_event(history, i)->type != EVENT_DEATH) {
                continue;
            }
            const struct reviewed_death *death = review_get_death(run.review, death_index++);
            const struct death_escapes *escapes = &death->escapes;
            assert_int_equal(death->frame, game_history_get_event(history, i)->frame);
            assert_true(escapes->human.first_frame <= escapes->last.first_frame);
            if (escapes->last.first_frame) {
                assert_route_escapes(&run, &escapes->last, death->frame);
                escape_count++;
            }
            if (escapes->human.first_frame) {
                assert_route_escapes(&run, &escapes->human, death->frame);
                human_escape_count++;
            }
            exhaustive_count += escapes->is_exhaustive;
            death_count++;
        }
        assert_int_equal(review_get_death_count(run.review), death_index);
        free_run(&run);
    }
    printf("%u deaths: %u with an escape, %u with a human one, %u searched exhaustively\n",
           death_count, escape_count, human_escape_count, exhaustive_count);
    assert_int_equal(escape_count, death_count);
    assert_true(human_escape_count >= death_count * 9 / 10);
}

struct state_entry {
    struct builtin_state game;
    UT_hash_handle hh;
};

static void free_states(struct state_entry *states)
{
    struct state_entry *entry = states;

    HASH_CLEAR(hh, states);
    for (struct state_entry *next = nullptr; entry; entry = next) {
        next = entry->hh.next;
        free(entry);
    }
}

/* Adds the state after each of the five inputs, unless Pac-Man is caught in it. */
static void add_successors(struct state_entry **successors, const struct builtin_state *parent)
{
    for (enum direction input = DIR_RIGHT; input <= DIR_NONE; input++) {
        struct builtin_state game = *parent;
        struct state_entry *entry = nullptr;

        builtin_run_frame(get_builtin_driver(), &game, input);
        game.input = DIR_NONE;
        memset(game.trigger_frames, 0, sizeof game.trigger_frames);
        HASH_FIND(hh, *successors, &game, sizeof game, entry);
        if (!entry && builtin_get_phase(&game) != PHASE_DYING) {
            entry = xcalloc(sizeof *entry);
            entry->game = game;
            HASH_ADD(hh, *successors, game, sizeof game, entry);
        }
    }
}

/* A breadth-first search that shares no code with the review. It compares whole states. */
static bool has_any_escape(const struct builtin_state *start, uint32_t death_frame)
{
    struct state_entry *states = nullptr;

    add_successors(&states, start);
    while (states && states->game.frame_number < death_frame + 180) {
        struct state_entry *successors = nullptr;

        assert_in_range(HASH_COUNT(states), 1, 200000);
        for (const struct state_entry *entry = states; entry; entry = entry->hh.next) {
            add_successors(&successors, &entry->game);
        }
        free_states(states);
        states = successors;
    }
    const bool has_survivor = states != nullptr;
    free_states(states);
    return has_survivor;
}

TEST(independent_exhaustive_search_finds_no_later_escape)
{
    unsigned checked_count = 0;

    for (uint32_t seed = 1; checked_count < select_iteration_count(15, 300); seed++) {
        struct reviewed_run run = review_bot_game(seed);

        for (size_t i = 0; i < review_get_death_count(run.review); i++) {
            const struct reviewed_death *death = review_get_death(run.review, i);
            if (death->escapes.is_exhaustive) {
                const struct builtin_state start =
                    get_state_after(&run, death->escapes.last.first_frame);
                assert_true(start.frame_number == death->frame ||
                            !has_any_escape(&start, death->frame));
                checked_count++;
            }
        }
        free_run(&run);
    }
}

TEST(player_who_stands_at_a_wall_is_told_so_and_loses_those_frames)
{
    struct reviewed_run run = review_route("lives=1 L1", 2000);
    const struct reviewed_death *death = review_get_death(run.review, 0);
    const struct builtin_state game = get_state_after(&run, death->frame);
    const struct death_report report = review_report_describe_death(run.review, 0);
    const struct danger_series *danger = review_get_danger(run.review);
    const uint32_t play_frame_count = death->frame - FIRST_PLAY_FRAME;

    assert_int_equal(review_get_death_count(run.review), 1);
    assert_true(tile_equals(game.round.ghosts[death->cause.ghost_id].tile, game.round.player.tile));
    assert_contains(report.explanation, get_ghost_name(death->cause.ghost_id));
    assert_contains(report.explanation, "caught you while you stood at a wall");
    assert_contains(report.human_escape, "you had to decide");
    assert_in_range(death->escapes.human.first_frame - report.retry_frame, 60, 120);
    /* The wall is 60 pixels and seven dots from the start. */
    assert_in_range(review_get_losses(run.review, 0)->standing_frame_count, play_frame_count - 70,
                    play_frame_count - 65);
    assert_int_equal(danger_series_get_peak(danger, 1, FIRST_PLAY_FRAME + 10), 0);
    assert_in_range(danger_series_get_peak(danger, death->frame - 30, death->frame - 15), 60, 96);
    assert_int_equal(danger_series_get_peak(danger, 1, run.timeline->last_frame), MAX_DANGER);
    free_run(&run);
}

TEST(corner_frames_equal_the_delay_that_a_late_turn_causes)
{
    for (unsigned press_frame = 5; press_frame <= 15; press_frame++) {
        char text[32];

        /* Pac-Man enters the first opening after eight steps, and reaches its top in 40 frames. */
        STRING_FORMAT(text, "L%u U60", press_frame);
        struct reviewed_run late = review_route(text, 60);
        struct reviewed_run early = review_route("U60", 60);
        const struct level_losses *late_losses = review_get_losses(late.review, 0);
        const struct level_losses *early_losses = review_get_losses(early.review, 0);
        const uint32_t delay =
            early_losses->standing_frame_count - late_losses->standing_frame_count;

        assert_int_equal(level_losses_get_corner_frames(early_losses), 0);
        assert_int_equal(level_losses_get_corner_frames(late_losses), delay);
        assert_true(press_frame < 12 || delay > 0);
        free_run(&late);
        free_run(&early);
    }
}

TEST(missed_and_eaten_ghosts_and_fruit_add_up_on_a_cleared_level)
{
    struct reviewed_run run = review_replay(record_replay("", create_bot_input("", 2, 1), 9000));
    const struct split split = game_history_get_split(&run.timeline->history, 0);
    const struct level_losses *losses = review_get_losses(run.review, 0);

    assert_true(split.is_cleared && split.ghost_count > 0);
    assert_int_equal(losses->missed_ghost_count + split.ghost_count, 16);
    assert_int_equal(losses->missed_fruit_count + split.fruit_count, 2);
    free_run(&run);
}

TEST(run_of_another_machine_or_with_a_wrong_score_is_refused)
{
    struct timeline *timeline = create_bot_timeline(1000);
    struct error error;

    timeline->history.score += 10;
    struct review *review =
        review_new(get_builtin_driver(), &timeline->metadata, &timeline->history, &error);
    assert_int_equal(review_advance(review, &error), REVIEW_FAILED);
    assert_contains(error.message, "the run's inputs give");
    review_free(review);
    STRING_COPY(timeline->metadata.driver_version, "board-1 1234");
    assert_null(review_new(get_builtin_driver(), &timeline->metadata, &timeline->history, &error));
    assert_int_equal(error.code, ERROR_UNSUPPORTED);
    timeline_free(timeline);
}
