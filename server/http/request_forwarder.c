#include "server/http/request_forwarder.h"

#include "common/base/memory.h"
#include "server/http/http_action.h"
#include "server/http/http_proxy_client.h"
#include "server/http/http_proxy_codec.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/token_cookie.h"
#include "server/runtime/clock.h"

#include <string.h>

/* For a request that the worker can serve itself. */
static constexpr int64_t FALLBACK_TIMEOUT_NS = 2 * NANOSECONDS_PER_SECOND;

struct forwarded_request {
    uint32_t id;
    struct http_request_context *context;
    int64_t deadline_ns;
    UT_hash_handle hh;
};

/* Pages come from the primary, and so do the assets of another version than the worker's. A page's
 * assets are therefore found on every server during a rolling upgrade. */
bool request_forwarder_accepts_request(const struct http_request_context *context)
{
    const struct http_route *route = context->match.route;
    const char *asset_path = context->services->site->assets.base_path;

    if (route->is_local) {
        return route_needs_credentials(route);
    }
    return !route->is_live_list &&
           strncmp(context->request.path, asset_path, strlen(asset_path)) != 0;
}

static bool can_serve_locally(const struct http_route *route)
{
    return route->page.name || route->thread == THREAD_EVENT_LOOP;
}

static bool is_token_request(const struct http_request_context *context)
{
    return route_needs_credentials(context->match.route) && !is_action_request(context);
}

static void complete_request(struct http_request_context *context)
{
    if (is_token_request(context)) {
        token_cookie_finish_forwarding(context);
    }
    context->on_complete(context);
}

static void set_unavailable_error(struct http_response *response)
{
    http_response_set_error(response, STATUS_SERVICE_UNAVAILABLE,
                            "the server cannot reach its database just now; try again soon");
}

static void fail_request(const struct request_forwarder *forwarder,
                         struct http_request_context *context)
{
    if (can_serve_locally(context->match.route)) {
        forwarder->serve_locally(forwarder->user_data, context);
        return;
    }
    set_unavailable_error(&context->response);
    complete_request(context);
}

/* On failure, sets the response. */
[[nodiscard]] static bool write_body(const struct request_forwarder *forwarder,
                                     struct http_request_context *context, struct buffer *body)
{
    if (!route_needs_credentials(context->match.route)) {
        return true;
    }
    /* The password and the cookie's name are not known yet. */
    if (!server_core_is_ready(forwarder->core)) {
        set_unavailable_error(&context->response);
        return false;
    }
    return is_token_request(context) ? token_cookie_prepare_forwarding(context, body)
                                     : http_action_prepare_forwarding(context, body);
}

static void publish_request(struct request_forwarder *forwarder,
                            struct http_request_context *context, struct byte_span body)
{
    const struct http_route *route = context->match.route;
    struct forwarded_request *forwarded = xcalloc(sizeof *forwarded);
    struct http_request request = context->request;
    struct buffer payload = {};

    forwarder->last_id = forwarder->last_id % UINT32_MAX + 1;
    forwarded->id = request.forwarding_id = forwarder->last_id;
    forwarded->context = context;
    forwarded->deadline_ns =
        clock_get_monotonic_ns() +
        (can_serve_locally(route) ? FALLBACK_TIMEOUT_NS : http_proxy_get_timeout_ns(route));
    HASH_ADD(hh, forwarder->requests, id, sizeof forwarded->id, forwarded);
    request.forwarded_body = body;
    http_proxy_write_request(&payload, forwarder->cluster->node_id, &request);
    cluster_send_http_request(forwarder->cluster, &payload);
}

void request_forwarder_send_request(struct request_forwarder *forwarder,
                                    struct http_request_context *context)
{
    struct buffer body = {};

    if (!write_body(forwarder, context, &body)) {
        context->on_complete(context);
    } else if (server_core_is_upstream_reachable(forwarder->core) &&
               !server_core_is_shut_down(forwarder->core)) {
        publish_request(forwarder, context, buffer_get_span(&body));
    } else {
        fail_request(forwarder, context);
    }
    buffer_free(&body);
}

/* Frees forwarded, and returns its context. */
static struct http_request_context *remove_request(struct request_forwarder *forwarder,
                                                   struct forwarded_request *forwarded)
{
    struct http_request_context *context = forwarded->context;

    /* NOLINTNEXTLINE(clang-analyzer-*): it misses uthash's list invariant. */
    HASH_DEL(forwarder->requests, forwarded);
    free(forwarded);
    return context;
}

void request_forwarder_receive_response(struct request_forwarder *forwarder, struct buffer *payload)
{
    struct forwarded_request *forwarded = nullptr;
    struct http_request request;
    struct http_response response;

    if (!http_proxy_unwrap_response(payload, &request, &response)) {
        return;
    }
    HASH_FIND(hh, forwarder->requests, &request.forwarding_id, sizeof forwarded->id, forwarded);
    if (!forwarded) {
        buffer_free(&response.body);
        return;
    }
    struct http_request_context *context = remove_request(forwarder, forwarded);
    context->response = response;
    complete_request(context);
}

void request_forwarder_expire_requests(struct request_forwarder *forwarder, int64_t now_ns)
{
    for (struct forwarded_request *forwarded = forwarder->requests, *next = nullptr; forwarded;
         forwarded = next) {
        next = forwarded->hh.next;
        if (now_ns >= forwarded->deadline_ns ||
            !server_core_is_upstream_reachable(forwarder->core)) {
            fail_request(forwarder, remove_request(forwarder, forwarded));
        }
    }
}
