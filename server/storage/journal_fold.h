/* Bounds the table `input_journal`: moves the records of live games from its rows into one row of
 * `input_segments` per game, and then deletes those rows.
 *
 * A fold proceeds in steps, each within a write transaction. It can be abandoned after any step,
 * and two processes can fold at the same time, because overlapping records are harmless. */
#ifndef PAKU_SERVER_STORAGE_JOURNAL_FOLD_H
#define PAKU_SERVER_STORAGE_JOURNAL_FOLD_H

#include "server/storage/journal_index.h"

enum fold_phase { FOLD_IDLE, FOLD_READING, FOLD_WRITING, FOLD_DELETING };

/* A zero-initialized struct is idle. */
struct journal_fold {
    enum fold_phase phase;
    int64_t first_row_id, next_row_id, end_row_id; /* in `input_journal`; the end is exclusive */
    struct journal_index index;
    const struct indexed_game *next_game; /* to be written */
};

/* Begins to fold all rows that exist now. */
void journal_fold_start(struct journal_fold *fold, struct database *db);

/* Does a few milliseconds of work, or more in proportion to appended_size, the number of bytes that
 * the journal gained since the previous step. Does nothing if fold is idle. */
void journal_fold_run_step(struct journal_fold *fold, struct database *db, size_t appended_size);

/* Replaces the game's segments with its merged record, which must include all its stored records.
 * Folds may be in progress, also in another process. */
void journal_fold_replace_segments(struct database *db, const struct indexed_game *game);

/* Makes fold idle. Call it if the transaction of a step has failed. */
void journal_fold_cancel(struct journal_fold *fold);

#endif
