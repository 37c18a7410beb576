#include "server/http/token_cookie.h"

#include "common/base/error.h"
#include "common/base/string.h"
#include "proto/api/json.h"
#include "proto/api/token.h"
#include "server/http/http_fields.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/same_origin.h"
#include "server/session/server_core.h"
#include "server/storage/storage.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

/* The maximum that browsers allow. */
static constexpr int COOKIE_LIFETIME_SECONDS = 400 * 24 * 60 * 60;
static constexpr size_t COOKIE_NAME_SIZE = 32;

static bool is_https_request(const struct http_request_context *context)
{
    const char *url = context->services->site->public_url;

    return context->request.is_https ||
           (context->is_proxied && strncasecmp(url, "https:", strlen("https:")) == 0);
}

/* Cookies are not scoped by port, so servers on one host need different cookie names. A worker uses
 * the primary's, and calls this on the event loop thread. */
static void format_cookie_name(const struct http_services *services, char *name, size_t name_size)
{
    const char *identity = server_core_get_role(services->core) == SERVER_EDGE
                               ? services->site->listen_address.string
                               : server_core_get_source(services->core)->server_id;

    string_format(name, name_size, "paku_token_%08x",
                  (unsigned)XXH3_64bits(identity, strlen(identity)));
}

/* Returns false unless text is a valid token. */
static bool copy_token(struct byte_span text, char token[static TOKEN_SIZE])
{
    if (text.size < MIN_TOKEN_LENGTH || text.size >= TOKEN_SIZE) {
        return false;
    }
    for (size_t i = 0; i < text.size; i++) {
        if (!isalnum(text.data[i]) && text.data[i] != '-' && text.data[i] != '_') {
            return false;
        }
    }
    byte_span_copy(token, text);
    token[text.size] = '\0';
    return true;
}

static bool parse_body(const struct buffer *body, char token[static TOKEN_SIZE])
{
    json_t *object = json_loadb((const char *)body->data, body->size, 0, nullptr);
    const char *text = json_string_value(json_object_get(object, "token"));
    const bool is_valid = text && copy_token(byte_span_from_string(text), token);

    json_decref(object);
    return is_valid;
}

/* On failure, sets the response. */
[[nodiscard]] static bool read_token(struct http_request_context *context,
                                     char token[static TOKEN_SIZE])
{
    const struct http_message *message = context->message;
    const struct byte_span cookies =
        byte_span_from_string(http_message_get_header(message, HEADER_COOKIE));
    char cookie_name[COOKIE_NAME_SIZE];

    if (!is_same_origin_request(context)) {
        http_response_set_error(&context->response, STATUS_FORBIDDEN,
                                "the request must be same-origin");
        return false;
    }
    format_cookie_name(context->services, cookie_name, sizeof cookie_name);
    if (message->method == METHOD_PUT && !parse_body(&message->body, token)) {
        http_response_set_error(
            &context->response, STATUS_BAD_REQUEST,
            "expected a JSON object whose \"token\" is 16 to 64 letters, digits, - or _");
        return false;
    }
    if (message->method != METHOD_PUT &&
        !copy_token(field_find_parameter(cookies, cookie_name), token)) {
        http_response_set_error(&context->response, STATUS_NOT_FOUND,
                                "the request has no token cookie");
        return false;
    }
    return true;
}

/* Returns a new array, or null after setting the response. */
[[nodiscard]] static json_t *read_names(struct http_request_context *context,
                                        const struct digest *digest)
{
    struct storage *storage = context->services->storage;
    struct buffer names = {};
    struct error error;

    /* An edge has no storage, and must not forward the token. */
    if (storage && !storage_read_token_names(storage, digest, &names, &error)) {
        http_response_set_error(&context->response, STATUS_INTERNAL_SERVER_ERROR, error.message);
        buffer_free(&names);
        return nullptr;
    }
    json_t *array = json_array();
    for (size_t offset = 0; offset < names.size;) {
        const char *name = (const char *)names.data + offset;
        json_array_append_new(array, json_from_text(name));
        offset += strlen(name) + 1;
    }
    buffer_free(&names);
    return array;
}

/* Releases names. */
static void respond_with_token(struct http_request_context *context, const char *token,
                               json_t *names)
{
    char cookie_name[COOKIE_NAME_SIZE];

    format_cookie_name(context->services, cookie_name, sizeof cookie_name);
    /* Without a Path attribute the cookie covers the request's directory, whatever its prefix. */
    write_format(&context->response_headers,
                 "Set-Cookie: %s=%s; Max-Age=%d; HttpOnly; SameSite=Strict%s\r\n", cookie_name,
                 token, COOKIE_LIFETIME_SECONDS, is_https_request(context) ? "; Secure" : "");
    http_response_set_json(&context->response, STATUS_OK,
                           json_pack("{ss so}", "token", token, "names", names));
}

/* Responds with only the array of names. */
static void serve_forwarded_request(struct http_request_context *context)
{
    struct byte_reader reader = byte_reader_from_span(context->request.forwarded_body);
    struct digest digest = {};

    byte_span_copy(digest.bytes, read_bytes(&reader, sizeof digest));
    json_t *names = read_names(context, &digest);
    if (names) {
        http_response_set_json(&context->response, STATUS_OK, names);
    }
}

void token_cookie_serve(struct http_request_context *context)
{
    char token[TOKEN_SIZE];

    if (!context->message) {
        serve_forwarded_request(context);
    } else if (read_token(context, token)) {
        const struct digest digest = hash_secret(token);
        json_t *names = read_names(context, &digest);

        if (names) {
            respond_with_token(context, token, names);
        }
    }
}

bool token_cookie_prepare_forwarding(struct http_request_context *context, struct buffer *body)
{
    char token[TOKEN_SIZE];

    if (!read_token(context, token)) {
        return false;
    }
    const struct digest digest = hash_secret(token);
    write_bytes(body, (struct byte_span){digest.bytes, sizeof digest});
    return true;
}

void token_cookie_finish_forwarding(struct http_request_context *context)
{
    const struct http_response *response = &context->response;
    char token[TOKEN_SIZE];

    if (!read_token(context, token)) {
        return;
    }
    json_t *names = response->status == STATUS_OK ? json_loadb((const char *)response->body.data,
                                                               response->body.size, 0, nullptr)
                                                  : nullptr;
    respond_with_token(context, token, names ? names : json_array());
}
