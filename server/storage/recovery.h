/* Recovers the games that this server was running when it last stopped. */
#ifndef PAKU_SERVER_STORAGE_RECOVERY_H
#define PAKU_SERVER_STORAGE_RECOVERY_H

#include "server/storage/checkpoint_writer.h"

/* A zero-initialized struct is valid. */
struct recovery {
    /* The results of the games that were not restored, linked by list_entry. */
    struct checkpoint *first_result;
};

/* Calls restore for each unfinished solo game that a player can rejoin, and records the games that
 * were not restored. It only reads from db. */
void recovery_restore_games(struct recovery *recovery, struct database *db, restore_cb *restore,
                            void *user_data);

/* Stores the unrestored games as runs, voids the running matches, and computes missing player
 * scores. Idempotent. Call it within a write transaction. */
void recovery_finish(const struct recovery *recovery, struct checkpoint_writer *writer);

/* Leaves recovery empty. */
void recovery_free(struct recovery *recovery);

#endif
