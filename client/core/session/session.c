#include "client/core/session/session.h"

#include "client/core/session/user_messages.h"
#include "common/base/string.h"
#include "proto/recording/player_scores.h"

#include <string.h>

static constexpr int64_t RESUME_COUNTDOWN_NS = 3 * NANOSECONDS_PER_SECOND;
static constexpr int64_t HEADLESS_RECONNECT_TIMEOUT_NS = 30 * NANOSECONDS_PER_SECOND;

/* A server of version 0.1.0 answers ACCESS and PLAYER_INFO with an error that starts with this, and
 * closes the connection. The error is often lost in the reset that follows. */
static const char OLD_SERVER_REJECTION[] = "unknown kind of message: ";

static const char *const STATE_NAMES[] = {
    [SESSION_IDLE] = "idle",
    [SESSION_REQUEST_PENDING] = "request pending",
    [SESSION_IN_GAME] = "in game",
    [SESSION_ENDED] = "ended",
    [SESSION_RESPONSE_RECEIVED] = "response received",
    [SESSION_NO_GAME] = "no game",
    [SESSION_FAILED] = "failed",
};

enum session_event {
    SESSION_EVENT_REQUEST_SENT,
    SESSION_EVENT_GAME_JOINED,
    SESSION_EVENT_RESULT_RECEIVED,
    SESSION_EVENT_RESPONSE_RECEIVED,
    SESSION_EVENT_GAME_UNAVAILABLE,
    SESSION_EVENT_SPECTATOR_DISCONNECTED,
    SESSION_EVENT_ERROR,
};

static enum session_state compute_next_state(enum session_state state, enum session_event event)
{
    if (state == SESSION_FAILED && event != SESSION_EVENT_REQUEST_SENT) {
        return SESSION_FAILED;
    }
    switch (event) {
    case SESSION_EVENT_REQUEST_SENT:
        return SESSION_REQUEST_PENDING;
    case SESSION_EVENT_GAME_JOINED:
        return SESSION_IN_GAME;
    case SESSION_EVENT_RESULT_RECEIVED:
        return SESSION_ENDED;
    case SESSION_EVENT_RESPONSE_RECEIVED:
        return SESSION_RESPONSE_RECEIVED;
    case SESSION_EVENT_GAME_UNAVAILABLE:
        return SESSION_NO_GAME;
    case SESSION_EVENT_SPECTATOR_DISCONNECTED:
        /* A pending WATCH is lost with its connection, but a joined game is requested again. */
        return state == SESSION_REQUEST_PENDING ? SESSION_NO_GAME : state;
    case SESSION_EVENT_ERROR:
        break;
    }
    return SESSION_FAILED;
}

/* The only function that changes session->state. */
static void apply_event(struct session *session, enum session_event event)
{
    session->state = compute_next_state(session->state, event);
}

static void send_message(const struct session *session, const struct message *message)
{
    session_callbacks_send_message(&session->callbacks, message);
}

static bool is_player(const struct session *session)
{
    return session->role == SESSION_ROLE_PLAYER;
}

static bool is_playing(const struct session *session)
{
    return is_player(session) && session->state == SESSION_IN_GAME;
}

void session_init(struct session *session, const struct session_callbacks *callbacks,
                  const struct machine_driver *drivers, bool is_headless)
{
    *session =
        (struct session){.callbacks = *callbacks, .drivers = drivers, .is_headless = is_headless};
}

void session_free(struct session *session)
{
    local_player_free(&session->player);
    timeline_free(session->timeline);
    session->timeline = nullptr;
}

void session_fail(struct session *session, const struct error *reason)
{
    if (session->state != SESSION_FAILED) {
        session->error = *reason;
    }
    apply_event(session, SESSION_EVENT_ERROR);
}

static void send_watch(const struct session *session, const char *target)
{
    struct message message = {.type = MESSAGE_WATCH};

    STRING_COPY(message.text, target);
    send_message(session, &message);
}

void session_watch_game(struct session *session, const char *target)
{
    local_player_free(&session->player);
    session->role = SESSION_ROLE_SPECTATOR;
    apply_event(session, SESSION_EVENT_REQUEST_SENT);
    send_watch(session, target);
}

void session_request_next_game(struct session *session)
{
    send_message(session, &(struct message){.type = MESSAGE_NEXT_GAME});
}

void session_send_account_request(struct session *session, enum message_type type,
                                  const struct credentials *credentials)
{
    session->server_error_code = 0;
    apply_event(session, SESSION_EVENT_REQUEST_SENT);
    send_message(session, &(struct message){.type = type, .credentials = *credentials});
}

static void become_player(struct session *session, const struct play_request *request,
                          struct input_source *input_source)
{
    local_player_free(&session->player);
    local_player_init(&session->player, &session->callbacks, request, input_source);
    session->role = SESSION_ROLE_PLAYER;
    session->server_error_code = 0;
    apply_event(session, SESSION_EVENT_REQUEST_SENT);
}

void session_start_game(struct session *session, const struct play_request *request,
                        struct input_source *input_source)
{
    become_player(session, request, input_source);
    local_player_send_play(&session->player);
}

void session_rejoin_game(struct session *session, const struct play_request *request,
                         struct input_source *input_source, const char *game_id,
                         struct byte_span logged_inputs)
{
    become_player(session, request, input_source);
    local_player_restore_game(&session->player, game_id, logged_inputs, session->drivers);
    local_player_send_rejoin(&session->player);
}

void session_set_input(struct session *session, enum direction input)
{
    if (is_player(session)) {
        local_player_set_input(&session->player, input, session->timeline != nullptr);
    }
}

void session_set_paused(struct session *session, bool is_paused)
{
    if (is_player(session)) {
        session->player.pause.is_requested = is_paused;
    }
    if (is_paused && is_playing(session)) {
        local_player_pause_game(&session->player);
    }
}

void session_allow_unranked(struct session *session)
{
    if (is_player(session)) {
        session->player.pause.allow_unranked = true;
    }
}

void session_quit_game(struct session *session)
{
    if (is_player(session)) {
        local_player_quit_game(&session->player);
    }
}

/* A headless spectator does not reconnect, and neither does one that never reached the server. */
static bool is_reconnecting_spectator(const struct session *session)
{
    return session->role == SESSION_ROLE_SPECTATOR && session->connection.was_server_reached &&
           !session->is_headless && session->state != SESSION_FAILED;
}

static bool needs_connection(const struct session *session)
{
    return is_playing(session) || is_reconnecting_spectator(session);
}

void session_connect(struct session *session, int64_t now_ns)
{
    connection_monitor_on_open(&session->connection, now_ns);
    send_message(session, &(struct message){.type = MESSAGE_HELLO, .number = PROTOCOL_VERSION});
    if (session->player.game_id[0]) {
        local_player_send_rejoin(&session->player);
    } else if (session->role == SESSION_ROLE_SPECTATOR && session->state == SESSION_IN_GAME) {
        send_watch(session, session->timeline->metadata.id);
    }
}

void session_disconnect(struct session *session)
{
    connection_monitor_on_close(&session->connection);
    session->server_id[0] = '\0';
    local_player_detach(&session->player);
}

static void check_reconnect_timeout(struct session *session, const struct error *reason,
                                    int64_t now_ns)
{
    const int64_t offline_play_ns = local_simulation_is_active(&session->player.simulation)
                                        ? MAX_OFFLINE_FRAMES * FRAME_DURATION_NS
                                        : 0;
    const int64_t timeout_ns =
        session->is_headless ? offline_play_ns + HEADLESS_RECONNECT_TIMEOUT_NS : MAX_PAUSE_NS;
    struct error error;

    if (now_ns - session->connection.lost_at_ns > timeout_ns) {
        error_set(&error, reason->code, "%.250s. " REJOIN_ADVICE_TEXT, reason->message);
        session_fail(session, &error);
    }
}

static void fail_request(struct session *session, const struct error *reason)
{
    struct error error = *reason;

    if (is_player(session) && session->state == SESSION_REQUEST_PENDING && session->server_id[0]) {
        error_set(&error, reason->code, "%.250s. Try again. " OLD_SERVER_ADVICE_TEXT,
                  reason->message);
    }
    session_fail(session, &error);
}

void session_on_connection_lost(struct session *session, const struct error *reason, int64_t now_ns)
{
    /* A server that shuts down sends the result first, and that result remains valid. */
    const bool is_complete =
        session->state == SESSION_ENDED || session->state == SESSION_RESPONSE_RECEIVED;

    connection_monitor_on_failure(&session->connection, now_ns);
    if (is_reconnecting_spectator(session)) {
        apply_event(session, SESSION_EVENT_SPECTATOR_DISCONNECTED);
    } else if (is_playing(session)) {
        check_reconnect_timeout(session, reason, now_ns);
    } else if (!is_complete) {
        fail_request(session, reason);
    }
    session_disconnect(session);
}

bool session_has_timed_out(const struct session *session, int64_t now_ns)
{
    return needs_connection(session) &&
           connection_monitor_has_timed_out(&session->connection, !is_player(session), now_ns);
}

bool session_should_reconnect(const struct session *session, int64_t now_ns)
{
    return needs_connection(session) &&
           connection_monitor_is_reconnect_due(&session->connection, now_ns);
}

static void replace_timeline(struct session *session, struct timeline *timeline)
{
    timeline_free(session->timeline);
    session->timeline = timeline;
    session->timeline_generation++;
    /* A client-simulated game may be ahead of the server's frame count. */
    session->join_frame =
        timeline->last_frame > 0 ? timeline->last_frame : timeline->metadata.frame_count;
}

static bool is_current_game(const struct session *session, const struct game_metadata *metadata)
{
    return session->timeline && strcmp(session->timeline->metadata.id, metadata->id) == 0;
}

/* The server reports the player's current name, which changes when an operator renames them. */
static void adopt_name(struct session *session, const struct game_metadata *metadata)
{
    if (is_player(session)) {
        STRING_COPY(session->player.request.credentials.subject, metadata->name);
    }
    if (is_current_game(session, metadata)) {
        STRING_COPY(session->timeline->metadata.name, metadata->name);
    }
}

static void end_with_result(struct session *session, const struct game_metadata *result)
{
    const struct recorder *recorder = session->player.simulation.recorder;

    apply_event(session, SESSION_EVENT_RESULT_RECEIVED);
    session->result = *result;
    /* RESULT carries one score, but the client's simulation knows those of both players. */
    if (recorder && recorder->metadata.frame_count == result->frame_count &&
        recorder->metadata.score == result->score) {
        player_scores_copy(&session->result, &recorder->metadata);
    }
    adopt_name(session, result);
}

void session_end_with_replay(struct session *session, struct replay *replay)
{
    const bool has_missed_end = session->state != SESSION_ENDED;

    player_scores_compute(&replay->metadata, session->drivers, buffer_get_span(&replay->inputs));
    end_with_result(session, &replay->metadata);
    session->game_status.is_paused = false;
    if (has_missed_end) {
        struct timeline *timeline = timeline_from_replay(replay, &session->error);

        if (timeline) {
            replace_timeline(session, timeline);
        }
    }
    replay_free(replay);
}

void session_discard_result(struct session *session, const struct error *reason)
{
    apply_event(session, SESSION_EVENT_GAME_UNAVAILABLE);
    session->error = *reason;
    session->result = (struct game_metadata){};
}

void session_replace_result(struct session *session, const struct game_metadata *result)
{
    session->result = *result;
}

bool session_has_result(const struct session *session)
{
    return session->result.frame_count > 0 &&
           (!session->timeline || is_current_game(session, &session->result));
}

[[nodiscard]] static bool join_as_player(struct session *session, const struct message *message,
                                         int64_t now_ns, struct error *error)
{
    struct timeline *new_timeline = nullptr;
    const bool is_attached = local_player_attach(&session->player, message, session->drivers,
                                                 now_ns, &new_timeline, error);

    if (new_timeline) {
        replace_timeline(session, new_timeline);
    }
    return is_attached;
}

[[nodiscard]] static bool join_as_spectator(struct session *session, const struct message *message,
                                            struct error *error)
{
    const struct game_metadata *metadata = &message->game.metadata;
    /* After reconnecting, a spectator keeps its frames of the same game, unless the game has been
     * restored since, or the new server is an edge that lags behind the previous one. */
    const bool can_keep_timeline = is_current_game(session, metadata) &&
                                   session->timeline->type == TIMELINE_LIVE &&
                                   session->epoch == message->game.epoch &&
                                   session->timeline->last_frame <= metadata->frame_count;

    session->epoch = message->game.epoch;
    if (can_keep_timeline) {
        return true;
    }
    struct timeline *timeline = timeline_new_live(metadata, message->game.compressed_assets, error);

    if (!timeline) {
        return false;
    }
    replace_timeline(session, timeline);
    return true;
}

[[nodiscard]] static bool handle_game(struct session *session, const struct message *message,
                                      int64_t now_ns, struct error *error)
{
    apply_event(session, SESSION_EVENT_GAME_JOINED);
    session->game_status =
        (struct live_game_status){.ranking_status = message->game.metadata.ranking_status};
    adopt_name(session, &message->game.metadata);
    if (is_player(session)) {
        return join_as_player(session, message, now_ns, error);
    }
    return join_as_spectator(session, message, error);
}

[[nodiscard]] static bool handle_welcome(struct session *session, const struct message *message,
                                         struct error *error)
{
    if (!message->welcome.server_id[0]) {
        return FAIL(error, ERROR_PROTOCOL, "WELCOME has an empty server id");
    }
    connection_monitor_on_welcome(&session->connection);
    STRING_COPY(session->server_id, message->welcome.server_id);
    STRING_COPY(session->game_server_url, message->welcome.game_server_url);
    return true;
}

static void handle_error(struct session *session, const struct message *message)
{
    apply_event(session, message->error.code == PROTOCOL_ERROR_NO_GAME
                             ? SESSION_EVENT_GAME_UNAVAILABLE
                             : SESSION_EVENT_ERROR);
    session->error = message->error.reason;
    session->server_error_code = message->error.code;
    if (strncmp(session->error.message, OLD_SERVER_REJECTION, strlen(OLD_SERVER_REJECTION)) == 0) {
        error_set(&session->error, ERROR_UNSUPPORTED,
                  "the server rejected the request. " OLD_SERVER_ADVICE_TEXT);
    }
}

/* During the player's own game, NAME announces that the operator has renamed them. */
static void handle_text_message(struct session *session, const struct message *message)
{
    if (message->type == MESSAGE_NAME && is_playing(session)) {
        struct game_metadata metadata = session->timeline->metadata;

        STRING_COPY(metadata.name, message->text);
        adopt_name(session, &metadata);
        return;
    }
    apply_event(session, SESSION_EVENT_RESPONSE_RECEIVED);
    STRING_COPY(session->response, message->text);
}

static void handle_game_status(struct session *session, const struct live_game_status *status,
                               int64_t now_ns)
{
    const bool is_saving_worse =
        status->persistence_status > session->game_status.persistence_status;

    session->game_status = *status;
    if (!is_player(session)) {
        return;
    }
    if (is_saving_worse) {
        session->callbacks.log(session->callbacks.user_data,
                               status->persistence_status == PERSISTENCE_DELAYED
                                   ? SAVE_DELAYED_TEXT
                                   : RESULT_PENDING_TEXT);
    }
    if (local_player_on_game_status(&session->player, status, now_ns)) {
        connection_monitor_set_round_trip(&session->connection,
                                          session->player.reports.round_trip_ns);
    }
}

[[nodiscard]] static bool handle_frames(struct session *session, const struct frame_batch *batch,
                                        struct error *error)
{
    local_player_send_planned_inputs(&session->player, batch->first_frame + batch->frame_count - 1);
    return timeline_append_frames(session->timeline, batch, error);
}

[[nodiscard]] static bool dispatch_message(struct session *session, const struct message *message,
                                           int64_t now_ns, struct error *error)
{
    const bool is_in_game = session->state == SESSION_IN_GAME;

    switch (message->type) {
    case MESSAGE_WELCOME:
        return handle_welcome(session, message, error);
    case MESSAGE_PONG:
        connection_monitor_on_pong(&session->connection, message->number, now_ns);
        return true;
    case MESSAGE_ERROR:
        handle_error(session, message);
        return true;
    case MESSAGE_CODE:
    case MESSAGE_NAME:
        handle_text_message(session, message);
        return true;
    case MESSAGE_RESULT:
        end_with_result(session, &message->result);
        return true;
    case MESSAGE_GAME:
        return handle_game(session, message, now_ns, error);
    case MESSAGE_STATE:
    case MESSAGE_PROGRESS:
        if (is_in_game) {
            handle_game_status(session, &message->status, now_ns);
            return true;
        }
        break;
    case MESSAGE_FRAMES:
        if (is_in_game && !local_simulation_is_active(&session->player.simulation)) {
            return handle_frames(session, &message->frames, error);
        }
        break;
    default:
        break;
    }
    return FAIL(error, ERROR_PROTOCOL, "unexpected message type %u in session state \"%s\"",
                message->type, STATE_NAMES[session->state]);
}

void session_receive_message(struct session *session, struct byte_span encoded, int64_t now_ns)
{
    struct message message;
    struct error error;

    connection_monitor_on_message(&session->connection, now_ns);
    if (session->state == SESSION_FAILED) {
        return;
    }
    if (!message_read(encoded, &message, &error) ||
        !dispatch_message(session, &message, now_ns, &error)) {
        error_add_context(&error, "the server violated the protocol");
        session_fail(session, &error);
    }
}

bool session_run_tick(struct session *session, int64_t now_ns)
{
    struct connection_monitor *connection = &session->connection;
    struct error error;

    if (connection_monitor_is_ping_due(connection, session->role == SESSION_ROLE_SPECTATOR,
                                       session->player.reports.last_sent_ns, now_ns)) {
        send_message(session, &(struct message){
                                  .type = MESSAGE_PING,
                                  .number = connection_monitor_start_ping(connection, now_ns)});
    }
    if (!is_playing(session)) {
        return false;
    }
    local_player_update_pause(&session->player, &session->game_status,
                              session->is_headless ? 0 : RESUME_COUNTDOWN_NS,
                              connection->last_received_ns, now_ns);
    if (!local_player_is_frame_due(&session->player, now_ns)) {
        return false;
    }
    if (!local_player_run_frame(&session->player, session->timeline, &error)) {
        session_fail(session, &error);
        return false;
    }
    return true;
}
