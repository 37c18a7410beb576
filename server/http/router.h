/* Runs a request's handler on the thread that its route specifies, or forwards the request to the
 * primary. Event loop thread only. */
#ifndef PAKU_SERVER_HTTP_ROUTER_H
#define PAKU_SERVER_HTTP_ROUTER_H

#include "server/http/http_proxy_client.h"
#include "server/http/request_forwarder.h"
#include "server/http/request_queue.h"

/* Must not be moved. */
struct router {
    struct request_queue read_queue, verify_queue, encode_queue;
    const struct http_proxy_client *proxy_client; /* used on an edge */
    struct request_forwarder forwarder;           /* used on a worker */
};

void router_init(struct router *router, uv_loop_t *loop,
                 const struct http_proxy_client *proxy_client);

/* Calls context->on_complete, immediately or later. */
void router_dispatch_request(struct router *router, struct http_request_context *context);

/* Returns the time that the response to context may take. */
unsigned router_get_timeout_seconds(const struct http_request_context *context);

#endif
