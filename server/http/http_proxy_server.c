#include "server/http/http_proxy_server.h"

#include "common/base/hash_table.h"
#include "common/base/memory.h"
#include "common/base/util.h"
#include "server/http/http_proxy_codec.h"
#include "server/http/http_response.h"
#include "server/http/page_handler.h"
#include "server/runtime/clock.h"

/* The forwarding server applies the rate limits to its own clients. Only concurrency and actions
 * are limited here too. */
static constexpr size_t MAX_OPEN_REQUESTS = 1024;
static constexpr size_t MAX_OPEN_REQUESTS_PER_CLIENT = 256;

/* Exists only while the client has open requests. */
struct proxied_client {
    const struct rate_limit_entry *rate_limit;
    size_t open_request_count;
    UT_hash_handle hh;
};

struct proxied_request {
    struct http_request_context context;
    struct http_proxy_server *server;
    struct proxied_client *client;
    char node_id[ID_SIZE];
    struct buffer body; /* for context.request.forwarded_body */
};

static struct proxied_client *find_or_add_client(struct http_proxy_server *server,
                                                 const struct rate_limit_entry *rate_limit)
{
    struct proxied_client *client = nullptr;

    HASH_FIND_PTR(server->clients, &rate_limit, client);
    if (!client) {
        client = xcalloc(sizeof *client);
        client->rate_limit = rate_limit;
        HASH_ADD_PTR(server->clients, rate_limit, client);
    }
    return client;
}

/* Frees the request. */
static void send_response(struct http_request_context *context)
{
    struct proxied_request *request = CONTAINER_OF(context, struct proxied_request, context);
    struct http_proxy_server *server = request->server;
    struct buffer payload = http_proxy_wrap_response(&context->request, &context->response);

    cluster_send_http_response(server->cluster, request->node_id, &payload);
    server->open_request_count--;
    if (--request->client->open_request_count == 0) {
        HASH_DEL(server->clients, request->client);
        free(request->client);
    }
    request_context_free(context);
    buffer_free(&request->body);
    free(request);
}

void http_proxy_server_receive_request(struct http_proxy_server *server, struct byte_span payload)
{
    struct proxied_request *request = xcalloc(sizeof *request);
    struct http_request_context *context = &request->context;
    struct error error;

    if (!http_proxy_read_request(payload, request->node_id, &context->request)) {
        free(request);
        return;
    }
    write_bytes(&request->body, context->request.forwarded_body);
    context->request.forwarded_body = buffer_get_span(&request->body);
    context->services = server->services;
    context->on_complete = send_response;
    context->match = routes_match_path(context->request.path);
    context->rate_limit =
        rate_limiter_get_entry(server->rate_limiter, context->request.client_address);
    request->server = server;
    request->client = find_or_add_client(server, context->rate_limit);
    request->client->open_request_count++;
    server->open_request_count++;
    if (context->match.route->is_local &&
        (context->request.is_from_edge || !route_needs_credentials(context->match.route))) {
        page_handler_report_not_found(context);
        send_response(context);
    } else if (server->open_request_count > MAX_OPEN_REQUESTS ||
               request->client->open_request_count > MAX_OPEN_REQUESTS_PER_CLIENT) {
        http_response_set_error(&context->response, STATUS_SERVICE_UNAVAILABLE,
                                "the game server has too many open requests");
        send_response(context);
    } else if (is_action_request(context) &&
               !rate_limit_acquire(context->rate_limit, LIMIT_ACTIONS, 1, clock_get_monotonic_ns(),
                                   &error)) {
        http_response_set_error(&context->response, STATUS_TOO_MANY_REQUESTS, error.message);
        send_response(context);
    } else {
        router_dispatch_request(server->router, context);
    }
}
