#include "client/cli/cmd_review.h"

#include "client/cli/progress_output.h"
#include "client/cli/replay_loader.h"
#include "client/cli/run_output.h"
#include "client/core/playback/run_comparison.h"
#include "client/core/view/review_report.h"
#include "common/base/string.h"

#include <ctype.h>
#include <string.h>

struct review_result {
    const struct review *review;
    const struct game_history *history, *best_history; /* the latter may be null */
};

static json_t *json_from_escape_frame(const struct escape *escape)
{
    return escape->first_frame ? json_integer(escape->first_frame) : json_null();
}

static json_t *json_from_escape_route(const struct review *review, const struct escape *escape)
{
    struct buffer route = {};

    if (!escape->first_frame) {
        return json_null();
    }
    review_write_escape_route(review, escape, &route);
    json_t *text = json_stringn((const char *)route.data, route.size);
    buffer_free(&route);
    return text;
}

static json_t *json_from_death(const struct review *review, size_t death_index)
{
    const struct reviewed_death *death = review_get_death(review, death_index);
    const struct death_escapes *escapes = &death->escapes;
    char ghost[16];

    STRING_COPY(ghost, get_ghost_name(death->cause.ghost_id));
    ghost[0] = (char)tolower(ghost[0]);
    /* clang-format off */
    return json_pack(
        "{sI sI ss ss s[ii] ss so so sb so so}",
        "frame", (json_int_t)death->frame,
        "level", (json_int_t)death->level,
        "ghost", ghost,
        "mode", get_ghost_mode_name(death->cause.mode),
        "target", death->cause.target.column, death->cause.target.row,
        "explanation", death->cause.explanation,
        "last_escape_frame", json_from_escape_frame(&escapes->last),
        "escape_route", json_from_escape_route(review, &escapes->last),
        "exhaustive", escapes->is_exhaustive,
        "human_escape_frame", json_from_escape_frame(&escapes->human),
        "human_escape_route", json_from_escape_route(review, &escapes->human));
    /* clang-format on */
}

static json_t *json_from_level(const struct review_result *result, size_t split_index)
{
    const struct split split = game_history_get_split(result->history, split_index);
    const struct level_losses *losses = review_get_losses(result->review, split_index);
    struct split_delta delta;
    const bool has_delta =
        result->best_history &&
        run_comparison_compute_delta(result->best_history, result->history, split_index, &delta);

    /* clang-format off */
    return json_pack(
        "{sI sI sb sI sI sI sI so*}",
        "level", (json_int_t)split.level,
        "frames", (json_int_t)split.frame_count,
        "cleared", split.is_cleared,
        "ghosts_missed", (json_int_t)losses->missed_ghost_count,
        "fruit_missed", (json_int_t)losses->missed_fruit_count,
        "corner_frames", (json_int_t)level_losses_get_corner_frames(losses),
        "standing_frames", (json_int_t)losses->standing_frame_count,
        "frames_lost", has_delta ? json_integer(delta.level_frames) : nullptr);
    /* clang-format on */
}

static void print_review_as_json(const struct review_result *result)
{
    json_t *deaths = json_array();
    json_t *levels = json_array();

    for (size_t i = 0; i < review_get_death_count(result->review); i++) {
        json_array_append_new(deaths, json_from_death(result->review, i));
    }
    for (size_t i = 0; i < game_history_get_split_count(result->history); i++) {
        json_array_append_new(levels, json_from_level(result, i));
    }
    print_json_and_release(json_pack("{so so}", "deaths", deaths, "levels", levels));
}

static void print_cell(unsigned column_index, const char *text)
{
    enum { TIME_COLUMN_INDEX = 1, TIME_COLUMN_WIDTH = 8 };
    const int width = column_index == TIME_COLUMN_INDEX
                          ? TIME_COLUMN_WIDTH
                          : (int)strlen(LEVEL_COLUMN_TITLES[column_index]);

    printf("%*s%s", width, text, column_index + 1 < LEVEL_COLUMN_COUNT ? "  " : "\n");
}

static void print_review_as_text(const struct review_result *result)
{
    for (size_t i = 0; i < review_get_death_count(result->review); i++) {
        const struct death_report report = review_report_describe_death(result->review, i);

        printf("\n%s\n  %s\n  %s\n  %s\n", report.title, report.explanation, report.last_escape,
               report.human_escape);
    }
    puts(review_get_death_count(result->review) > 0 ? "" : "\nNo deaths.\n");
    for (unsigned column = 0; column < LEVEL_COLUMN_COUNT; column++) {
        print_cell(column, LEVEL_COLUMN_TITLES[column]);
    }
    for (size_t i = 0; i < game_history_get_split_count(result->history); i++) {
        const struct level_report report =
            review_report_describe_level(result->review, result->history, result->best_history, i);

        for (unsigned column = 0; column < LEVEL_COLUMN_COUNT; column++) {
            print_cell(column, report.cells[column]);
        }
    }
}

[[nodiscard]] static bool finish_review(struct review *review, struct error *error)
{
    enum review_state state = review_advance(review, error);

    for (; state == REVIEW_RUNNING; state = review_advance(review, error)) {
        progress_draw("Reviewing", review_get_progress_percent(review), 100);
    }
    progress_clear();
    return state == REVIEW_FINISHED;
}

[[nodiscard]] static bool review_timeline(struct cli_context *context, struct timeline *timeline)
{
    struct review *review = review_new(context->builtin_driver, &timeline->metadata,
                                       &timeline->history, &context->error);
    const struct review_result result = {review, &timeline->history,
                                         context->opponent ? &context->opponent->history : nullptr};

    if (!review || !finish_review(review, &context->error)) {
        review_free(review);
        return false;
    }
    timeline->history.game_over_frame = review_get_game_over_frame(review);
    if (arguments_has_option(&context->arguments, OPTION_JSON)) {
        print_review_as_json(&result);
    } else {
        print_run(&context->arguments, &timeline->metadata, "", "");
        print_review_as_text(&result);
    }
    review_free(review);
    return true;
}

int cmd_review(struct cli_context *context)
{
    int status = replay_loader_load_operand(context);

    if (status == EXIT_SUCCESS) {
        status = replay_loader_load_opponent_for_replay(context);
    }
    if (status != EXIT_SUCCESS) {
        return status;
    }
    struct timeline *timeline = timeline_from_replay(&context->replay, &context->error);
    const bool has_succeeded = timeline && review_timeline(context, timeline);

    timeline_free(timeline);
    return exit_status_from_bool(has_succeeded);
}
