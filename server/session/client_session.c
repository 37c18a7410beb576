#include "server/session/client_session.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/session/authentication.h"
#include "server/session/game_rejoin.h"
#include "server/session/owner_search.h"
#include "server/session/room_join.h"
#include "server/session/room_session.h"

static constexpr int64_t HANDSHAKE_TIMEOUT_NS = 10 * NANOSECONDS_PER_SECOND;

/* These cost far more than other messages: a chunk for the sender, or a status for every spectator.
 */
enum { JOIN_WEIGHT = 100, STATE_CHANGE_WEIGHT = 20 };

struct client_session {
    struct client_state client;
    enum {
        AWAITING_HELLO,
        ESTABLISHED,
        ADMITTED_AS_SPECTATOR, /* it may switch games even while new spectators are rejected */
    } phase;
    int64_t message_usage; /* of LIMIT_CONNECTION_MESSAGES */
};

struct client_session *client_session_new(struct server_core *core, void *connection,
                                          struct rate_limit_entry *rate_limit_entry,
                                          struct timestamp now)
{
    struct client_session *session = xcalloc(sizeof *session);

    client_state_init(
        &session->client, core,
        (struct client_output){.context = server_core_get_context(core), .connection = connection},
        rate_limit_entry, now.monotonic_ns);
    return session;
}

struct client_session *client_session_new_relayed(struct server_core *core,
                                                  struct client_output output,
                                                  struct rate_limit_entry *rate_limit_entry,
                                                  int64_t connected_at_ns, redirect_cb *redirect)
{
    struct client_session *session = xcalloc(sizeof *session);

    client_state_init(&session->client, core, output, rate_limit_entry, connected_at_ns);
    session->client.redirect = redirect;
    session->phase = ESTABLISHED;
    return session;
}

struct client_state *client_session_get_state(struct client_session *session)
{
    return &session->client;
}

void client_session_free(struct client_session *session, struct timestamp now)
{
    struct server_core *core = session->client.core;

    server_core_set_time(core, now);
    client_state_leave_game(&session->client, LEAVE_AND_INTERRUPT);
    server_core_flush_writes(core);
    free(session->client.access);
    free(session);
}

void client_session_kick(struct client_session *session, const struct error *error,
                         struct timestamp now)
{
    struct client_state *client = &session->client;

    server_core_set_time(client->core, now);
    client_state_leave_game(client, LEAVE_AND_END);
    client_output_send_error(client_state_get_output(client), PROTOCOL_ERROR_VIOLATION, error);
    client_output_close(client_state_get_output(client));
    server_core_flush_writes(client->core);
}

[[nodiscard]] static bool acquire_message_quota(struct client_session *session, unsigned weight,
                                                int64_t now_ns, struct error *error)
{
    struct rate_limit_entry *entry = session->client.rate_limit_entry;

    if (!rate_limiter_try_acquire(entry->limiter, LIMIT_CONNECTION_MESSAGES,
                                  &session->message_usage, weight, now_ns)) {
        return rate_limit_reject(entry, LIMIT_CONNECTION_MESSAGES, now_ns, error);
    }
    return rate_limit_acquire(entry, LIMIT_MESSAGES, 1, now_ns, error);
}

bool client_session_charge_rate_limit(struct client_session *session, unsigned weight,
                                      struct timestamp now)
{
    struct error error;

    if (!acquire_message_quota(session, weight, now.monotonic_ns, &error)) {
        client_session_kick(session, &error, now);
        return false;
    }
    return true;
}

void client_session_check_idle_timeout(struct client_session *session, struct timestamp now)
{
    struct rate_limiter *limiter = session->client.rate_limit_entry->limiter;
    const int64_t idle_ns = client_state_get_idle_ns(&session->client, now.monotonic_ns);

    if (session->phase == AWAITING_HELLO && idle_ns > HANDSHAKE_TIMEOUT_NS) {
        client_session_kick(session,
                            &(struct error){ERROR_TIMEOUT, "no HELLO came within 10 seconds"}, now);
    } else if (idle_ns > limiter->limits[LIMIT_IDLE_SECONDS] * NANOSECONDS_PER_SECOND) {
        /* No ERROR is sent, since it would replace a result that the client still displays. */
        limiter->rejection_counts[LIMIT_IDLE_SECONDS]++;
        client_output_close(client_state_get_output(&session->client));
    }
}

[[nodiscard]] static bool handle_hello(struct client_session *session,
                                       const struct message *message, struct error *error)
{
    const struct stream_source *source = server_core_get_source(session->client.core);
    struct message welcome = {.type = MESSAGE_WELCOME};

    if (message->type != MESSAGE_HELLO) {
        return FAIL(error, ERROR_PROTOCOL, "the first message must be HELLO");
    }
    if (message->number != PROTOCOL_VERSION) {
        return FAIL(error, ERROR_UNSUPPORTED,
                    "the client speaks protocol version %u, and the server version %d",
                    message->number, PROTOCOL_VERSION);
    }
    session->phase = ESTABLISHED;
    STRING_COPY(welcome.welcome.server_id, source->server_id);
    STRING_COPY(welcome.welcome.game_server_url, source->game_server_url);
    client_output_send(client_state_get_output(&session->client), &welcome);
    return true;
}

/* Without an active game these messages are ignored, since they may have crossed its RESULT. */
[[nodiscard]] static bool handle_player_message(struct client_state *client,
                                                const struct message *message, struct error *error)
{
    const struct timestamp now = server_core_get_time(client->core);
    struct live_game *game = client_state_get_game(client);

    if (!game || !live_game_is_active(game)) {
        return true;
    }
    if (server_core_get_manager(client->core)->admission.is_overloaded) {
        live_game_compensate_overload(game, now.monotonic_ns);
    }
    switch (message->type) {
    case MESSAGE_INPUT:
        return live_game_queue_input(game, message->input, error);
    case MESSAGE_INPUT_REPORT:
        /* It states no round trip, so it gets the full credit. */
        return live_game_apply_report(game, &message->report, UINT32_MAX, now, error);
    case MESSAGE_TIMED_REPORT:
        return live_game_apply_report(game, &message->report, message->round_trip_ms, now, error);
    case MESSAGE_INTERRUPT:
        live_game_interrupt(game, now.monotonic_ns);
        return true;
    case MESSAGE_PAUSE:
        live_game_pause(game, now.monotonic_ns);
        return true;
    default:
        client->player.resume_count++;
        live_game_resume(game, message->allow_unranked, now.monotonic_ns);
        return true;
    }
}

/* A player stays attached, in order to receive the result. */
static void handle_quit(struct client_state *client)
{
    struct live_game *game = client_state_get_game(client);

    if (game) {
        client_state_cancel_request(client);
        live_game_end(game, server_core_get_time(client->core));
    } else {
        client_state_leave_game(client, LEAVE_AND_END);
    }
}

static void handle_watch(struct client_session *session, const char *target)
{
    struct client_state *client = &session->client;
    struct server_core *core = client->core;
    struct stream_source *source = server_core_get_source(core);
    const struct live_game *own_game = client_state_get_game(client);
    struct error error;

    client->last_request_ns = server_core_get_time(core).monotonic_ns;
    if (session->phase != ADMITTED_AS_SPECTATOR && !server_core_admit_spectator(core, &error)) {
        client_output_send_error(client_state_get_output(client), PROTOCOL_ERROR_REJECTED, &error);
        return;
    }
    session->phase = ADMITTED_AS_SPECTATOR;
    source->operations->watch(source, &client->stream, target,
                              own_game ? live_game_get_metadata(own_game)->id : "");
}

static void handle_next_game(struct client_state *client)
{
    struct stream_source *source = server_core_get_source(client->core);

    if (client->stream.pending_lookup == LOOKUP_NONE &&
        spectator_should_switch_game(&client->stream.spectator, false)) {
        source->operations->switch_to_best_game(source, &client->stream);
    }
}

static void set_access(struct client_state *client, struct digest device_digest,
                       const char *password)
{
    client->access = xrealloc(client->access, sizeof *client->access);
    client->access->device_digest = device_digest;
    STRING_COPY(client->access->password, password);
}

/* These are all that the owner of a solo game needs, and none has a secret. */
static bool is_player_message(enum message_type type)
{
    return type == MESSAGE_INPUT || type == MESSAGE_INPUT_REPORT || type == MESSAGE_TIMED_REPORT ||
           type == MESSAGE_INTERRUPT || type == MESSAGE_PAUSE || type == MESSAGE_RESUME ||
           type == MESSAGE_QUIT;
}

/* A failure is a protocol violation. */
[[nodiscard]] static bool dispatch_message(struct client_session *session, struct byte_span bytes,
                                           struct error *error)
{
    struct client_state *client = &session->client;
    struct message message;

    if (session->phase != AWAITING_HELLO && is_room_message(bytes)) {
        return room_session_dispatch_message(client, bytes, error);
    }
    if (!message_read(bytes, &message, error)) {
        return false;
    }
    if (session->phase == AWAITING_HELLO) {
        return handle_hello(session, &message, error);
    }
    if (is_player_message(message.type) && client->relay.current) {
        relay_client_forward_message(&client->relay, bytes);
        return true;
    }
    if (is_player_message(message.type) && message.type != MESSAGE_QUIT) {
        return handle_player_message(client, &message, error);
    }
    switch (message.type) {
    case MESSAGE_PLAYER_INFO:
        client->has_player_info = true;
        client->player_info = message.player_info;
        return true;
    case MESSAGE_TOURNAMENT_INFO:
        client->attempt =
            (struct attempt_request){.is_attempt = true, .info = message.tournament_info};
        return true;
    case MESSAGE_ACCESS:
        set_access(client,
                   message.access.device_id[0] ? hash_secret(message.access.device_id)
                                               : (struct digest){},
                   message.access.password);
        return true;
    case MESSAGE_REJOIN:
        game_rejoin_handle_message(client, &message.rejoin);
        return true;
    case MESSAGE_PLAY:
    case MESSAGE_CREATE_CODE:
    case MESSAGE_RECOVERY_CODE:
    case MESSAGE_REDEEM:
        authentication_handle_message(client, &message);
        client->attempt.is_attempt &= message.type != MESSAGE_PLAY;
        return true;
    case MESSAGE_QUIT:
        handle_quit(client);
        return true;
    case MESSAGE_PING:
        client_output_send(client_state_get_output(client),
                           &(struct message){.type = MESSAGE_PONG, .number = message.number});
        return true;
    case MESSAGE_WATCH:
        handle_watch(session, message.text);
        return true;
    case MESSAGE_NEXT_GAME:
        handle_next_game(client);
        return true;
    default:
        return FAIL(error, ERROR_PROTOCOL, "a client cannot send message %u now", message.type);
    }
}

static void record_activity(const struct client_session *session, struct timestamp now)
{
    struct live_game *game = client_state_get_game(&session->client);

    server_core_set_time(session->client.core, now);
    if (game) {
        live_game_record_activity(game, now.monotonic_ns);
    }
}

void client_session_record_activity(struct client_session *session, struct timestamp now)
{
    record_activity(session, now);
    if (session->client.relay.current) {
        relay_client_forward_pong(&session->client.relay);
    }
}

static bool is_join_message(uint8_t type)
{
    return type == MESSAGE_PLAY || type == MESSAGE_REJOIN || type == MESSAGE_WATCH ||
           type == MESSAGE_ROOM_JOIN || type == MESSAGE_ROOM_WATCH;
}

static unsigned get_message_weight(uint8_t type)
{
    switch (type) {
    case MESSAGE_RESUME:
    case MESSAGE_INTERRUPT:
    case MESSAGE_ROOM_READY:
    case MESSAGE_ROOM_CONFIGURE:
    case MESSAGE_ROOM_ADD_BOT:
        return STATE_CHANGE_WEIGHT;
    default:
        return is_join_message(type) ? JOIN_WEIGHT : 1;
    }
}

/* After shutdown, messages are ignored so that no frame runs after a game's last checkpoint. */
void client_session_receive_message(struct client_session *session, struct byte_span bytes,
                                    struct timestamp now)
{
    struct server_core *core = session->client.core;
    const uint8_t type = bytes.size > 0 ? bytes.data[0] : 0;
    struct error error;

    if (server_core_is_shut_down(core) ||
        !client_session_charge_rate_limit(session, get_message_weight(type), now)) {
        return;
    }
    record_activity(session, now);
    /* The response to an earlier request to watch would otherwise cancel this request. */
    if (is_join_message(type)) {
        stream_client_cancel_lookup(&session->client.stream);
        replica_spectator_cancel_request(&session->client.replica_spectator);
    }
    if (!dispatch_message(session, bytes, &error)) {
        client_session_kick(session, &error, now);
    }
    server_core_flush_writes(core);
}

static void dispatch_call(struct client_state *client, const struct join_call *call)
{
    if (server_core_is_shut_down(client->core)) {
        if (!client->redirect || !owner_search_forward_if_draining(client, call)) {
            owner_search_fail_call(client, call);
        }
    } else if (call->type == CALL_REJOIN) {
        game_rejoin_handle_call(client, call);
    } else {
        room_join_handle_call(client, call);
    }
}

/* The front has checked the password, and charged the message. */
void client_session_receive_call(struct client_session *session, const struct relayed_call *relayed)
{
    struct client_state *client = &session->client;

    client->has_player_info = relayed->has_player_info;
    client->player_info = relayed->player_info;
    client->occupant.is_guess_limit_reached = relayed->is_guess_limit_reached;
    if (relayed->has_access_info) {
        set_access(client, relayed->device_digest, "");
    }
    dispatch_call(client, &relayed->call);
}

static void on_relay_attached(struct relay_client *relay)
{
    client_state_leave_previous(CONTAINER_OF(relay, struct client_state, relay), DESTINATION_RELAY);
}

static void on_relay_redirect(struct relay_client *relay, const struct relayed_call *relayed)
{
    struct client_state *client = CONTAINER_OF(relay, struct client_state, relay);

    client_state_cancel_request(client);
    if (strcmp(relayed->owner_id, server_core_get_context(client->core)->node_id) == 0) {
        dispatch_call(client, &relayed->call);
    } else {
        owner_search_forward_call(client, &relayed->call, relayed->owner_id);
    }
}

/* The call's hop count limits the repetitions. */
static void on_relay_call_failed(struct relay_client *relay, const struct join_call *call)
{
    struct client_state *client = CONTAINER_OF(relay, struct client_state, relay);

    if (owner_search_can_await_failover(client)) {
        dispatch_call(client, call);
    } else {
        owner_search_fail_call(client, call);
    }
}

const struct relay_front_callbacks CLIENT_RELAY_CALLBACKS = {.on_attached = on_relay_attached,
                                                             .on_redirect = on_relay_redirect,
                                                             .on_call_failed =
                                                                 on_relay_call_failed};
