#include "server/session/game_rejoin.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/session/client_request.h"
#include "server/session/owner_search.h"

static const struct error PLAYER_REPLACED = {ERROR_UNAVAILABLE,
                                             "the game has been resumed on another connection"};
static const struct error WRONG_TOKEN = {ERROR_PERMISSION_DENIED, "that game is someone else's"};

struct lookup_request {
    struct client_request base;
    struct join_call call;
    struct interrupted_game adopted_game;
};

/* A client abandons a stalled connection, but the network can still deliver its REJOIN after that
 * of the next connection. */
static bool is_rejoin_stale(const struct client_state *client, const struct hosted_game *hosted)
{
    struct player_connection *player = hosted->broadcast.player;

    return player && client->player_info.is_reconnect &&
           CONTAINER_OF(player, struct client_state, player)->connected_at_ns >
               client->connected_at_ns;
}

[[nodiscard]] static bool attach_player(struct client_state *client, struct hosted_game *hosted,
                                        const struct join_call *call, struct error *error)
{
    const bool is_same_client = hosted->broadcast.player == &client->player;

    if (memcmp(&call->token_digest, &hosted->game.token_digest, sizeof call->token_digest) != 0) {
        *error = WRONG_TOKEN;
        return false;
    }
    if (hosted->game.is_in_match) {
        return FAIL(error, ERROR_UNSUPPORTED, "that game is part of a match; join its room");
    }
    if (is_rejoin_stale(client, hosted)) {
        *error = PLAYER_REPLACED;
        return false;
    }
    game_broadcast_detach_player(&hosted->broadcast, is_same_client ? nullptr : &PLAYER_REPLACED);
    client_state_leave_game(client, LEAVE_AND_END);
    live_game_set_player_info(&hosted->game, client_state_get_player_info(client));
    game_manager_rejoin_game(hosted, &client->player, &call->rejoin);
    return true;
}

/* Returns false, and sends nothing, if this server does not have the game. */
static bool rejoin_local_game(struct client_state *client, const struct join_call *call)
{
    struct hosted_game *hosted = game_registry_find(
        &server_core_get_manager(client->core)->registry, call->rejoin.credentials.subject);
    struct error error;

    if (hosted && hosted->is_superseded) {
        owner_search_fail_call(client, call);
    } else if (hosted && !attach_player(client, hosted, call, &error)) {
        client_request_send_error(client, &error);
    }
    return hosted;
}

static void on_lookup_complete(struct client_request *base, bool is_committed);

static void submit_lookup(struct client_state *client, const struct join_call *call,
                          enum storage_request_type type, int64_t claimed_revision)
{
    struct lookup_request *request = xcalloc(sizeof *request);

    *request = (struct lookup_request){
        /* A player who asks for a result would take a storage failure for the loss of the run. */
        .base = {.queued = {.request = {.type = type,
                                        .token_digest = call->token_digest,
                                        .adopted_game = &request->adopted_game},
                            .should_retry = true},
                 .on_complete = on_lookup_complete},
        .call = *call,
        .adopted_game.resume_state.revision = claimed_revision};
    STRING_COPY(request->base.queued.request.run.id, call->rejoin.credentials.subject);
    client_request_submit(client, &request->base, nullptr);
}

static void adopt_game(struct client_state *client, const struct join_call *call,
                       const struct claim_result *claim)
{
    submit_lookup(client, call, REQUEST_ADOPT_GAME, claim->revision);
}

/* The game stays an orphan for a server that has its machine. */
static void claim_orphan(struct client_state *client, const struct join_call *call,
                         const struct game_metadata *game)
{
    if (game_config_find_replay_driver(game, server_core_get_manager(client->core)->drivers,
                                       &(struct game_config){}, &(struct error){})) {
        owner_search_claim_key(client, call, KEY_GAME, game->id, adopt_game);
    } else {
        owner_search_fail_call(client, call);
    }
}

static void continue_call(const struct lookup_request *request, bool is_committed)
{
    struct client_state *client = request->base.client;
    const struct storage_request *outcome = &request->base.queued.request;

    /* Storage reports no game that the primary has adopted meanwhile for another connection. */
    if (is_committed && outcome->result == RESULT_DENIED &&
        rejoin_local_game(client, &request->call)) {
        return;
    }
    switch (is_committed ? outcome->result : RESULT_DENIED) {
    case RESULT_WRONG_TOKEN:
        client_request_send_error(client, &WRONG_TOKEN);
        break;
    case RESULT_GAME_ORPHANED:
        claim_orphan(client, &request->call, &outcome->run);
        break;
    case RESULT_GAME_HOSTED:
    case RESULT_GAME_ADOPTED:
        if (!rejoin_local_game(client, &request->call)) {
            owner_search_fail_call(client, &request->call);
        }
        break;
    default:
        if (client_request_check_result(&request->base, is_committed)) {
            client_output_send(client_state_get_output(client),
                               &(struct message){.type = MESSAGE_RESULT, .result = outcome->run});
        }
        break;
    }
}

/* An adopted game belongs to this server even if its player has left. After a shutdown it is
 * orphaned again. */
static void on_lookup_complete(struct client_request *base, bool is_committed)
{
    struct lookup_request *request = CONTAINER_OF(base, struct lookup_request, base);
    struct game_manager *manager = server_core_get_manager(base->core);

    if (is_committed && base->queued.request.result == RESULT_GAME_ADOPTED &&
        !server_core_is_shut_down(base->core) &&
        !game_registry_find(&manager->registry, request->adopted_game.metadata.id)) {
        /* It logs a failure, which claim_orphan() has ruled out. */
        (void)game_manager_restore_game(manager, &request->adopted_game);
    }
    if (base->client) {
        continue_call(request, is_committed);
    }
    interrupted_game_free(&request->adopted_game);
    free(request);
}

static void find_stored_game(struct client_state *client, const struct join_call *call)
{
    struct error error;

    if (client_request_admit_read(client, &error)) {
        submit_lookup(client, call, REQUEST_FIND_RUN, 0);
    } else {
        client_request_send_error(client, &error);
    }
}

void game_rejoin_handle_call(struct client_state *client, const struct join_call *call)
{
    struct error error;

    if (rejoin_local_game(client, call)) {
        return;
    }
    if (!client_request_check_idle(client, &error)) {
        client_request_send_error(client, &error);
    } else if (core_context_has_peers(server_core_get_context(client->core))) {
        owner_search_query_servers(client, call, QUERY_GAME_OWNER, call->rejoin.credentials.subject,
                                   find_stored_game);
    } else {
        find_stored_game(client, call);
    }
}

void game_rejoin_handle_message(struct client_state *client, const struct rejoin_request *rejoin)
{
    struct join_call call = {.type = CALL_REJOIN, .rejoin = *rejoin};
    struct error error;

    if (client_request_hash_token(client, rejoin->credentials.token, &call.token_digest, &error)) {
        game_rejoin_handle_call(client, &call);
    } else {
        client_request_send_error(client, &error);
    }
}
