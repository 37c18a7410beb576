/* A worker's side of HTTP over NATS. Unlike an edge, it forwards each request separately and caches
 * nothing, so that a player reads what has just been stored. Event loop thread only. */
#ifndef PAKU_SERVER_HTTP_REQUEST_FORWARDER_H
#define PAKU_SERVER_HTTP_REQUEST_FORWARDER_H

#include "server/cluster/cluster.h"
#include "server/http/request_context.h"

/* Set the first four fields, and zero the others. */
struct request_forwarder {
    struct cluster *cluster;
    const struct server_core *core;
    /* Gets a request that needs no storage, if the primary does not respond. */
    void (*serve_locally)(void *user_data, struct http_request_context *context);
    void *user_data;
    struct forwarded_request *requests; /* by id */
    uint32_t last_id;
};

/* Returns false if a worker always serves the request itself. */
bool request_forwarder_accepts_request(const struct http_request_context *context);

/* Calls context->on_complete or serve_locally, immediately or later. */
void request_forwarder_send_request(struct request_forwarder *forwarder,
                                    struct http_request_context *context);

/* Ignores a malformed payload. May move the contents out of payload. */
void request_forwarder_receive_response(struct request_forwarder *forwarder,
                                        struct buffer *payload);

/* Call it periodically. Ends the requests that have timed out, or all if the primary is
 * unreachable.
 */
void request_forwarder_expire_requests(struct request_forwarder *forwarder, int64_t now_ns);

#endif
