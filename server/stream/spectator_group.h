/* Fans one game's stream out to its spectators, on its owner and on other servers alike.
 *
 * Spectators are served round-robin: each gets all the frames that it lacks, and moves to the back.
 * The sends of a large group therefore spread over several frames, and a busy server sends fewer,
 * larger batches. */
#ifndef PAKU_SERVER_STREAM_SPECTATOR_GROUP_H
#define PAKU_SERVER_STREAM_SPECTATOR_GROUP_H

#include "server/stream/client_output.h"

#include <sys/queue.h>

/* Embedded in a client's state. Initialize output, and zero the rest. */
struct spectator {
    struct client_output output;
    struct spectator_group *group; /* null while it watches nothing */
    uint32_t next_batch_frame;
    uint32_t stream_generation, status_generation; /* the group's, as of the last send */
    enum player_state player_state;                /* as last sent */
    int64_t last_served_ns;                        /* or when it left its group */
    TAILQ_ENTRY(spectator) list_entry;
};

/* The groups of one server that have something to send. Must not be moved. */
struct spectator_queue {
    struct core_context *context;
    TAILQ_HEAD(, spectator_group) pending_groups;
    size_t spectator_count;      /* in all groups */
    int64_t overloaded_until_ns; /* spectators have waited too long for their batches */
};

void spectator_queue_init(struct spectator_queue *queue, struct core_context *context);

/* Serves a few spectators of the next pending group. Returns true if more are pending. */
bool spectator_queue_flush(struct spectator_queue *queue);

/* The group sends nothing until it has been updated with a snapshot. */
struct spectator_group *spectator_group_new(struct spectator_queue *queue, const char *game_id);

/* Sends each spectator its last frames and the encoded final_message or, if that is empty, an error
 * that there is no such game. The queue then frees the group; do not use it after this call. */
void spectator_group_close(struct spectator_group *group, struct byte_span final_message);

/* Removes all spectators, and closes their connections. */
void spectator_group_disconnect(struct spectator_group *group);

/* Returns false if the update does not follow the previous one. A snapshot is needed then. */
bool spectator_group_apply_update(struct spectator_group *group,
                                  const struct stream_update *update);

/* Shows the game as paused until the next update. */
void spectator_group_mark_paused(struct spectator_group *group);

void spectator_group_add(struct spectator_group *group, struct spectator *spectator);
/* Does nothing if the spectator is in no group. */
void spectator_leave_group(struct spectator *spectator);

/* Returns null if the group is empty. */
struct spectator *spectator_group_get_first(const struct spectator_group *group);
unsigned spectator_group_get_size(const struct spectator_group *group);
bool spectator_group_has_snapshot(const struct spectator_group *group);
const char *spectator_group_get_game_id(const struct spectator_group *group);

/* Returns true if automatic spectating should switch to the best game: the current one has been
 * paused for a while, or is a bot's while the best one is not. */
bool spectator_should_switch_game(const struct spectator *spectator, bool is_best_game_by_bot);

#endif
