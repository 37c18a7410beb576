/* The state of one HTTP request, from routing until its response is complete. */
#ifndef PAKU_SERVER_HTTP_REQUEST_CONTEXT_H
#define PAKU_SERVER_HTTP_REQUEST_CONTEXT_H

#include "server/http/http_types.h"
#include "server/http/routes.h"
#include "server/runtime/rate_limiter.h"
#include "server/runtime/work_item.h"

/* The originator of the request embeds this in its own struct. */
struct http_request_context {
    const struct http_services *services;
    struct http_request request;
    struct route_match match;
    struct rate_limit_entry *rate_limit; /* identifies the client */
    bool is_canceled;                    /* the response will be discarded */

    /* A worker thread may write these two until on_complete is called. */
    struct http_response response;
    struct buffer response_headers; /* lines that end with CRLF; for local routes only */

    /* A storage handler that lacks frames sets this instead of a status. It then runs on the
     * encoder thread, alternating with other clients' requests, until it sets a status. */
    route_handler *encode_handler;
    /* For encode_handler: the inputs of the live game that the first capture names, or null. */
    struct replay *live_game;
    /* The storage handler sets the first if there is no such run. The second then gets the response
     * to QUERY_GAME_INPUTS, if there are workers. */
    bool needs_live_game;
    struct buffer encoded_live_game;

    /* These two are not forwarded, so they are valid only on the server that has the connection. */
    const struct http_message *message;
    bool is_proxied; /* the request passed through a reverse proxy */

    /* Called exactly once, on the event loop thread, possibly during router_dispatch_request(). */
    void (*on_complete)(struct http_request_context *context);

    /* These belong to the request queue or cache entry in which the request waits. */
    struct request_queue *queue;
    struct work_item work_item;
    STAILQ_ENTRY(http_request_context) list_entry;
};

/* Frees what the router and the handlers have added. */
static inline void request_context_free(struct http_request_context *context)
{
    rate_limit_entry_unref(context->rate_limit);
    buffer_free(&context->response.body);
    buffer_free(&context->response_headers);
    buffer_free(&context->encoded_live_game);
}

/* A forwarded request has no message, and has had its method checked. */
static inline bool is_action_request(const struct http_request_context *context)
{
    return context->match.route->action &&
           (!context->message || context->message->method == METHOD_POST);
}

#endif
