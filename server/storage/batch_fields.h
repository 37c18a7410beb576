/* The wire layouts of the structs in a worker's batch and in its outcome. */
#ifndef PAKU_SERVER_STORAGE_BATCH_FIELDS_H
#define PAKU_SERVER_STORAGE_BATCH_FIELDS_H

#include "proto/message/field_codec.h"

/* Of struct checkpoint, without its tracks, its opening_digest and its ban_notice. */
extern const struct field CHECKPOINT_FIELDS[], CHECKPOINT_OUTCOME_FIELDS[];
/* Of struct storage_request, without what it points to. */
extern const struct field REQUEST_FIELDS[], REQUEST_OUTCOME_FIELDS[];
/* Of struct match_write. */
extern const struct field MATCH_WRITE_FIELDS[], MATCH_OUTCOME_FIELDS[];
/* Of struct interrupted_game, without its tracks. */
extern const struct field INTERRUPTED_GAME_FIELDS[];
extern const struct field ERROR_FIELDS[];

/* For the arrays of struct tournament_sync. */
struct array_layout {
    size_t element_size;
    const struct field *fields;
};
extern const struct array_layout PRESENCE_LAYOUT, PAIRING_LAYOUT, OVERTIME_GAME_LAYOUT;

#endif
