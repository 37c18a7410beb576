#include "server/game/admission.h"

enum {
    CLIENT_SIMULATED_MESSAGE_LOAD = 1,
    SERVER_SIMULATED_MESSAGE_LOAD = 24,
    /* Of a game whose frames are rendered and encoded, for each unit of its driver's frame_cost. */
    FRAME_LOAD = 6,
    /* Cost grows faster than load once the games outgrow the CPU's cache, so an estimate is trusted
     * only up to this multiple of the load from which it was made. */
    MAX_GROWTH_FACTOR = 2,
    TARGET_UTILIZATION_PERMILLE = 850,
    OVERLOAD_PERMILLE = 980,
};

void admission_init(struct admission *admission)
{
    *admission = (struct admission){.capacity = MIN_CAPACITY, .previous_estimate = MAX_LOAD};
}

unsigned admission_compute_load(const struct machine_driver *driver, bool is_client_simulated)
{
    const unsigned frame_load = driver->frame_cost * FRAME_LOAD;

    if (!is_client_simulated) {
        return frame_load + SERVER_SIMULATED_MESSAGE_LOAD;
    }
    return (driver->rom_set ? frame_load : 0) + CLIENT_SIMULATED_MESSAGE_LOAD;
}

void admission_set_charge(struct admission *admission, struct load_charge *charge,
                          struct load_charge new_charge)
{
    admission->loads[charge->state] -= charge->load;
    admission->loads[new_charge.state] += new_charge.load;
    admission->waiting_count -= charge->state == LOAD_WAITING;
    admission->waiting_count += new_charge.state == LOAD_WAITING;
    admission->starting_count -= charge->state == LOAD_STARTING;
    admission->starting_count += new_charge.state == LOAD_STARTING;
    *charge = new_charge;
}

static unsigned get_admitted_load(const struct admission *admission)
{
    return admission->loads[LOAD_STARTING] + admission->loads[LOAD_RUNNING];
}

void admission_reject_game(struct admission *admission, struct error *error)
{
    admission->rejection_count++;
    error_set(error, ERROR_UNAVAILABLE, "the server is full, with %zu games",
              admission->game_count - admission->waiting_count);
}

bool admission_check_limits(struct admission *admission, unsigned load, struct error *error)
{
    if (get_admitted_load(admission) + admission->loads[LOAD_WAITING] + load > MAX_LOAD ||
        admission->game_count >= MAX_GAME_COUNT) {
        admission_reject_game(admission, error);
        return false;
    }
    return true;
}

bool admission_has_capacity(const struct admission *admission, unsigned load)
{
    return get_admitted_load(admission) + load <= admission->capacity;
}

void admission_record_frame(struct admission *admission)
{
    admission->running_load_sum += admission->loads[LOAD_RUNNING];
    admission->frame_count++;
}

/* The lower of the last two estimates counts, because admitting a game cannot be undone, whereas a
 * start that a bad sample holds back only waits for the next ones. */
void admission_set_utilization(struct admission *admission, unsigned utilization_permille)
{
    const int64_t mean_load = admission->frame_count > 0
                                  ? admission->running_load_sum / admission->frame_count
                                  : admission->loads[LOAD_RUNNING];
    int64_t estimate = MAX_LOAD;

    if (utilization_permille >= TARGET_UTILIZATION_PERMILLE / 4) {
        estimate =
            min_i64(mean_load * TARGET_UTILIZATION_PERMILLE / utilization_permille, MAX_LOAD);
    }
    admission->capacity = (unsigned)max_i64(
        min_i64(min_i64(estimate, admission->previous_estimate), MAX_GROWTH_FACTOR * mean_load),
        MIN_CAPACITY);
    admission->previous_estimate = (unsigned)estimate;
    admission->running_load_sum = admission->frame_count = 0;
    admission->is_overloaded = utilization_permille >= OVERLOAD_PERMILLE;
}

bool admission_should_evict_games(const struct admission *admission)
{
    return admission->game_count > MAX_GAME_COUNT / 2;
}
