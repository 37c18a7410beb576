/* Starts, ends and exports practice, including the take-over of another game. */
#include "client/core/playback/playback_internal.h"

/* Ten seconds, so that a spectator cannot simulate a ranked game's next moves for its player. */
static constexpr int64_t TAKE_OVER_DELAY_FRAMES = 607;
static constexpr unsigned MIN_GUIDE_OPACITY_PERCENT = 10;

void playback_controller_start_practice(struct playback_controller *controller,
                                        const struct game_config *config)
{
    struct error error;

    if (!practice_start_game(&controller->practice, &controller->driver->base, config, &error)) {
        error_add_context(&error, "cannot start practice");
        playback_controller_fail(controller, &error);
    }
}

void playback_controller_request_take_over(struct playback_controller *controller)
{
    struct playback_clock *clock =
        is_take_over_allowed(controller) ? playback_acquire_manual_clock(controller) : nullptr;

    if (clock && !is_practice(controller)) {
        clock->is_paused = true;
        controller->is_take_over_pending = true;
    }
}

void playback_controller_cancel_take_over(struct playback_controller *controller)
{
    controller->is_take_over_pending = false;
}

void playback_try_take_over(struct playback_controller *controller)
{
    const struct timeline *timeline = controller->game_timeline;
    const int64_t latest_frame = max_i64(timeline->last_frame - TAKE_OVER_DELAY_FRAMES, 1);
    struct error error;

    if (is_watching_ranked_game(controller) && controller->game_clock.playhead > latest_frame) {
        playback_clock_seek(&controller->game_clock, timeline, latest_frame);
    }
    if (controller->game_clock.is_frame_pending ||
        timeline->history.inputs.size < timeline->position) {
        return;
    }
    controller->is_take_over_pending = false;
    if (!practice_take_over(&controller->practice, &controller->driver->base, timeline, &error)) {
        error_add_context(&error, "You cannot take over");
        playback_controller_show_message(controller, error.message);
        return;
    }
    controller->state = PLAYBACK_RUNNING;
}

void playback_controller_set_hint_enabled(struct playback_controller *controller, bool is_enabled)
{
    controller->practice.is_hint_enabled =
        is_enabled && practice_is_hint_available(&controller->practice);
}

void playback_controller_fade_guide(struct playback_controller *controller)
{
    unsigned *percent = &controller->practice.guide_opacity_percent;

    if (*percent == 0) {
        *percent = 100;
    } else {
        *percent = *percent / 3 < MIN_GUIDE_OPACITY_PERCENT ? 0 : *percent / 3;
    }
}

void playback_controller_end_practice(struct playback_controller *controller)
{
    if (!is_practice(controller)) {
        return;
    }
    practice_finish(&controller->practice, &controller->practice_replay);
    controller->game_clock.is_frame_pending = true;
    if (controller->state != PLAYBACK_FAILED) {
        controller->state = controller->game_timeline ? PLAYBACK_RUNNING : PLAYBACK_FINISHED;
    }
}

bool playback_controller_pop_practice_replay(struct playback_controller *controller,
                                             struct replay *replay)
{
    if (controller->practice_replay.metadata.frame_count == 0) {
        return false;
    }
    *replay = controller->practice_replay;
    controller->practice_replay = (struct replay){};
    return true;
}

void playback_controller_export_practice(const struct playback_controller *controller,
                                         struct replay *replay)
{
    practice_export_replay(&controller->practice, replay);
}
