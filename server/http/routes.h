/* The route table: every path that the server serves, and how. See docs/http-api.md. */
#ifndef PAKU_SERVER_HTTP_ROUTES_H
#define PAKU_SERVER_HTTP_ROUTES_H

#include "server/http/http_message.h"

struct http_request_context;

/* Sets context->response. */
typedef void route_handler(struct http_request_context *context);

enum route_thread {
    THREAD_EVENT_LOOP,
    /* The storage reader thread, which serves client addresses round-robin. */
    THREAD_STORAGE,
    /* As THREAD_STORAGE. If the handler sets no status, verify_handler then runs on the verifier
     * thread. */
    THREAD_VERIFIER,
    /* The handler starts on the event loop, and calls context->on_complete itself. */
    THREAD_ASYNC,
    /* There is no handler: the connection becomes a WebSocket. */
    THREAD_WEBSOCKET,
};

enum cache_policy {
    /* The default, because moderation can change or hide anything that comes from storage. */
    CACHE_REVALIDATE,
    CACHE_IMMUTABLE,
    CACHE_NO_STORE,
};

/* A page of the web client. */
struct page {
    const char *name; /* the stem of its HTML and JavaScript files */
    const char *title;
};

struct http_route {
    /* {} matches one or more characters other than / and ., and a final * matches the rest. */
    const char *pattern;
    route_handler *handler;
    unsigned methods; /* a set of enum request_method */
    enum route_thread thread;
    enum cache_policy cache_policy;
    bool is_download;  /* counts against LIMIT_DOWNLOADS as well as LIMIT_REQUESTS */
    bool is_local;     /* an edge does not forward it; only such a handler may use headers */
    bool is_live_list; /* it needs no storage, so a worker does not forward it */
    struct page page;
    route_handler *verify_handler;
    const struct http_action *action; /* set for every POST route; see http_action.h */
};

struct route_match {
    const struct http_route *route;
    char captures[2][64]; /* the text that matched each wildcard */
    bool is_fallback;     /* no pattern matched, so the route responds with 404 */
};

struct route_match routes_match_path(const char *path);

/* Returns true for actions and /api/token, which a worker forwards although they are local. */
bool route_needs_credentials(const struct http_route *route);

/* Returns null if index is past the last route. */
const struct http_route *routes_get_route(size_t index);

#endif
