/* Advances tournaments with the time and with moderation, and reads what they need from the event
 * loop. */
#ifndef PAKU_SERVER_STORAGE_TOURNAMENT_SYNC_H
#define PAKU_SERVER_STORAGE_TOURNAMENT_SYNC_H

#include "server/storage/tournament_requests.h"
#include "server/storage/tournament_rows.h"

struct tournament_status tournament_read_status(struct database *db);

/* Ends a qualifier that is past its end and has no attempt in progress. */
void tournament_close_qualifier_if_due(struct database *db, struct tournament_row *row,
                                       int64_t now_seconds);

/* It may be repeated, and replaces its earlier output. */
void tournament_execute_sync(struct database *db, struct tournament_sync *sync,
                             int64_t worker_row_id, int64_t now_seconds);

#endif
