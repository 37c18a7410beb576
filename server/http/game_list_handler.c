#include "server/http/game_list_handler.h"

#include "common/base/memory.h"
#include "proto/api/json.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/live_query.h"
#include "server/http/response_cache.h"
#include "server/lobby/game_listing.h"
#include "server/runtime/clock.h"
#include "server/runtime/work_queue.h"
#include "server/session/server_core.h"

struct list_job {
    struct work_item work_item;
    const struct http_services *services;
    struct game_page page;
    struct http_request cache_key;
    struct buffer snapshot; /* encoded, which is much smaller than an array of game_metadata */
    size_t max_game_count;
    struct http_response response;
    int64_t started_at_ns, build_time_ns;
};

static size_t count_entries(struct byte_span snapshot)
{
    struct byte_reader reader = byte_reader_from_span(snapshot);
    struct game_metadata metadata;
    struct game_list_entry entry;
    size_t entry_count = 0;

    while (game_listing_read_entry(&reader, &metadata, &entry)) {
        entry_count++;
    }
    return entry_count;
}

static json_t *json_from_list_entry(const void *entries, size_t index)
{
    const struct game_list_entry *game = (const struct game_list_entry *)entries + index;

    return json_from_live_game(game->metadata, game->spectator_count, game->is_paused);
}

static void build_response(struct work_item *item)
{
    struct list_job *job = CONTAINER_OF(item, struct list_job, work_item);
    const int64_t start_ns = clock_get_monotonic_ns();
    const size_t max_count = count_entries(buffer_get_span(&job->snapshot));
    struct game_metadata *metadata = xcalloc(max_count * sizeof *metadata);
    struct game_list_entry *games = xcalloc(max_count * sizeof *games);
    struct byte_reader reader = byte_reader_from_span(buffer_get_span(&job->snapshot));
    size_t game_count = 0;

    while (game_count < max_count &&
           game_listing_read_entry(&reader, &metadata[game_count], &games[game_count])) {
        game_count++;
    }
    sort_game_list_entries(games, game_count);
    const size_t row_count = game_count < job->max_game_count ? game_count : job->max_game_count;
    job->response = (struct http_response){.status = STATUS_OK, .content_type = CONTENT_TYPE_JSON};
    json_write_array(&job->response.body, games, row_count, json_from_list_entry);
    free(games);
    free(metadata);
    buffer_free(&job->snapshot);
    job->build_time_ns += clock_get_monotonic_ns() - start_ns;
}

static void on_response_built(struct work_item *item)
{
    struct list_job *job = CONTAINER_OF(item, struct list_job, work_item);

    response_cache_put_list(job->services->response_cache, &job->cache_key, &job->response,
                            clock_get_monotonic_ns(), job->build_time_ns);
    free(job);
}

static void queue_response(struct list_job *job)
{
    job->work_item =
        (struct work_item){.work_cb = build_response, .after_work_cb = on_response_built};
    work_queue_push(job->services->game_list_queue, &job->work_item);
}

static void do_nothing(struct work_item *)
{
}

/* Passes through the work queue between pages, so that thousands of games delay no tick. */
static void capture_next_page(struct work_item *item)
{
    struct list_job *job = CONTAINER_OF(item, struct list_job, work_item);

    while (!server_core_read_next_game_page(job->services->core, &job->page)) {
        job->snapshot.size = 0;
    }
    game_listing_write_entries(&job->snapshot, job->page.entries, job->page.entry_count);
    if (!job->page.next_id[0]) {
        queue_response(job);
        return;
    }
    *item = (struct work_item){.work_cb = do_nothing, .after_work_cb = capture_next_page};
    work_queue_push(job->services->game_list_queue, item);
}

static void on_games_listed(void *user_data, struct buffer *responses, bool)
{
    struct list_job *job = user_data;

    job->snapshot = *responses;
    *responses = (struct buffer){};
    job->build_time_ns = clock_get_monotonic_ns() - job->started_at_ns;
    queue_response(job);
}

/* max_game_count is SIZE_MAX for all the games of a server without workers. */
static void serve_list(struct http_request_context *context, size_t max_game_count)
{
    const int64_t now_ns = clock_get_monotonic_ns();
    struct http_request cache_key;
    struct buffer arguments = {};

    if (!response_cache_get_list_or_wait(context->services->response_cache, context, now_ns,
                                         &cache_key)) {
        return;
    }
    struct list_job *job = xcalloc(sizeof *job);
    job->services = context->services;
    job->cache_key = cache_key;
    job->max_game_count = max_game_count;
    job->started_at_ns = now_ns;
    if (max_game_count == SIZE_MAX) {
        capture_next_page(&job->work_item);
        return;
    }
    write_varint(&arguments, max_game_count);
    live_query_start(job->services->live_queries, QUERY_GAME_LIST, &arguments, on_games_listed,
                     job);
}

void game_list_handler_get_all(struct http_request_context *context)
{
    const bool has_peers = core_context_has_peers(server_core_get_context(context->services->core));

    serve_list(context, has_peers ? MAX_CLUSTER_LISTED_GAMES : SIZE_MAX);
}

void game_list_handler_get_best(struct http_request_context *context)
{
    serve_list(context, MAX_BEST_GAMES);
}
