/* The inputs, events and level splits of a game, from its first frame without gaps. */
#ifndef PAKU_CLIENT_CORE_TIMELINE_GAME_HISTORY_H
#define PAKU_CLIENT_CORE_TIMELINE_GAME_HISTORY_H

#include "proto/format/level_time.h"
#include "proto/format/replay.h"
#include "proto/recording/event_detector.h"

#include <utarray.h>

/* The statistics of one level. */
struct split {
    uint32_t level;
    uint32_t first_frame;
    uint32_t frame_count; /* to the last dot; if not cleared, to the end of play on it */
    uint32_t first_score, points;
    uint32_t death_count, ghost_count, fruit_count;
    uint32_t last_death_frame, last_death_score;
    bool is_cleared;
};

struct game_history {
    struct buffer inputs; /* one direction per frame, so its size is the number of frames covered */
    UT_array events;      /* of struct event, in frame order */
    UT_array splits;      /* of struct split; read them with game_history_get_split() */
    uint32_t score;
    uint32_t game_over_frame;     /* the first frame of the final game-over screen; 0 if none */
    struct level_time level_time; /* of the last split */
    struct event_detector event_detector;
};

/* These two overwrite *history. */
void game_history_init(struct game_history *history);
void game_history_load_replay(struct game_history *history, const struct replay *replay);
/* Also accepts a zero-initialized history. */
void game_history_free(struct game_history *history);

/* The event track has no game-over event. After loading a replay that has no frames, pass the phase
 * of each frame from the scan start to its end to game_over_frame_update(). */
uint32_t game_history_get_game_over_scan_start(uint32_t frame_count);
void game_over_frame_update(uint32_t *game_over_frame, uint32_t frame_number, enum phase phase);

/* `frame` must directly follow the last frame covered. */
void game_history_append_frame(struct game_history *history, const struct frame *frame);

/* Replaces *history with the first frame_count frames of `source`, which may be the same object.
 * last_frame is the last of those frames. */
void game_history_copy_prefix(struct game_history *history, const struct game_history *source,
                              uint32_t frame_count, const struct frame *last_frame);

static inline size_t game_history_get_event_count(const struct game_history *history)
{
    return utarray_len(&history->events);
}

static inline size_t game_history_get_split_count(const struct game_history *history)
{
    return utarray_len(&history->splits);
}

/* `index` must be less than the respective count. */
const struct event *game_history_get_event(const struct game_history *history, size_t index);
struct split game_history_get_split(const struct game_history *history, size_t index);

/* Returns the number of levels that start at or before frame_number. */
size_t game_history_count_started_splits(const struct game_history *history, uint32_t frame_number);

/* Finds the frames of `level`, from its READY! banner through the delay after its last dot. Returns
 * false if the game does not include that level. */
[[nodiscard]] bool game_history_find_level(const struct game_history *history, uint32_t level,
                                           uint32_t *first_frame, uint32_t *last_frame);

#endif
