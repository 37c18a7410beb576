/* The journal of the games that store no frames. Each batch appends one row with the records of
 * all its games, so a record costs no lookup, and the disk is written sequentially. */
#ifndef PAKU_SERVER_STORAGE_INPUT_JOURNAL_H
#define PAKU_SERVER_STORAGE_INPUT_JOURNAL_H

#include "server/storage/journal_fold.h"

/* A zero-initialized struct is valid. Its first row starts a fold of the previous server's rows. */
struct input_journal {
    struct buffer records; /* of the current batch */
    size_t appended_size;  /* in the current transaction */
    bool has_deleted_games;
    int64_t saved_at;        /* of the latest record, in Unix seconds */
    int64_t fold_started_at; /* the value of saved_at when the latest fold started */
    size_t unfolded_size;    /* bytes appended since then */
    struct journal_fold fold;
};

/* Call it at the start of each transaction that appends records. */
void input_journal_begin(struct input_journal *journal, struct database *db);

/* Ignores the record of a game that was deleted. */
void input_journal_append(struct input_journal *journal, struct database *db,
                          const struct journal_record *record);

/* Writes the appended records, which are those of one server. */
void input_journal_write_row(struct input_journal *journal, struct database *db,
                             int64_t worker_row_id);

/* Call it before the transaction commits. */
void input_journal_advance_fold(struct input_journal *journal, struct database *db);

/* Call it after a transaction has failed. */
void input_journal_roll_back(struct input_journal *journal);

void input_journal_free(struct input_journal *journal);

/* These add stored records to the games of index. Call them in this order. */
void input_journal_read_segments(struct database *db, struct journal_index *index);
void input_journal_read_rows(struct database *db, struct journal_index *index,
                             int64_t worker_row_id);

#endif
