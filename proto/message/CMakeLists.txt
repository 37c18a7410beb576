paku_add_library(message
    SOURCES
        field_codec.c
        match_fields.c
        message.c
        room_message.c
    PUBLIC base format frame match
)
