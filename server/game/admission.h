/* Decides whether the server has capacity for another game.
 *
 * Load is measured in the cost of an unwatched client-simulated game of the built-in machine. A
 * paused game has none. The capacity follows from the event loop's utilization at the load that was
 * running meanwhile, and is never far above a load that has been measured. */
#ifndef PAKU_SERVER_GAME_ADMISSION_H
#define PAKU_SERVER_GAME_ADMISSION_H

#include "common/base/error.h"
#include "common/machine/driver.h"

enum {
    MAX_LOAD = 72000,
    MAX_GAME_COUNT = 40000,
    /* Below this load, games are not what keeps the server busy. */
    MIN_CAPACITY = 6000,
};

enum load_state {
    LOAD_RUNNING,
    LOAD_STARTING, /* admitted, and waiting for storage */
    LOAD_WAITING,  /* for capacity */
    LOAD_STATE_COUNT,
};

/* One game's part of the load. Zero-initialized, it is none. */
struct load_charge {
    enum load_state state;
    unsigned load;
};

struct admission {
    size_t game_count;
    size_t waiting_count, starting_count; /* those of game_count in each of these states */
    unsigned loads[LOAD_STATE_COUNT];
    unsigned capacity;
    unsigned previous_estimate;            /* of the capacity, at the previous utilization sample */
    int64_t running_load_sum, frame_count; /* since that sample */
    bool is_overloaded; /* the event loop had no idle time, so messages may be waiting unread */
    uint64_t rejection_count;
};

void admission_init(struct admission *admission);

unsigned admission_compute_load(const struct machine_driver *driver, bool is_client_simulated);

/* Replaces *charge, and updates the totals. */
void admission_set_charge(struct admission *admission, struct load_charge *charge,
                          struct load_charge new_charge);

/* Fails if a new game with this load would exceed MAX_LOAD or MAX_GAME_COUNT. */
[[nodiscard]] bool admission_check_limits(struct admission *admission, unsigned load,
                                          struct error *error);
/* Returns true if a waiting game with this load may start now. */
bool admission_has_capacity(const struct admission *admission, unsigned load);
/* Counts a rejection, and sets error. */
void admission_reject_game(struct admission *admission, struct error *error);

/* Call it once per frame. */
void admission_record_frame(struct admission *admission);
/* Updates the capacity from the event loop's utilization, which excludes sends to spectators. */
void admission_set_utilization(struct admission *admission, unsigned utilization_permille);

static inline bool admission_is_busy(const struct admission *admission)
{
    return admission->loads[LOAD_RUNNING] > MIN_CAPACITY;
}

/* Returns true if there are so many games that abandoned ones should end early. */
bool admission_should_evict_games(const struct admission *admission);

#endif
