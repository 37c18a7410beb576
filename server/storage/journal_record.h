/* A record of the input journal: a game's progress, and what its input and event tracks gained. */
#ifndef PAKU_SERVER_STORAGE_JOURNAL_RECORD_H
#define PAKU_SERVER_STORAGE_JOURNAL_RECORD_H

#include "server/storage/checkpoint.h"

/* The fields of the metadata and of the resume state that change during a game. */
struct saved_progress {
    int64_t saved_at, total_pause_ns, revision;
    uint32_t frame_count, score, level, pause_count;
    enum ranking_status ranking_status;
    bool is_bot, is_client_simulated, has_player_scores;
    uint32_t player_scores[2];
};

struct saved_progress saved_progress_from_state(const struct game_metadata *metadata,
                                                const struct resume_state *resume_state);
void saved_progress_copy_to_state(const struct saved_progress *progress,
                                  struct game_metadata *metadata,
                                  struct resume_state *resume_state);

/* The journal has the tracks that precede TRACK_FRAMES. */
enum { JOURNAL_TRACK_COUNT = TRACK_FRAMES };

/* The spans are borrowed. */
struct journal_record {
    struct byte_span game_id;
    struct saved_progress progress;
    uint32_t offsets[JOURNAL_TRACK_COUNT]; /* of each span in the game's complete track */
    struct byte_span tracks[JOURNAL_TRACK_COUNT];
};

struct journal_record journal_record_from_checkpoint(const struct checkpoint *checkpoint);

void journal_record_write(struct buffer *out, const struct journal_record *record);

/* Returns false at the end of the data, or after setting reader->has_failed. */
bool journal_record_read(struct byte_reader *reader, struct journal_record *record);

/* The concatenation of one game's records. A zero-initialized struct is empty. */
struct merged_record {
    bool has_records;
    struct saved_progress progress;
    uint32_t offsets[JOURNAL_TRACK_COUNT];
    struct chunk chunk; /* owned */
};

/* Add records in the order in which they were written. A record replaces everything from its
 * offsets on, so adding a sequence of records again has no effect. A record that would leave a gap
 * is ignored. */
void merged_record_add(struct merged_record *merged, const struct journal_record *record);

/* The result points into merged and game_id. */
struct journal_record merged_record_get(const struct merged_record *merged, const char *game_id);

#endif
