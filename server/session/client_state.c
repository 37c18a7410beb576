#include "server/session/client_state.h"

static void leave_before_attach(struct stream_client *stream)
{
    client_state_leave_game(CONTAINER_OF(stream, struct client_state, stream), LEAVE_AND_END);
}

static void leave_before_enter(struct replica_spectator *spectator)
{
    client_state_leave_previous(CONTAINER_OF(spectator, struct client_state, replica_spectator),
                                DESTINATION_REPLICA);
}

void client_state_init(struct client_state *client, struct server_core *core,
                       struct client_output output, struct rate_limit_entry *rate_limit_entry,
                       int64_t connected_at_ns)
{
    *client = (struct client_state){
        .stream = {.spectator.output = output, .before_attach = leave_before_attach},
        .player.output = output,
        .occupant = {.rate_limit_entry = rate_limit_entry,
                     .connected_at_ns = connected_at_ns,
                     .receiver.output = &client->player.output},
        .replica_spectator = {.rate_limit_entry = rate_limit_entry,
                              .occupant = &client->occupant,
                              .before_enter = leave_before_enter,
                              .receiver.output = &client->player.output},
        .relay.output = &client->player.output,
        .core = core,
        .rate_limit_entry = rate_limit_entry,
        .last_request_ns = connected_at_ns,
        .connected_at_ns = connected_at_ns};
}

struct live_game *client_state_get_game(const struct client_state *client)
{
    return client->player.broadcast ? client->player.broadcast->game : nullptr;
}

bool client_state_has_pending_request(const struct client_state *client)
{
    return client->request || client->search || relay_client_has_pending_call(&client->relay);
}

void client_state_cancel_request(struct client_state *client)
{
    if (client->request) {
        client->request->client = nullptr;
        client->request->queued.should_retry = false;
        client->request = nullptr;
    }
    if (client->search && client->search->query) {
        owner_query_cancel(client->search->query);
    } else if (client->search) {
        key_claim_cancel(client->search->claim);
    }
    free(client->search);
    client->search = nullptr;
    relay_client_cancel_call(&client->relay);
}

static void leave_solo_game(struct client_state *client, enum leave_policy policy)
{
    const struct timestamp now = server_core_get_time(client->core);
    struct live_game *game = client_state_get_game(client);

    client_state_cancel_request(client);
    stream_client_cancel_lookup(&client->stream);
    spectator_leave_group(&client->stream.spectator);
    if (!game) {
        return;
    }
    game_broadcast_detach_player(client->player.broadcast, nullptr);
    if (policy == LEAVE_AND_END) {
        live_game_end(game, now);
    } else {
        live_game_interrupt(game, now.monotonic_ns);
    }
}

void client_state_leave_game(struct client_state *client, enum leave_policy policy)
{
    if (policy == LEAVE_AND_END) {
        lobby_remove_occupant(&client->occupant);
        replica_spectator_leave_room(&client->replica_spectator);
    } else {
        lobby_disconnect_occupant(&client->occupant);
        replica_spectator_disconnect(&client->replica_spectator);
    }
    relay_client_leave_owner(&client->relay, policy == LEAVE_AND_END);
    leave_solo_game(client, policy);
}

void client_state_leave_previous(struct client_state *client, enum destination destination)
{
    if (destination != DESTINATION_ROOM) {
        lobby_withdraw_occupant(&client->occupant);
    }
    if (destination != DESTINATION_REPLICA) {
        replica_spectator_disconnect(&client->replica_spectator);
    }
    if (destination != DESTINATION_RELAY) {
        relay_client_leave_owner(&client->relay, true);
    }
    leave_solo_game(client, LEAVE_AND_END);
}

int64_t client_state_get_idle_ns(const struct client_state *client, int64_t now_ns)
{
    const struct spectator *spectator = &client->stream.spectator;

    if (client->player.broadcast || spectator->group || client->occupant.room ||
        client->replica_spectator.replica || client->relay.current ||
        client_state_has_pending_request(client)) {
        return 0;
    }
    const int64_t left_room_ns =
        max_i64(max_i64(client->occupant.detached_at_ns, client->replica_spectator.detached_at_ns),
                client->relay.detached_at_ns);

    return now_ns - max_i64(max_i64(client->last_request_ns, left_room_ns),
                            max_i64(client->player.detached_at_ns, spectator->last_served_ns));
}
