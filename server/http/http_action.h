/* Serves POST requests that a player signs with a name and a token. See docs/http-api.md.
 *
 * Before any stage of an action runs, the request has passed the origin check and the rate limit,
 * and storage has checked the caller's token, bans and role. */
#ifndef PAKU_SERVER_HTTP_HTTP_ACTION_H
#define PAKU_SERVER_HTTP_HTTP_ACTION_H

#include "server/http/request_context.h"
#include "server/storage/action_call.h"
#include "server/stream/cluster_query.h"

struct server_core;

/* The stages run in this order, and each may be null. Any of them may set call->result. The first
 * that fails ends the action, and its error code selects the HTTP status. */
struct http_action {
    enum caller_role role;
    /* The action's name in the audit log, such as "tournament-start", or null for no entry. */
    const char *audit_name;

    /* On the event loop. If there is an execute stage, it must only read the server's state.
     * Otherwise it may change it, and the audit entry is retried until it is stored. */
    bool (*prepare)(struct server_core *core, struct action_call *call, struct error *error);

    /* On the event loop, for an action that reads rooms. Unless the first writes no arguments,
     * every game server gets the query, and the second gets the responses as a live_query_cb does.
     */
    enum query_type query_type;
    void (*write_query)(const struct action_call *call, struct buffer *arguments);
    bool (*read_responses)(struct action_call *call, struct byte_span responses, bool is_complete);

    /* In the next write batch, on the writer thread, after the caller has been checked again. It is
     * atomic with the audit entry. */
    bool (*execute)(struct database *db, struct action_call *call, struct error *error);

    /* On the event loop, after a successful commit. */
    void (*finish)(struct server_core *core, struct action_call *call);

    /* Releases call->state, if that is not null, however the action ends. */
    void (*free_state)(void *state);

    unsigned variant; /* copied to call->variant, so that several actions can share their stages */
};

/* For a worker: checks the origin, the body and the password, and writes the forwarded_body for the
 * primary, which has no secret. On failure, it sets the response. */
[[nodiscard]] bool http_action_prepare_forwarding(struct http_request_context *context,
                                                  struct buffer *body);

/* Runs the route's action, and calls context->on_complete. Event loop thread only. */
void http_action_serve_write(struct http_request_context *context);

/* The handler of a route with THREAD_STORAGE and an action that changes nothing. Only its execute
 * stage runs, on a read connection. Its role must not be ROLE_ANYONE. */
void http_action_serve_read(struct http_request_context *context);

#endif
