/* The edge's side of HTTP over NATS: forwards requests to the game server, and caches the
 * responses. Event loop thread only. */
#ifndef PAKU_SERVER_HTTP_HTTP_PROXY_CLIENT_H
#define PAKU_SERVER_HTTP_HTTP_PROXY_CLIENT_H

#include "server/cluster/cluster.h"
#include "server/http/response_cache.h"

struct http_proxy_client {
    struct cluster *cluster;
    const struct server_core *core;
    struct response_cache *cache;
};

/* Returns the time that the primary's response may take. */
int64_t http_proxy_get_timeout_ns(const struct http_route *route);

/* Calls context->on_complete, with 503 if the game server does not respond in time. */
void http_proxy_client_forward_request(const struct http_proxy_client *client,
                                       struct http_request_context *context);

/* Ignores a malformed payload. May move the contents out of payload. */
void http_proxy_client_receive_response(const struct http_proxy_client *client,
                                        struct buffer *payload);

#endif
