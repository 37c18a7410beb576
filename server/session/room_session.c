#include "server/session/room_session.h"

#include "server/session/room_join.h"

static bool may_be_remote_room(struct server_core *core, const char *typed_code)
{
    const struct lobby *lobby = server_core_get_lobby(core);
    char code[ROOM_CODE_SIZE];

    if (!lobby) {
        return true;
    }
    if (!core_context_has_peers(server_core_get_context(core)) ||
        !room_code_parse(typed_code, code, &(struct error){})) {
        return false;
    }
    const struct room *room = lobby_find_room(lobby, code);

    return !room || room->is_evicted;
}

[[nodiscard]] static bool watch_room(struct client_state *client, const char *typed_code,
                                     struct entry_error *error)
{
    if (!server_core_admit_spectator(client->core, &error->reason)) {
        return false;
    }
    if (may_be_remote_room(client->core, typed_code)) {
        return room_replicas_watch_room(server_core_get_room_replicas(client->core),
                                        &client->replica_spectator, typed_code, error);
    }
    if (!lobby_add_spectator(server_core_get_lobby(client->core), &client->occupant, typed_code,
                             error)) {
        return false;
    }
    client_state_leave_previous(client, DESTINATION_ROOM);
    return true;
}

static void handle_watch(struct client_state *client, const char *typed_code)
{
    struct entry_error error = {.code = PROTOCOL_ERROR_REJECTED};

    client->last_request_ns = server_core_get_time(client->core).monotonic_ns;
    if (!watch_room(client, typed_code, &error)) {
        client_output_send_error(client_state_get_output(client), error.code, &error.reason);
    }
}

bool room_session_dispatch_message(struct client_state *client, struct byte_span bytes,
                                   struct error *error)
{
    struct room_message message;

    if (!room_message_read(bytes, &message, error)) {
        return false;
    }
    if (message.type >= MESSAGE_ROOM_STATE) {
        return FAIL(error, ERROR_PROTOCOL, "a client cannot send message %u", message.type);
    }
    if (message.type == MESSAGE_ROOM_JOIN) {
        room_join_handle_message(client, &message.join);
        return true;
    }
    if (message.type == MESSAGE_ROOM_WATCH) {
        handle_watch(client, message.code);
        return true;
    }
    if (message.type == MESSAGE_ROOM_LEAVE) {
        client_state_cancel_request(client);
        replica_spectator_cancel_request(&client->replica_spectator);
    }
    if (client->relay.current) {
        relay_client_forward_message(&client->relay, bytes);
        return true;
    }
    if (!client->occupant.room) {
        replica_spectator_receive_message(&client->replica_spectator, &message);
        return true;
    }
    return lobby_receive_message(&client->occupant, &message, error);
}
