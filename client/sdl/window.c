/* Opens and closes the window, and runs its main loop: handle events, update the active screen,
 * draw it, and poll the network. */
#include "client/sdl/window.h"

#include "client/io/run_file.h"
#include "client/sdl/navigator.h"
#include "client/sdl/replay_loader.h"
#include "client/sdl/report_sender.h"
#include "client/sdl/startup.h"
#include "common/base/memory.h"
#include "common/base/string.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* Network data ends a poll immediately, but input events are read only between polls. */
static constexpr unsigned MAX_POLL_TIMEOUT_MS = 2;
/* How often a screen is drawn when its update callback does not request it. */
static constexpr int64_t IDLE_DRAW_INTERVAL_NS = 2 * FRAME_DURATION_NS;

static volatile sig_atomic_t has_received_sighup;

static void on_sighup(int)
{
    has_received_sighup = true;
}

/* SDL turns only SIGINT and SIGTERM into SDL_QUIT. Closing the terminal must save practice too,
 * unless SIGHUP is ignored, as under nohup. */
static void install_sighup_handler(void)
{
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) {
        signal(SIGHUP, on_sighup);
    }
}

static void open_menu(struct app *app, struct navigator *navigator)
{
    app_open_screen(app, SCREEN_MENU);
    navigator_execute_requests(navigator);
}

static void open_dropped_file(struct app *app, struct navigator *navigator, const char *path)
{
    struct replay replay = {};
    struct error error;

    if (navigator_is_locked(navigator)) {
        return;
    }
    /* A file that cannot be loaded must not end the practice or replay on screen. */
    if (!run_file_load(path, &app->driver->base, &replay, &error)) {
        app_show_toast(app, COLOR_ORANGE, error.message);
        return;
    }
    app_play_replay(app, &replay, SCREEN_MENU);
    navigator_execute_requests(navigator);
}

static void open_pasted_link(struct app *app, struct navigator *navigator, const char *text)
{
    struct error error;

    if (navigator_is_locked(navigator)) {
        return;
    }
    if (!replay_loader_open_link(app, text, SCREEN_MENU, &error)) {
        app_show_toast(app, COLOR_ORANGE, error.message);
    }
    navigator_execute_requests(navigator);
}

/* Handles the shortcuts that work on every screen. Returns false if `event` is not one of them. */
static bool handle_global_shortcut(struct app *app, const struct input_event *event)
{
    if (event->button != BUTTON_NONE || app->input.mode == INPUT_MODE_CAPTURE) {
        return false;
    }
    if (event->action != ACTION_MUTE && event->action != ACTION_FULL_SCREEN) {
        return false;
    }
    app_toggle_preference(app,
                          event->action == ACTION_MUTE ? PREFERENCE_MUTE : PREFERENCE_FULL_SCREEN);
    return true;
}

static void handle_input_event(struct app *app, struct navigator *navigator,
                               struct input_event *event)
{
    if (event->button != BUTTON_NONE) {
        app->last_input_ns = app->now_ns;
    }
    if (input_is_pointer_event(event)) {
        event->point = video_output_convert_point(&app->video, &app->ui.painter, event->point);
    }
    if (event->button == BUTTON_PASTE) {
        open_pasted_link(app, navigator, event->text);
    } else if (!handle_global_shortcut(app, event)) {
        navigator_handle_input(navigator, event);
    }
}

static void handle_sdl_event(struct app *app, struct navigator *navigator,
                             const SDL_Event *sdl_event)
{
    if (sdl_event->type == SDL_QUIT) {
        app->is_closing = true;
    } else if (sdl_event->type == SDL_WINDOWEVENT) {
        app->ui.painter.needs_present = true;
    } else if (sdl_event->type == SDL_DROPFILE) {
        open_dropped_file(app, navigator, sdl_event->drop.file);
        SDL_free(sdl_event->drop.file);
    } else if (sdl_event->type == SDL_DROPTEXT) {
        open_pasted_link(app, navigator, sdl_event->drop.file);
        SDL_free(sdl_event->drop.file);
    } else {
        struct input_event event = input_translate_event(&app->input, sdl_event);

        handle_input_event(app, navigator, &event);
    }
}

static void update_title(struct app *app, const struct navigator *navigator)
{
    char title[64];

    STRING_FORMAT(title, "paku - %s", navigator_get_title(navigator));
    video_output_set_title(&app->video, title);
}

static void run_iteration(struct app *app, struct navigator *navigator)
{
    SDL_Event sdl_event;

    app->now_ns = get_monotonic_ns();
    video_output_update_layout(&app->video, &app->ui.painter);
    while (SDL_PollEvent(&sdl_event)) {
        handle_sdl_event(app, navigator, &sdl_event);
    }
    sound_effect_update(&app->sound_effect, &app->audio, &app->driver->base.assets, app->now_ns);
    ruleset_catalog_update(&app->rulesets);
    report_sender_update(app);
    const bool needs_redraw = navigator_update(navigator);
    update_title(app, navigator);
    if (needs_redraw || app->now_ns - app->last_draw_ns > IDLE_DRAW_INTERVAL_NS) {
        app->last_draw_ns = app->now_ns;
        navigator_draw(navigator);
        painter_present_frame(&app->ui.painter);
    }
    net_poll(app->net, navigator_get_poll_timeout_ms(navigator, MAX_POLL_TIMEOUT_MS));
    if (has_received_sighup) {
        has_received_sighup = false;
        app->is_closing = true;
    }
}

/* Leaving the game screen saves any practice. If that fails, the unsaved-practice dialog stays
 * open until the user resolves it or closes the window a second time. */
static void save_practice_before_exit(struct app *app, struct navigator *navigator)
{
    struct unsaved_practice *unsaved = &app->unsaved_practice;

    open_menu(app, navigator);
    app->is_closing = false;
    while (!app->is_closing && unsaved->replay_count > 0) {
        run_iteration(app, navigator);
    }
    unsaved_practice_retry(unsaved);
    if (unsaved->replay_count > 0) {
        struct error error = unsaved->error;

        error_add_context(&error, "the practice is lost");
        app_fail(app, &error);
    }
    unsaved_practice_discard(unsaved);
}

static void run_screens(struct app *app, const struct launch_options *options,
                        enum launch_origin origin)
{
    struct navigator *navigator = navigator_new(app);

    app->now_ns = get_monotonic_ns();
    startup_request_first_screen(app, options, origin);
    navigator_execute_requests(navigator);
    while (!app->is_closing) {
        run_iteration(app, navigator);
    }
    save_practice_before_exit(app, navigator);
    navigator_free(navigator);
    report_sender_cancel(app);
}

bool window_run(const struct builtin_driver *driver, struct net_context *net,
                const struct launch_options *options, bool is_scripted,
                struct client_result *result, struct error *error)
{
    struct app *app = xcalloc(sizeof *app);

    app->driver = driver;
    app->net = net;
    if (!app_open(app, error)) {
        free(app);
        return false;
    }
    install_sighup_handler();
    run_screens(app, options, is_scripted ? LAUNCH_ORIGIN_SCRIPT : LAUNCH_ORIGIN_COMMAND_LINE);
    app_close(app);

    const bool has_failed = app->exit.has_failed;
    *result = app->exit.result;
    if (has_failed) {
        *error = app->exit.error;
    }
    free(app);
    return !has_failed;
}
