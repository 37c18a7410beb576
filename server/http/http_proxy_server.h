/* The primary's side of HTTP over NATS: serves the requests that edges and workers forward. Event
 * loop thread only. */
#ifndef PAKU_SERVER_HTTP_HTTP_PROXY_SERVER_H
#define PAKU_SERVER_HTTP_HTTP_PROXY_SERVER_H

#include "server/cluster/cluster.h"
#include "server/http/router.h"

/* Set the first four fields, and zero the others. */
struct http_proxy_server {
    struct cluster *cluster;
    struct router *router;
    const struct http_services *services;
    struct rate_limiter *rate_limiter;
    size_t open_request_count;
    struct proxied_client *clients; /* keyed by rate limit entry */
};

/* Ignores a malformed payload. */
void http_proxy_server_receive_request(struct http_proxy_server *server, struct byte_span payload);

#endif
