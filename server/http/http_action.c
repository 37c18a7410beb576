#include "server/http/http_action.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "proto/api/json.h"
#include "server/game/server_bots.h"
#include "server/http/action_body.h"
#include "server/http/http_fields.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/live_query.h"
#include "server/http/same_origin.h"
#include "server/runtime/clock.h"
#include "server/session/server_core.h"
#include "server/storage/storage.h"

#include <string.h>
#include <time.h>

struct pending_action {
    struct queued_request queued;
    struct action_call call;
    const struct http_action *action;
    struct http_request_context *context;
    struct server_core *core; /* at shutdown, it outlives context->services */
};

static unsigned get_error_status(enum error_code code)
{
    switch (code) {
    case ERROR_INVALID_ARGUMENT:
    case ERROR_UNSUPPORTED:
        return STATUS_BAD_REQUEST;
    case ERROR_PERMISSION_DENIED:
        return STATUS_FORBIDDEN;
    case ERROR_NOT_FOUND:
        return STATUS_NOT_FOUND;
    case ERROR_ALREADY_EXISTS:
        return STATUS_CONFLICT;
    case ERROR_LIMIT_EXCEEDED:
        return STATUS_TOO_MANY_REQUESTS;
    case ERROR_UNAVAILABLE:
        return STATUS_SERVICE_UNAVAILABLE;
    default:
        return STATUS_INTERNAL_SERVER_ERROR;
    }
}

/* Releases what call owns. */
static void set_response(struct http_response *response, struct action_call *call)
{
    static const char *const cause_names[] = {[DENIAL_FORBIDDEN] = "forbidden",
                                              [DENIAL_CREDENTIALS] = "credentials",
                                              [DENIAL_BANNED] = "banned",
                                              [DENIAL_PASSWORD] = "password",
                                              [DENIAL_ORIGIN] = "origin"};
    const struct error *error = &call->error;

    if (error->code == ERROR_NONE) {
        http_response_set_json(response, STATUS_OK,
                               call->result ? json_incref(call->result) : json_object());
    } else {
        const char *cause =
            error->code == ERROR_PERMISSION_DENIED ? cause_names[call->denial_cause] : nullptr;
        http_response_set_json(
            response, get_error_status(error->code),
            json_pack("{so ss*}", "error", json_from_text(error->message), "cause", cause));
    }
    json_decref(call->result);
    json_decref(call->parameters);
}

/* A page of another site can send a form without a preflight request, but not this content type. */
[[nodiscard]] static bool check_origin(const struct http_request_context *context,
                                       struct action_call *call)
{
    struct byte_span content_type =
        byte_span_from_string(http_message_get_header(context->message, HEADER_CONTENT_TYPE));

    if (!is_same_origin_request(context)) {
        call->denial_cause = DENIAL_ORIGIN;
        return FAIL(&call->error, ERROR_PERMISSION_DENIED, "the request must be same-origin");
    }
    if (!field_equals(field_pop_first(&content_type, ';'), CONTENT_TYPE_JSON)) {
        return FAIL(&call->error, ERROR_INVALID_ARGUMENT,
                    "Content-Type must be " CONTENT_TYPE_JSON);
    }
    return true;
}

/* The worker has checked the origin of a request that it forwards. */
[[nodiscard]] static bool parse_body(const struct http_request_context *context,
                                     struct action_call *call, char password[static PASSWORD_SIZE])
{
    if (!context->message) {
        password[0] = '\0';
        return action_body_read_forwarded(context->request.forwarded_body, call, &call->error);
    }
    return check_origin(context, call) &&
           action_body_parse(buffer_get_span(&context->message->body), call, password,
                             &call->error);
}

/* Initializes *call, even on failure. */
[[nodiscard]] static bool parse_request(const struct http_request_context *context,
                                        struct action_call *call,
                                        char password[static PASSWORD_SIZE])
{
    const struct http_action *action = context->match.route->action;

    *call = (struct action_call){.required_role = action->role,
                                 .rate_limit_entry = context->rate_limit,
                                 .unix_seconds = time(nullptr),
                                 .variant = action->variant,
                                 .audit_name = action->audit_name,
                                 .execute = action->execute};
    STRING_COPY(call->path_id, context->match.captures[0]);
    STRING_COPY(call->audit_target, call->path_id);
    memcpy(call->caller.source.address, context->rate_limit->address.bytes,
           sizeof call->caller.source.address);
    if (!parse_body(context, call, password)) {
        return false;
    }
    if (is_server_bot_name(&call->caller.name)) {
        call->denial_cause = DENIAL_CREDENTIALS;
        return FAIL(&call->error, ERROR_PERMISSION_DENIED, "\"%s\" is a server bot",
                    call->caller.name.text);
    }
    return true;
}

/* The worker has checked the password of a request that it forwards. */
[[nodiscard]] static bool check_password(const struct http_request_context *context,
                                         struct action_call *call, const char *password)
{
    if (call->required_role == ROLE_ANYONE && context->message &&
        !server_password_check(server_core_get_password(context->services->core), password,
                               context->rate_limit, clock_get_monotonic_ns(), &call->error)) {
        call->denial_cause = DENIAL_PASSWORD;
        return false;
    }
    return true;
}

bool http_action_prepare_forwarding(struct http_request_context *context, struct buffer *body)
{
    struct action_call call;
    char password[PASSWORD_SIZE];

    if (!parse_request(context, &call, password) || !check_password(context, &call, password)) {
        set_response(&context->response, &call);
        return false;
    }
    action_body_write_forwarded(body, &call);
    json_decref(call.parameters);
    return true;
}

void http_action_serve_read(struct http_request_context *context)
{
    struct action_call call;
    char password[PASSWORD_SIZE];

    if (parse_request(context, &call, password)) {
        storage_execute_read_action(context->services->storage, &call);
    }
    set_response(&context->response, &call);
}

/* Frees pending. */
static void complete_action(struct pending_action *pending)
{
    struct http_request_context *context = pending->context;

    if (pending->call.state && pending->action->free_state) {
        pending->action->free_state(pending->call.state);
    }
    set_response(&context->response, &pending->call);
    free(pending);
    context->on_complete(context);
}

static void queue_stage(struct pending_action *pending, enum storage_request_type type,
                        void (*on_complete)(struct queued_request *queued, bool is_committed))
{
    pending->queued = (struct queued_request){
        .request = {.type = type, .action_call = &pending->call},
        .on_complete = on_complete,
        .should_retry = type == REQUEST_EXECUTE_ACTION && !pending->call.execute};
    write_queue_add_request(&server_core_get_manager(pending->core)->write_queue, &pending->queued);
}

static void on_executed(struct queued_request *queued, bool is_committed)
{
    struct pending_action *pending = CONTAINER_OF(queued, struct pending_action, queued);

    if (!is_committed) {
        pending->call.error = STORAGE_UNAVAILABLE_ERROR;
    } else if (pending->call.error.code == ERROR_NONE && pending->action->finish) {
        pending->action->finish(pending->core, &pending->call);
    }
    complete_action(pending);
}

[[nodiscard]] static bool prepare_action(struct pending_action *pending, bool is_committed)
{
    struct action_call *call = &pending->call;

    if (!is_committed || server_core_is_shut_down(pending->core)) {
        call->error = STORAGE_UNAVAILABLE_ERROR;
        return false;
    }
    if (call->error.code != ERROR_NONE ||
        (pending->action->prepare &&
         !pending->action->prepare(pending->core, call, &call->error))) {
        return false;
    }
    call->error.code = ERROR_NONE;
    return true;
}

static void execute_action(struct pending_action *pending)
{
    if (pending->call.execute || pending->call.audit_name) {
        queue_stage(pending, REQUEST_EXECUTE_ACTION, on_executed);
    } else {
        on_executed(&pending->queued, true);
    }
}

static void on_query_finished(void *user_data, struct buffer *responses, bool is_complete)
{
    struct pending_action *pending = user_data;

    if (server_core_is_shut_down(pending->core)) {
        pending->call.error = STORAGE_UNAVAILABLE_ERROR;
    } else if (pending->action->read_responses(&pending->call, buffer_get_span(responses),
                                               is_complete)) {
        execute_action(pending);
        return;
    }
    complete_action(pending);
}

static void on_authenticated(struct queued_request *queued, bool is_committed)
{
    struct pending_action *pending = CONTAINER_OF(queued, struct pending_action, queued);
    const struct action_call *call = &pending->call;

    if (call->caller.can_add_name && !(is_committed && call->caller.has_added_name)) {
        rate_limit_release(pending->context->rate_limit, LIMIT_NAMES, 1);
    }
    if (!prepare_action(pending, is_committed)) {
        complete_action(pending);
        return;
    }
    struct buffer arguments = {};
    if (pending->action->write_query) {
        pending->action->write_query(call, &arguments);
    }
    if (arguments.size > 0) {
        live_query_start(pending->context->services->live_queries, pending->action->query_type,
                         &arguments, on_query_finished, pending);
    } else {
        execute_action(pending);
    }
}

[[nodiscard]] static bool admit_caller(struct pending_action *pending, const char *password)
{
    struct rate_limit_entry *entry = pending->context->rate_limit;
    struct action_call *call = &pending->call;

    if (server_core_is_shut_down(pending->core) || !server_core_is_storage_healthy(pending->core)) {
        call->error = STORAGE_UNAVAILABLE_ERROR;
        return false;
    }
    if (!check_password(pending->context, call, password)) {
        return false;
    }
    call->caller.can_add_name =
        call->required_role == ROLE_ANYONE &&
        rate_limit_try_acquire(entry, LIMIT_NAMES, 1,
                               server_core_get_time(pending->core).monotonic_ns);
    return true;
}

void http_action_serve_write(struct http_request_context *context)
{
    struct server_core *core = context->services->core;
    struct pending_action *pending = xcalloc(sizeof *pending);
    char password[PASSWORD_SIZE];

    pending->action = context->match.route->action;
    pending->context = context;
    pending->core = core;
    server_core_set_time(core, clock_get_timestamp());
    if (!parse_request(context, &pending->call, password) || !admit_caller(pending, password)) {
        complete_action(pending);
        return;
    }
    queue_stage(pending, REQUEST_AUTHENTICATE_CALLER, on_authenticated);
    server_core_flush_writes(core);
}
