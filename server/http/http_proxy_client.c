#include "server/http/http_proxy_client.h"

#include "proto/recording/verify.h"
#include "server/http/http_proxy_codec.h"
#include "server/http/http_response.h"
#include "server/runtime/clock.h"

#include <string.h>

static constexpr int64_t RESPONSE_TIMEOUT_SECONDS = 10;
static constexpr int64_t DOWNLOAD_TIMEOUT_SECONDS = 30; /* frames may have to be encoded */
static constexpr int64_t IMMUTABLE_TTL_NS = 60 * NANOSECONDS_PER_SECOND;

/* Clears the fields that cannot affect the response, so that more clients share a cache entry. */
static struct http_request make_cache_key(const struct http_request *request)
{
    struct http_request key = *request;

    if (strncmp(request->path, "/api/", strlen("/api/")) == 0) {
        key.host[0] = '\0';
        key.is_https = key.accepts_gzip = false;
    }
    return key;
}

int64_t http_proxy_get_timeout_ns(const struct http_route *route)
{
    if (route->thread == THREAD_VERIFIER) {
        return VERIFY_TIMEOUT_SECONDS * NANOSECONDS_PER_SECOND;
    }
    return (route->is_download ? DOWNLOAD_TIMEOUT_SECONDS : RESPONSE_TIMEOUT_SECONDS) *
           NANOSECONDS_PER_SECOND;
}

void http_proxy_client_forward_request(const struct http_proxy_client *client,
                                       struct http_request_context *context)
{
    const int64_t now_ns = clock_get_monotonic_ns();
    const int64_t timeout_ns = http_proxy_get_timeout_ns(context->match.route);
    const struct http_request key = make_cache_key(&context->request);

    if (!server_core_is_upstream_reachable(client->core)) {
        http_response_set_upstream_unreachable(&context->response);
        context->on_complete(context);
        return;
    }
    if (response_cache_get_or_wait(client->cache, &key, context, now_ns, now_ns + timeout_ns)) {
        struct buffer payload = {};
        http_proxy_write_request(&payload, client->cluster->node_id, &key);
        cluster_send_http_request(client->cluster, &payload);
    }
}

void http_proxy_client_receive_response(const struct http_proxy_client *client,
                                        struct buffer *payload)
{
    struct http_request key;
    struct http_response response;

    if (!http_proxy_unwrap_response(payload, &key, &response)) {
        return;
    }
    const bool is_immutable = response.status == STATUS_OK &&
                              routes_match_path(key.path).route->cache_policy == CACHE_IMMUTABLE;
    const int64_t ttl_ns = is_immutable ? IMMUTABLE_TTL_NS : MAX_CACHE_TTL_NS;
    response_cache_put(client->cache, &key, &response, clock_get_monotonic_ns() + ttl_ns);
}
