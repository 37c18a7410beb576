/* Encodes and decodes a struct from a table of its fields. */
#ifndef PAKU_PROTO_MESSAGE_FIELD_CODEC_H
#define PAKU_PROTO_MESSAGE_FIELD_CODEC_H

#include "common/base/buffer.h"

enum field_type {
    FIELD_END,
    FIELD_UNSIGNED, /* a uint32_t or an enum */
    FIELD_SIGNED,
    FIELD_INT64,
    FIELD_BOOL,
    FIELD_STRING,
    FIELD_BYTES, /* an array of fixed size */
    FIELD_METADATA,
    FIELD_ARRAY,
    FIELD_REMAINDER
};

/* A table of these ends with FIELD_END. */
struct field {
    enum field_type type;
    uint32_t limit; /* the maximum of an integer, or the size of a string or an array */
    size_t offset;
    /* For FIELD_ARRAY. An earlier field has the uint32_t count, and bounds it by the capacity. */
    size_t count_offset, element_size;
    const struct field *element_fields;
};

/* These describe one member of FIELD_STRUCT, which the user defines as a type. */
#define FIELD_MEMBER(name) (((FIELD_STRUCT *)0)->name)
#define FIELD(field_type, name, max)                                                               \
    {.type = (field_type), .limit = (max), .offset = offsetof(FIELD_STRUCT, name)}
#define BOUNDED(name, max_value) FIELD(FIELD_UNSIGNED, name, max_value)
#define UNSIGNED(name) FIELD(FIELD_UNSIGNED, name, UINT32_MAX)
#define SIGNED(name) FIELD(FIELD_SIGNED, name, 0)
#define INT64(name) FIELD(FIELD_INT64, name, 0)
#define BOOL(name) FIELD(FIELD_BOOL, name, 0)
#define STRING(name) FIELD(FIELD_STRING, name, sizeof FIELD_MEMBER(name))
#define BYTES(name) FIELD(FIELD_BYTES, name, sizeof FIELD_MEMBER(name))
#define METADATA(name) FIELD(FIELD_METADATA, name, 0)
#define REMAINDER(name) FIELD(FIELD_REMAINDER, name, 0)
#define ARRAY(name, count_name, fields)                                                            \
    {.type = FIELD_ARRAY,                                                                          \
     .offset = offsetof(FIELD_STRUCT, name),                                                       \
     .count_offset = offsetof(FIELD_STRUCT, count_name),                                           \
     .element_size = sizeof FIELD_MEMBER(name)[0],                                                 \
     .element_fields = (fields)}

/* The elements of an array contain no arrays. */
void write_fields(struct buffer *out, const struct field *fields, const void *object);
/* Invalid data sets reader->has_failed. */
void read_fields(struct byte_reader *reader, const struct field *fields, void *object);

#endif
