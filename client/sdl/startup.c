#include "client/sdl/startup.h"

#include "client/io/credential_store.h"
#include "client/io/input_log.h"
#include "client/sdl/interrupted_match.h"
#include "client/sdl/tournament_player.h"
#include "common/base/string.h"
#include "common/platform/utf8.h"

static enum screen_id get_return_screen(const struct launch_options *options)
{
    return options->play.tournament.tournament_id[0] ? SCREEN_TOURNAMENT : SCREEN_MENU;
}

static void initialize_choices(struct app *app, const struct launch_options *options)
{
    struct error error;

    STRING_COPY(app->player_name, options->play.credentials.subject);
    if (!app->player_name[0] && !credential_store_get_latest_name(app->player_name, &error)) {
        error_print("paku", error);
    }
    game_setup_init(&app->setup, options);
    tournament_player_init(app, &options->play.tournament);
    /* With the preference on, turning it off later must restore client-side simulation. */
    if (app->preferences.values[PREFERENCE_SERVER_SIMULATION]) {
        app->setup.has_thin_option = false;
    }
    app->leaderboard_query.ruleset = game_setup_get_config(&app->setup)->ruleset;
    app->is_ai_overlay_enabled = options->show_ai_overlay;
}

/* Returns null if the log has no opponent, or an unreadable one. */
static struct timeline *load_logged_opponent(struct input_log *log)
{
    struct replay replay = {};
    struct error error;

    if (!replay_read_and_free_file(&log->opponent_file, &replay, &error)) {
        return nullptr;
    }
    return timeline_from_replay(&replay, &error);
}

/* Returns false if there is no input log for app->server. */
static bool request_interrupted_game(struct app *app)
{
    struct input_log log = {};

    if (!input_log_find(&log, &(struct credential_entry){.server = app->server}, nullptr, 0)) {
        return false;
    }
    struct launch_options options = {
        .mode = LAUNCH_PLAY, .play = log.request, .is_rejoin_only = true};
    struct timeline *opponent = load_logged_opponent(&log);
    input_log_close(&log, false);

    initialize_choices(app, &options);
    if (opponent) {
        game_setup_set_opponent(&app->setup, OPPONENT_SELECTED_RUN, opponent);
        options.opponent = opponent;
    }
    app_launch_client(app, &options, get_return_screen(&options));
    return true;
}

static void request_command_line_game(struct app *app, const struct launch_options *options,
                                      enum launch_origin origin)
{
    struct navigation request = {.destination = get_launch_screen(options->mode),
                                 .return_screen = get_return_screen(options),
                                 .type = NAVIGATION_LAUNCH_CLIENT,
                                 .launch = {.origin = origin, .options = *options}};

    if (app->preferences.values[PREFERENCE_SERVER_SIMULATION]) {
        request.launch.options.play.driver_version[0] = '\0';
    }
    app_navigate(app, &request);
}

void startup_request_first_screen(struct app *app, const struct launch_options *options,
                                  enum launch_origin origin)
{
    app->server = options->server;
    app->players_return_screen = SCREEN_MENU;
    initialize_choices(app, options);
    if (options->mode == LAUNCH_MULTIVIEW) {
        app_open_screen(app, SCREEN_MULTIVIEW);
    } else if (options->mode != LAUNCH_NONE) {
        request_command_line_game(app, options, origin);
    } else if (options->play.tournament.tournament_id[0]) {
        if (!request_interrupted_game(app)) {
            app_open_screen(app, SCREEN_TOURNAMENT);
        }
    } else if (!request_interrupted_game(app) && !interrupted_match_offer_return(app)) {
        app_open_screen(app, SCREEN_TITLE);
        return;
    }
    /* The menu screen normally does this, but it has been skipped. */
    ruleset_catalog_refresh(&app->rulesets, app->net, &app->server, app->now_ns);
}
