/* The inputs and the states of one versus round: the state that the server has confirmed, and the
 * one predicted from it. A role is predicted to keep its latest known input.
 *
 * The confirmed state is the only snapshot. A rollback resimulates from it. */
#ifndef PAKU_CLIENT_CORE_ROOM_VERSUS_PREDICTION_H
#define PAKU_CLIENT_CORE_ROOM_VERSUS_PREDICTION_H

#include "common/machine/versus/versus.h"
#include "proto/message/room_message.h"

struct role_input {
    uint32_t frame;
    uint32_t input; /* an enum direction, or CONTROL_AI */
};

/* One role's input changes, in frame order: the server's, and then the local ones that it has not
 * relayed yet. */
struct role_input_log {
    struct buffer changes; /* of struct role_input */
    uint32_t relayed_count;
};

/* A position in the round. */
struct versus_cursor {
    struct versus_state state;
    uint32_t applied_counts[MAX_VERSUS_PLAYERS]; /* of each role's changes */
    bool has_ended;
};

/* Read-only for other modules. */
struct versus_prediction {
    const struct builtin_driver *driver;
    struct role_input_log logs[MAX_VERSUS_PLAYERS];
    struct versus_cursor confirmed;
    struct versus_cursor predicted; /* may also be behind `confirmed`, and is then exact */
    bool needs_rollback;
    /* The first predicted frame with an unconfirmed decisive event, or 0; and the frame before. */
    uint32_t event_frame;
    struct versus_cursor before_event;
};

/* Runs frame 1, in which the AI steers every ghost. driver must outlive the prediction. */
void versus_prediction_init(struct versus_prediction *prediction,
                            const struct builtin_driver *driver,
                            const struct machine_settings *settings);
void versus_prediction_free(struct versus_prediction *prediction);

/* Returns the role's last change, which may be in the future. */
struct role_input versus_prediction_get_last_input(const struct versus_prediction *prediction,
                                                   unsigned role);
/* Adds an input that is about to be sent. It must be later than the role's last change, and than
 * the confirmed and predicted frames. */
void versus_prediction_add_local_input(struct versus_prediction *prediction, unsigned role,
                                       struct role_input input);
/* Discards the role's local inputs that the server has not relayed. */
void versus_prediction_discard_local_inputs(struct versus_prediction *prediction, unsigned role);

/* Adds a change that the server has relayed, which may acknowledge the role's oldest local input.
 * Fails unless it is later than the role's previous one, and than the confirmed frame. */
[[nodiscard]] bool versus_prediction_add_relayed_input(struct versus_prediction *prediction,
                                                       unsigned role, struct role_input input,
                                                       struct error *error);

typedef void versus_frame_cb(void *user_data, const struct versus_state *state);

/* Advances the confirmed state, and passes each new one to on_frame, which may be null. Frame 1 is
 * passed with frame 2. Fails if the result differs from the server's. */
[[nodiscard]] bool versus_prediction_confirm(struct versus_prediction *prediction,
                                             const struct game_confirmation *confirmation,
                                             versus_frame_cb *on_frame, void *user_data,
                                             struct error *error);

/* Resimulates the predicted frames, if their inputs have changed. */
void versus_prediction_roll_back(struct versus_prediction *prediction);
/* Predicts one more frame. predicted.has_ended must be false. */
void versus_prediction_run_frame(struct versus_prediction *prediction);

/* Returns the latest predicted position that has no unconfirmed decisive event. */
static inline const struct versus_cursor *
versus_prediction_get_visible(const struct versus_prediction *prediction)
{
    return prediction->event_frame ? &prediction->before_event : &prediction->predicted;
}

static inline uint32_t versus_cursor_get_frame(const struct versus_cursor *cursor)
{
    return cursor->state.game.frame_number;
}

#endif
