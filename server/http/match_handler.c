#include "server/http/match_handler.h"

#include "proto/api/json.h"
#include "proto/api/match_json.h"
#include "proto/api/match_text.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/storage/storage.h"

#include <stdlib.h>
#include <time.h>

void match_handler_get_match(struct http_request_context *context)
{
    struct match match;
    struct error error;

    if (!storage_read_match(context->services->storage, context->match.captures[0], &match,
                            &error)) {
        http_response_set_read_error(&context->response, &error);
        return;
    }
    http_response_set_json(&context->response, STATUS_OK, json_from_match(&match));
}

/* Parses offset, limit and name_parameter, which is QUERY_PLAYER or QUERY_AROUND. */
[[nodiscard]] static bool parse_page_query(const struct http_request *request,
                                           enum leaderboard_parameter name_parameter,
                                           struct leaderboard_query *query, struct error *error)
{
    const char *values[QUERY_PARAMETER_COUNT] = {
        [QUERY_OFFSET] = request->parameters[QUERY_OFFSET],
        [QUERY_LIMIT] = request->parameters[QUERY_LIMIT],
    };

    values[name_parameter] = request->parameters[name_parameter];
    return leaderboard_query_parse(values, 0, query, error);
}

static json_t *convert_match(const void *matches, size_t index)
{
    return json_from_match((const struct match *)matches + index);
}

void match_handler_get_player_matches(struct http_request_context *context)
{
    struct http_response *response = &context->response;
    struct leaderboard_query query;
    struct match_list list = {};
    struct error error;

    if (!parse_page_query(&context->request, QUERY_PLAYER, &query, &error)) {
        http_response_set_error(response, STATUS_BAD_REQUEST, error.message);
        return;
    }
    if (!query.player.text[0]) {
        http_response_set_error(response, STATUS_BAD_REQUEST, "parameter \"player\" is required");
        return;
    }
    if (storage_read_latest_matches(context->services->storage, &query, &list, &error)) {
        http_response_set_array(response, list.matches, list.match_count, convert_match);
    } else {
        http_response_set_read_error(response, &error);
    }
    free(list.matches);
}

static json_t *convert_rating(const void *entries, size_t index)
{
    const struct rating_entry *entry = (const struct rating_entry *)entries + index;

    /* clang-format off */
    return json_pack("{sI so si si sI sI}",
        "rank", (json_int_t)entry->rank,
        "name", json_from_text(entry->name),
        "rating", entry->rating,
        "deviation", entry->deviation,
        "matches", (json_int_t)entry->match_count,
        "wins", (json_int_t)entry->win_count);
    /* clang-format on */
}

void match_handler_get_ratings(struct http_request_context *context)
{
    const char *mode_text = context->request.parameters[PARAMETER_MODE];
    struct http_response *response = &context->response;
    enum match_mode mode = MATCH_RACE;
    struct leaderboard_query query;
    struct rating_list list = {};
    struct error error;

    if ((mode_text[0] && !match_mode_parse(mode_text, &mode, &error)) ||
        !parse_page_query(&context->request, QUERY_AROUND, &query, &error)) {
        http_response_set_error(response, STATUS_BAD_REQUEST, error.message);
        return;
    }
    if (storage_read_ratings(context->services->storage, mode, &query, time(nullptr), &list,
                             &error)) {
        http_response_set_array(response, list.entries, list.entry_count, convert_rating);
    } else {
        http_response_set_read_error(response, &error);
    }
    free(list.entries);
}

static json_t *json_from_rating_history(enum match_mode mode, const struct rating_history *history)
{
    json_t *object = json_pack("{ss}", "mode", MATCH_MODE_NAMES[mode]);
    json_t *points = json_array();

    for (size_t i = 0; i < history->point_count; i++) {
        const struct rating_point *point = &history->points[i];

        json_array_append_new(
            points, json_pack("{so so? si}", "match", json_from_text(point->match_id), "ended",
                              json_from_optional_time(point->ended_at), "rating", point->rating));
    }
    json_object_update_new(object, convert_rating(&history->current, 0));
    json_object_set_new(object, "history", points);
    return object;
}

static json_t *json_from_rating_histories(const struct rating_history histories[MATCH_MODE_COUNT])
{
    json_t *array = json_array();

    for (enum match_mode mode = MATCH_RACE; mode < MATCH_MODE_COUNT; mode++) {
        if (histories[mode].current.match_count > 0) {
            json_array_append_new(array, json_from_rating_history(mode, &histories[mode]));
        }
    }
    return array;
}

void match_handler_get_player_ratings(struct http_request_context *context)
{
    struct http_response *response = &context->response;
    struct rating_history histories[MATCH_MODE_COUNT];
    struct player_name name;
    struct error error;

    if (!player_name_parse(context->request.parameters[PARAMETER_NAME], &name, &error)) {
        http_response_set_error(response, STATUS_BAD_REQUEST, error.message);
        return;
    }
    if (!storage_read_rating_histories(context->services->storage, &name, time(nullptr), histories,
                                       &error)) {
        http_response_set_read_error(response, &error);
        return;
    }
    http_response_set_json(response, STATUS_OK, json_from_rating_histories(histories));
}
