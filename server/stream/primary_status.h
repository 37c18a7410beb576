/* What the primary tells edges and workers in response to a heartbeat, and workers on any change.
 */
#ifndef PAKU_SERVER_STREAM_PRIMARY_STATUS_H
#define PAKU_SERVER_STREAM_PRIMARY_STATUS_H

#include "proto/message/message.h"
#include "server/runtime/server_password.h"
#include "server/runtime/worker_list.h"

struct primary_status {
    char server_id[ID_SIZE];
    char url[URL_SIZE]; /* to which edges send players */
    struct server_password password;
    bool is_storage_healthy;
    /* As in struct write_batch, of the latest commit: */
    int64_t moderation_count, tournament_revision, tournament_due_at;
    struct worker_list workers;
};

void primary_status_write(struct buffer *out, const struct primary_status *status);
[[nodiscard]] bool primary_status_read(struct byte_span bytes, struct primary_status *status);

#endif
