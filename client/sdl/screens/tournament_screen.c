/* Shows app->tournament: its rules, the player's situation and next action, and its standings or
 * bracket. It also sends the `enter` action. */
#include "client/core/session/access.h"
#include "client/io/join_url.h"
#include "client/io/player_action.h"
#include "client/sdl/screen.h"
#include "client/sdl/screens/client_dialogs.h"
#include "client/sdl/screens/page.h"
#include "client/sdl/screens/password_prompt.h"
#include "client/sdl/screens/tournament_tables.h"
#include "client/sdl/tournament_player.h"
#include "common/base/string.h"

enum { ITEM_ACTION, ITEM_PLAYER, ITEM_COUNT };
enum { TOOL_SWITCH_TABLE, TOOL_COPY_LINK, TOOL_COUNT };

static constexpr int MIN_COLUMN_WIDTH = 296;

struct tournament_screen {
    struct list_state menu, standings, bracket;
    bool prefers_standings; /* although there is a bracket */
    bool has_ready_match;   /* for the title, which a taskbar shows */
    struct join_url join_url;
    struct player_action *entry; /* null unless the `enter` action is running */
};

static void start_entry(struct tournament_screen *screen, struct app *app)
{
    const struct followed_tournament *followed = &app->tournament;
    const char *code = followed->info.entry_code;
    struct launch_options options = {.server = followed->poller.server,
                                     .trust_new_address = followed->trust_new_address};
    json_t *parameters = json_pack("{ss ss*}", "action", "enter", "code", code[0] ? code : nullptr);
    char path[64];

    STRING_COPY(options.play.credentials.subject, app->player_name);
    STRING_COPY(options.password, followed->password);
    STRING_FORMAT(path, "/api/tournaments/%s/actions", followed->poller.id);
    screen->entry = player_action_start(app->net, &options, path, parameters);
    json_decref(parameters);
}

static void enter_screen(void *state, struct app *app, struct navigation *)
{
    struct tournament_screen *screen = state;

    app->players_return_screen = SCREEN_TOURNAMENT;
    screen->menu.selected_index = ITEM_ACTION;
    join_url_start(&screen->join_url, app->net, &app->tournament.poller.server);
    if (app->tournament.should_enter) {
        app->tournament.should_enter = false;
        start_entry(screen, app);
    }
}

static void leave_screen(void *state, struct app *)
{
    struct tournament_screen *screen = state;

    join_url_cancel(&screen->join_url);
    player_action_free(screen->entry);
    screen->entry = nullptr;
}

static void on_trust_address(struct app *app)
{
    app->tournament.trust_new_address = true;
    app->tournament.should_enter = true;
    app_open_screen(app, SCREEN_TOURNAMENT);
}

static bool on_password_submitted(struct app *app, const char *text, struct error *error)
{
    if (!access_parse_password(text, app->tournament.password, error)) {
        return false;
    }
    app->tournament.should_enter = true;
    app_open_screen(app, SCREEN_TOURNAMENT);
    return true;
}

static void handle_entry_failure(struct app *app, enum player_action_state state,
                                 const struct error *error)
{
    if (state == PLAYER_ACTION_NEEDS_PASSWORD) {
        struct text_prompt prompt = password_prompt_create(app->tournament.password);

        prompt.on_submit = on_password_submitted;
        app_show_prompt(app, &prompt, SCREEN_TOURNAMENT);
    } else if (state == PLAYER_ACTION_NEEDS_TRUST) {
        struct dialog dialog = client_dialog_make_trust_warning(on_trust_address);

        STRING_COPY(dialog.text, error->message);
        app_show_dialog(app, &dialog, SCREEN_TOURNAMENT);
    } else {
        /* The next attempt prompts for another code. */
        app->tournament.info.entry_code[0] = '\0';
        app_show_error(app, error, SCREEN_TOURNAMENT);
    }
}

static bool update_screen(void *state, struct app *app)
{
    struct tournament_screen *screen = state;
    struct error error;

    join_url_poll(&screen->join_url);
    screen->has_ready_match = tournament_player_get_view(app).action == ENTRANT_ACTION_JOIN_MATCH;
    if (!screen->entry) {
        return false;
    }
    const enum player_action_state entry_state = player_action_poll(screen->entry, &error);

    if (entry_state == PLAYER_ACTION_SUCCEEDED) {
        player_action_free(screen->entry);
        screen->entry = nullptr;
        app->tournament.info.entry_code[0] = '\0';
        tournament_player_expect_change(app, "");
    } else if (entry_state != PLAYER_ACTION_RUNNING) {
        handle_entry_failure(app, entry_state, &error);
    }
    return false;
}

static void draw_status(struct app *app, struct rect area, const struct entrant_view *view)
{
    const struct tournament_poller *poller = &app->tournament.poller;
    const struct tournament *tournament = &poller->tournament;
    const struct tournament_text countdown = tournament_format_countdown(
        tournament, tournament_poller_get_server_time(poller, app->now_ns));
    struct ui *ui = &app->ui;

    area = ui_draw_card(ui, area, nullptr);
    ui_draw_line(ui, &area, ANCHOR_CENTER, COLOR_YELLOW, tournament->settings.name);
    if (poller->error.message[0]) {
        ui_draw_line(ui, &area, ANCHOR_CENTER, COLOR_ORANGE, "Connection lost. Reconnecting");
    } else {
        ui_draw_line(ui, &area, ANCHOR_CENTER, COLOR_CYAN,
                     countdown.text[0] ? countdown.text
                                       : tournament_get_state_label(tournament->state));
    }
    ui_draw_paragraph(ui, &area, ANCHOR_CENTER, COLOR_GRAY,
                      tournament_format_rules(&tournament->settings).text);
    rect_cut_top(&area, GAP);
    ui_draw_line(ui, &area, ANCHOR_CENTER,
                 view->action == ENTRANT_ACTION_JOIN_MATCH ? COLOR_GREEN : COLOR_YELLOW,
                 view->headline.text);
    ui_draw_paragraph(ui, &area, ANCHOR_CENTER, COLOR_WHITE, view->detail.text);
}

/* Removes what it has used from *area. The first item stays in its position without an action, so
 * that the selection is on it when a match becomes ready. */
static void build_player_column(struct tournament_screen *screen, struct app *app,
                                struct rect *area)
{
    const struct entrant_view view = tournament_player_get_view(app);
    const struct tournament_text rules =
        tournament_format_rules(&app->tournament.poller.tournament.settings);
    const int text_width = area->width - 2 * GAP;
    const int status_height = 3 * LINE_HEIGHT + 3 * GAP +
                              ui_measure_paragraph(text_width, rules.text) +
                              ui_measure_paragraph(text_width, view.detail.text);
    struct menu_item items[ITEM_COUNT] = {
        [ITEM_ACTION] = {.label = view.is_final ? "Other tournaments" : "Please wait"},
        [ITEM_PLAYER] = {"Player", .value = app->player_name[0] ? app->player_name : "-"}};

    if (view.action != ENTRANT_ACTION_NONE && !screen->entry) {
        items[ITEM_ACTION].label = view.action_label;
    }
    draw_status(app, rect_cut_top(area, status_height), &view);
    rect_cut_top(area, GAP);
    const int item = page_add_menu(app, area, &screen->menu, items, ITEM_COUNT).index;

    if (item == ITEM_PLAYER) {
        app_open_screen(app, SCREEN_PLAYERS);
    } else if (item == ITEM_ACTION && view.is_final) {
        app_open_screen(app, SCREEN_TOURNAMENT_LIST);
    } else if (item == ITEM_ACTION && view.action != ENTRANT_ACTION_NONE && !screen->entry) {
        tournament_player_execute_action(app);
    }
}

static void build_toolbar(struct tournament_screen *screen, struct app *app, struct rect area)
{
    const struct tournament *tournament = &app->tournament.poller.tournament;
    const char *switch_label = screen->prefers_standings ? "Bracket" : "Qualifier";
    const struct toolbar_item items[TOOL_COUNT] = {
        [TOOL_SWITCH_TABLE] = {tournament->round_count ? switch_label : nullptr,
                               .hotkey = hotkey_from_button(BUTTON_MORE)},
        [TOOL_COPY_LINK] = {"Copy link", .hotkey = hotkey_from_shortcut(SHORTCUT_COPY_LINK)}};
    const int item = ui_add_toolbar(&app->ui, area, items, TOOL_COUNT);

    if (item == TOOL_SWITCH_TABLE) {
        screen->prefers_standings = !screen->prefers_standings;
    } else if (item == TOOL_COPY_LINK) {
        app_copy_text(
            app, game_link_format_tournament(screen->join_url.base_url, tournament->id).string);
    }
}

static void build_screen(void *state, struct app *app)
{
    struct tournament_screen *screen = state;
    const struct tournament_poller *poller = &app->tournament.poller;
    struct page page = page_begin(app, "Tournament", SCREEN_TOURNAMENT_LIST);

    if (!poller->tournament.id[0]) {
        ui_draw_placeholder(&app->ui, page.body, COLOR_GRAY,
                            poller->error.message[0] ? poller->error.message : "Loading");
        return;
    }
    if (page.body.width >= WIDE_LAYOUT_WIDTH) {
        struct rect column =
            rect_cut_left(&page.body, (int)max_i64(page.body.width * 2 / 5, MIN_COLUMN_WIDTH));

        rect_cut_left(&page.body, GAP);
        build_player_column(screen, app, &column);
    } else {
        build_player_column(screen, app, &page.body);
    }
    if (poller->tournament.round_count && !screen->prefers_standings) {
        tournament_tables_build_bracket(app, page.body, &screen->bracket);
    } else {
        tournament_tables_build_standings(app, page.body, &screen->standings);
    }
    build_toolbar(screen, app, page.toolbar);
}

static const char *get_title(const void *state)
{
    return ((const struct tournament_screen *)state)->has_ready_match ? "Your match is ready"
                                                                      : "Tournament";
}

const struct screen_type TOURNAMENT_SCREEN = {
    .title = "Tournament",
    .state_size = sizeof(struct tournament_screen),
    .retains_state = true,
    .enter = enter_screen,
    .leave = leave_screen,
    .update = update_screen,
    .build = build_screen,
    .get_title = get_title,
};
