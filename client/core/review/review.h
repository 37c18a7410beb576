/* Reviews a run of the built-in game: why each death happened and how it could have been avoided,
 * what each level lost, and the danger over time. It works in short slices, so that a front end
 * stays responsive and can show progress. */
#ifndef PAKU_CLIENT_CORE_REVIEW_REVIEW_H
#define PAKU_CLIENT_CORE_REVIEW_REVIEW_H

#include "client/core/review/danger.h"
#include "client/core/review/death_cause.h"
#include "client/core/review/escape_finder.h"
#include "client/core/review/level_losses.h"
#include "client/core/timeline/game_history.h"

#include <string.h>

struct reviewed_death {
    uint32_t frame; /* in which Pac-Man was caught */
    uint32_t level;
    uint32_t first_reviewed_frame; /* where the life starts, or ESCAPE_LOOKBACK_FRAMES earlier */
    struct death_cause cause;
    struct death_escapes escapes;
};

enum review_state { REVIEW_RUNNING, REVIEW_FINISHED, REVIEW_FAILED };

struct review;

/* Returns true for a solo game of this version of the built-in machine. */
static inline bool review_is_supported(const struct game_metadata *run)
{
    return strcmp(run->driver_version, BUILTIN_DRIVER_VERSION) == 0;
}

/* history must cover the whole run. It and driver must outlive the review. Returns null if the run
 * is not supported. */
[[nodiscard]] struct review *review_new(const struct builtin_driver *driver,
                                        const struct game_metadata *metadata,
                                        const struct game_history *history, struct error *error);
/* Accepts null. */
void review_free(struct review *review);

/* Reviews up to the next death, or about five minutes of the run. Call it until the result is not
 * REVIEW_RUNNING. It fails if the inputs do not reproduce the run. */
[[nodiscard]] enum review_state review_advance(struct review *review, struct error *error);

/* The following cover the frames that have been reviewed. */

unsigned review_get_progress_percent(const struct review *review);
size_t review_get_death_count(const struct review *review);
/* The result is valid until the next call of review_advance(). */
const struct reviewed_death *review_get_death(const struct review *review, size_t death_index);
/* split_index refers to the history. */
const struct level_losses *review_get_losses(const struct review *review, size_t split_index);
const struct danger_series *review_get_danger(const struct review *review);
/* As in struct game_history, which lacks it while its timeline's scan is pending. */
uint32_t review_get_game_over_frame(const struct review *review);

/* Appends a route that equals the run before the escape, and then follows the escape. */
void review_write_escape_route(const struct review *review, const struct escape *escape,
                               struct buffer *out);

#endif
