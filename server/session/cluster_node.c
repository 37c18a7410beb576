#include "server/session/cluster_node.h"

#include "common/base/memory.h"
#include "server/lobby/room_eviction.h"
#include "server/lobby/room_transfer.h"
#include "server/lobby/tournament_director.h"
#include "server/session/client_session.h"
#include "server/session/relay_host.h"
#include "server/session/room_join.h"
#include "server/worker/batch_receiver.h"
#include "server/worker/liveness.h"

/* Below STALL_THRESHOLD_NS, so that an idle node does not take its own sleep for a stall. */
static constexpr int64_t UPDATE_INTERVAL_NS = 50 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t QUICK_MATCH_CHECK_INTERVAL_NS = NANOSECONDS_PER_SECOND;
/* A load balancer needs this long to see that a worker is draining. Until then, a client that is
 * disconnected might come straight back. */
static constexpr int64_t DRAIN_NOTICE_NS = 2500 * NANOSECONDS_PER_MILLISECOND;

struct cluster_node {
    struct server_core *core;
    struct core_context *context;
    struct lobby *lobby;
    struct rate_limiter *rate_limiter;
    struct write_queue *write_queue;
    struct batch_sender *sender; /* null on the primary */
    struct liveness *liveness;
    struct ownership ownership;
    struct relay_front relay_front;
    struct relay_host *relay_host;
    struct key_claim *quick_match_claim; /* may be null */
    int64_t next_update_ns, next_quick_match_check_ns;
    int64_t drain_notice_end_ns; /* 0 unless it is draining */
    uint32_t failure_count;
    uint64_t received_batch_count;
};

struct cluster_node *cluster_node_new(struct server_core *core, struct rate_limiter *rate_limiter)
{
    struct cluster_node *node = xcalloc(sizeof *node);

    node->core = core;
    node->rate_limiter = rate_limiter;
    node->context = server_core_get_context(core);
    node->lobby = server_core_get_lobby(core);
    node->write_queue = &server_core_get_manager(core)->write_queue;
    if (server_core_get_role(core) == SERVER_WORKER) {
        node->sender = batch_sender_new(node->write_queue, server_core_get_upstream(core));
    }
    node->liveness = liveness_new(node->write_queue);
    ownership_init(&node->ownership, node->context);
    node->relay_front =
        (struct relay_front){.context = node->context, .callbacks = &CLIENT_RELAY_CALLBACKS};
    node->relay_host = relay_host_new(core, rate_limiter);
    *server_core_get_routing(core) =
        (struct call_routing){.ownership = &node->ownership, .relay_front = &node->relay_front};
    return node;
}

void cluster_node_close_links(struct cluster_node *node)
{
    node->ownership.is_failover_available = false;
    relay_front_close_links(&node->relay_front);
    relay_host_close_links(node->relay_host);
}

void cluster_node_free(struct cluster_node *node)
{
    cluster_node_close_links(node);
    relay_host_free(node->relay_host);
    liveness_free(node->liveness);
    if (node->sender) {
        batch_sender_free(node->sender);
    }
    free(node);
}

/* The worker's matches have been voided, and its players may have recreated their rooms. */
static void update_sender(struct cluster_node *node)
{
    batch_sender_update(node->sender);
    if (batch_sender_get_failure_count(node->sender) != node->failure_count) {
        node->failure_count = batch_sender_get_failure_count(node->sender);
        core_context_log(node->context,
                         "the primary had marked this worker as down; its rooms are closed, and "
                         "the games that other servers have adopted are dropped");
        lobby_evict_all_rooms(node->lobby);
    }
    tournament_director_update(node->lobby->director);
}

void cluster_node_receive_message(struct cluster_node *node, struct byte_span bytes,
                                  struct timestamp now)
{
    struct cluster_message message;

    server_core_set_time(node->core, now);
    if (!cluster_message_read(bytes, &message)) {
        return;
    }
    server_core_handle_cluster_message(node->core, &message);
    if (message.type == CLUSTER_RELAY_TO_OWNER) {
        relay_host_handle_message(node->relay_host, &message);
    } else if (message.type == CLUSTER_RELAY_FROM_OWNER) {
        relay_front_handle_message(&node->relay_front, &message);
    } else if (server_core_is_shut_down(node->core) && message.type != CLUSTER_BATCH_REPLY) {
        return;
    } else if (message.type == CLUSTER_BATCH_REPLY && node->sender) {
        batch_sender_handle_reply(node->sender, &message.envelope);
    } else if (message.type == CLUSTER_PRIMARY_STATUS && node->sender) {
        update_sender(node);
    } else if (message.type == CLUSTER_QUERY && message.envelope.tag == QUERY_ROOM_TRANSFER) {
        lobby_receive_room_transfer(node->lobby, message.envelope.payload, node->rate_limiter);
    } else if (message.type == CLUSTER_WORKER_HEARTBEAT && !node->sender) {
        liveness_handle_heartbeat(node->liveness, message.sender_id);
    }
    server_core_flush_writes(node->core);
}

/* After a shutdown, JetStream keeps the batch for the next primary. */
void cluster_node_receive_batch(struct cluster_node *node, struct buffer *batch,
                                uint64_t delivery_number, struct timestamp now)
{
    server_core_set_time(node->core, now);
    if (server_core_is_shut_down(node->core)) {
        buffer_free(batch);
        return;
    }
    node->received_batch_count++;
    batch_receiver_queue_batch(node->write_queue, batch, delivery_number);
}

void cluster_node_complete_request(struct cluster_node *node, struct jetstream_request *request,
                                   struct timestamp now)
{
    server_core_set_time(node->core, now);
    request->on_complete(request);
    server_core_flush_writes(node->core);
}

static void on_quick_match_claim(void *user_data, const struct claim_result *claim)
{
    struct cluster_node *node = user_data;

    node->quick_match_claim = nullptr;
    if (claim->status == CLAIM_HELD_BY_OTHER && !server_core_is_shut_down(node->core)) {
        room_join_move_searching_players(node->lobby, claim->holder_id);
    }
}

/* Players may still be waiting here when the key has gone to another server. */
static void check_quick_match_owner(struct cluster_node *node)
{
    const int64_t now_ns = node->context->now.monotonic_ns;

    if (node->lobby->matchmaker.searching_count > 0 && !node->quick_match_claim &&
        now_ns >= node->next_quick_match_check_ns) {
        node->next_quick_match_check_ns = now_ns + QUICK_MATCH_CHECK_INTERVAL_NS;
        node->quick_match_claim =
            ownership_claim_key(&node->ownership, KEY_QUICK_MATCH, "", on_quick_match_claim, node);
    }
}

/* Without the primary, nobody who is disconnected could take a seat or resume a game elsewhere. */
static bool can_move_clients(const struct cluster_node *node)
{
    return node->drain_notice_end_ns &&
           node->context->now.monotonic_ns >= node->drain_notice_end_ns &&
           write_queue_is_healthy(node->write_queue);
}

static void run_periodic_work(struct cluster_node *node)
{
    if (node->sender) {
        upstream_update(server_core_get_upstream(node->core));
        update_sender(node);
        liveness_renew_key(node->liveness);
    } else {
        liveness_check_workers(node->liveness);
    }
    node->ownership.is_failover_available =
        write_queue_is_healthy(node->write_queue) && !liveness_get_problem(node->liveness);
    if (can_move_clients(node)) {
        lobby_drain_rooms(node->lobby, server_core_get_queries(node->core));
        relay_front_disconnect_movable_clients(&node->relay_front);
    } else if (!node->drain_notice_end_ns && core_context_has_peers(node->context)) {
        check_quick_match_owner(node);
    }
}

int64_t cluster_node_update(struct cluster_node *node, struct timestamp now)
{
    const bool is_shut_down = server_core_is_shut_down(node->core);

    server_core_set_time(node->core, now);
    if (now.monotonic_ns >= node->next_update_ns) {
        node->next_update_ns = now.monotonic_ns + UPDATE_INTERVAL_NS;
        if (!is_shut_down) {
            run_periodic_work(node);
        } else if (node->sender && node->write_queue->sink->unconfirmed_count > 0) {
            batch_sender_update(node->sender);
        }
    }
    relay_front_update(&node->relay_front);
    relay_host_update(node->relay_host);
    server_core_flush_writes(node->core);

    const bool is_idle = !core_context_has_peers(node->context) &&
                         LIST_EMPTY(&node->relay_front.links) &&
                         !relay_host_has_links(node->relay_host);
    return is_idle ? INT64_MAX : node->next_update_ns;
}

void cluster_node_start_drain(struct cluster_node *node, struct timestamp now)
{
    server_core_set_time(node->core, now);
    node->drain_notice_end_ns = now.monotonic_ns + DRAIN_NOTICE_NS;
    server_core_get_routing(node->core)->is_draining = true;
    batch_sender_set_state(node->sender, WORKER_DRAINING);
}

bool cluster_node_is_drained(const struct cluster_node *node)
{
    const struct game_manager *manager = server_core_get_manager(node->core);

    if (node->lobby->rooms || node->relay_front.session_count > 0) {
        return false;
    }
    if (!write_queue_is_healthy(node->write_queue)) {
        return manager->admission.game_count == 0;
    }
    return can_move_clients(node) && game_manager_can_move_games(manager);
}

void cluster_node_shut_down(struct cluster_node *node, struct timestamp now)
{
    server_core_shut_down(node->core, now);
    if (node->sender && server_core_is_ready(node->core)) {
        batch_sender_set_state(node->sender, WORKER_DOWN);
    }
}

struct cluster_node_status cluster_node_get_status(const struct cluster_node *node)
{
    struct cluster_node_status status = {.is_draining = node->drain_notice_end_ns != 0,
                                         .worker_count = node->context->workers.worker_count,
                                         .outgoing_relay_count = node->relay_front.session_count,
                                         .incoming_relay_count =
                                             relay_host_get_session_count(node->relay_host),
                                         .received_batch_count = node->received_batch_count,
                                         .failure_count = node->failure_count};

    if (core_context_has_peers(node->context)) {
        status.problem = liveness_get_problem(node->liveness);
    }
    if (node->sender) {
        status.problem = status.problem ? status.problem : batch_sender_get_problem(node->sender);
        status.batches = batch_sender_get_stats(node->sender);
    }
    return status;
}
