#include "server/stream/primary_status.h"

#include "proto/message/field_codec.h"

#define FIELD_STRUCT struct worker_entry
static const struct field WORKER_FIELDS[] = {
    STRING(id), BOUNDED(state, WORKER_DRAINING), UNSIGNED(failure_count), {}};
#undef FIELD_STRUCT

#define FIELD_STRUCT struct primary_status
static const struct field STATUS_FIELDS[] = {
    STRING(server_id),
    STRING(url),
    BOOL(password.is_required),
    BYTES(password.digest),
    BOOL(is_storage_healthy),
    INT64(moderation_count),
    INT64(tournament_revision),
    INT64(tournament_due_at),
    BOUNDED(workers.worker_count, MAX_WORKERS),
    ARRAY(workers.workers, workers.worker_count, WORKER_FIELDS),
    {}};
#undef FIELD_STRUCT

void primary_status_write(struct buffer *out, const struct primary_status *status)
{
    write_fields(out, STATUS_FIELDS, status);
}

bool primary_status_read(struct byte_span bytes, struct primary_status *status)
{
    struct byte_reader reader = byte_reader_from_span(bytes);

    *status = (struct primary_status){};
    read_fields(&reader, STATUS_FIELDS, status);
    /* The ids become parts of subjects. */
    for (uint32_t i = 0; i < status->workers.worker_count; i++) {
        reader.has_failed |= !is_valid_game_id(status->workers.workers[i].id);
    }
    return byte_reader_is_finished(&reader);
}
