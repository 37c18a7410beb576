#include "server/http/http_transaction.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/http/http_fields.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/proxy_headers.h"
#include "server/http/response_writer.h"
#include "server/runtime/clock.h"

#include <string.h>

static constexpr unsigned DEFAULT_RETRY_AFTER_SECONDS = 5;

struct http_transaction {
    struct http_request_context context;
    struct http_socket *socket; /* invalid once context.is_canceled is set */
    struct http_message *message;
    unsigned retry_after_seconds;
};

static void free_transaction(struct http_transaction *transaction)
{
    request_context_free(&transaction->context);
    http_message_free(transaction->message);
    free(transaction);
}

/* Reads no field of the context that a handler writes, so it is safe while a handler runs. */
static void send_response(const struct http_transaction *transaction,
                          struct http_response *response, struct buffer *headers)
{
    const struct http_route *route = transaction->context.match.route;
    const struct response_options options = {
        .request = transaction->message,
        .cache_policy = route ? route->cache_policy : CACHE_NO_STORE,
        .retry_after_seconds = transaction->retry_after_seconds,
        .is_proxied = transaction->context.is_proxied};

    response_writer_send(transaction->socket, &options, response, headers);
}

/* Frees the transaction. */
static void complete_transaction(struct http_request_context *context)
{
    struct http_transaction *transaction = CONTAINER_OF(context, struct http_transaction, context);

    if (!context->is_canceled) {
        send_response(transaction, &context->response, &context->response_headers);
    }
    free_transaction(transaction);
}

static void on_close(void *await_context)
{
    struct http_transaction *transaction = await_context;

    transaction->context.is_canceled = true;
}

static void on_timeout(void *await_context)
{
    struct http_transaction *transaction = await_context;
    struct http_response response = {};

    http_response_set_error(&response, STATUS_SERVICE_UNAVAILABLE,
                            "the server is too busy to respond in time");
    send_response(transaction, &response, &(struct buffer){});
    transaction->context.is_canceled = true;
}

/* The path prefix of --url is optional, because a proxy may strip it. */
static void match_route(struct http_request_context *context)
{
    const char *path = context->message->path;
    const char *prefix = context->services->site->path_prefix;
    char decoded_prefix[URL_PATH_SIZE];

    context->match = routes_match_path(path);
    if (context->match.is_fallback && prefix[0] &&
        percent_decode(byte_span_from_string(prefix), URL_PART_PATH, decoded_prefix,
                       sizeof decoded_prefix)) {
        const size_t length = strlen(decoded_prefix);
        if (strncmp(path, decoded_prefix, length) == 0 && (path[length] == '/' || !path[length])) {
            path = path[length] ? path + length : "/";
            context->match = routes_match_path(path);
        }
    }
    STRING_COPY(context->request.path, path);
    STRING_COPY(context->request.path_prefix, prefix);
}

static void read_headers(struct http_transaction *transaction,
                         const struct ip_address_list *trusted_proxies)
{
    struct connection *connection = http_socket_get_connection(transaction->socket);
    const struct http_message *message = transaction->message;
    struct http_request *request = &transaction->context.request;

    transaction->context.is_proxied = proxy_headers_are_present(message);
    request->client_address =
        proxy_headers_get_client_address(message, trusted_proxies, connection->peer_address);
    request->is_https = proxy_headers_report_https(message);
    request->accepts_gzip =
        field_accepts_gzip(http_message_get_header(message, HEADER_ACCEPT_ENCODING));
    STRING_COPY(request->host, http_message_get_header(message, HEADER_HOST));
    connection_set_client(connection, request->client_address,
                          http_message_get_header(message, HEADER_X_FORWARDED_FOR)[0]);
}

/* The following steps return false once they have set the response. */

static bool reject_over_limit(struct http_transaction *transaction, enum limit_type limit,
                              const struct error *error)
{
    const struct connection *connection = http_socket_get_connection(transaction->socket);

    transaction->retry_after_seconds =
        rate_limiter_get_refill_seconds(connection->manager->rate_limiter, limit);
    http_response_set_error(&transaction->context.response, STATUS_TOO_MANY_REQUESTS,
                            error->message);
    return false;
}

static bool apply_rate_limits(struct http_transaction *transaction)
{
    struct connection *connection = http_socket_get_connection(transaction->socket);
    struct http_request_context *context = &transaction->context;
    struct error error;

    if (!connection_admit_request(connection, &error)) {
        return reject_over_limit(transaction, LIMIT_REQUESTS, &error);
    }
    context->rate_limit = rate_limit_entry_ref(connection->rate_limit);
    if (context->match.route->is_download &&
        !rate_limit_acquire(context->rate_limit, LIMIT_DOWNLOADS, 1, clock_get_monotonic_ns(),
                            &error)) {
        return reject_over_limit(transaction, LIMIT_DOWNLOADS, &error);
    }
    if (is_action_request(context) && !rate_limit_acquire(context->rate_limit, LIMIT_ACTIONS, 1,
                                                          clock_get_monotonic_ns(), &error)) {
        return reject_over_limit(transaction, LIMIT_ACTIONS, &error);
    }
    return true;
}

/* The location is relative, so that it is correct under any path prefix. */
static void write_location_header(struct buffer *headers, const char *segment, const char *query)
{
    write_format(headers, "Location: ../");
    for (const char *character = segment; *character; character++) {
        if (strchr("abcdefghijklmnopqrstuvwxyz0123456789.", *character)) {
            write_u8(headers, (uint8_t)*character);
        } else {
            write_format(headers, "%%%02X", (uint8_t)*character);
        }
    }
    if (query[0]) {
        write_u8(headers, '?');
        write_bytes(headers, byte_span_from_string(query));
    }
    write_format(headers, "\r\n");
}

static bool redirect_trailing_slash(struct http_transaction *transaction)
{
    struct http_request_context *context = &transaction->context;
    char path[URL_PATH_SIZE];

    STRING_COPY(path, context->request.path);
    char *last_slash = strrchr(path, '/');
    if (!context->match.is_fallback || !last_slash || last_slash[1]) {
        return true;
    }
    *last_slash = '\0';
    if (routes_match_path(path).is_fallback) {
        return true;
    }
    write_location_header(&context->response_headers, strrchr(path, '/') + 1,
                          http_message_get_query(transaction->message));
    context->response.status = STATUS_PERMANENT_REDIRECT;
    return false;
}

static bool check_method(struct http_transaction *transaction)
{
    struct http_request_context *context = &transaction->context;
    const enum request_method method = transaction->message->method;
    const unsigned methods = context->match.route->methods;
    char allowed_methods[40];
    char message[80];

    if (methods & method) {
        return true;
    }
    if (context->match.is_fallback && strcmp(context->request.path, "*") != 0) {
        http_response_set_unknown_path(&context->response, context->request.path);
        return false;
    }
    STRING_FORMAT(allowed_methods, "%s%s%s%sOPTIONS", methods & METHOD_GET ? "GET, " : "",
                  methods & METHOD_HEAD ? "HEAD, " : "", methods & METHOD_PUT ? "PUT, " : "",
                  methods & METHOD_POST ? "POST, " : "");
    write_format(&context->response_headers, "Allow: %s\r\n", allowed_methods);
    if (method == METHOD_OPTIONS) {
        context->response.status = STATUS_OK;
        return false;
    }
    STRING_FORMAT(message, "the method must be one of %s", allowed_methods);
    http_response_set_error(&context->response, STATUS_METHOD_NOT_ALLOWED, message);
    return false;
}

static bool check_body_size(struct http_transaction *transaction)
{
    char message[80];

    if (transaction->message->state != HTTP_MESSAGE_BODY_TOO_LARGE) {
        return true;
    }
    STRING_FORMAT(message, "the request body exceeds %d bytes", MAX_HTTP_BODY_SIZE);
    http_response_set_error(&transaction->context.response, STATUS_CONTENT_TOO_LARGE, message);
    return false;
}

static bool read_query_parameters(struct http_transaction *transaction)
{
    static const char *const extra_names[PARAMETER_COUNT] = {
        [PARAMETER_RUN] = "run",   [PARAMETER_GAME] = "game",       [PARAMETER_FRAME] = "frame",
        [PARAMETER_NAME] = "name", [PARAMETER_MACHINE] = "machine", [PARAMETER_MODE] = "mode"};
    struct http_request_context *context = &transaction->context;
    char message[80];

    for (int i = 0; i < PARAMETER_COUNT; i++) {
        const char *name = i < QUERY_PARAMETER_COUNT ? QUERY_PARAMETER_NAMES[i] : extra_names[i];
        if (!http_message_get_parameter(transaction->message, name, context->request.parameters[i],
                                        PARAMETER_SIZE)) {
            STRING_FORMAT(message, "parameter \"%s\" contains %%00 or exceeds %d bytes", name,
                          PARAMETER_SIZE - 1);
            http_response_set_error(&context->response, STATUS_BAD_REQUEST, message);
            return false;
        }
    }
    return true;
}

static bool (*const ADMISSION_STEPS[])(struct http_transaction *transaction) = {
    apply_rate_limits, redirect_trailing_slash, check_method, check_body_size,
    read_query_parameters};

/* Browsers hide the reason for a failed handshake from scripts, so the WebSocket server applies the
 * rate limits after the upgrade. Frees the transaction. */
static void upgrade_connection(struct http_transaction *transaction,
                               struct origin_policy *origin_policy)
{
    struct buffer handshake = {};

    if (check_method(transaction) &&
        websocket_handshake_accept(&transaction->context, origin_policy, &handshake)) {
        http_socket_upgrade(transaction->socket, buffer_get_span(&handshake));
        free_transaction(transaction);
    } else {
        complete_transaction(&transaction->context);
    }
    buffer_free(&handshake);
}

static void on_request(void *user_data, struct http_socket *socket, struct http_message *message)
{
    struct http_request_pipeline *pipeline = user_data;
    struct http_transaction *transaction = xcalloc(sizeof *transaction);
    struct http_request_context *context = &transaction->context;

    *transaction = (struct http_transaction){.context = {.services = pipeline->services,
                                                         .message = message,
                                                         .on_complete = complete_transaction},
                                             .socket = socket,
                                             .message = message,
                                             .retry_after_seconds = DEFAULT_RETRY_AFTER_SECONDS};
    if (message->state == HTTP_MESSAGE_INVALID) {
        http_response_set_error(&context->response, message->error_status, message->error_text);
        complete_transaction(context);
        return;
    }
    match_route(context);
    read_headers(transaction, pipeline->trusted_proxies);
    if (context->match.route->thread == THREAD_WEBSOCKET) {
        upgrade_connection(transaction, &pipeline->origin_policy);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(ADMISSION_STEPS); i++) {
        if (!ADMISSION_STEPS[i](transaction)) {
            complete_transaction(context);
            return;
        }
    }
    http_socket_await(socket, transaction, router_get_timeout_seconds(context));
    router_dispatch_request(pipeline->router, context);
}

const struct http_socket_callbacks HTTP_TRANSACTION_CALLBACKS = {
    .on_request = on_request, .on_timeout = on_timeout, .on_close = on_close};
