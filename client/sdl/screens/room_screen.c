/* Runs a room client, and shows its lobby or its match, or the playback of a stored match. */
#include "client/sdl/interrupted_match.h"
#include "client/sdl/screen.h"
#include "client/sdl/screens/client_dialogs.h"
#include "client/sdl/screens/match_display.h"
#include "client/sdl/screens/match_playback_view.h"
#include "client/sdl/screens/password_prompt.h"
#include "client/sdl/screens/room_lobby.h"
#include "client/sdl/tournament_player.h"
#include "common/base/string.h"

/* Players are still steering when a result appears, which must not move the menu's selection. */
static constexpr int64_t RESULT_STEERING_DELAY_NS = NANOSECONDS_PER_SECOND;

struct room_screen {
    /* These two are retained for a relaunch. */
    struct launch_options options;
    enum screen_id return_screen;

    enum launch_origin origin;
    struct native_room_client *room;     /* owned; null for LAUNCH_MATCH */
    struct native_room_client *playback; /* owned; null unless it is displayed */
    struct room_lobby lobby;
    struct room_dialog dialog;
    struct ui_focus lobby_focus;

    /* As of the latest update. */
    enum room_phase phase;
    unsigned seat_count;
    char countdown_digit;

    bool has_joined_match; /* as a player or a spectator, since the screen was entered */
    bool has_saved_match;  /* by interrupted_match_save() */
    bool has_sent_ready;   /* for a bot or a route */
    bool has_undrawn_frame;
    int64_t result_ns; /* when the latest result appeared */
};

static bool is_match_phase(enum room_phase phase)
{
    return phase == ROOM_PHASE_COUNTDOWN || phase == ROOM_PHASE_PLAYING;
}

static bool is_local_player_in_match(const struct room_status *status)
{
    return is_match_phase(status->phase) && status->games[0].is_local;
}

static const struct room_status *get_status(const struct native_room_client *client)
{
    return room_client_get_status(native_room_client_get_core(client));
}

static void enter_screen(void *state, struct app *app, struct navigation *request)
{
    struct room_screen *screen = state;
    struct launch_options *options = &screen->options;

    if (request->type == NAVIGATION_RELAUNCH_TRUSTED) {
        options->trust_new_address = true;
    } else if (request->type == NAVIGATION_RELAUNCH_WITH_PASSWORD) {
        STRING_COPY(options->password, request->password);
    } else {
        *options = request->launch.options;
        screen->origin = request->launch.origin;
        screen->return_screen = request->return_screen;
    }
    if (!options->server.endpoint.host[0]) {
        options->server = app->server;
    }
    if (screen->origin == LAUNCH_ORIGIN_MENU) {
        STRING_COPY(options->play.credentials.subject, app->player_name);
    }
    *(options->mode == LAUNCH_MATCH ? &screen->playback : &screen->room) =
        native_room_client_open(app->net, app->driver, options);
}

static void leave_screen(void *state, struct app *app)
{
    struct room_screen *screen = state;
    const struct room_status *status = get_status(screen->room ? screen->room : screen->playback);

    if (screen->origin != LAUNCH_ORIGIN_MENU && status->match) {
        app->exit.result.match = *status->match;
    }
    app->is_closing |= screen->origin == LAUNCH_ORIGIN_SCRIPT;
    room_dialog_open(&screen->dialog, app, ROOM_DIALOG_NONE);
    input_release_devices(&app->input, 0);
    native_room_client_close(screen->playback);
    native_room_client_close(screen->room);
    *screen =
        (struct room_screen){.options = screen->options, .return_screen = screen->return_screen};
}

static void close_playback(struct room_screen *screen)
{
    native_room_client_close(screen->playback);
    screen->playback = nullptr;
}

static void open_playback(struct room_screen *screen, struct app *app, const struct match *match)
{
    struct launch_options options = {.mode = LAUNCH_MATCH, .server = screen->options.server};

    STRING_COPY(options.target, match->id);
    screen->playback = native_room_client_open(app->net, app->driver, &options);
}

static void apply_joysticks(const struct room_screen *screen, struct app *app)
{
    struct room_client *core = native_room_client_get_core(screen->room);
    const unsigned player_count = room_client_get_local_player_count(core);

    input_release_devices(&app->input, player_count);
    for (unsigned i = screen->options.input_source ? 1 : 0; i < player_count; i++) {
        room_client_set_input(core, i, input_get_player_direction(&app->input, i));
    }
}

static void advance_client(struct room_screen *screen, struct app *app,
                           struct native_room_client *client)
{
    while (native_room_client_advance(client, app->now_ns)) {
        const struct voice *voices = room_client_get_voices(native_room_client_get_core(client));

        if (voices) {
            audio_output_queue_frame(&app->audio, voices, &app->driver->base.assets);
        }
        screen->has_undrawn_frame = true;
    }
}

/* A command that cannot start fails as it would with --headless. */
static void handle_failure(const struct room_screen *screen, struct app *app,
                           const struct room_status *status)
{
    const struct dialog dialog = client_dialog_describe_room_failure(status);

    if (status->needs_password) {
        password_prompt_show(app, &screen->options, screen->origin, status->error,
                             screen->return_screen);
        return;
    }
    if (screen->origin == LAUNCH_ORIGIN_SCRIPT || (screen->origin == LAUNCH_ORIGIN_COMMAND_LINE &&
                                                   !status->code[0] && !dialog.action_label)) {
        app_fail(app, status->error);
    }
    app_show_dialog(app, &dialog, screen->return_screen);
}

/* One sound announces each second of a countdown, and each player who joins the lobby. */
static void play_sounds(struct room_screen *screen, struct app *app,
                        const struct room_status *status)
{
    const char countdown_digit =
        (char)(status->phase == ROOM_PHASE_COUNTDOWN ? status->banner[0] : '\0');
    const bool has_player_joined = screen->seat_count > 0 &&
                                   status->seat_count > screen->seat_count &&
                                   !is_match_phase(status->phase) && !screen->playback;

    if (has_player_joined || (countdown_digit && countdown_digit != screen->countdown_digit)) {
        app_play_sound(app, SOUND_CREDIT);
    }
    screen->countdown_digit = countdown_digit;
    screen->seat_count = status->seat_count;
}

static void handle_phase_change(struct room_screen *screen, struct app *app,
                                const struct room_status *status)
{
    const bool was_in_match = is_match_phase(screen->phase);

    /* The core may have chosen a guest name. */
    if (status->code[0] && !status->is_spectator && !screen->options.input_source) {
        STRING_COPY(app->player_name, status->name);
    }
    if (is_match_phase(status->phase) && !was_in_match) {
        close_playback(screen);
        room_dialog_open(&screen->dialog, app, ROOM_DIALOG_NONE);
    } else if (!is_match_phase(status->phase) && was_in_match) {
        screen->lobby = (struct room_lobby){};
        screen->lobby_focus = (struct ui_focus){};
        screen->result_ns = app->now_ns;
    }
    screen->phase = status->phase;
}

static void update_saved_match(struct room_screen *screen, const struct room_status *status)
{
    const bool should_save = is_local_player_in_match(status) && !screen->options.input_source;

    if (should_save && !screen->has_saved_match) {
        /* status->link may have another address of the server, for which there is no token. */
        char link[MAX_LINK_SIZE];

        STRING_FORMAT(link, "%s/room/%s", server_url_format_http(&screen->options.server).string,
                      status->code);
        interrupted_match_save(link);
    } else if (!should_save && screen->has_saved_match) {
        interrupted_match_delete();
    }
    screen->has_saved_match = should_save;
}

/* With a bot or a route as the input source, no user selects Ready. */
static void send_ready_once(struct room_screen *screen, const struct room_status *status)
{
    const struct room_button *button = &status->buttons[0];

    if (screen->options.input_source && !screen->has_sent_ready && status->button_count > 0 &&
        button->action == ROOM_ACTION_TOGGLE_READY &&
        screen->options.room.type != ROOM_REQUEST_QUICK_MATCH) {
        screen->has_sent_ready = true;
        room_client_execute_action(native_room_client_get_core(screen->room), button->action);
    }
}

/* A tournament's room closes when its pairing is decided, which the tournament screen reports. */
static bool has_pairing_ended(const struct room_screen *screen, const struct room_status *status)
{
    return screen->return_screen == SCREEN_TOURNAMENT && status->phase == ROOM_PHASE_FAILED &&
           status->error->code == ERROR_NOT_FOUND;
}

static void update_room(struct room_screen *screen, struct app *app)
{
    apply_joysticks(screen, app);
    advance_client(screen, app, screen->room);
    const struct room_status *status = get_status(screen->room);

    if (status->phase != screen->phase) {
        handle_phase_change(screen, app, status);
    }
    screen->has_joined_match |=
        is_local_player_in_match(status) || (status->is_spectator && is_match_phase(status->phase));
    const bool is_script_finished = screen->origin == LAUNCH_ORIGIN_SCRIPT &&
                                    screen->has_joined_match && status->phase == ROOM_PHASE_RESULT;

    play_sounds(screen, app, status);
    update_saved_match(screen, status);
    if (has_pairing_ended(screen, status)) {
        tournament_player_expect_change(app, "");
        app_open_screen(app, screen->return_screen);
    } else if (status->phase == ROOM_PHASE_FAILED) {
        handle_failure(screen, app, status);
    } else if (status->phase == ROOM_PHASE_LEFT || is_script_finished) {
        app_open_screen(app, screen->return_screen);
    } else {
        send_ready_once(screen, status);
    }
}

static void update_playback(struct room_screen *screen, struct app *app)
{
    advance_client(screen, app, screen->playback);
    const struct room_status *status = get_status(screen->playback);
    const bool has_ended =
        status->playback.is_paused && status->playback.position == status->playback.frame_count;

    if (status->phase == ROOM_PHASE_FAILED && screen->room) {
        app_show_toast(app, COLOR_ORANGE, status->error->message);
        close_playback(screen);
    } else if (status->phase == ROOM_PHASE_FAILED) {
        handle_failure(screen, app, status);
    } else if (has_ended && !screen->room && screen->origin == LAUNCH_ORIGIN_SCRIPT) {
        app_open_screen(app, screen->return_screen);
    }
}

static bool update_screen(void *state, struct app *app)
{
    struct room_screen *screen = state;

    if (screen->playback) {
        update_playback(screen, app);
    }
    if (screen->room) {
        update_room(screen, app);
    }
    /* Fast playback has more frames than a display can show. */
    return screen->has_undrawn_frame &&
           (!screen->playback || app->now_ns - app->last_draw_ns >= FRAME_DURATION_NS / 2);
}

/* Returns true if Back was activated. A player in the match cannot chat, as typing stops steering.
 */
static bool build_match(struct room_screen *screen, struct app *app, struct room_client *core)
{
    enum { ITEM_LEAVE, ITEM_CHAT, ITEM_COUNT };
    const struct room_status *status = room_client_get_status(core);
    const struct toolbar_item items[ITEM_COUNT] = {
        {"Leave", .hotkey = hotkey_from_button(BUTTON_BACK)},
        {status->can_chat && !is_local_player_in_match(status) ? "Chat" : nullptr,
         .hotkey = hotkey_from_button(BUTTON_MORE)}};
    struct rect area = app->ui.painter.bounds;
    const struct rect toolbar = rect_cut_bottom(&area, TOOLBAR_HEIGHT);
    const int item = ui_add_toolbar(&app->ui, toolbar, items, ITEM_COUNT);
    char spectator_text[32];

    if (status->spectator_count > 0) {
        STRING_FORMAT(spectator_text, "%u watching", status->spectator_count);
        painter_draw_text(&app->ui.painter, rect_inset(toolbar, GAP, 0), ANCHOR_RIGHT, COLOR_GRAY,
                          spectator_text);
    }
    match_display_draw(app, area, core, status);
    if (item == ITEM_CHAT) {
        room_dialog_open(&screen->dialog, app, ROOM_DIALOG_CHAT);
    }
    return item == ITEM_LEAVE;
}

/* Returns true if Back was activated. */
static bool build_lobby(struct room_screen *screen, struct app *app, struct room_client *core)
{
    struct ui *ui = &app->ui;

    /* The delay restarts with each direction, so that it outlasts a key that is still held. */
    if (ui->event.button < BUTTON_NONE &&
        app->now_ns - screen->result_ns < RESULT_STEERING_DELAY_NS) {
        screen->result_ns = ui->event.is_repeat ? app->now_ns : screen->result_ns;
        ui->event = EMPTY_INPUT_EVENT;
    }
    ui->focus = &screen->lobby_focus;
    const enum room_lobby_request request =
        room_lobby_build(&screen->lobby, app, core, &screen->dialog);

    if (request == LOBBY_REQUEST_WATCH_AGAIN) {
        open_playback(screen, app, room_client_get_status(core)->match);
    }
    return request == LOBBY_REQUEST_BACK;
}

static void request_leave(struct room_screen *screen, struct app *app, struct room_client *core)
{
    const struct room_status *status = room_client_get_status(core);

    if (!status->is_spectator && status->seat_count > 1) {
        room_dialog_open(&screen->dialog, app, ROOM_DIALOG_LEAVE);
    } else {
        room_client_execute_action(core, ROOM_ACTION_LEAVE);
    }
}

static void build_room(struct room_screen *screen, struct app *app)
{
    struct room_client *core = native_room_client_get_core(screen->room);
    struct rect banner_area = rect_inset(app->ui.painter.bounds, GAP, 0);
    const bool has_dialog = screen->dialog.type != ROOM_DIALOG_NONE;

    /* A key that is pressed and released between two updates must still steer. */
    if (!app->ui.painter.is_recording) {
        apply_joysticks(screen, app);
    }
    app->ui.is_inert = has_dialog;
    if (is_match_phase(room_client_get_phase(core)) ? build_match(screen, app, core)
                                                    : build_lobby(screen, app, core)) {
        request_leave(screen, app, core);
    }
    if (has_dialog) {
        room_dialog_build(&screen->dialog, app, screen->room, &screen->options.server);
    }
    const struct room_status *status = room_client_get_status(core);

    if (status->notice[0]) {
        ui_draw_banner(&app->ui, &banner_area, COLOR_ORANGE, status->notice);
    }
}

static void build_screen(void *state, struct app *app)
{
    struct room_screen *screen = state;

    screen->has_undrawn_frame &= !app->ui.painter.is_recording;
    if (!screen->playback) {
        build_room(screen, app);
    } else if (match_playback_view_build(app, native_room_client_get_core(screen->playback))) {
        if (screen->room) {
            close_playback(screen);
        } else {
            app_open_screen(app, screen->return_screen);
        }
    }
}

static const char *get_title(const void *state)
{
    const struct room_screen *screen = state;

    if (screen->playback) {
        return "Match playback";
    }
    switch (screen->phase) {
    case ROOM_PHASE_CONNECTING:
        return "Connecting";
    case ROOM_PHASE_COUNTDOWN:
        return "Get ready";
    case ROOM_PHASE_PLAYING:
        return "Match in progress";
    case ROOM_PHASE_RESULT:
        return "Match result";
    default:
        return "Room";
    }
}

/* An accidental drop or paste must not give up the player's seat. */
static bool is_locked(const void *state)
{
    return ((const struct room_screen *)state)->room;
}

static unsigned get_poll_timeout_ms(const void *state, unsigned max_timeout_ms)
{
    const struct room_screen *screen = state;

    return native_room_client_get_poll_timeout_ms(
        screen->playback ? screen->playback : screen->room, max_timeout_ms);
}

const struct screen_type ROOM_SCREEN = {
    .title = "Room",
    .state_size = sizeof(struct room_screen),
    .retains_state = true,
    .enter = enter_screen,
    .leave = leave_screen,
    .update = update_screen,
    .build = build_screen,
    .get_title = get_title,
    .is_locked = is_locked,
    .get_poll_timeout_ms = get_poll_timeout_ms,
};
