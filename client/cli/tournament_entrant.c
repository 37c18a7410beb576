#include "client/cli/tournament_entrant.h"

#include "client/cli/client_launcher.h"
#include "client/cli/cmd_room.h"
#include "client/cli/interrupt.h"
#include "client/cli/run_output.h"
#include "client/cli/tournament_output.h"
#include "client/cli/tournament_requests.h"
#include "client/core/tournament/entrant_view.h"
#include "common/base/memory.h"
#include "common/base/string.h"
#include "common/base/time.h"

#include <string.h>

static constexpr int64_t RESULT_TIMEOUT_NS = 10 * NANOSECONDS_PER_SECOND;
static constexpr int64_t OUTAGE_TIMEOUT_NS = 120 * NANOSECONDS_PER_SECOND;
static constexpr unsigned POLL_TIMEOUT_MS = 100;

/* Fetches the tournament for the player in options->play, and selects its ruleset. */
[[nodiscard]] static int load_tournament(struct cli_context *context, const char *text,
                                         struct launch_options *options)
{
    const char *ruleset = context->tournament.tournament.settings.rules.ruleset;
    char **ruleset_option = &context->arguments.values[OPTION_RULESET];
    int status = tournament_select(context, text);

    STRING_COPY(context->tournament.player_name, options->play.credentials.subject);
    if (status == EXIT_SUCCESS) {
        status = tournament_fetch(context);
    }
    if (status != EXIT_SUCCESS) {
        return status;
    }
    if (!*ruleset_option) {
        *ruleset_option = xstrdup(ruleset);
    } else if (strcmp(*ruleset_option, ruleset) != 0) {
        error_set(&context->error, ERROR_INVALID_ARGUMENT,
                  "--ruleset is %.40s, but the tournament's ruleset is %s", *ruleset_option,
                  ruleset);
        return EXIT_USAGE;
    }
    options->server = context->tournament.server;
    STRING_COPY(options->play.tournament.tournament_id, context->tournament.id);
    STRING_COPY(options->play.tournament.entry_code, context->link.entry_code);
    return EXIT_SUCCESS;
}

static bool is_interactive(const struct cli_context *context)
{
    const struct arguments *arguments = &context->arguments;

    return !client_launcher_is_scripted(context) && !arguments_has_option(arguments, OPTION_BOT) &&
           !arguments_has_option(arguments, OPTION_ROUTE) &&
           !arguments_has_option(arguments, OPTION_EXEC);
}

int tournament_prepare_attempt(struct cli_context *context, struct launch_options *options)
{
    const int status =
        load_tournament(context, context->arguments.values[OPTION_TOURNAMENT], options);

    if (status == EXIT_SUCCESS && is_interactive(context) &&
        (!options->play.credentials.subject[0] ||
         entrant_view_build(&context->tournament.tournament).action != ENTRANT_ACTION_PLAY)) {
        options->mode = LAUNCH_NONE;
    }
    return status;
}

/* Returns false if the tournament does not include the run's result within RESULT_TIMEOUT_NS. */
static bool wait_for_result(struct cli_context *context, const struct game_metadata *run)
{
    struct tournament_poller *poller = &context->tournament;
    const struct tournament_entrant before = poller->tournament.player.entrant;
    const uint32_t min_attempt_count =
        before.attempt_count + (strcmp(before.game_id, run->id) != 0);
    const int64_t deadline_ns = get_monotonic_ns() + RESULT_TIMEOUT_NS;

    STRING_COPY(poller->player_name, run->name);
    while (get_monotonic_ns() < deadline_ns) {
        if (tournament_fetch(context) == EXIT_SUCCESS &&
            poller->tournament.player.entrant.attempt_count >= min_attempt_count &&
            !entrant_is_result_pending(&poller->tournament, run->id)) {
            return true;
        }
        cli_context_sleep(context, NANOSECONDS_PER_SECOND / 3);
    }
    return false;
}

static json_t *convert_standing(const struct tournament *tournament)
{
    const struct entrant_summary *player = &tournament->player;

    /* clang-format off */
    return json_pack("{ss so? sI sI so?}",
        "tournament", tournament->id,
        "rank", player->entrant.rank ? json_integer(player->entrant.rank) : nullptr,
        "ranked_count", (json_int_t)tournament->ranked_count,
        "score", (json_int_t)player->entrant.score,
        "attempts_left", player->remaining_attempt_count == NO_LIMIT
                             ? nullptr : json_integer(player->remaining_attempt_count));
    /* clang-format on */
}

void tournament_print_attempt(struct cli_context *context, const struct game_metadata *run)
{
    const struct arguments *arguments = &context->arguments;
    const struct tournament *tournament = &context->tournament.tournament;
    const bool has_standing = wait_for_result(context, run);

    if (!has_standing) {
        fputs("paku: the run is stored, but the standings are not available\n", stderr);
    }
    if (has_standing && arguments_has_option(arguments, OPTION_JSON)) {
        json_t *value = json_from_run(run);

        json_object_set_new(value, "tournament", convert_standing(tournament));
        print_json_and_release(value);
        return;
    }
    print_run(arguments, run, "", "");
    if (has_standing && !arguments_has_option(arguments, OPTION_TRACE)) {
        print_entrant_view(tournament);
    }
}

/* Blocks until the next valid response. Outlasts a restart of the server. */
[[nodiscard]] static bool wait_for_update(struct cli_context *context)
{
    struct tournament_poller *poller = &context->tournament;
    const int64_t deadline_ns = get_monotonic_ns() + OUTAGE_TIMEOUT_NS;

    while (!interrupt_is_requested()) {
        if (!tournament_poller_update(poller, &context->net, get_monotonic_ns())) {
            net_poll(&context->net, POLL_TIMEOUT_MS);
        } else if (!poller->error.message[0]) {
            return true;
        } else if (get_monotonic_ns() > deadline_ns) {
            context->error = poller->error;
            return false;
        }
    }
    return FAIL(&context->error, ERROR_UNAVAILABLE, "interrupted while waiting for a match");
}

/* Blocks until the player has a match or will have none. Reports each change on standard error. */
[[nodiscard]] static bool wait_for_match(struct cli_context *context, struct entrant_view *view)
{
    const struct tournament *tournament = &context->tournament.tournament;
    struct entrant_summary_text printed = {};

    for (;;) {
        const struct entrant_summary_text summary = entrant_format_summary(tournament);

        *view = entrant_view_build(tournament);
        if (view->is_final) {
            return true;
        }
        if (strcmp(summary.text, printed.text) != 0) {
            fprintf(stderr, "%s\n", summary.text);
            printed = summary;
        }
        if (view->action == ENTRANT_ACTION_JOIN_MATCH) {
            return true;
        }
        if (!wait_for_update(context)) {
            return false;
        }
    }
}

/* A forfeit closes the room, and a restart voids the match. The bracket then says what follows. */
static bool is_transient_room_error(const struct error *error)
{
    return !interrupt_is_requested() &&
           (error->code == ERROR_NOT_FOUND || error->code == ERROR_UNAVAILABLE);
}

/* Reports what follows a match, such as a replay after a tie. A failed request is ignored, because
 * the match itself has succeeded. */
static void print_next_step(struct cli_context *context)
{
    cli_context_sleep(context, TOURNAMENT_MAX_RESPONSE_AGE_NS);
    if (tournament_fetch(context) == EXIT_SUCCESS) {
        fprintf(stderr, "%s\n", entrant_format_summary(&context->tournament.tournament).text);
    }
}

[[nodiscard]] static int play_matches(struct cli_context *context, struct launch_options *options)
{
    const struct tournament *tournament = &context->tournament.tournament;
    const bool should_play_all = arguments_has_option(&context->arguments, OPTION_ALL);
    struct entrant_view view;

    while (wait_for_match(context, &view)) {
        if (view.is_final && should_play_all) {
            fprintf(stderr, "%s\n", entrant_format_summary(tournament).text);
            return EXIT_SUCCESS;
        }
        if (view.is_final) {
            error_set(&context->error, ERROR_NOT_FOUND, "there is no match to play. %s",
                      entrant_format_summary(tournament).text);
            return EXIT_FAILURE;
        }
        STRING_COPY(options->room.code, tournament->player.pairing.room_code);
        const int status = cmd_room_launch_client(context, options);
        if (status != EXIT_SUCCESS &&
            !(options->is_headless && is_transient_room_error(&context->error))) {
            return status;
        }
        fflush(stdout);
        if (status == EXIT_SUCCESS && !should_play_all) {
            print_next_step(context);
            return EXIT_SUCCESS;
        }
        cli_context_sleep(context, TOURNAMENT_MAX_RESPONSE_AGE_NS);
        if (!wait_for_update(context)) {
            break;
        }
    }
    return EXIT_FAILURE;
}

int cmd_tournament_match(struct cli_context *context)
{
    struct launch_options options;

    if (!client_launcher_parse_options(context, LAUNCH_ROOM, &options)) {
        return EXIT_USAGE;
    }
    int status = cli_context_require_name(context, options.play.credentials.subject);
    if (status == EXIT_SUCCESS) {
        status = load_tournament(context, context->arguments.operand, &options);
    }
    if (status == EXIT_SUCCESS) {
        status = game_selection_load(&context->game, &context->arguments, context->builtin_driver,
                                     GAME_ON_SERVER, &context->error);
    }
    if (status != EXIT_SUCCESS) {
        return status;
    }
    if (is_interactive(context)) {
        options.mode = LAUNCH_NONE;
        return exit_status_from_bool(
            client_launcher_run(context, &options, &(struct client_result){}));
    }
    if (context->tournament.tournament.settings.bracket_size == 0) {
        error_set(&context->error, ERROR_NOT_FOUND, "the tournament has no bracket");
        return EXIT_FAILURE;
    }
    options.room.type = ROOM_REQUEST_JOIN;
    options.input_source = context->game.input_source;
    return play_matches(context, &options);
}
