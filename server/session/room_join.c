#include "server/session/room_join.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/lobby/room_eviction.h"
#include "server/session/client_request.h"
#include "server/session/owner_search.h"

struct seat_request {
    struct client_request base;
    struct join_call call;
    struct entry_request entry;
};

static bool forward_if_transferred(struct client_state *client, const struct join_call *call,
                                   const struct room *room)
{
    if (!room->successor_id[0]) {
        return false;
    }
    owner_search_forward_call(client, call, room->successor_id);
    return true;
}

static void enter_room(struct client_state *client, const struct entry_request *entry)
{
    struct lobby *lobby = server_core_get_lobby(client->core);
    struct entry_error error;

    if (!lobby_seat_occupant(lobby, &client->occupant, entry, &error)) {
        client_output_send_error(client_state_get_output(client), error.code, &error.reason);
        return;
    }
    client_state_leave_previous(client, DESTINATION_ROOM);
    if (entry->code[0] && entry->creation_deadline_ns > 0 &&
        core_context_has_peers(server_core_get_context(client->core))) {
        lobby_evict_room_if_duplicate(lobby, entry->code, server_core_get_queries(client->core));
    }
}

/* A drain may have begun during authentication. The key of a draining server is free, so a room
 * that it created now could exist twice. */
static bool forward_if_room_belongs_elsewhere(const struct seat_request *request)
{
    struct client_state *client = request->base.client;
    const struct room *room =
        lobby_find_room(server_core_get_lobby(client->core), request->entry.code);

    return room ? forward_if_transferred(client, &request->call, room)
                : owner_search_forward_if_draining(client, &request->call);
}

static void on_authenticated(struct client_request *base, bool is_committed)
{
    struct seat_request *request = CONTAINER_OF(base, struct seat_request, base);
    const struct storage_request *outcome = &base->queued.request;
    struct room_player *player = &request->entry.player;

    if (client_request_check_result(base, is_committed) && base->client &&
        !forward_if_room_belongs_elsewhere(request)) {
        player->name = player_name_from_string(outcome->name.text);
        memcpy(player->ratings, outcome->ratings, sizeof player->ratings);
        enter_room(base->client, &request->entry);
    }
    free(request);
}

static void authenticate_player(struct client_state *client, const struct join_call *call,
                                const struct entry_request *entry)
{
    struct seat_request *request = xcalloc(sizeof *request);

    *request = (struct seat_request){
        .base = {.queued.request = {.type = REQUEST_AUTHENTICATE,
                                    .name = entry->player.name,
                                    .token_digest = entry->player.token_digest},
                 .on_complete = on_authenticated},
        .call = *call,
        .entry = *entry};
    STRING_COPY(request->base.queued.request.room_code, entry->code);
    client_request_submit(client, &request->base, nullptr);
}

static void join_local_room(struct client_state *client, const struct join_call *call,
                            int64_t creation_deadline_ns)
{
    struct entry_request entry = {.player.token_digest = call->token_digest,
                                  .creation_deadline_ns = creation_deadline_ns,
                                  .prior_search_ns =
                                      call->prior_search_ms * NANOSECONDS_PER_MILLISECOND};
    struct entry_error error = {.code = PROTOCOL_ERROR_REJECTED};
    const enum entry_status status =
        player_name_parse(call->join.credentials.subject, &entry.player.name, &error.reason)
            ? lobby_prepare_entry(server_core_get_lobby(client->core), &client->occupant,
                                  &call->join, &entry, &error)
            : ENTRY_REFUSED;

    if (status == ENTRY_AUTHENTICATED) {
        enter_room(client, &entry);
    } else if (status == ENTRY_NEEDS_AUTHENTICATION &&
               client_request_admit_write(client, &entry.player.name, &error.reason)) {
        authenticate_player(client, call, &entry);
    } else if (error.code == PROTOCOL_ERROR_REJECTED) {
        client_request_send_error(client, &error.reason);
    } else {
        client_output_send_error(client_state_get_output(client), error.code, &error.reason);
    }
}

static void on_key_claimed(struct client_state *client, const struct join_call *call,
                           const struct claim_result *claim)
{
    join_local_room(client, call, claim->valid_until_ns);
}

static void on_room_unowned(struct client_state *client, const struct join_call *call)
{
    char code[ROOM_CODE_SIZE];

    if (room_code_parse(call->join.code, code, &(struct error){}) &&
        (call->join.intent != JOIN_EXISTING || is_tournament_room_code(code))) {
        owner_search_claim_key(client, call, KEY_ROOM, code, on_key_claimed);
    } else {
        join_local_room(client, call, 0);
    }
}

/* A random code needs no key. An invalid one is refused here. */
static void route_call(struct client_state *client, const struct join_call *call)
{
    char code[ROOM_CODE_SIZE];

    if (call->join.intent == JOIN_QUICK_MATCH) {
        owner_search_claim_key(client, call, KEY_QUICK_MATCH, "", on_key_claimed);
    } else if (room_code_parse(call->join.code, code, &(struct error){})) {
        const struct room *room = lobby_find_room(server_core_get_lobby(client->core), code);

        if (!room) {
            owner_search_query_servers(client, call, QUERY_ROOM_OWNER, code, on_room_unowned);
        } else if (!room->is_evicted) {
            join_local_room(client, call, 0);
        } else if (!forward_if_transferred(client, call, room)) {
            owner_search_fail_call(client, call);
        }
    } else if (!owner_search_forward_if_draining(client, call)) {
        join_local_room(client, call, 0);
    }
}

void room_join_handle_call(struct client_state *client, const struct join_call *call)
{
    struct error error;

    if (!core_context_has_peers(server_core_get_context(client->core))) {
        join_local_room(client, call, INT64_MAX);
    } else if (client_request_check_idle(client, &error)) {
        route_call(client, call);
    } else {
        client_request_send_error(client, &error);
    }
}

void room_join_handle_message(struct client_state *client, const struct join_request *join)
{
    struct join_call call = {.type = CALL_ROOM_JOIN, .join = *join};
    struct error error;

    if (!client_request_check_password(client)) {
        return;
    }
    if (client_request_hash_token(client, join->credentials.token, &call.token_digest, &error)) {
        room_join_handle_call(client, &call);
    } else {
        client_request_send_error(client, &error);
    }
}

void room_join_move_searching_players(struct lobby *lobby, const char *owner_id)
{
    for (const struct room *room; (room = LIST_FIRST(&lobby->matchmaker.searching_rooms));) {
        const struct seat *seat = room->seats[0];
        struct client_state *client = CONTAINER_OF(seat->occupant, struct client_state, occupant);
        struct join_call call = {.type = CALL_ROOM_JOIN,
                                 .join = {.intent = JOIN_QUICK_MATCH,
                                          .is_bot = seat->player.is_bot,
                                          .settings = room->settings},
                                 .token_digest = seat->player.token_digest,
                                 .prior_search_ms =
                                     (uint32_t)((room_get_time_ns(room) - room->search_start_ns) /
                                                NANOSECONDS_PER_MILLISECOND)};

        STRING_COPY(call.join.credentials.subject, seat->player.name.text);
        client_state_cancel_request(client);
        lobby_withdraw_occupant(&client->occupant);
        owner_search_forward_call(client, &call, owner_id);
    }
}
