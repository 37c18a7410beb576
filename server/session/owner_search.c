#include "server/session/owner_search.h"

#include "common/base/memory.h"
#include "common/base/string.h"

static constexpr int64_t QUERY_TIMEOUT_NS = NANOSECONDS_PER_SECOND;
/* Longer than the primary needs to mark a dead worker as down. */
static constexpr int64_t FAILOVER_TIMEOUT_NS = 9 * NANOSECONDS_PER_SECOND;
enum { MAX_HOPS = 8 };

static bool is_reconnect(const struct client_state *client, const struct join_call *call)
{
    return call->type == CALL_REJOIN ? !client->has_player_info || client->player_info.is_reconnect
                                     : call->join.intent == JOIN_OR_RECREATE;
}

bool owner_search_can_await_failover(const struct client_state *client)
{
    return !server_core_is_shut_down(client->core) &&
           server_core_get_routing(client->core)->ownership->is_failover_available;
}

void owner_search_fail_call(struct client_state *client, const struct join_call *call)
{
    static const struct error error = {
        ERROR_UNAVAILABLE, "one of the servers does not answer; try again in a few seconds"};
    const struct client_output *output = client_state_get_output(client);
    const bool is_attached = client->player.broadcast || client->occupant.room ||
                             client->replica_spectator.replica || client->relay.current;

    /* A reconnecting player would give up its game after an error. */
    if (is_attached || call->type != CALL_REJOIN || !is_reconnect(client, call)) {
        client_output_send_error(output, PROTOCOL_ERROR_REJECTED, &error);
    }
    if (!is_attached) {
        client_output_close(output);
    }
}

static bool is_guess_limit_reached(const struct client_state *client, int64_t now_ns)
{
    if (!rate_limit_try_acquire(client->rate_limit_entry, LIMIT_CODE_GUESSES, 1, now_ns)) {
        return true;
    }
    rate_limit_release(client->rate_limit_entry, LIMIT_CODE_GUESSES, 1);
    return false;
}

static void forward_call(struct client_state *client, const struct join_call *call,
                         const char *owner_id, int64_t owner_time_ns)
{
    const int64_t now_ns = server_core_get_time(client->core).monotonic_ns;
    struct relayed_call relayed = {.call = *call,
                                   .address = client->rate_limit_entry->address,
                                   .device_digest = client->access ? client->access->device_digest
                                                                   : (struct digest){},
                                   .has_access_info = client->access,
                                   .has_player_info = client->has_player_info,
                                   .is_guess_limit_reached = is_guess_limit_reached(client, now_ns),
                                   .player_info = client->player_info,
                                   .connection_age_ns = now_ns - client->connected_at_ns,
                                   .owner_time_ns = owner_time_ns};

    STRING_COPY(relayed.owner_id, owner_id);
    if (++relayed.call.hop_count > MAX_HOPS) {
        owner_search_fail_call(client, call);
    } else if (client->redirect) {
        client->redirect(client_state_get_output(client)->connection, &relayed);
    } else {
        relay_front_send_call(server_core_get_routing(client->core)->relay_front, &client->relay,
                              &relayed);
    }
}

void owner_search_forward_call(struct client_state *client, const struct join_call *call,
                               const char *owner_id)
{
    forward_call(client, call, owner_id, 0);
}

bool owner_search_forward_if_draining(struct client_state *client, const struct join_call *call)
{
    const struct core_context *context = server_core_get_context(client->core);

    if (!server_core_get_routing(client->core)->is_draining) {
        return false;
    }
    owner_search_forward_call(client, call,
                              worker_list_select_active_node(&context->workers, context->node_id));
    return true;
}

static struct owner_search take_search(struct client_state *client)
{
    const struct owner_search search = *client->search;

    free(client->search);
    client->search = nullptr;
    client->last_request_ns = server_core_get_time(client->core).monotonic_ns;
    return search;
}

static void on_query_finished(void *user_data, const struct owner_query_result *result)
{
    struct client_state *client = user_data;
    const struct owner_search search = take_search(client);

    if (result->failure == SEARCH_FAILURE_NONE) {
        forward_call(client, &search.call, result->owner_id, result->owner_time_ns);
    } else if (result->failure == SEARCH_FAILURE_NOT_FOUND) {
        search.on_unowned(client, &search.call);
    } else {
        owner_search_fail_call(client, &search.call);
    }
}

void owner_search_query_servers(struct client_state *client, const struct join_call *call,
                                enum query_type type, const char *id,
                                void (*on_unowned)(struct client_state *client,
                                                   const struct join_call *call))
{
    /* A reconnecting client tries again by itself, and any other would show an error. */
    const int64_t timeout_ns =
        !is_reconnect(client, call) && owner_search_can_await_failover(client) ? FAILOVER_TIMEOUT_NS
                                                                               : QUERY_TIMEOUT_NS;

    client->search = xcalloc(sizeof *client->search);
    *client->search = (struct owner_search){
        .call = *call,
        .query = owner_query_start(server_core_get_queries(client->core), type, id, timeout_ns,
                                   on_query_finished, client),
        .on_unowned = on_unowned};
}

static void on_claim_result(void *user_data, const struct claim_result *claim)
{
    struct client_state *client = user_data;
    const struct owner_search search = take_search(client);

    if (claim->status == CLAIM_GRANTED) {
        search.on_claimed(client, &search.call, claim);
    } else if (claim->status == CLAIM_HELD_BY_OTHER) {
        owner_search_forward_call(client, &search.call, claim->holder_id);
    } else {
        owner_search_fail_call(client, &search.call);
    }
}

void owner_search_claim_key(struct client_state *client, const struct join_call *call,
                            enum owner_key key, const char *id,
                            void (*on_claimed)(struct client_state *client,
                                               const struct join_call *call,
                                               const struct claim_result *claim))
{
    if (owner_search_forward_if_draining(client, call)) {
        return;
    }
    client->search = xcalloc(sizeof *client->search);
    *client->search = (struct owner_search){
        .call = *call,
        .claim = ownership_claim_key(server_core_get_routing(client->core)->ownership, key, id,
                                     on_claim_result, client),
        .on_claimed = on_claimed};
}
