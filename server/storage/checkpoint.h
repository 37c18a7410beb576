/* An increment of a live game to be stored, and the stored state from which a game is restored. */
#ifndef PAKU_SERVER_STORAGE_CHECKPOINT_H
#define PAKU_SERVER_STORAGE_CHECKPOINT_H

#include "common/base/error.h"
#include "proto/api/token.h"
#include "proto/format/chunk.h"
#include "proto/format/game_metadata.h"

#include <stdlib.h>
#include <sys/queue.h>

/* Which tracks a checkpoint has depends on its type and on has_frames. */
enum checkpoint_type {
    /* What the tracks have gained since the previous checkpoint. It does not fetch
     * intervention or the name. */
    CHECKPOINT_JOURNAL,
    /* A full chunk, from its first frame. Only with has_frames. */
    CHECKPOINT_CHUNK,
    /* With has_frames, the last chunk from its first frame. Otherwise the complete input and event
     * tracks. The latter form also ends an interrupted game of any machine that cannot be resumed:
     * its stored frames are kept if they are complete. */
    CHECKPOINT_RESULT,
    /* No tracks; it only fetches intervention and the name. */
    CHECKPOINT_STATUS_QUERY,
    /* No tracks; it registers opening_digest. Queue it as soon as the opening is complete, because
     * the order of these checkpoints decides which of two games is the copy. */
    CHECKPOINT_OPENING,
};

/* What a game needs, besides its inputs, to resume after a restart. */
struct resume_state {
    struct digest token_digest;
    uint32_t last_frame; /* at which the game ends; 0 for no limit */
    bool is_client_simulated;
    int64_t total_pause_ns;
    bool has_pause_limit; /* of its tournament; storage sets these two, and does not store them */
    uint32_t max_pause_count;
    /* Of the key that its owner claimed to adopt it; 0 for a game that has never moved. Storage
     * rejects a checkpoint with any other revision than the latest. */
    int64_t revision;
};

/* What has been done to a game, other than by its server, since its previous checkpoint. */
enum game_intervention {
    INTERVENTION_NONE,
    INTERVENTION_TOKEN_REVOKED, /* these two by an admin command */
    INTERVENTION_REMOVED,
    INTERVENTION_SUPERSEDED, /* its worker was down, and it has been adopted or ended */
};

struct checkpoint {
    enum checkpoint_type type;
    bool is_first; /* only the first may create the game's row, so a deleted game stays deleted */
    bool is_server_bot;
    bool has_frames; /* false for the built-in machine, whose frames are encoded on demand */
    /* For CHECKPOINT_JOURNAL without has_frames: the sizes of the game's complete input and event
     * tracks before this increment. */
    uint32_t input_offset, event_offset;
    uint64_t opening_digest; /* for CHECKPOINT_OPENING; see opening.h */
    /* ended_at is the time of the checkpoint. Storage sets name to the player's current name, and
     * sets is_bot in the result of a copy. */
    struct game_metadata metadata;
    struct resume_state resume_state;
    struct chunk chunk;                  /* owned; its tracks end at metadata.frame_count */
    enum game_intervention intervention; /* set by storage */
    struct error *ban_notice; /* set by storage if a ban has removed the game; owned; may be null */
    char original_id[ID_SIZE]; /* set by storage in the result of a copy; otherwise empty */
    STAILQ_ENTRY(checkpoint) list_entry;
};

STAILQ_HEAD(checkpoint_list, checkpoint);

/* Storage sets nothing in the other types that their game needs. */
static inline bool checkpoint_has_outcome(const struct checkpoint *checkpoint)
{
    return checkpoint->type != CHECKPOINT_JOURNAL && checkpoint->type != CHECKPOINT_OPENING;
}

/* Returns true if it is stored as a record of the input journal. */
static inline bool checkpoint_is_journal_record(const struct checkpoint *checkpoint)
{
    return checkpoint->type == CHECKPOINT_JOURNAL && !checkpoint->has_frames;
}

/* checkpoint may be null. */
static inline void checkpoint_free(struct checkpoint *checkpoint)
{
    if (checkpoint) {
        chunk_free(&checkpoint->chunk);
        free(checkpoint->ban_notice);
        free(checkpoint);
    }
}

/* Leaves the list empty. */
static inline void checkpoint_list_free(struct checkpoint_list *checkpoints)
{
    for (struct checkpoint *checkpoint; (checkpoint = STAILQ_FIRST(checkpoints));) {
        STAILQ_REMOVE_HEAD(checkpoints, list_entry);
        checkpoint_free(checkpoint);
    }
}

/* A game that was live when its server stopped, as of its last checkpoint. */
struct interrupted_game {
    struct game_metadata metadata;
    struct resume_state resume_state;
    struct buffer inputs, events; /* the tracks from frame 1 */
};

static inline void interrupted_game_free(struct interrupted_game *game)
{
    buffer_free(&game->inputs);
    buffer_free(&game->events);
}

#endif
