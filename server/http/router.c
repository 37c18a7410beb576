#include "server/http/router.h"

#include "common/base/memory.h"
#include "common/base/util.h"
#include "proto/recording/verify.h"
#include "server/http/http_action.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/live_query.h"
#include "server/lobby/game_listing.h"

static constexpr unsigned DEFAULT_TIMEOUT_SECONDS = 30;

static void run_handler(struct http_request_context *context)
{
    context->match.route->handler(context);
}

static void run_verify_handler(struct http_request_context *context)
{
    context->match.route->verify_handler(context);
}

/* Only the event loop may read a live game, so the encoder thread gets a copy of its inputs. */
static void copy_live_game(struct http_request_context *context)
{
    struct replay live_game = {};

    if (context->encoded_live_game.size > 0
            ? game_listing_read_inputs(buffer_get_span(&context->encoded_live_game), &live_game)
            : server_core_copy_game_inputs(context->services->core, context->match.captures[0],
                                           &live_game)) {
        context->live_game = xcalloc(sizeof live_game);
        *context->live_game = live_game;
    }
}

static void run_encode_handler(struct http_request_context *context)
{
    context->encode_handler(context);
    if (context->live_game) {
        replay_free(context->live_game);
        free(context->live_game);
        context->live_game = nullptr;
    }
}

static void complete_request(struct http_request_context *context)
{
    context->on_complete(context);
}

static struct router *get_reading_router(const struct http_request_context *context)
{
    return CONTAINER_OF(context->queue, struct router, read_queue);
}

static void on_live_game_found(void *user_data, struct buffer *responses, bool is_complete)
{
    struct http_request_context *context = user_data;

    if (!is_complete) {
        http_response_set_error(&context->response, STATUS_SERVICE_UNAVAILABLE,
                                INCOMPLETE_QUERY_ERROR.message);
        complete_request(context);
        return;
    }
    context->encoded_live_game = *responses;
    *responses = (struct buffer){};
    request_queue_push(&get_reading_router(context)->encode_queue, context);
}

static void on_read_finished(struct http_request_context *context)
{
    const struct http_services *services = context->services;
    struct router *router = get_reading_router(context);

    if (context->needs_live_game &&
        core_context_has_peers(server_core_get_context(services->core))) {
        struct buffer arguments = {};

        write_string(&arguments, context->match.captures[0]);
        live_query_start(services->live_queries, QUERY_GAME_INPUTS, &arguments, on_live_game_found,
                         context);
    } else if (context->encode_handler) {
        request_queue_push(&router->encode_queue, context);
    } else if (context->match.route->thread == THREAD_VERIFIER && context->response.status == 0) {
        request_queue_push(&router->verify_queue, context);
    } else {
        complete_request(context);
    }
}

static void serve_locally(void *user_data, struct http_request_context *context)
{
    struct router *router = user_data;
    const struct http_route *route = context->match.route;

    if (is_action_request(context) && route->handler != http_action_serve_read) {
        http_action_serve_write(context);
    } else if (route->thread == THREAD_EVENT_LOOP) {
        run_handler(context);
        complete_request(context);
    } else if (route->thread == THREAD_ASYNC) {
        run_handler(context);
    } else {
        request_queue_push(&router->read_queue, context);
    }
}

void router_init(struct router *router, uv_loop_t *loop,
                 const struct http_proxy_client *proxy_client)
{
    router->proxy_client = proxy_client;
    router->forwarder = (struct request_forwarder){.cluster = proxy_client->cluster,
                                                   .core = proxy_client->core,
                                                   .serve_locally = serve_locally,
                                                   .user_data = router};
    request_queue_init(&router->read_queue, loop, run_handler, on_read_finished);
    request_queue_set_concurrency(&router->read_queue, MAX_WORK_QUEUE_CONCURRENCY);
    request_queue_init(&router->verify_queue, loop, run_verify_handler, complete_request);
    request_queue_init(&router->encode_queue, loop, run_encode_handler, complete_request);
    router->encode_queue.before_work_cb = copy_live_game;
    router->encode_queue.is_time_sliced = true;
}

/* An edge cannot check a token, and must not publish one. */
static void refuse_action_on_edge(struct http_request_context *context)
{
    const char *url = server_core_get_source(context->services->core)->game_server_url;
    struct error error;

    error_set(&error, ERROR_UNSUPPORTED, "this server is only for watching; use %s",
              url[0] ? url : "the game server");
    http_response_set_error(&context->response, STATUS_MISDIRECTED_REQUEST, error.message);
    complete_request(context);
}

void router_dispatch_request(struct router *router, struct http_request_context *context)
{
    const enum server_role role = server_core_get_role(context->services->core);

    if (role == SERVER_EDGE && is_action_request(context)) {
        refuse_action_on_edge(context);
    } else if (role == SERVER_EDGE && !context->match.route->is_local) {
        http_proxy_client_forward_request(router->proxy_client, context);
    } else if (role == SERVER_WORKER && request_forwarder_accepts_request(context)) {
        request_forwarder_send_request(&router->forwarder, context);
    } else {
        serve_locally(router, context);
    }
}

unsigned router_get_timeout_seconds(const struct http_request_context *context)
{
    return context->match.route->thread == THREAD_VERIFIER ? VERIFY_TIMEOUT_SECONDS
                                                           : DEFAULT_TIMEOUT_SECONDS;
}
