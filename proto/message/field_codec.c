#include "proto/message/field_codec.h"

#include "proto/format/game_metadata.h"

/* A magnitude of up to 2^59 leaves room for the arithmetic of whoever receives it. */
static constexpr uint64_t MAX_INT64_FIELD_ENCODING = UINT64_C(1) << 60;

static uint64_t encode_zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ -((uint64_t)value >> 63);
}

static int64_t decode_zigzag(uint64_t value)
{
    return (int64_t)(value >> 1 ^ -(value & 1));
}

static uint32_t get_element_count(const struct field *field, const void *object)
{
    return *(const uint32_t *)((const char *)object + field->count_offset);
}

static void write_scalar(struct buffer *out, const struct field *field, const void *object)
{
    const void *value = (const char *)object + field->offset;

    switch (field->type) {
    case FIELD_UNSIGNED:
        write_varint(out, *(const uint32_t *)value);
        break;
    case FIELD_SIGNED:
        write_varint(out, encode_zigzag(*(const int32_t *)value));
        break;
    case FIELD_INT64:
        write_varint(out, encode_zigzag(*(const int64_t *)value));
        break;
    case FIELD_BOOL:
        write_varint(out, *(const bool *)value);
        break;
    case FIELD_STRING:
        write_string(out, value);
        break;
    case FIELD_BYTES:
        write_bytes(out, (struct byte_span){value, field->limit});
        break;
    case FIELD_METADATA:
        game_metadata_write(out, value);
        break;
    default:
        write_bytes(out, *(const struct byte_span *)value);
        break;
    }
}

static void write_array(struct buffer *out, const struct field *array, const void *object)
{
    for (uint32_t i = 0; i < get_element_count(array, object); i++) {
        for (const struct field *field = array->element_fields; field->type != FIELD_END; field++) {
            write_scalar(out, field,
                         (const char *)object + array->offset + i * array->element_size);
        }
    }
}

void write_fields(struct buffer *out, const struct field *fields, const void *object)
{
    for (const struct field *field = fields; field->type != FIELD_END; field++) {
        if (field->type == FIELD_ARRAY) {
            write_array(out, field, object);
        } else {
            write_scalar(out, field, object);
        }
    }
}

static void read_scalar(struct byte_reader *reader, const struct field *field, void *object)
{
    void *value = (char *)object + field->offset;

    switch (field->type) {
    case FIELD_UNSIGNED:
        *(uint32_t *)value = (uint32_t)read_varint(reader, field->limit);
        break;
    case FIELD_SIGNED:
        *(int32_t *)value = (int32_t)decode_zigzag(read_varint(reader, UINT32_MAX));
        break;
    case FIELD_INT64:
        *(int64_t *)value = decode_zigzag(read_varint(reader, MAX_INT64_FIELD_ENCODING));
        break;
    case FIELD_BOOL:
        *(bool *)value = read_varint(reader, 1);
        break;
    case FIELD_STRING:
        read_string(reader, value, field->limit);
        break;
    case FIELD_BYTES:
        byte_span_copy(value, read_bytes(reader, field->limit));
        break;
    case FIELD_METADATA:
        game_metadata_read(reader, value);
        break;
    default:
        *(struct byte_span *)value = read_rest(reader);
        break;
    }
}

static void read_array(struct byte_reader *reader, const struct field *array, void *object)
{
    for (uint32_t i = 0; i < get_element_count(array, object); i++) {
        for (const struct field *field = array->element_fields; field->type != FIELD_END; field++) {
            read_scalar(reader, field, (char *)object + array->offset + i * array->element_size);
        }
    }
}

void read_fields(struct byte_reader *reader, const struct field *fields, void *object)
{
    for (const struct field *field = fields; field->type != FIELD_END; field++) {
        if (field->type == FIELD_ARRAY) {
            read_array(reader, field, object);
        } else {
            read_scalar(reader, field, object);
        }
    }
}
