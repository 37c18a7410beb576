/* Stores matches and their results. Every function is idempotent, and must be called within a write
 * transaction. */
#ifndef PAKU_SERVER_STORAGE_MATCH_WRITER_H
#define PAKU_SERVER_STORAGE_MATCH_WRITER_H

#include "server/storage/database.h"
#include "server/storage/storage_request.h"
#include "server/storage/storage_types.h"

/* Adds the match as a running one unless it is stored already, and records its new game ids. Call
 * it before writing the checkpoints of those games. */
void match_writer_register_match(struct database *db, const struct match_write *write,
                                 int64_t worker_row_id);

/* Stores the result and the rating changes of a registered match, if write has a result and the
 * stored match has none. Sets write->stored_match in any case. */
void match_writer_store_result(struct database *db, const struct retention_policy *policy,
                               struct match_write *write);

/* For startup. The time of the interruption is unknown, so each match ends at its start. */
void match_writer_void_running_matches(struct database *db, int64_t worker_row_id);

#endif
