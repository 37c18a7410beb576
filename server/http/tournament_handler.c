#include "server/http/tournament_handler.h"

#include "common/base/string.h"
#include "proto/api/json.h"
#include "proto/tournament/tournament_json.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/page_templates.h"
#include "server/http/tournament_cache.h"
#include "server/session/server_core.h"
#include "server/storage/tournament_actions.h"

#include <time.h>

/* Parses player, offset and limit. Sets the response if it fails. */
[[nodiscard]] static bool parse_query(struct http_request_context *context,
                                      struct leaderboard_query *query)
{
    const struct http_request *request = &context->request;
    const char *const values[QUERY_PARAMETER_COUNT] = {
        [QUERY_PLAYER] = request->parameters[QUERY_PLAYER],
        [QUERY_OFFSET] = request->parameters[QUERY_OFFSET],
        [QUERY_LIMIT] = request->parameters[QUERY_LIMIT]};
    struct error error;

    if (!leaderboard_query_parse(values, 0, query, &error)) {
        http_response_set_error(&context->response, STATUS_BAD_REQUEST, error.message);
        return false;
    }
    return true;
}

static json_t *convert_header(const void *tournaments, size_t index)
{
    return json_from_tournament_header((const struct tournament *)tournaments + index);
}

void tournament_handler_get_list(struct http_request_context *context)
{
    struct leaderboard_query query;
    struct tournament_list list = {};
    struct error error;

    if (!parse_query(context, &query)) {
        return;
    }
    if (storage_read_tournament_list(context->services->storage, &query, time(nullptr), &list,
                                     &error)) {
        http_response_set_array(&context->response, list.tournaments, list.tournament_count,
                                convert_header);
    } else {
        http_response_set_read_error(&context->response, &error);
    }
    free(list.tournaments);
}

/* Sets the response if it returns null. */
static const struct tournament *acquire_tournament(struct http_request_context *context)
{
    struct error error;
    const struct tournament *tournament = tournament_cache_acquire(
        context->services->tournament_cache, context->match.captures[0], &error);

    if (!tournament) {
        http_response_set_read_error(&context->response, &error);
    }
    return tournament;
}

static void serve_json(struct http_request_context *context, bool has_lists)
{
    struct leaderboard_query query;
    const struct tournament *tournament =
        parse_query(context, &query) ? acquire_tournament(context) : nullptr;

    if (!tournament) {
        return;
    }
    const struct tournament_selection selection = {
        .normalized_player_name = query.player.normalized,
        .has_lists = has_lists,
        .offset = query.offset,
        .limit = context->request.parameters[QUERY_LIMIT][0] ? query.limit : SIZE_MAX};
    http_response_set_json(&context->response, STATUS_OK,
                           json_from_tournament(tournament, &selection));
    tournament_cache_release(tournament);
}

void tournament_handler_get_json(struct http_request_context *context)
{
    serve_json(context, true);
}

void tournament_handler_get_summary(struct http_request_context *context)
{
    serve_json(context, false);
}

void tournament_handler_get_csv(struct http_request_context *context)
{
    const struct tournament *tournament = acquire_tournament(context);

    if (tournament) {
        context->response.status = STATUS_OK;
        STRING_COPY(context->response.content_type, "text/csv; charset=utf-8");
        tournament_write_csv(&context->response.body, tournament);
        tournament_cache_release(tournament);
    }
}

static json_t *convert_run(const void *entries, size_t index)
{
    return json_from_run(&((const struct run_list_entry *)entries)[index].metadata);
}

void tournament_handler_get_runs(struct http_request_context *context)
{
    struct leaderboard_query query;
    struct run_list list = {};
    struct error error;

    if (!parse_query(context, &query)) {
        return;
    }
    if (storage_read_tournament_runs(context->services->storage, context->match.captures[0], &query,
                                     &list, &error)) {
        http_response_set_array(&context->response, list.entries, list.entry_count, convert_run);
    } else {
        http_response_set_read_error(&context->response, &error);
    }
    free(list.entries);
}

static struct link_preview make_link_preview(const struct tournament *tournament)
{
    static const char *const invitations[TOURNAMENT_STATE_COUNT] = {
        [TOURNAMENT_SCHEDULED] = "Enter in the browser, with no sign-up.",
        [TOURNAMENT_QUALIFYING] = "Play now, in the browser, with no sign-up.",
        [TOURNAMENT_CLOSING] = "The last games of the qualifier are being played.",
        [TOURNAMENT_BRACKET] = "Follow the bracket, and watch the matches live.",
        [TOURNAMENT_FINISHED] = "See the results and every replay.",
        [TOURNAMENT_CANCELED] = "It has been canceled."};
    struct link_preview preview = {};

    STRING_COPY(preview.title, tournament->settings.name);
    STRING_FORMAT(preview.description, "A Pac-Man tournament by %s. ", tournament->organizer);
    if (tournament->podium_size > 0) {
        const bool is_shared = tournament->podium_size > 1 && tournament->podium[1].rank == 1;

        STRING_APPEND(preview.description, "%s %s. ", tournament->podium[0].name,
                      is_shared ? "tied for first" : "won");
    }
    STRING_APPEND(preview.description, "%s", invitations[tournament->state]);
    if (tournament->ranked_count > 0) {
        STRING_COPY(preview.image_run_id, tournament->entrants[0].run_id);
    }
    return preview;
}

/* The page works without its preview, and reports an unknown tournament itself. */
void tournament_handler_get_page(struct http_request_context *context)
{
    const struct http_services *services = context->services;
    struct link_preview preview;
    struct error error = {};
    char id[ID_SIZE];
    struct page_parameters parameters = {.site = services->site,
                                         .drivers = services->drivers,
                                         .request = &context->request,
                                         .page = &context->match.route->page,
                                         .tournament_id = id};

    tournament_normalize_code(context->match.captures[0], id, sizeof id);
    const struct tournament *tournament =
        services->storage ? tournament_cache_acquire(services->tournament_cache, id, &error)
                          : nullptr;
    if (tournament) {
        preview = make_link_preview(tournament);
        parameters.preview = &preview;
    }
    tournament_cache_release(tournament);
    page_render(&parameters, &context->response);
}

/* An unknown ruleset is reported with the other settings. */
static bool check_ruleset(struct server_core *core, struct action_call *call, struct error *error)
{
    const char *name = json_string_value(json_object_get(call->parameters, "ruleset"));
    const struct ruleset *ruleset = name ? ruleset_find_by_name(name, &(struct error){}) : nullptr;

    return !ruleset || ruleset_find_driver(server_core_get_manager(core)->drivers, ruleset) ||
           FAIL(error, ERROR_UNSUPPORTED, "this server does not have the ROM set %s",
                ruleset->rom_set);
}

const struct http_action CREATE_TOURNAMENT_ACTION = {ROLE_ANYONE, .prepare = check_ruleset,
                                                     .execute = tournament_actions_create};
const struct http_action TOURNAMENT_ACTION = {ROLE_ANYONE, .prepare = check_ruleset,
                                              .execute = tournament_actions_execute};
