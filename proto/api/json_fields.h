/* Reads the fields of an untrusted JSON object. An absent or null field leaves the output
 * unchanged, and an invalid one fails with ERROR_INVALID_ARGUMENT and its key in the message. */
#ifndef PAKU_PROTO_API_JSON_FIELDS_H
#define PAKU_PROTO_API_JSON_FIELDS_H

#include "proto/api/player_name.h"
#include "proto/format/game_metadata.h"

#include <jansson.h>

/* Returns false if the field is absent or null. */
bool json_field_has_value(const json_t *object, const char *key);

/* The text must be printable, and fit in output_size bytes with its terminator. */
[[nodiscard]] bool json_field_read_text(const json_t *object, const char *key, char *output,
                                        size_t output_size, struct error *error);
[[nodiscard]] bool json_field_read_u32(const json_t *object, const char *key, uint32_t min_value,
                                       uint32_t max_value, uint32_t *output, struct error *error);
[[nodiscard]] bool json_field_read_bool(const json_t *object, const char *key, bool *output,
                                        struct error *error);
/* *output is an index of names. */
[[nodiscard]] bool json_field_read_choice(const json_t *object, const char *key,
                                          const char *const *names, unsigned name_count,
                                          unsigned *output, struct error *error);

/* These two also fail for an absent or empty field. */
[[nodiscard]] bool json_field_require_text(const json_t *object, const char *key, char *output,
                                           size_t output_size, struct error *error);
[[nodiscard]] bool json_field_require_name(const json_t *object, const char *key,
                                           struct player_name *name, struct error *error);

/* For a server's response, whose caller reads all fields and checks once. An absent or null field
 * reads as zero or as empty. */
struct json_reader {
    json_t *object;          /* may be null, and may be replaced between reads */
    const char *invalid_key; /* of the latest invalid field; null if there is none */
};

/* Sets invalid_key unless is_valid. */
void json_reader_require(struct json_reader *reader, const char *key, bool is_valid);

/* Returns null unless the field is an array of at most max_size items. */
const json_t *json_reader_get_array(struct json_reader *reader, const char *key, size_t max_size);
/* The result is not sanitized. */
const char *json_reader_get_string(struct json_reader *reader, const char *key);

bool json_reader_read_bool(struct json_reader *reader, const char *key);
/* Returns 0 for an invalid field. */
uint32_t json_reader_read_integer(struct json_reader *reader, const char *key, uint32_t max_value);
/* Truncates and sanitizes the text. */
void json_reader_read_text(struct json_reader *reader, const char *key, char *output,
                           size_t output_size);
/* A valid id is empty or satisfies is_valid_game_id(). */
void json_reader_read_id(struct json_reader *reader, const char *key, char id[ID_SIZE]);
/* Returns an index of names. The field is required. */
unsigned json_reader_read_enum(struct json_reader *reader, const char *key,
                               const char *const *names, unsigned name_count);
/* Converts JSON_TIME_FORMAT to Unix seconds. */
int64_t json_reader_read_time(struct json_reader *reader, const char *key);

#endif
