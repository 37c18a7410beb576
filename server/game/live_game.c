#include "server/game/live_game.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "proto/match/match_rules.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

/* A client without PLAYER_INFO pauses after PEER_TIMEOUT_NS without a message. The response to its
 * first report can take longer than that. */
static constexpr int64_t KEEPALIVE_INTERVAL_NS = PEER_TIMEOUT_NS / 4;

static const bool IS_TRANSITION_ALLOWED[][GAME_REMOVED + 1] = {
    [GAME_PENDING] = {[GAME_RUNNING] = true, [GAME_PAUSED] = true},
    [GAME_RUNNING] = {[GAME_PAUSED] = true, [GAME_ENDED] = true},
    [GAME_PAUSED] = {[GAME_RUNNING] = true, [GAME_ENDED] = true},
    [GAME_ENDED] = {[GAME_REMOVED] = true},
    [GAME_REMOVED] = {},
};

static struct game_metadata *get_metadata(struct live_game *game)
{
    return game_recording_get_metadata(game->recording);
}

/* Does nothing if the transition is not allowed. */
static void set_state(struct live_game *game, enum live_game_state state)
{
    if (IS_TRANSITION_ALLOWED[game->state][state]) {
        game->state = state;
        game->on_event(game, GAME_EVENT_STATE_CHANGED);
    }
}

void live_game_init(struct live_game *game, const struct live_game_options *options,
                    live_game_event_cb *on_event, struct timestamp now)
{
    *game = (struct live_game){.recording = game_recording_new(options->driver, &options->config),
                               .on_event = on_event,
                               .simulation = options->simulation,
                               .last_frame = options->last_frame,
                               .has_player_info = options->is_in_match,
                               .is_in_match = options->is_in_match,
                               .level_count = options->level_count,
                               .is_server_bot =
                                   options->is_server_bot || options->simulation == SIMULATION_BOT,
                               .name = options->name,
                               .token_digest = options->token_digest};
    struct game_metadata *metadata = get_metadata(game);

    generate_random_id(metadata->id, ID_LENGTH + 1);
    STRING_COPY(metadata->name, options->name.text);
    metadata->is_bot = options->is_bot;
    metadata->started_at = now.unix_seconds;
    metadata->ranking_status =
        game_config_is_ranked(&options->config) ? RANKING_RANKED : RANKING_PRACTICE;
    if (machine_driver_is_versus(options->driver)) {
        metadata->ranking_status = RANKING_EXHIBITION;
    }
    game_recording_run_frame(game->recording, DIR_NONE);
}

void live_game_restore(struct live_game *game, struct game_recording *recording,
                       const struct interrupted_game *interrupted, live_game_event_cb *on_event,
                       struct timestamp now)
{
    const struct resume_state *resume_state = &interrupted->resume_state;

    *game = (struct live_game){.recording = recording,
                               .on_event = on_event,
                               .simulation = resume_state->is_client_simulated ? SIMULATION_CLIENT
                                                                               : SIMULATION_SERVER,
                               .last_frame = resume_state->last_frame,
                               .name = player_name_from_string(interrupted->metadata.name),
                               .token_digest = resume_state->token_digest,
                               .epoch = randombytes_random() | 1,
                               .revision = resume_state->revision};
    pace_monitor_restore(&game->pace, get_metadata(game), resume_state,
                         now.unix_seconds - interrupted->metadata.ended_at, now.monotonic_ns);
}

void live_game_free(struct live_game *game)
{
    game_recording_free(game->recording);
    free(game->pending_inputs);
}

void live_game_set_player_info(struct live_game *game, const struct player_info *info)
{
    game->has_player_info = info != nullptr;
    get_metadata(game)->is_bot |= info && info->is_bot;
}

void live_game_start(struct live_game *game, int64_t now_ns)
{
    const bool is_restored = game->epoch != 0;

    if (!is_restored) {
        pace_monitor_start(&game->pace, get_metadata(game), game->simulation == SIMULATION_CLIENT,
                           now_ns);
    }
    if (game->is_in_match) {
        pace_monitor_use_match_clock(&game->pace);
    }
    game->keepalive_deadline_ns = now_ns + KEEPALIVE_INTERVAL_NS;
    set_state(game, is_restored ? GAME_PAUSED : GAME_RUNNING);
}

void live_game_limit_pauses(struct live_game *game, uint32_t max_pause_count)
{
    pace_monitor_limit_pauses(&game->pace, max_pause_count);
}

void live_game_pause(struct live_game *game, int64_t now_ns)
{
    if (!live_game_is_active(game) || game->pace.state == PACE_PAUSED) {
        return;
    }
    pace_monitor_pause(&game->pace, now_ns);
    if (game->state == GAME_RUNNING) {
        set_state(game, GAME_PAUSED);
    } else {
        game->on_event(game, GAME_EVENT_STATUS_CHANGED);
    }
}

void live_game_interrupt(struct live_game *game, int64_t now_ns)
{
    if (game->state == GAME_RUNNING) {
        pace_monitor_mark_silent(&game->pace, now_ns);
        set_state(game, GAME_PAUSED);
    }
}

void live_game_resume(struct live_game *game, bool allow_unranked, int64_t now_ns)
{
    if (game->state == GAME_PAUSED) {
        if (game->pace.state == PACE_SILENT) {
            pace_monitor_pause(&game->pace, now_ns);
        }
        if (pace_monitor_resume(&game->pace, allow_unranked, game->has_player_info, now_ns)) {
            set_state(game, GAME_RUNNING);
        }
    }
    game->on_event(game, GAME_EVENT_STATUS_CHANGED);
}

void live_game_end(struct live_game *game, struct timestamp now)
{
    if (live_game_is_active(game)) {
        get_metadata(game)->ended_at = now.unix_seconds;
        set_state(game, GAME_ENDED);
    }
}

bool live_game_is_finished(const struct live_game *game)
{
    return game_recording_is_finished(game->recording) ||
           live_game_get_metadata(game)->frame_count == game->last_frame ||
           (game->level_count > 0 &&
            race_has_cleared_levels(game->level_count,
                                    &game_recording_get_machine(game->recording)->builtin));
}

void live_game_end_if_finished(struct live_game *game, struct timestamp now)
{
    if (live_game_is_finished(game)) {
        live_game_end(game, now);
    }
}

void live_game_abandon(struct live_game *game, struct timestamp now)
{
    get_metadata(game)->ranking_status = RANKING_PRACTICE;
    live_game_end(game, now);
}

void live_game_remove(struct live_game *game, struct timestamp now)
{
    live_game_end(game, now);
    set_state(game, GAME_REMOVED);
}

void live_game_revoke_token(struct live_game *game, struct timestamp now)
{
    game->token_digest = (struct digest){};
    live_game_end(game, now);
}

void live_game_rename(struct live_game *game, const struct player_name *name)
{
    game->name = *name;
    STRING_COPY(get_metadata(game)->name, name->text);
    game->on_event(game, GAME_EVENT_STREAM_CHANGED);
}

static bool can_continue_simulation(const struct live_game *game,
                                    const struct rejoin_request *request)
{
    return strcmp(request->driver_version, game_recording_get_driver(game->recording)->version) ==
               0 &&
           request->frame_count >= live_game_get_metadata(game)->frame_count;
}

void live_game_prepare_rejoin(struct live_game *game, const struct rejoin_request *request,
                              int64_t now_ns)
{
    if (!live_game_is_active(game)) {
        game->simulation =
            can_continue_simulation(game, request) ? game->simulation : SIMULATION_SERVER;
        return;
    }
    live_game_interrupt(game, now_ns);
    if (game->simulation == SIMULATION_CLIENT && !can_continue_simulation(game, request)) {
        pace_monitor_discard_backlog(&game->pace, now_ns);
        game->simulation = SIMULATION_SERVER;
        game->on_event(game, GAME_EVENT_STATUS_CHANGED);
    } else if (game->simulation != SIMULATION_CLIENT || !game->has_player_info) {
        live_game_pause(game, now_ns);
    }
    if (game->pending_inputs) {
        game->pending_inputs->input_count = 0;
    }
}

bool live_game_queue_input(struct live_game *game, struct timed_input input, struct error *error)
{
    if (game->simulation == SIMULATION_CLIENT) {
        return true;
    }
    if (!game->pending_inputs) {
        game->pending_inputs = xcalloc(sizeof *game->pending_inputs);
    }
    if (!input_queue_push(game->pending_inputs, input)) {
        return FAIL(error, ERROR_LIMIT_EXCEEDED, "more than %d inputs are waiting",
                    MAX_PENDING_INPUTS);
    }
    return true;
}

static void emit_event_if_chunk_full(struct live_game *game)
{
    if (game_recording_is_chunk_full(game->recording)) {
        game->on_event(game, GAME_EVENT_CHUNK_FULL);
    }
}

bool live_game_apply_report(struct live_game *game, const struct input_report *report,
                            uint32_t round_trip_ms, struct timestamp now, struct error *error)
{
    const uint32_t expected_frame = get_metadata(game)->frame_count + 1;

    if (game->simulation != SIMULATION_CLIENT) {
        return true;
    }
    if (report->first_frame != expected_frame) {
        return FAIL(error, ERROR_PROTOCOL, "a report begins at frame %u, and the next frame is %u",
                    report->first_frame, expected_frame);
    }
    if (!pace_monitor_is_report_allowed(&game->pace, report->frame_inputs.size, now.monotonic_ns)) {
        return FAIL(error, ERROR_PROTOCOL, "input reports exceed twice real time");
    }
    for (size_t i = 0; i < report->frame_inputs.size && !live_game_is_finished(game); i++) {
        game_recording_run_frame(game->recording, report->frame_inputs.data[i]);
        emit_event_if_chunk_full(game);
    }
    pace_monitor_record_report(&game->pace, report->frame_inputs.size, round_trip_ms,
                               now.monotonic_ns);
    if (game->pace.state == PACE_RUNNING) {
        set_state(game, GAME_RUNNING);
    }
    game->on_event(game, GAME_EVENT_REPORT_APPLIED);
    live_game_end_if_finished(game, now);
    if (live_game_is_active(game) && report->state_hash &&
        report->state_hash != game_recording_hash_state(game->recording)) {
        game->simulation = SIMULATION_SERVER;
        pace_monitor_switch_to_server_simulation(&game->pace, now.monotonic_ns);
        game->on_event(game, GAME_EVENT_DESYNC);
    }
    return true;
}

void live_game_run_match_frame(struct live_game *game, machine_input input, struct timestamp now)
{
    game_recording_run_frame(game->recording, input);
    game->on_event(game, GAME_EVENT_FRAME);
    emit_event_if_chunk_full(game);
    live_game_end_if_finished(game, now);
}

void live_game_run_frame(struct live_game *game, struct timestamp now)
{
    enum direction input = game_recording_get_last_input(game->recording);

    if (game->pending_inputs) {
        input = input_queue_pop(game->pending_inputs, get_metadata(game)->frame_count + 1, input);
    }
    live_game_run_match_frame(game, input, now);
}

void live_game_record_activity(struct live_game *game, int64_t now_ns)
{
    if (game->simulation != SIMULATION_CLIENT) {
        pace_monitor_record_activity(&game->pace, now_ns);
    }
}

static bool needs_keepalive(const struct live_game *game)
{
    return game->simulation == SIMULATION_CLIENT && !game->has_player_info &&
           !game->pace.has_origin;
}

int64_t live_game_get_deadline_ns(const struct live_game *game)
{
    if (game->state != GAME_RUNNING || game->simulation == SIMULATION_BOT ||
        game->simulation == SIMULATION_MATCH) {
        return INT64_MAX;
    }
    return min_i64(pace_monitor_get_timeout_ns(&game->pace),
                   needs_keepalive(game) ? game->keepalive_deadline_ns : INT64_MAX);
}

void live_game_handle_deadline(struct live_game *game, bool is_server_overloaded,
                               struct timestamp now)
{
    if (now.monotonic_ns < live_game_get_deadline_ns(game)) {
        return;
    }
    if (is_server_overloaded) {
        live_game_compensate_overload(game, now.monotonic_ns);
    }
    if (now.monotonic_ns >= pace_monitor_get_timeout_ns(&game->pace)) {
        live_game_interrupt(game, now.monotonic_ns);
    } else if (needs_keepalive(game)) {
        game->keepalive_deadline_ns = now.monotonic_ns + KEEPALIVE_INTERVAL_NS;
        game->on_event(game, GAME_EVENT_STATUS_CHANGED);
    }
}

void live_game_compensate_overload(struct live_game *game, int64_t now_ns)
{
    pace_monitor_compensate_overload(&game->pace, now_ns);
}

void live_game_compensate_stall(struct live_game *game, int64_t stall_ns, int64_t now_ns)
{
    if (live_game_is_active(game)) {
        pace_monitor_compensate_stall(&game->pace, stall_ns, now_ns);
    }
}

struct live_game_status live_game_get_player_status(const struct live_game *game, int64_t now_ns)
{
    return pace_monitor_get_status(&game->pace, now_ns);
}

struct live_game_status live_game_get_status(const struct live_game *game, int64_t now_ns)
{
    struct live_game_status status = pace_monitor_get_status(&game->pace, now_ns);

    status.is_paused = game->pace.state != PACE_RUNNING;
    status.player_connection =
        game->pace.state == PACE_SILENT ? PLAYER_CONNECTION_LOST : PLAYER_CONNECTED;
    return status;
}

struct resume_state live_game_get_resume_state(const struct live_game *game)
{
    return (struct resume_state){.token_digest = game->token_digest,
                                 .last_frame = game->last_frame,
                                 .is_client_simulated = game->simulation == SIMULATION_CLIENT,
                                 .total_pause_ns = game->pace.total_pause_ns,
                                 .revision = game->revision};
}
