/* Writes checkpoints of live games. The final checkpoint also ranks the run and applies the
 * retention policy. Call the functions within a write transaction. */
#ifndef PAKU_SERVER_STORAGE_CHECKPOINT_WRITER_H
#define PAKU_SERVER_STORAGE_CHECKPOINT_WRITER_H

#include "server/storage/database.h"
#include "server/storage/input_journal.h"
#include "server/storage/storage_types.h"

struct checkpoint_writer {
    struct database *db;
    const struct machine_driver *drivers;
    int64_t asset_row_ids[MAX_DRIVERS]; /* rows of `arts`, in the order of drivers */
    struct retention_policy retention;
    int64_t worker_row_id;        /* the author of the checkpoints; 0 for this server */
    struct input_journal journal; /* see input_journal.h for the calls around checkpoints */
};

/* db and drivers must outlive the writer. Does not access the database. */
void checkpoint_writer_init(struct checkpoint_writer *writer, struct database *db,
                            const struct machine_driver *drivers,
                            const struct retention_policy *retention);

/* Stores the assets of each driver unless they are stored already. Call it before the first
 * checkpoint. */
void checkpoint_writer_store_assets(struct checkpoint_writer *writer);

/* Returns false if this server could not replay a game of this driver version. */
bool checkpoint_writer_has_driver(const struct checkpoint_writer *writer,
                                  const char *driver_version);

/* Idempotent. Sets the fields that checkpoint.h describes as set by storage. */
void checkpoint_writer_write(struct checkpoint_writer *writer, struct checkpoint *checkpoint);

/* Does nothing unless metadata->has_player_scores. */
void checkpoint_writer_write_player_scores(struct checkpoint_writer *writer, int64_t game_row_id,
                                           const struct game_metadata *metadata);

#endif
