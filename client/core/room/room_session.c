#include "client/core/room/room_session.h"

#include "common/base/string.h"

#include <ctype.h>
#include <string.h>

static constexpr int64_t NOTICE_DURATION_NS = 5 * NANOSECONDS_PER_SECOND;

static void show_notice(struct room_session *session, const struct error *error)
{
    STRING_FORMAT(session->notice, "%.*s", ROOM_TEXT_SIZE - 1, error->message);
    session->notice[0] = (char)toupper((uint8_t)session->notice[0]);
    session->notice_expiry_ns = session->now_ns + NOTICE_DURATION_NS;
}

void room_session_fail(struct room_session *session, const struct error *reason)
{
    if (session->error.code == ERROR_NONE) {
        session->error = *reason;
    }
}

static bool is_match_running(const struct room_session *session)
{
    return session->match && match_client_get_match(session->match)->state == MATCH_RUNNING;
}

/* A headless client stays for one match, so it has no use for the result of an earlier one. */
static bool has_result(const struct room_session *session)
{
    return session->match && !is_match_running(session) &&
           (!session->is_headless || match_client_is_participant(session->match));
}

static void remove_local_player(struct room_session *session, unsigned local_index)
{
    if (session->match) {
        match_client_remove_player(session->match, local_index);
    }
    room_connection_leave(&session->connections[local_index]);
}

/* The first local player's failure is the session's. Any other player only loses the seat. */
static void handle_any_failure(struct room_session *session, unsigned local_index)
{
    const struct room_connection *connection = &session->connections[local_index];

    if (connection->membership != MEMBERSHIP_FAILED) {
        return;
    }
    if (local_index > 0) {
        show_notice(session, &connection->error);
        remove_local_player(session, local_index);
    } else if (has_result(session) && (connection->is_spectator || session->is_headless)) {
        /* A room closes when its last player leaves, which must not hide the result. */
        show_notice(session, &connection->error);
        session->notice_expiry_ns = INT64_MAX;
        room_connection_leave(&session->connections[0]);
    } else {
        room_session_fail(session, &connection->error);
    }
}

static void start_connection(struct room_session *session, unsigned local_index,
                             const struct room_request *request,
                             const struct room_local_player *player)
{
    /* The upper half keeps the players' sequences of guest names apart. */
    room_connection_start(&session->connections[local_index], request, player, session->is_headless,
                          session->random_seed + (local_index << 16));
    session->inputs[local_index] = DIR_NONE;
    handle_any_failure(session, local_index);
}

void room_session_start(struct room_session *session, const struct room_request *request,
                        const struct room_local_player *player)
{
    session->initial_bot_count = request->type == ROOM_REQUEST_CREATE ? request->bot_count : 0;
    start_connection(session, 0, request, player);
}

void room_session_free(struct room_session *session)
{
    match_client_free(session->match);
    session->match = nullptr;
}

enum room_phase room_session_get_phase(const struct room_session *session)
{
    const struct room_connection *connection = &session->connections[0];

    if (session->error.code != ERROR_NONE) {
        return ROOM_PHASE_FAILED;
    }
    if (session->has_left) {
        return ROOM_PHASE_LEFT;
    }
    if (!session->room.code[0]) {
        return ROOM_PHASE_CONNECTING;
    }
    if (is_match_running(session)) {
        return match_client_get_countdown_ns(session->match) > 0 ? ROOM_PHASE_COUNTDOWN
                                                                 : ROOM_PHASE_PLAYING;
    }
    if (connection->request.intent == JOIN_QUICK_MATCH) {
        return ROOM_PHASE_MATCHMAKING;
    }
    return has_result(session) ? ROOM_PHASE_RESULT : ROOM_PHASE_LOBBY;
}

struct lobby_view room_session_get_lobby_view(const struct room_session *session)
{
    return (struct lobby_view){&session->room, &session->chat, session->connections};
}

unsigned room_session_get_local_player_count(const struct room_session *session)
{
    unsigned count = MAX_LOCAL_PLAYERS;

    while (count > 0 && session->connections[count - 1].membership == MEMBERSHIP_NONE) {
        count--;
    }
    return count;
}

bool room_session_can_add_local_player(const struct room_session *session)
{
    const struct room_connection *first = &session->connections[0];

    return first->membership == MEMBERSHIP_ACTIVE && !first->is_spectator &&
           session->room.code[0] && session->room.type == ROOM_HOSTED &&
           room_session_get_local_player_count(session) < MAX_LOCAL_PLAYERS;
}

void room_session_add_local_player(struct room_session *session,
                                   const struct room_local_player *player)
{
    const struct lobby_view view = room_session_get_lobby_view(session);
    const unsigned local_index = room_session_get_local_player_count(session);
    struct room_request request = {.type = ROOM_REQUEST_JOIN};
    struct error error;

    if (local_index >= MAX_LOCAL_PLAYERS || !room_session_can_add_local_player(session)) {
        return;
    }
    /* The server would give the new connection that player's seat. */
    if (lobby_view_is_local_name(&view, player->credentials.subject)) {
        error_set(&error, ERROR_ALREADY_EXISTS, "%s already has a seat",
                  player->credentials.subject);
        show_notice(session, &error);
        return;
    }
    STRING_COPY(request.code, session->room.code);
    start_connection(session, local_index, &request, player);
}

/* Sends as the host, or else as the first local player. */
static void send_request(const struct room_session *session, const struct room_message *message)
{
    const struct lobby_view view = room_session_get_lobby_view(session);
    const unsigned host_index = lobby_view_find_local_host(&view);

    room_connection_send(&session->connections[host_index < MAX_LOCAL_PLAYERS ? host_index : 0],
                         message);
}

static void send_ready(const struct room_session *session, bool is_ready)
{
    for (unsigned local_index = 0; local_index < MAX_LOCAL_PLAYERS; local_index++) {
        room_connection_send(
            &session->connections[local_index],
            &(struct room_message){.type = MESSAGE_ROOM_READY, .is_ready = is_ready});
    }
}

/* A tournament's room is recreated without ready flags when it moves to another server. */
static void restore_ready_flag(const struct room_session *session, const struct room_state *room)
{
    const struct room_state *previous = &session->room;
    const char *name = session->connections[0].account.credentials.subject;

    if (room->type != ROOM_RESERVED || room->stage != ROOM_WAITING ||
        room->finished_match_count > 0) {
        return;
    }
    for (uint32_t i = 0; i < previous->seat_count; i++) {
        if (previous->seats[i].is_ready && strcmp(previous->seats[i].name, name) == 0) {
            send_ready(session, true);
        }
    }
}

/* The room may be new: just created, recreated after a server restart, or one that a quick match
 * has moved the player to. If it is not, the rest of the snapshot restores the chat and match. */
static void handle_snapshot(struct room_session *session, const struct room_state *room)
{
    const bool has_no_match = room->finished_match_count == 0 && room->stage <= ROOM_STARTING;

    room_chat_clear(&session->chat);
    if (session->room.code[0] && strcmp(session->room.code, room->code) != 0) {
        room_session_free(session);
    }
    restore_ready_flag(session, room);
    if (has_no_match && session->match) {
        match_client_abandon(session->match);
    }
    for (uint32_t i = 0; has_no_match && room->seat_count == 1 && i < session->initial_bot_count;
         i++) {
        room_connection_send(&session->connections[0],
                             &(struct room_message){.type = MESSAGE_ROOM_ADD_BOT});
    }
}

static void act_for_headless_player(const struct room_session *session, bool was_bot_offered)
{
    const struct seat_state *seat =
        room_connection_find_seat(&session->connections[0], &session->room);
    const bool has_played = session->match && match_client_is_participant(session->match);

    if (!seat || has_played || session->room.stage != ROOM_WAITING) {
        return;
    }
    if (!seat->is_ready) {
        send_ready(session, true);
    }
    if (session->room.is_bot_offered && !was_bot_offered) {
        send_request(session, &(struct room_message){.type = MESSAGE_ROOM_ADD_BOT});
    }
}

static void handle_room_state(struct room_session *session, const struct room_state *room)
{
    const bool was_bot_offered = session->room.is_bot_offered;

    if (session->is_snapshot_pending) {
        session->is_snapshot_pending = false;
        handle_snapshot(session, room);
    }
    session->room = *room;
    if (session->is_headless) {
        act_for_headless_player(session, was_bot_offered);
    }
}

[[nodiscard]] static bool handle_match_state(struct room_session *session,
                                             const struct room_message *message,
                                             struct error *error)
{
    const struct match_status *status = &message->match_status;
    const struct match_client_options options = {session->driver, session->connections,
                                                 session->observer};

    if (session->match &&
        strcmp(match_client_get_match(session->match)->id, status->match.id) != 0) {
        match_client_abandon(session->match);
        if (session->is_headless && has_result(session)) {
            return true;
        }
        room_session_free(session);
    }
    if (!session->match) {
        session->match = match_client_new(&options, status, &session->room, error);
    }
    return session->match &&
           match_client_receive_message(session->match, message, session->now_ns, error);
}

/* Every connection receives what is the same for the whole room, so only the first one's is used.
 */
[[nodiscard]] static bool handle_shared_message(struct room_session *session,
                                                const struct room_message *message,
                                                struct error *error)
{
    switch (message->type) {
    case MESSAGE_ROOM_ENTERED:
        session->is_snapshot_pending = true;
        return true;
    case MESSAGE_ROOM_STATE:
        handle_room_state(session, &message->room);
        return true;
    case MESSAGE_CHAT_LINE:
        room_chat_add_line(&session->chat, &message->chat_line);
        return true;
    case MESSAGE_MATCH_STATE:
        return handle_match_state(session, message, error);
    default:
        return !session->match ||
               match_client_receive_message(session->match, message, session->now_ns, error);
    }
}

/* A match's reports may be sent again only once the snapshot shows that the server still has it. */
static void update_match_players(struct room_session *session, unsigned local_index,
                                 const struct room_message *message)
{
    bool *is_resume_pending = &session->is_resume_pending[local_index];

    *is_resume_pending |= message->type == MESSAGE_ROOM_ENTERED;
    if (!session->match) {
        return;
    }
    if (message->type == MESSAGE_ROOM_STATE || message->type == MESSAGE_MATCH_STATE) {
        match_client_update_players(session->match, &session->room);
    }
    if (*is_resume_pending && message->type == MESSAGE_MATCH_STATE &&
        strcmp(match_client_get_match(session->match)->id, message->match_status.match.id) == 0) {
        *is_resume_pending = false;
        match_client_on_reconnected(session->match, local_index, session->now_ns);
    }
}

void room_session_receive_message(struct room_session *session, unsigned local_index,
                                  struct byte_span message, int64_t now_ns)
{
    struct room_event event;
    struct error error;

    session->now_ns = now_ns;
    room_connection_receive(&session->connections[local_index], message, now_ns, &event);
    handle_any_failure(session, local_index);
    if (event.type == ROOM_EVENT_REJECTION) {
        show_notice(session, &event.rejection);
    } else if (event.type == ROOM_EVENT_PROGRESS && session->match) {
        match_client_on_progress(session->match, local_index, &event.progress, now_ns);
    } else if (event.type == ROOM_EVENT_MESSAGE) {
        const bool is_shared = local_index == 0 || event.message.type == MESSAGE_CLOCK;

        if (is_shared && !handle_shared_message(session, &event.message, &error)) {
            error_add_context(&error, "cannot follow the match");
            room_session_fail(session, &error);
            return;
        }
        update_match_players(session, local_index, &event.message);
    }
}

void room_session_on_connection_lost(struct room_session *session, unsigned local_index,
                                     const struct error *reason, int64_t now_ns)
{
    session->now_ns = now_ns;
    room_connection_on_lost(&session->connections[local_index], reason, now_ns);
    handle_any_failure(session, local_index);
}

bool room_session_advance(struct room_session *session, int64_t now_ns)
{
    bool has_advanced = false;
    struct error error;

    session->now_ns = now_ns;
    for (unsigned local_index = 0; local_index < MAX_LOCAL_PLAYERS; local_index++) {
        room_connection_run_tick(&session->connections[local_index], now_ns);
        /* A direction that is held when a player's game starts applies to it. */
        room_session_set_input(session, local_index, session->inputs[local_index]);
    }
    if (session->match && !match_client_advance(session->match, now_ns, &has_advanced, &error)) {
        room_session_fail(session, &error);
        room_session_execute_action(session, ROOM_ACTION_LEAVE);
        return false;
    }
    return has_advanced;
}

void room_session_set_input(struct room_session *session, unsigned local_index,
                            enum direction input)
{
    session->inputs[local_index] = input;
    if (session->match) {
        match_client_set_input(session->match, local_index, input);
    }
}

static struct room_settings cycle_mode(struct room_settings settings)
{
    struct match_rules *rules = &settings.rules;

    rules->mode = (rules->mode + 1) % MATCH_MODE_COUNT;
    rules->duration_seconds = match_rules_get_default(rules->mode).duration_seconds;
    rules->level_count = 0;
    settings.start_player_count =
        (uint32_t)min_i64(settings.start_player_count, match_mode_get_max_players(rules->mode));
    return settings;
}

/* Selects the next longer duration, then in a race the level counts, and then starts again. */
static struct room_settings cycle_goal(struct room_settings settings)
{
    static const struct {
        uint32_t duration_seconds, level_count;
    } GOALS[] = {{60, 0}, {90, 0}, {120, 0}, {300, 0}, {0, 1}, {0, 3}};
    struct match_rules *rules = &settings.rules;
    size_t next_index = 0;

    for (size_t i = COUNT_OF(GOALS); i-- > 0;) {
        const bool is_later =
            GOALS[i].level_count > 0
                ? rules->mode == MATCH_RACE && GOALS[i].level_count > rules->level_count
                : rules->level_count == 0 && GOALS[i].duration_seconds > rules->duration_seconds;

        next_index = is_later ? i : next_index;
    }
    rules->duration_seconds = GOALS[next_index].duration_seconds;
    rules->level_count = GOALS[next_index].level_count;
    return settings;
}

static void send_settings(const struct room_session *session, struct room_settings settings)
{
    send_request(session,
                 &(struct room_message){.type = MESSAGE_ROOM_CONFIGURE, .settings = settings});
}

void room_session_execute_action(struct room_session *session, enum room_action action)
{
    const struct lobby_view view = room_session_get_lobby_view(session);
    struct room_settings settings = session->room.settings;

    switch (action) {
    case ROOM_ACTION_TOGGLE_READY:
        send_ready(session, !lobby_view_is_ready(&view));
        break;
    case ROOM_ACTION_START:
        send_request(session, &(struct room_message){.type = MESSAGE_ROOM_START});
        break;
    case ROOM_ACTION_ADD_BOT:
        send_request(session, &(struct room_message){.type = MESSAGE_ROOM_ADD_BOT});
        break;
    case ROOM_ACTION_CYCLE_MODE:
        send_settings(session, cycle_mode(settings));
        break;
    case ROOM_ACTION_CYCLE_GOAL:
        send_settings(session, cycle_goal(settings));
        break;
    case ROOM_ACTION_TOGGLE_LISTED:
        settings.is_listed = !settings.is_listed;
        send_settings(session, settings);
        break;
    case ROOM_ACTION_TOGGLE_CHAT:
        room_chat_toggle_all(&session->chat);
        break;
    case ROOM_ACTION_LEAVE:
        session->has_left = true;
        for (unsigned local_index = 0; local_index < MAX_LOCAL_PLAYERS; local_index++) {
            remove_local_player(session, local_index);
        }
        break;
    default:
        break;
    }
}

bool room_session_send_chat(struct room_session *session, const char *text)
{
    struct room_message message = {.type = MESSAGE_ROOM_CHAT};
    struct error error;

    if (strlen(text) >= sizeof message.chat_text) {
        error_set(&error, ERROR_LIMIT_EXCEEDED, "the line has %zu bytes; the limit is %zu",
                  strlen(text), sizeof message.chat_text - 1);
        show_notice(session, &error);
        return false;
    }
    if (text[strspn(text, " ")]) {
        STRING_COPY(message.chat_text, text);
        room_connection_send(&session->connections[0], &message);
    }
    return true;
}

void room_session_remove_player(struct room_session *session, unsigned seat_index)
{
    const struct seat_state *seat = &session->room.seats[seat_index];

    /* A removed player cannot return, but one who leaves can. */
    for (unsigned local_index = 1; local_index < MAX_LOCAL_PLAYERS; local_index++) {
        if (room_connection_find_seat(&session->connections[local_index], &session->room) == seat) {
            remove_local_player(session, local_index);
            return;
        }
    }
    send_request(session, &(struct room_message){.type = MESSAGE_ROOM_REMOVE_SEAT,
                                                 .seat_id = seat->seat_id});
}
