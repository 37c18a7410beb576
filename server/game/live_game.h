/* One game on the server: its state machine, its inputs and its pace. It knows nothing of
 * clients or of the database, and reports what happens as events.
 *
 *     PENDING -> RUNNING <-> PAUSED      A restored game goes from PENDING to PAUSED.
 *                   |          |
 *                   +-> ENDED <+ -> REMOVED
 *
 * A client-simulated game whose player is unreachable is PAUSED here, with pace.state PACE_SILENT,
 * although it may be running on the client. Its next report makes it RUNNING again.
 */
#ifndef PAKU_SERVER_GAME_LIVE_GAME_H
#define PAKU_SERVER_GAME_LIVE_GAME_H

#include "common/base/error.h"
#include "proto/api/player_name.h"
#include "proto/recording/input_queue.h"
#include "server/game/game_recording.h"
#include "server/game/pace_monitor.h"
#include "server/runtime/timestamp.h"

enum live_game_state {
    GAME_PENDING, /* waiting for its player to be authenticated */
    GAME_RUNNING,
    GAME_PAUSED,
    GAME_ENDED,   /* waiting for its result to be stored */
    GAME_REMOVED, /* ended and hidden by an admin command */
};

/* What advances the game. */
enum simulation_mode {
    SIMULATION_SERVER, /* the server's clock, with the player's queued inputs */
    SIMULATION_CLIENT, /* the player's input reports */
    SIMULATION_BOT,    /* the server's clock, with a server bot's queued inputs */
    SIMULATION_MATCH,  /* a match, which runs each frame itself */
};

enum live_game_event {
    GAME_EVENT_STATE_CHANGED,
    GAME_EVENT_FRAME,          /* the server's clock has run one frame */
    GAME_EVENT_CHUNK_FULL,     /* the next frame will overwrite the chunk */
    GAME_EVENT_STREAM_CHANGED, /* spectators have something new to see */
    GAME_EVENT_REPORT_APPLIED, /* the player awaits the status, and spectators the frames */
    GAME_EVENT_STATUS_CHANGED, /* the player and the spectators need the status */
    GAME_EVENT_DESYNC,         /* the client's state differed, so the server now simulates */
};

struct live_game;
typedef void live_game_event_cb(struct live_game *game, enum live_game_event event);

/* Read-only for other modules. The fields that each tick needs come first, up to pace. */
struct live_game {
    struct game_recording *recording;
    live_game_event_cb *on_event;
    enum live_game_state state;
    enum simulation_mode simulation;
    uint32_t last_frame;  /* at which the game ends; 0 for no limit */
    bool has_player_info; /* the player has sent PLAYER_INFO, so it plays through outages */
    bool is_in_match;     /* it cannot be paused or rejoined, and its match bears its load */
    uint32_t level_count; /* whose clearing ends the game; 0 for no limit */
    struct input_queue *pending_inputs; /* null until the first input is queued */
    struct pace_monitor pace;
    int64_t keepalive_deadline_ns; /* applies to a player without PLAYER_INFO */

    struct player_name name;
    struct digest token_digest; /* zero for a server bot, and once revoked */
    bool is_server_bot;
    uint32_t epoch;   /* changes when the game is restored */
    int64_t revision; /* as in struct resume_state */
};

struct live_game_options {
    const struct machine_driver *driver;
    struct game_config config;
    struct player_name name;
    struct digest token_digest;
    enum simulation_mode simulation;
    bool is_bot;
    uint32_t last_frame;
    /* For the games of a match: */
    bool is_in_match, is_server_bot;
    uint32_t level_count;
};

/* Creates a PENDING game, and runs its first frame so that there is something to display. */
void live_game_init(struct live_game *game, const struct live_game_options *options,
                    live_game_event_cb *on_event, struct timestamp now);

/* Creates a PENDING game from the recording that game_recording_restore() has returned for
 * interrupted, and takes ownership of it. */
void live_game_restore(struct live_game *game, struct game_recording *recording,
                       const struct interrupted_game *interrupted, live_game_event_cb *on_event,
                       struct timestamp now);

void live_game_free(struct live_game *game);

/* Describes the player that is about to be attached. info is null if it sent no PLAYER_INFO. A game
 * that a bot has played remains a bot's game. */
void live_game_set_player_info(struct live_game *game, const struct player_info *info);

/* Leaves PENDING. In a match, now_ns is the end of the countdown. */
void live_game_start(struct live_game *game, int64_t now_ns);

/* For an attempt in a tournament. Call it after live_game_start(). */
void live_game_limit_pauses(struct live_game *game, uint32_t max_pause_count);

/* These do nothing in a state where they do not apply. */
void live_game_pause(struct live_game *game, int64_t now_ns);
/* The player has become unreachable. */
void live_game_interrupt(struct live_game *game, int64_t now_ns);
void live_game_resume(struct live_game *game, bool allow_unranked, int64_t now_ns);
void live_game_end(struct live_game *game, struct timestamp now);
/* Returns true if the game is over, or has reached last_frame or level_count. */
bool live_game_is_finished(const struct live_game *game);
void live_game_end_if_finished(struct live_game *game, struct timestamp now);
/* Ends a game whose player left before it started. It is stored as practice. */
void live_game_abandon(struct live_game *game, struct timestamp now);
void live_game_remove(struct live_game *game, struct timestamp now);
void live_game_revoke_token(struct live_game *game, struct timestamp now);

void live_game_rename(struct live_game *game, const struct player_name *name);

/* Discards the queued inputs of the previous connection. A client that cannot continue the
 * simulation from the server's frame count gets server-side simulation. Pauses the game, unless
 * the client may have played on. */
void live_game_prepare_rejoin(struct live_game *game, const struct rejoin_request *request,
                              int64_t now_ns);

/* An input is ignored in a client-simulated game, and a report in any other: either may have been
 * sent before a desync. */
[[nodiscard]] bool live_game_queue_input(struct live_game *game, struct timed_input input,
                                         struct error *error);
[[nodiscard]] bool live_game_apply_report(struct live_game *game, const struct input_report *report,
                                          uint32_t round_trip_ms, struct timestamp now,
                                          struct error *error);

/* Runs the next frame of a RUNNING game that is not client-simulated. */
void live_game_run_frame(struct live_game *game, struct timestamp now);
/* Runs the next frame of an active SIMULATION_MATCH game. */
void live_game_run_match_frame(struct live_game *game, machine_input input, struct timestamp now);

/* Records a message from the player. In a client-simulated game only reports count. */
void live_game_record_activity(struct live_game *game, int64_t now_ns);
/* Returns when to call live_game_handle_deadline(), or INT64_MAX. Only a call that emits an event
 * can make it earlier. */
int64_t live_game_get_deadline_ns(const struct live_game *game);
/* Interrupts a RUNNING game whose player has timed out. An early call is harmless. */
void live_game_handle_deadline(struct live_game *game, bool is_server_overloaded,
                               struct timestamp now);
/* Call it before passing on a message that an overloaded server may have read late. */
void live_game_compensate_overload(struct live_game *game, int64_t now_ns);
void live_game_compensate_stall(struct live_game *game, int64_t stall_ns, int64_t now_ns);

/* These fill the fields on pauses, ranking and timing: for spectators, and for the player. */
struct live_game_status live_game_get_status(const struct live_game *game, int64_t now_ns);
struct live_game_status live_game_get_player_status(const struct live_game *game, int64_t now_ns);

/* Returns the type of the message that carries the player's status. */
static inline enum message_type live_game_get_status_message_type(const struct live_game *game)
{
    return game->has_player_info ? MESSAGE_PROGRESS : MESSAGE_STATE;
}

struct resume_state live_game_get_resume_state(const struct live_game *game);

static inline const struct game_metadata *live_game_get_metadata(const struct live_game *game)
{
    return game_recording_get_metadata(game->recording);
}

static inline bool live_game_is_active(const struct live_game *game)
{
    return game->state == GAME_RUNNING || game->state == GAME_PAUSED;
}

/* Returns true if losing its connection would not interrupt the player of a solo game. */
static inline bool live_game_can_move(const struct live_game *game)
{
    return game->state != GAME_RUNNING ||
           (game->simulation == SIMULATION_CLIENT && game->has_player_info);
}

#endif
