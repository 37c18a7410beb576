#include "server/http/action_body.h"

#include "proto/api/json.h"
#include "proto/api/json_fields.h"
#include "proto/message/message.h"

#include <string.h>

[[nodiscard]] static bool parse_caller(const json_t *object, struct caller *caller,
                                       char password[static PASSWORD_SIZE], struct error *error)
{
    char token[TOKEN_SIZE];
    char device_id[DEVICE_ID_SIZE] = "";

    password[0] = '\0';
    if (!json_field_require_name(object, "name", &caller->name, error) ||
        !json_field_require_text(object, "token", token, sizeof token, error) ||
        !json_field_read_text(object, "device", device_id, sizeof device_id, error) ||
        !json_field_read_text(object, "password", password, PASSWORD_SIZE, error)) {
        return false;
    }
    if (strlen(token) < MIN_TOKEN_LENGTH) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "\"token\" must have at least %d characters",
                    MIN_TOKEN_LENGTH);
    }
    caller->token_digest = hash_secret(token);
    if (device_id[0]) {
        caller->source.device_digest = hash_secret(device_id);
    }
    return true;
}

bool action_body_parse(struct byte_span body, struct action_call *call,
                       char password[static PASSWORD_SIZE], struct error *error)
{
    call->parameters =
        json_loadb((const char *)body.data, body.size, JSON_REJECT_DUPLICATES, nullptr);
    if (!json_is_object(call->parameters)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "the request body must be a JSON object");
    }
    if (!parse_caller(json_object_get(call->parameters, "caller"), &call->caller, password,
                      error)) {
        error_add_context(error, "invalid \"caller\"");
        return false;
    }
    json_object_del(call->parameters, "caller");
    return true;
}

void action_body_write_forwarded(struct buffer *out, const struct action_call *call)
{
    const struct caller *caller = &call->caller;

    write_string(out, caller->name.text);
    write_bytes(out, (struct byte_span){caller->token_digest.bytes, sizeof(struct digest)});
    write_bytes(out, (struct byte_span){caller->source.device_digest.bytes, sizeof(struct digest)});
    json_write_and_release(out, json_incref(call->parameters));
}

bool action_body_read_forwarded(struct byte_span body, struct action_call *call,
                                struct error *error)
{
    struct byte_reader reader = byte_reader_from_span(body);
    struct caller *caller = &call->caller;
    char name[NAME_SIZE] = "";

    read_string(&reader, name, sizeof name);
    byte_span_copy(caller->token_digest.bytes, read_bytes(&reader, sizeof(struct digest)));
    byte_span_copy(caller->source.device_digest.bytes, read_bytes(&reader, sizeof(struct digest)));
    const struct byte_span json = read_rest(&reader);
    call->parameters = json_loadb((const char *)json.data, json.size, 0, nullptr);
    if (!json_is_object(call->parameters)) {
        return FAIL(error, ERROR_INVALID_DATA, "the forwarded request body is malformed");
    }
    return player_name_parse(name, &caller->name, error);
}
