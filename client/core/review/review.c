#include "client/core/review/review.h"

#include "common/base/memory.h"
#include "proto/format/route.h"
#include "proto/recording/game_config.h"

#include <stdlib.h>

enum { SLICE_FRAME_COUNT = 20'000 };

struct review {
    const struct builtin_driver *driver;
    const struct game_history *history;
    struct game_config config;
    struct builtin_state game;
    /* States of the current life. The older is at least ESCAPE_LOOKBACK_FRAMES old, or the first.
     */
    struct builtin_state older_snapshot, newer_snapshot;
    size_t started_split_count;
    uint32_t next_split_frame;   /* 0 after the last split has started */
    struct level_losses *losses; /* for each split */
    struct danger_series danger;
    struct reviewed_death *deaths;
    size_t death_count;
    uint32_t game_over_frame;
};

static void find_next_split(struct review *review)
{
    review->next_split_frame =
        review->started_split_count < game_history_get_split_count(review->history)
            ? game_history_get_split(review->history, review->started_split_count).first_frame
            : 0;
}

struct review *review_new(const struct builtin_driver *driver, const struct game_metadata *metadata,
                          const struct game_history *history, struct error *error)
{
    struct game_config config;

    if (!review_is_supported(metadata)) {
        error_set(error, ERROR_UNSUPPORTED,
                  "only a solo run of the built-in game can be reviewed, not %s",
                  game_metadata_is_versus(metadata) ? "a versus round" : "one of another machine");
        return nullptr;
    }
    if (!game_config_from_metadata(metadata, &config, error)) {
        return nullptr;
    }
    struct review *review = xcalloc(sizeof *review);
    review->driver = driver;
    review->history = history;
    review->config = config;
    review->losses = xcalloc((game_history_get_split_count(history) + 1) * sizeof *review->losses);
    builtin_reset(driver, &review->game, &config.settings);
    find_next_split(review);
    return review;
}

void review_free(struct review *review)
{
    if (!review) {
        return;
    }
    free(review->deaths);
    free(review->losses);
    danger_series_free(&review->danger);
    free(review);
}

static void run_recorded_frame(const struct review *review, struct builtin_state *game)
{
    builtin_run_frame(review->driver, game, review->history->inputs.data[game->frame_number]);
}

/* Pac-Man has been caught in the latest frame. */
static void add_death(struct review *review)
{
    const uint32_t death_frame = review->game.frame_number;
    struct builtin_state game = review->older_snapshot;

    while (game.frame_number + ESCAPE_LOOKBACK_FRAMES + 1 < death_frame) {
        run_recorded_frame(review, &game);
    }
    const size_t state_count = death_frame - game.frame_number + 1;
    struct builtin_state *states = xrealloc(nullptr, state_count * sizeof *states);
    states[0] = game;
    for (size_t i = 1; i < state_count; i++) {
        run_recorded_frame(review, &game);
        states[i] = game;
    }
    review->deaths = xrealloc(review->deaths, (review->death_count + 1) * sizeof *review->deaths);
    review->deaths[review->death_count++] =
        (struct reviewed_death){death_frame, game.progress.level, states[0].frame_number,
                                death_cause_find(review->driver, states, state_count),
                                escape_finder_search(review->driver, states, state_count - 1)};
    free(states);
}

static void update_snapshots(struct review *review, enum phase phase)
{
    const struct builtin_state *game = &review->game;

    if (phase == PHASE_READY) {
        review->older_snapshot = review->newer_snapshot = *game;
    } else if (game->frame_number - review->newer_snapshot.frame_number > ESCAPE_LOOKBACK_FRAMES) {
        review->older_snapshot = review->newer_snapshot;
        review->newer_snapshot = *game;
    }
}

static void review_next_frame(struct review *review)
{
    struct builtin_state *game = &review->game;
    const struct frame_summary previous = frame_summary_from_state(game);
    const enum phase previous_phase = builtin_get_phase(game);

    run_recorded_frame(review, game);
    const enum phase phase = builtin_get_phase(game);
    if (game->frame_number == review->next_split_frame) {
        review->started_split_count++;
        find_next_split(review);
    }
    if (phase == PHASE_PLAY && review->started_split_count > 0) {
        level_losses_add_frame(&review->losses[review->started_split_count - 1],
                               builtin_get_maze(review->driver, game), &previous, game);
    }
    if (phase == PHASE_DYING && previous_phase != PHASE_DYING) {
        add_death(review);
    }
    game_over_frame_update(&review->game_over_frame, game->frame_number, phase);
    update_snapshots(review, phase);
    danger_series_add_frame(&review->danger, review->driver, game);
}

enum review_state review_advance(struct review *review, struct error *error)
{
    const struct builtin_state *game = &review->game;
    const size_t frame_count = review->history->inputs.size;
    const size_t death_count = review->death_count;

    for (int i = 0; i < SLICE_FRAME_COUNT && game->frame_number < frame_count &&
                    review->death_count == death_count;
         i++) {
        review_next_frame(review);
    }
    if (game->frame_number < frame_count) {
        return REVIEW_RUNNING;
    }
    if (game->progress.score != review->history->score) {
        error_set(error, ERROR_INVALID_DATA, "the run's inputs give %u points, expected %u",
                  game->progress.score, review->history->score);
        return REVIEW_FAILED;
    }
    return REVIEW_FINISHED;
}

unsigned review_get_progress_percent(const struct review *review)
{
    return (unsigned)(100ULL * review->game.frame_number /
                      (uint64_t)max_i64((int64_t)review->history->inputs.size, 1));
}

size_t review_get_death_count(const struct review *review)
{
    return review->death_count;
}

const struct reviewed_death *review_get_death(const struct review *review, size_t death_index)
{
    return &review->deaths[death_index];
}

const struct level_losses *review_get_losses(const struct review *review, size_t split_index)
{
    return &review->losses[split_index];
}

const struct danger_series *review_get_danger(const struct review *review)
{
    return &review->danger;
}

uint32_t review_get_game_over_frame(const struct review *review)
{
    return review->game_over_frame;
}

void review_write_escape_route(const struct review *review, const struct escape *escape,
                               struct buffer *out)
{
    struct buffer inputs = {};

    write_bytes(&inputs, (struct byte_span){review->history->inputs.data, escape->first_frame - 1});
    write_bytes(&inputs, (struct byte_span){escape->inputs, escape->frame_count});
    write_format(out, "%s\n", game_config_format(&review->config).text);
    route_write_moves(out, buffer_get_tail(&inputs, review->driver->base.first_play_frame - 1));
    buffer_free(&inputs);
}
