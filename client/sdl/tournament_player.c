#include "client/sdl/tournament_player.h"

#include "client/io/saved_link.h"
#include "client/sdl/screens/name_prompt.h"
#include "client/sdl/ui/widgets.h"
#include "common/base/string.h"

#include <string.h>

static const char JOIN_MATCH_KEY[] = "J";
static constexpr uint32_t MAX_STANDINGS_ROW_COUNT = 100;
static const char LINK_FILE_NAME[] = "followed-tournament";
static constexpr int MAX_LINK_AGE_SECONDS = 30 * 24 * 60 * 60;

static void follow_tournament(struct app *app, const struct server_url *server,
                              const struct tournament_info *info)
{
    tournament_poller_clear(&app->tournament.poller);
    app->tournament = (struct followed_tournament){.poller.server = *server, .info = *info};
    STRING_COPY(app->tournament.poller.id, info->tournament_id);
}

static void save_link(const struct tournament_poller *poller)
{
    const struct server_url_string base_url = server_url_format_http(&poller->server);

    saved_link_write(LINK_FILE_NAME,
                     game_link_format_tournament(base_url.string, poller->id).string);
}

/* Leaves *server unchanged for an id. */
[[nodiscard]] static bool parse_id_or_link(const char *id_or_link, struct server_url *server,
                                           struct tournament_info *info, struct error *error)
{
    struct game_link link;

    if (!game_link_parse_tournament(id_or_link, &link, error) ||
        (link.base_url[0] && !server_url_parse(link.base_url, server, error))) {
        return false;
    }
    STRING_COPY(info->tournament_id, link.target);
    STRING_COPY(info->entry_code, link.entry_code);
    return true;
}

void tournament_player_init(struct app *app, const struct tournament_info *info)
{
    struct server_url server = app->server;
    struct tournament_info saved_info;
    char link[MAX_LINK_SIZE];

    if (info->tournament_id[0]) {
        follow_tournament(app, &server, info);
        save_link(&app->tournament.poller);
    } else if (saved_link_read(LINK_FILE_NAME, MAX_LINK_AGE_SECONDS, link) &&
               parse_id_or_link(link, &server, &saved_info, &(struct error){})) {
        follow_tournament(app, &server, &saved_info);
    }
}

bool tournament_player_open(struct app *app, const char *id_or_link, struct error *error)
{
    struct server_url server = app->server;
    struct tournament_info info;

    if (!parse_id_or_link(id_or_link, &server, &info, error)) {
        return false;
    }
    follow_tournament(app, &server, &info);
    save_link(&app->tournament.poller);
    app_navigate(app,
                 &(struct navigation){.destination = SCREEN_TOURNAMENT, .type = NAVIGATION_RESET});
    return true;
}

static bool is_outdated(const struct followed_tournament *followed)
{
    return followed->poller.received_ns < followed->current_from_ns ||
           entrant_is_result_pending(&followed->poller.tournament, followed->attempt_run_id);
}

struct entrant_view tournament_player_get_view(const struct app *app)
{
    const struct tournament_poller *poller = &app->tournament.poller;
    struct entrant_view view = {.action_label = ""};

    if (poller->tournament.id[0] && !is_outdated(&app->tournament)) {
        return entrant_view_build(&poller->tournament);
    }
    STRING_COPY(view.headline.text,
                poller->error.message[0] ? "Cannot load the standings" : "Loading the standings");
    return view;
}

static void announce_match(struct app *app)
{
    struct followed_tournament *followed = &app->tournament;
    const char *room_code = followed->poller.tournament.player.pairing.room_code;

    if (room_code[0] && strcmp(room_code, followed->announced_room_code) != 0) {
        STRING_COPY(followed->announced_room_code, room_code);
        app_play_sound(app, SOUND_CREDIT);
    }
}

/* Returns true if the tournament has ended, or the server does not have it. */
static bool is_final(const struct tournament_poller *poller)
{
    return poller->tournament.state == TOURNAMENT_FINISHED ||
           poller->tournament.state == TOURNAMENT_CANCELED ||
           (poller->error.message[0] && poller->error.code == ERROR_NOT_FOUND);
}

void tournament_player_update(struct app *app, enum screen_id active_screen)
{
    struct tournament_poller *poller = &app->tournament.poller;
    const uint32_t row_count = active_screen == SCREEN_TOURNAMENT ? MAX_STANDINGS_ROW_COUNT : 0;

    if (!poller->id[0]) {
        return;
    }
    if (strcmp(poller->player_name, app->player_name) != 0) {
        STRING_COPY(poller->player_name, app->player_name);
        tournament_poller_clear(poller);
    }
    if (poller->max_row_count != row_count) {
        poller->max_row_count = row_count;
        tournament_poller_refresh(poller);
    }
    const bool is_needed = row_count > 0 || is_outdated(&app->tournament) || !is_final(poller);
    if (!is_needed || !tournament_poller_update(poller, app->net, app->now_ns)) {
        return;
    }
    if (is_outdated(&app->tournament) && !poller->error.message[0]) {
        poller->next_request_ns = app->now_ns + TOURNAMENT_MAX_RESPONSE_AGE_NS;
    }
    announce_match(app);
}

void tournament_player_expect_change(struct app *app, const char *run_id)
{
    struct followed_tournament *followed = &app->tournament;

    STRING_COPY(followed->attempt_run_id, run_id);
    followed->current_from_ns = app->now_ns + TOURNAMENT_MAX_RESPONSE_AGE_NS;
    tournament_poller_refresh(&followed->poller);
    followed->poller.next_request_ns = followed->current_from_ns;
}

static void start_attempt(struct app *app)
{
    const struct followed_tournament *followed = &app->tournament;
    struct launch_options options = {
        .mode = LAUNCH_PLAY, .server = followed->poller.server, .play.tournament = followed->info};
    char config_text[GAME_CONFIG_SIZE];
    struct game_config config;
    struct error error;

    STRING_FORMAT(config_text, "ruleset=%s", followed->poller.tournament.settings.rules.ruleset);
    if (!game_config_parse(config_text, &config, &error)) {
        app_show_error(app, &error, SCREEN_TOURNAMENT);
        return;
    }
    app_set_game_config(app, &config, &options.play);
    app_launch_client(app, &options, SCREEN_TOURNAMENT);
}

void tournament_player_enter_room(struct app *app, const struct tournament_pairing *pairing)
{
    const struct tournament_poller *poller = &app->tournament.poller;
    const bool is_own_pairing = pairing->number == poller->tournament.player.pairing.number;
    struct launch_options options = {.mode = LAUNCH_ROOM,
                                     .server = poller->server,
                                     .room.type = is_own_pairing ? ROOM_REQUEST_JOIN
                                                                 : ROOM_REQUEST_SPECTATE};

    STRING_COPY(options.room.code, pairing->room_code);
    app_launch_client(app, &options, SCREEN_TOURNAMENT);
}

static bool on_entry_code_submitted(struct app *app, const char *text, struct error *error)
{
    char *entry_code = app->tournament.info.entry_code;

    tournament_normalize_code(text, entry_code, CODE_SIZE);
    if (!entry_code[0]) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "a code has letters and digits");
    }
    app->tournament.should_enter = true;
    app_open_screen(app, SCREEN_TOURNAMENT);
    return true;
}

void tournament_player_execute_action(struct app *app)
{
    static const struct text_prompt code_prompt = {.title = "Entry code",
                                                   .instructions =
                                                       "Type the code from the organizer",
                                                   .on_submit = on_entry_code_submitted};
    const struct entrant_view view = tournament_player_get_view(app);

    if (view.action != ENTRANT_ACTION_NONE && !app->player_name[0]) {
        app->players_return_screen = SCREEN_TOURNAMENT;
        name_prompt_show(app);
    } else if (view.action == ENTRANT_ACTION_PLAY) {
        start_attempt(app);
    } else if (view.action == ENTRANT_ACTION_JOIN_MATCH) {
        tournament_player_enter_room(app, &app->tournament.poller.tournament.player.pairing);
    } else if (view.needs_entry_code && !app->tournament.info.entry_code[0]) {
        app_show_prompt(app, &code_prompt, SCREEN_TOURNAMENT);
    } else {
        app->tournament.should_enter = view.action == ENTRANT_ACTION_ENTER;
        app_open_screen(app, SCREEN_TOURNAMENT);
    }
}

static bool is_match_ready(const struct app *app)
{
    return app->tournament.poller.tournament.player.pairing.room_code[0] &&
           tournament_player_get_view(app).action == ENTRANT_ACTION_JOIN_MATCH;
}

bool tournament_player_take_hotkey(struct app *app)
{
    if (app->input.mode != INPUT_MODE_NORMAL || !is_match_ready(app) ||
        !ui_take_hotkey(&app->ui, hotkey_from_key_name(JOIN_MATCH_KEY))) {
        return false;
    }
    tournament_player_enter_room(app, &app->tournament.poller.tournament.player.pairing);
    return true;
}

void tournament_player_draw_banner(struct app *app, struct rect *area, bool can_leave)
{
    char text[DIALOG_TEXT_SIZE];

    if (!is_match_ready(app)) {
        return;
    }
    STRING_COPY(text, entrant_format_summary(&app->tournament.poller.tournament).text);
    if (can_leave && app->input.mode == INPUT_MODE_NORMAL) {
        STRING_APPEND(
            text, " Press %s.",
            input_get_hotkey_label(&app->input, hotkey_from_key_name(JOIN_MATCH_KEY)).text);
    }
    ui_draw_banner(&app->ui, area, COLOR_GREEN, text);
}
