#include "proto/api/json_fields.h"

#include "common/base/string.h"
#include "common/platform/utf8.h"
#include "proto/api/json.h"

#include <string.h>
#include <time.h>

static const json_t *find_field(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    return json_is_null(value) ? nullptr : value;
}

bool json_field_has_value(const json_t *object, const char *key)
{
    return find_field(object, key);
}

bool json_field_read_text(const json_t *object, const char *key, char *output, size_t output_size,
                          struct error *error)
{
    const json_t *value = find_field(object, key);

    if (!value) {
        return true;
    }
    if (!json_is_string(value) || json_string_length(value) >= output_size) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "\"%s\" must be a string of at most %zu bytes",
                    key, output_size - 1);
    }
    string_format(output, output_size, "%s", json_string_value(value));
    utf8_sanitize(output);
    if (strcmp(output, json_string_value(value)) != 0) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "\"%s\" must not contain control characters",
                    key);
    }
    return true;
}

bool json_field_read_u32(const json_t *object, const char *key, uint32_t min_value,
                         uint32_t max_value, uint32_t *output, struct error *error)
{
    const json_t *value = find_field(object, key);

    if (!value) {
        return true;
    }
    const json_int_t number = json_integer_value(value);
    if (!json_is_integer(value) || number < min_value || number > max_value) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "\"%s\" must be an integer from %u to %u", key,
                    min_value, max_value);
    }
    *output = (uint32_t)number;
    return true;
}

bool json_field_read_bool(const json_t *object, const char *key, bool *output, struct error *error)
{
    const json_t *value = find_field(object, key);

    if (!value) {
        return true;
    }
    if (!json_is_boolean(value)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "\"%s\" must be true or false", key);
    }
    *output = json_is_true(value);
    return true;
}

bool json_field_read_choice(const json_t *object, const char *key, const char *const *names,
                            unsigned name_count, unsigned *output, struct error *error)
{
    const json_t *value = find_field(object, key);
    char choices[128] = "";

    for (unsigned i = 0; i < name_count; i++) {
        if (json_is_string(value) && strcmp(json_string_value(value), names[i]) == 0) {
            *output = i;
            return true;
        }
        STRING_APPEND(choices, "%s%s", i > 0 ? ", " : "", names[i]);
    }
    return !value || FAIL(error, ERROR_INVALID_ARGUMENT, "\"%s\" must be one of %s", key, choices);
}

bool json_field_require_text(const json_t *object, const char *key, char *output,
                             size_t output_size, struct error *error)
{
    output[0] = '\0';
    if (!json_field_read_text(object, key, output, output_size, error)) {
        return false;
    }
    return output[0] || FAIL(error, ERROR_INVALID_ARGUMENT, "\"%s\" is required", key);
}

bool json_field_require_name(const json_t *object, const char *key, struct player_name *name,
                             struct error *error)
{
    const char *text = json_string_value(json_object_get(object, key));

    if (!text) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "\"%s\" must be a player's name", key);
    }
    return player_name_parse(text, name, error);
}

void json_reader_require(struct json_reader *reader, const char *key, bool is_valid)
{
    if (!is_valid) {
        reader->invalid_key = key;
    }
}

static const json_t *get_field(struct json_reader *reader, const char *key, json_type type)
{
    const json_t *value = find_field(reader->object, key);

    json_reader_require(reader, key, !value || json_typeof(value) == type);
    return value;
}

uint32_t json_reader_read_integer(struct json_reader *reader, const char *key, uint32_t max_value)
{
    uint32_t value = 0;

    json_reader_require(
        reader, key,
        json_field_read_u32(reader->object, key, 0, max_value, &value, &(struct error){}));
    return value;
}

const char *json_reader_get_string(struct json_reader *reader, const char *key)
{
    const char *text = json_string_value(get_field(reader, key, JSON_STRING));

    return text ? text : "";
}

void json_reader_read_text(struct json_reader *reader, const char *key, char *output,
                           size_t output_size)
{
    string_format(output, output_size, "%s", json_reader_get_string(reader, key));
    utf8_sanitize(output);
}

void json_reader_read_id(struct json_reader *reader, const char *key, char id[ID_SIZE])
{
    const char *text = json_reader_get_string(reader, key);

    json_reader_require(reader, key, !text[0] || is_valid_game_id(text));
    string_format(id, ID_SIZE, "%s", text);
}

unsigned json_reader_read_enum(struct json_reader *reader, const char *key,
                               const char *const *names, unsigned name_count)
{
    unsigned index = 0;

    json_reader_require(reader, key,
                        json_field_has_value(reader->object, key) &&
                            json_field_read_choice(reader->object, key, names, name_count, &index,
                                                   &(struct error){}));
    return index;
}

int64_t json_reader_read_time(struct json_reader *reader, const char *key)
{
    const char *text = json_reader_get_string(reader, key);
    struct tm parts = {};

    if (!text[0]) {
        return 0;
    }
    const char *end = strptime(text, JSON_TIME_FORMAT, &parts);
    json_reader_require(reader, key, end && !*end);
    return timegm(&parts);
}

const json_t *json_reader_get_array(struct json_reader *reader, const char *key, size_t max_size)
{
    const json_t *value = get_field(reader, key, JSON_ARRAY);

    json_reader_require(reader, key, json_array_size(value) <= max_size);
    return json_is_array(value) && json_array_size(value) <= max_size ? value : nullptr;
}

bool json_reader_read_bool(struct json_reader *reader, const char *key)
{
    bool value = false;

    json_reader_require(reader, key,
                        json_field_read_bool(reader->object, key, &value, &(struct error){}));
    return value;
}
