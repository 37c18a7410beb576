#include "server/http/room_list_handler.h"

#include "common/base/memory.h"
#include "proto/api/json.h"
#include "proto/api/match_json.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/live_query.h"
#include "server/http/response_cache.h"
#include "server/lobby/room_listing.h"
#include "server/runtime/clock.h"

struct room_list_job {
    const struct http_services *services;
    struct http_request cache_key;
    int64_t started_at_ns;
};

json_t *json_from_room_summary(const struct room_summary *room)
{
    json_t *object = json_pack("{ss}", "room", room->code);

    json_object_update_new(object, json_from_match_rules(&room->rules));
    /* clang-format off */
    json_object_update_new(object, json_pack("{so sI sI sI sb ss*}",
        "host", json_from_text(room->host_name),
        "players", (json_int_t)room->player_count,
        "max_players", (json_int_t)room->max_player_count,
        "spectators", (json_int_t)room->spectator_count,
        "playing", room->is_playing,
        "match", room->match_id[0] ? room->match_id : nullptr));
    /* clang-format on */
    return object;
}

static json_t *convert_room(const void *rooms, size_t index)
{
    return json_from_room_summary(&((const struct room_details *)rooms)[index].summary);
}

/* Without workers, the list is not cached. */
static void on_rooms_listed(void *user_data, struct buffer *responses, bool)
{
    struct room_list_job *job = user_data;
    const struct http_services *services = job->services;
    const bool has_peers = core_context_has_peers(server_core_get_context(services->core));
    const int64_t now_ns = clock_get_monotonic_ns();
    struct room_details *rooms = xcalloc(MAX_LISTED_ROOMS * sizeof *rooms);
    struct http_response response = {};

    http_response_set_array(
        &response, rooms,
        room_listing_read_page(buffer_get_span(responses), 0, MAX_LISTED_ROOMS, rooms),
        convert_room);
    response_cache_put_list(services->response_cache, &job->cache_key, &response, now_ns,
                            has_peers ? now_ns - job->started_at_ns : 0);
    free(rooms);
    free(job);
}

void room_list_handler_get_rooms(struct http_request_context *context)
{
    const struct http_services *services = context->services;
    const int64_t now_ns = clock_get_monotonic_ns();
    struct http_request cache_key;

    if (response_cache_get_list_or_wait(services->response_cache, context, now_ns, &cache_key)) {
        struct room_list_job *job = xcalloc(sizeof *job);

        *job = (struct room_list_job){services, cache_key, now_ns};
        live_query_start(services->live_queries, QUERY_ROOM_LIST, &(struct buffer){},
                         on_rooms_listed, job);
    }
}
