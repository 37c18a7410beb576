#include "client/core/room/room_connection.h"

#include "client/core/room/guest_name.h"
#include "client/core/session/access.h"
#include "common/base/string.h"

#include <string.h>

static constexpr unsigned MAX_GUEST_NAME_RETRIES = 4;
/* A race accepts a backlog until a minute after its end. */
static constexpr int64_t HEADLESS_RETURN_TIMEOUT_NS = 90 * NANOSECONDS_PER_SECOND;
/* After a restart, a spectator's room exists only once one of its players has returned. */
static constexpr int64_t RETRY_INTERVAL_NS = 2 * NANOSECONDS_PER_SECOND;
static constexpr int64_t RETRY_TIMEOUT_NS = 20 * NANOSECONDS_PER_SECOND;
/* A longer gap between ticks means that the client was suspended, and so could not ping. */
static constexpr int64_t MAX_TICK_GAP_NS = 2 * NANOSECONDS_PER_SECOND;

#define OLD_SERVER_TEXT "If it runs paku 0.1.0, it has no rooms: ask its operator to upgrade it"

static void fail_membership(struct room_connection *connection, const struct error *reason)
{
    connection->membership = MEMBERSHIP_FAILED;
    connection->error = *reason;
}

static void send_message(const struct room_connection *connection,
                         const struct room_message *message)
{
    const struct session_callbacks *callbacks = &connection->player.callbacks;
    struct buffer encoded = {};

    room_message_write(&encoded, message);
    callbacks->send(callbacks->user_data, buffer_get_span(&encoded));
    buffer_free(&encoded);
}

void room_connection_send(const struct room_connection *connection,
                          const struct room_message *message)
{
    if (connection->membership == MEMBERSHIP_ACTIVE) {
        send_message(connection, message);
    }
}

void room_connection_start(struct room_connection *connection, const struct room_request *request,
                           const struct room_local_player *player, bool is_headless,
                           uint32_t random_seed)
{
    struct error error;

    *connection = (struct room_connection){
        .membership = MEMBERSHIP_REQUESTED,
        .is_spectator = request->type == ROOM_REQUEST_SPECTATE,
        .is_headless = is_headless,
        .player = *player,
        .account = {.server_id = connection->server_id, .credentials = player->credentials},
        .random_state = random_seed};
    if (!room_request_make_join(request, &connection->request, &error)) {
        fail_membership(connection, &error);
    }
    if (!connection->is_spectator && !player->credentials.subject[0]) {
        connection->remaining_guest_name_count = MAX_GUEST_NAME_RETRIES;
        guest_name_generate(connection->account.credentials.subject, &connection->random_state);
    }
}

bool room_connection_is_in_use(const struct room_connection *connection)
{
    return connection->membership != MEMBERSHIP_NONE && connection->membership != MEMBERSHIP_FAILED;
}

void room_connection_leave(struct room_connection *connection)
{
    room_connection_send(connection, &(struct room_message){.type = MESSAGE_ROOM_LEAVE});
    connection->membership = MEMBERSHIP_NONE;
}

const struct seat_state *room_connection_find_seat(const struct room_connection *connection,
                                                   const struct room_state *room)
{
    for (uint32_t i = 0; i < room->seat_count; i++) {
        if (room_connection_is_in_use(connection) && connection->seat_id != 0 &&
            room->seats[i].seat_id == connection->seat_id) {
            return &room->seats[i];
        }
    }
    return nullptr;
}

bool room_connection_should_connect(const struct room_connection *connection, int64_t now_ns)
{
    return room_connection_is_in_use(connection) &&
           connection_monitor_is_reconnect_due(&connection->monitor, now_ns);
}

void room_connection_connect(struct room_connection *connection, int64_t now_ns)
{
    connection->last_tick_ns = now_ns;
    connection_monitor_on_open(&connection->monitor, now_ns);
    session_callbacks_send_message(
        &connection->player.callbacks,
        &(struct message){.type = MESSAGE_HELLO, .number = PROTOCOL_VERSION});
}

void room_connection_disconnect(struct room_connection *connection)
{
    connection_monitor_on_close(&connection->monitor);
    connection->redirect_url[0] = '\0';
    connection->retry_at_ns = 0;
    if (connection->membership == MEMBERSHIP_ACTIVE) {
        /* The code of a room that the server chose arrives only after ROOM_ENTERED. */
        connection->membership =
            connection->request.intent == JOIN_CREATE ? MEMBERSHIP_REQUESTED : MEMBERSHIP_RETURNING;
    }
}

bool room_connection_has_timed_out(const struct room_connection *connection, int64_t now_ns)
{
    return room_connection_is_in_use(connection) &&
           connection_monitor_has_timed_out(
               &connection->monitor, connection->is_spectator,
               min_i64(now_ns, connection->last_tick_ns + MAX_TICK_GAP_NS));
}

void room_connection_on_lost(struct room_connection *connection, const struct error *reason,
                             int64_t now_ns)
{
    const bool was_request_unanswered = connection->membership == MEMBERSHIP_REQUESTED &&
                                        connection->monitor.phase == CONNECTION_PHASE_ESTABLISHED;
    const int64_t timeout_ns = connection->is_headless ? HEADLESS_RETURN_TIMEOUT_NS : MAX_PAUSE_NS;
    struct error error = *reason;

    connection_monitor_on_failure(&connection->monitor, now_ns);
    room_connection_disconnect(connection);
    /* The error with which an old server answers is often lost in the reset that follows. */
    if (was_request_unanswered) {
        error_set(&error, reason->code, "%.250s. Try again. " OLD_SERVER_TEXT, reason->message);
    }
    if (connection->membership == MEMBERSHIP_REQUESTED ||
        (connection->membership == MEMBERSHIP_RETURNING &&
         now_ns - connection->monitor.lost_at_ns > timeout_ns)) {
        fail_membership(connection, &error);
    }
}

static void send_request(const struct room_connection *connection)
{
    struct room_message message = {.type = MESSAGE_ROOM_JOIN, .join = connection->request};

    if (connection->is_spectator) {
        message.type = MESSAGE_ROOM_WATCH;
        STRING_COPY(message.code, connection->request.code);
    } else {
        access_send_message(&connection->player.storage, &connection->player.callbacks);
        message.join.credentials = connection->account.credentials;
        message.join.is_bot = connection->player.input_source;
    }
    send_message(connection, &message);
}

static void load_token_and_send_request(struct room_connection *connection)
{
    const struct account_storage *storage = &connection->player.storage;
    enum token_result result = TOKEN_RESULT_READY;
    struct error error;

    if (storage->load_token && !connection->is_spectator) {
        result = storage->load_token(storage->user_data, &connection->account,
                                     TOKEN_POLICY_FIND_OR_CREATE, &error);
    }
    if (result != TOKEN_RESULT_READY) {
        connection->needs_trust = result == TOKEN_RESULT_NEEDS_TRUST;
        fail_membership(connection, &error);
        return;
    }
    send_request(connection);
}

[[nodiscard]] static bool handle_welcome(struct room_connection *connection,
                                         const struct message *message, int64_t now_ns,
                                         struct error *error)
{
    if (!message->welcome.server_id[0] || connection->monitor.phase != CONNECTION_PHASE_HANDSHAKE) {
        return FAIL(error, ERROR_PROTOCOL, "WELCOME is repeated, or has an empty server id");
    }
    connection_monitor_on_welcome(&connection->monitor);
    connection->returning_since_ns = now_ns;
    STRING_COPY(connection->server_id, message->welcome.server_id);
    /* An edge must never receive a token. */
    if (message->welcome.game_server_url[0] && !connection->is_spectator) {
        STRING_COPY(connection->redirect_url, message->welcome.game_server_url);
    } else {
        load_token_and_send_request(connection);
    }
    return true;
}

/* Returns false if there are no other credentials to try. */
static bool retry_with_other_credentials(struct room_connection *connection)
{
    const struct account_storage *storage = &connection->player.storage;

    if (storage->replace_rejected_token &&
        storage->replace_rejected_token(storage->user_data, &connection->account)) {
        send_request(connection);
        return true;
    }
    if (connection->remaining_guest_name_count == 0) {
        return false;
    }
    connection->remaining_guest_name_count--;
    guest_name_generate(connection->account.credentials.subject, &connection->random_state);
    load_token_and_send_request(connection);
    return true;
}

static enum error_code error_code_from_protocol(enum protocol_error_code code)
{
    switch (code) {
    case PROTOCOL_ERROR_VIOLATION:
        return ERROR_PROTOCOL;
    case PROTOCOL_ERROR_NO_GAME:
        return ERROR_NOT_FOUND;
    case PROTOCOL_ERROR_NAME_TAKEN:
    case PROTOCOL_ERROR_CODE_TAKEN:
        return ERROR_ALREADY_EXISTS;
    case PROTOCOL_ERROR_ROOM_FULL:
        return ERROR_LIMIT_EXCEEDED;
    case PROTOCOL_ERROR_NOT_ADMITTED:
    case PROTOCOL_ERROR_PASSWORD:
    case PROTOCOL_ERROR_BANNED:
        return ERROR_PERMISSION_DENIED;
    default:
        return ERROR_UNAVAILABLE;
    }
}

static void handle_error(struct room_connection *connection, const struct message *message,
                         int64_t now_ns, struct room_event *event)
{
    const enum protocol_error_code code = message->error.code;
    struct error error = message->error.reason;

    error.code = error_code_from_protocol(code);
    /* ROOM_EXITED follows a ban, but lacks its reason and its end. */
    if (connection->membership == MEMBERSHIP_ACTIVE && code != PROTOCOL_ERROR_VIOLATION &&
        code != PROTOCOL_ERROR_BANNED) {
        event->type = ROOM_EVENT_REJECTION;
        event->rejection = error;
        return;
    }
    if (code == PROTOCOL_ERROR_NAME_TAKEN && retry_with_other_credentials(connection)) {
        return;
    }
    if (connection->membership == MEMBERSHIP_RETURNING &&
        (code == PROTOCOL_ERROR_NO_GAME || code == PROTOCOL_ERROR_REJECTED) &&
        now_ns - connection->returning_since_ns < RETRY_TIMEOUT_NS) {
        connection->retry_at_ns = now_ns + RETRY_INTERVAL_NS;
        return;
    }
    if (connection->membership == MEMBERSHIP_REQUESTED && code == PROTOCOL_ERROR_VIOLATION) {
        error_set(&error, ERROR_UNSUPPORTED, "the server rejected the request. " OLD_SERVER_TEXT);
    }
    connection->needs_password = code == PROTOCOL_ERROR_PASSWORD;
    fail_membership(connection, &error);
}

[[nodiscard]] static bool handle_message(struct room_connection *connection,
                                         const struct message *message, int64_t now_ns,
                                         struct room_event *event, struct error *error)
{
    switch (message->type) {
    case MESSAGE_WELCOME:
        return handle_welcome(connection, message, now_ns, error);
    case MESSAGE_PONG:
        connection_monitor_on_pong(&connection->monitor, message->number, now_ns);
        return true;
    case MESSAGE_ERROR:
        handle_error(connection, message, now_ns, event);
        return true;
    case MESSAGE_PROGRESS:
        event->type = ROOM_EVENT_PROGRESS;
        event->progress = message->status.progress;
        return true;
    default:
        return FAIL(error, ERROR_PROTOCOL, "unexpected message type %u in a room", message->type);
    }
}

/* `name` is null unless the server has renamed the player. */
static void save_name(struct room_connection *connection, const char *name)
{
    const struct room_local_player *player = &connection->player;
    const struct credentials former_credentials = connection->account.credentials;
    struct error error;

    STRING_FORMAT(connection->account.credentials.subject, "%s",
                  name ? name : former_credentials.subject);
    if (player->storage.save_name &&
        !player->storage.save_name(player->storage.user_data, &connection->account,
                                   former_credentials.subject, &error)) {
        session_callbacks_log_storage_error(&player->callbacks, &error);
    }
}

static void handle_entry(struct room_connection *connection, uint32_t seat_id)
{
    if (connection->membership == MEMBERSHIP_REQUESTED && !connection->is_spectator) {
        save_name(connection, nullptr);
    }
    connection->membership = MEMBERSHIP_ACTIVE;
    connection->seat_id = seat_id;
    connection->entry_count++;
    connection->remaining_guest_name_count = 0;
    connection->retry_at_ns = 0;
}

static enum join_intent select_return_intent(const struct room_state *room)
{
    if (room->type == ROOM_RESERVED) {
        return JOIN_EXISTING;
    }
    const bool is_unpaired = room->type == ROOM_QUICK_MATCH && room->stage == ROOM_WAITING &&
                             room->seat_count == 1 && room->seats[0].is_ready;

    return is_unpaired ? JOIN_QUICK_MATCH : JOIN_OR_RECREATE;
}

[[nodiscard]] static bool handle_room_state(struct room_connection *connection,
                                            struct room_state *room, struct error *error)
{
    const struct seat_state *seat = room_connection_find_seat(connection, room);

    if (!room_code_parse(room->code, connection->request.code, error)) {
        return false;
    }
    STRING_FORMAT(room->code, "%.*s", MAX_ROOM_CODE_LENGTH, connection->request.code);
    connection->request.intent = select_return_intent(room);
    connection->request.settings = room->settings;
    if (seat && seat->name[0] && strcmp(seat->name, connection->account.credentials.subject) != 0) {
        save_name(connection, seat->name);
    }
    return true;
}

static void handle_exit(struct room_connection *connection, enum exit_reason reason)
{
    const char *name = connection->account.credentials.subject;
    struct error error;

    if (reason == EXIT_REMOVED) {
        error_set(&error, ERROR_PERMISSION_DENIED, "%s has been removed from the room", name);
    } else if (reason == EXIT_REPLACED) {
        error_set(&error, ERROR_ALREADY_EXISTS,
                  "%s has joined the room from another window or device. Each player needs a "
                  "different name",
                  name);
    } else {
        error_set(&error, ERROR_NOT_FOUND, "the room has closed");
    }
    fail_membership(connection, &error);
}

[[nodiscard]] static bool handle_room_message(struct room_connection *connection,
                                              struct room_event *event, struct error *error)
{
    struct room_message *message = &event->message;

    if (message->type == MESSAGE_ROOM_EXITED) {
        handle_exit(connection, message->exit_reason);
        return true;
    }
    if (message->type == MESSAGE_ROOM_ENTERED) {
        handle_entry(connection, message->seat_id);
    }
    if (connection->membership != MEMBERSHIP_ACTIVE) {
        return FAIL(error, ERROR_PROTOCOL, "message type %u precedes ROOM_ENTERED", message->type);
    }
    if (message->type == MESSAGE_ROOM_STATE &&
        !handle_room_state(connection, &message->room, error)) {
        return false;
    }
    event->type = ROOM_EVENT_MESSAGE;
    return true;
}

void room_connection_receive(struct room_connection *connection, struct byte_span encoded,
                             int64_t now_ns, struct room_event *event)
{
    struct message message;
    struct error error;

    event->type = ROOM_EVENT_NONE;
    if (!room_connection_is_in_use(connection)) {
        return;
    }
    connection_monitor_on_message(&connection->monitor, now_ns);
    const bool is_valid = is_room_message(encoded)
                              ? room_message_read(encoded, &event->message, &error) &&
                                    handle_room_message(connection, event, &error)
                              : message_read(encoded, &message, &error) &&
                                    handle_message(connection, &message, now_ns, event, &error);

    if (!is_valid) {
        error_add_context(&error, "the server violated the protocol");
        fail_membership(connection, &error);
    }
}

void room_connection_run_tick(struct room_connection *connection, int64_t now_ns)
{
    struct connection_monitor *monitor = &connection->monitor;

    if (!room_connection_is_in_use(connection)) {
        return;
    }
    if (now_ns - connection->last_tick_ns > MAX_TICK_GAP_NS) {
        connection_monitor_restart_timeout(monitor, now_ns);
    }
    connection->last_tick_ns = now_ns;
    if (connection_monitor_is_ping_due(monitor, connection->is_spectator, 0, now_ns)) {
        session_callbacks_send_message(
            &connection->player.callbacks,
            &(struct message){.type = MESSAGE_PING,
                              .number = connection_monitor_start_ping(monitor, now_ns)});
    }
    if (connection->retry_at_ns != 0 && now_ns >= connection->retry_at_ns) {
        connection->retry_at_ns = 0;
        send_request(connection);
    }
}
