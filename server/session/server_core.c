#include "server/session/server_core.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/game/hosted_source.h"
#include "server/game/status_publisher.h"
#include "server/lobby/game_listing.h"
#include "server/lobby/query_responder.h"
#include "server/lobby/room_publisher.h"
#include "server/lobby/seat_check.h"
#include "server/lobby/tournament_director.h"
#include "server/stream/edge_source.h"

/* Admin commands must reach live games quickly. Without games, a poll only checks storage's health.
 */
static constexpr int64_t POLL_INTERVAL_NS = 200 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t IDLE_POLL_INTERVAL_NS = 800 * NANOSECONDS_PER_MILLISECOND;

struct server_core {
    struct core_context context;
    enum server_role role;
    struct scheduler scheduler;
    struct spectator_queue spectator_queue;
    struct stream_source *source;
    struct game_manager *manager;             /* null on an edge */
    struct lobby *lobby;                      /* null on an edge */
    struct room_publishers room_publishers;   /* empty on an edge */
    struct room_replicas room_replicas;       /* empty without peers */
    struct upstream upstream;                 /* unused on the primary */
    struct status_publisher status_publisher; /* used only there */
    struct query_table queries;
    struct call_routing routing;
    uint64_t spectator_rejection_count;
    bool is_shut_down;
};

static struct server_core *allocate_core(const struct core_callbacks *callbacks,
                                         enum server_role role)
{
    struct server_core *core = xcalloc(sizeof *core);

    core->context.callbacks = *callbacks;
    core->role = role;
    core->upstream.context = core->queries.context = &core->context;
    core->upstream.heartbeat_type =
        role == SERVER_WORKER ? CLUSTER_WORKER_HEARTBEAT : CLUSTER_HEARTBEAT;
    core->room_replicas.queries = &core->queries;
    spectator_queue_init(&core->spectator_queue, &core->context);
    return core;
}

static void on_moderation(void *lobby)
{
    lobby_check_seats(lobby);
}

static void create_games(struct server_core *core, const struct builtin_driver *driver,
                         const char *server_id, unsigned bot_count)
{
    core->manager = game_manager_new(driver, &core->spectator_queue, &core->scheduler, bot_count);
    core->lobby = lobby_new(core->manager, driver);
    tournament_director_create(core->lobby);
    core->room_publishers =
        (struct room_publishers){.context = &core->context, .lobby = core->lobby};
    core->room_replicas.lobby = core->lobby;
    core->manager->on_moderation = on_moderation;
    core->manager->user_data = core->lobby;
    core->source = hosted_source_new(&core->spectator_queue, &core->queries,
                                     &core->manager->registry, server_id);
}

struct server_core *server_core_new(const struct builtin_driver *driver,
                                    const struct core_callbacks *callbacks, const char *server_id,
                                    unsigned bot_count)
{
    struct server_core *core = allocate_core(callbacks, SERVER_PRIMARY);

    create_games(core, driver, server_id, bot_count);
    core->status_publisher.write_queue = &core->manager->write_queue;
    STRING_COPY(core->status_publisher.status.server_id, server_id);
    return core;
}

struct server_core *server_core_new_worker(const struct builtin_driver *driver,
                                           const struct core_callbacks *callbacks)
{
    struct server_core *core = allocate_core(callbacks, SERVER_WORKER);

    create_games(core, driver, "", 0);
    return core;
}

struct server_core *server_core_new_edge(const struct core_callbacks *callbacks)
{
    struct server_core *core = allocate_core(callbacks, SERVER_EDGE);

    core->source = edge_source_new(&core->spectator_queue, &core->upstream, &core->queries);
    return core;
}

void server_core_free(struct server_core *core)
{
    query_table_clear(&core->queries);
    status_publisher_free(&core->status_publisher);
    room_publishers_clear(&core->room_publishers);
    room_replicas_clear(&core->room_replicas);
    if (core->lobby) {
        tournament_director_free(core->lobby->director);
        lobby_free(core->lobby);
    }
    core->source->operations->free(core->source);
    if (core->manager) {
        game_manager_free(core->manager);
    }
    while (spectator_queue_flush(&core->spectator_queue)) {
        /* Frees the closed spectator groups. */
    }
    buffer_free(&core->context.encode_buffer);
    free(core);
}

enum server_role server_core_get_role(const struct server_core *core)
{
    return core->role;
}

void server_core_set_password(struct server_core *core, const struct server_password *password)
{
    core->status_publisher.status.password = *password;
}

const struct server_password *server_core_get_password(const struct server_core *core)
{
    return core->role == SERVER_PRIMARY ? &core->status_publisher.status.password
                                        : &core->upstream.status.password;
}

struct core_context *server_core_get_context(struct server_core *core)
{
    return &core->context;
}

struct timestamp server_core_get_time(const struct server_core *core)
{
    return core->context.now;
}

struct stream_source *server_core_get_source(const struct server_core *core)
{
    return core->source;
}

struct game_manager *server_core_get_manager(const struct server_core *core)
{
    return core->manager;
}

struct lobby *server_core_get_lobby(const struct server_core *core)
{
    return core->lobby;
}

struct room_replicas *server_core_get_room_replicas(struct server_core *core)
{
    return &core->room_replicas;
}

struct upstream *server_core_get_upstream(struct server_core *core)
{
    return &core->upstream;
}

struct query_table *server_core_get_queries(struct server_core *core)
{
    return &core->queries;
}

struct call_routing *server_core_get_routing(struct server_core *core)
{
    return &core->routing;
}

bool server_core_is_shut_down(const struct server_core *core)
{
    return core->is_shut_down;
}

bool server_core_admit_spectator(struct server_core *core, struct error *error)
{
    if (core->context.now.monotonic_ns < core->spectator_queue.overloaded_until_ns) {
        core->spectator_rejection_count++;
        return FAIL(error, ERROR_UNAVAILABLE, "the server is full, with %zu spectators",
                    core->spectator_queue.spectator_count);
    }
    return true;
}

void server_core_join_cluster(struct server_core *core, const char *node_id)
{
    STRING_COPY(core->context.node_id, node_id);
    core_context_set_subscription(&core->context, make_node_subject(node_id), true);
    if (core->role != SERVER_EDGE) {
        core_context_set_subscription(&core->context, SUBJECT_HOST, true);
    }
    if (core->role == SERVER_WORKER) {
        core_context_set_subscription(&core->context, SUBJECT_STATUS, true);
    }
}

void server_core_start_publisher(struct server_core *core, const char *public_url)
{
    STRING_COPY(core->status_publisher.status.url, public_url);
    server_core_join_cluster(core, PRIMARY_NODE_ID);
}

static bool needs_ticks(const struct server_core *core)
{
    return core->source->operations->needs_ticks(core->source) || core->queries.by_sequence ||
           core->room_replicas.by_code || game_manager_needs_ticks(core->manager) ||
           lobby_needs_ticks(core->lobby) || room_publishers_need_ticks(&core->room_publishers);
}

/* A core that needs ticks is called at least once per frame, so a longer gap is a stall. */
void server_core_set_time(struct server_core *core, struct timestamp now)
{
    const int64_t gap_ns = now.monotonic_ns - core->context.now.monotonic_ns;

    core->context.now = now;
    if (!core->scheduler.deadline_ns || !needs_ticks(core)) {
        scheduler_restart(&core->scheduler, now.monotonic_ns);
    }
    if (gap_ns > STALL_THRESHOLD_NS) {
        core->context.stall_end_ns = now.monotonic_ns;
        if (core->manager) {
            game_manager_compensate_stall(core->manager, gap_ns);
        }
    }
}

void server_core_flush_writes(struct server_core *core)
{
    if (core->manager) {
        write_queue_flush(&core->manager->write_queue);
    }
}

static void handle_primary_status(struct server_core *core, struct byte_span encoded)
{
    const struct primary_status *status = &core->upstream.status;

    if (core->role == SERVER_PRIMARY || !upstream_receive_status(&core->upstream, encoded)) {
        return;
    }
    core_context_detect_worker_loss(&core->context);
    if (core->role == SERVER_EDGE) {
        STRING_COPY(core->source->game_server_url, status->url);
    }
    if (core->role == SERVER_EDGE || worker_list_find(&status->workers, core->context.node_id)) {
        STRING_COPY(core->source->server_id, status->server_id);
    }
}

/* A server receives its own messages on the subjects that it shares with others. */
void server_core_handle_cluster_message(struct server_core *core,
                                        const struct cluster_message *message)
{
    if (core->is_shut_down || strcmp(message->sender_id, core->context.node_id) == 0) {
        return;
    }
    switch (message->type) {
    case CLUSTER_HEARTBEAT:
    case CLUSTER_WORKER_HEARTBEAT:
        if (core->role == SERVER_PRIMARY) {
            status_publisher_answer_heartbeat(&core->status_publisher, message->sender_id);
        }
        break;
    case CLUSTER_PRIMARY_STATUS:
        handle_primary_status(core, message->envelope.payload);
        break;
    case CLUSTER_QUERY:
        if (core->lobby) {
            query_responder_handle_request(core->lobby, message);
        }
        break;
    case CLUSTER_QUERY_RESPONSE:
        query_table_handle_response(&core->queries, message);
        break;
    case CLUSTER_ROOM_SUBSCRIBE:
        if (core->lobby) {
            room_publishers_subscribe(&core->room_publishers, message);
        }
        break;
    case CLUSTER_ROOM_SNAPSHOT:
    case CLUSTER_ROOM_UPDATE:
    case CLUSTER_ROOM_NOT_FOUND:
        room_replicas_handle_message(&core->room_replicas, message);
        break;
    case CLUSTER_SUBSCRIBE:
    case CLUSTER_STREAM_UPDATE:
    case CLUSTER_STREAM_END:
        core->source->operations->receive_cluster_message(core->source, message);
        break;
    default:
        break;
    }
}

void server_core_receive_cluster_message(struct server_core *core, struct byte_span bytes,
                                         struct timestamp now)
{
    struct cluster_message message;

    server_core_set_time(core, now);
    if (cluster_message_read(bytes, &message)) {
        server_core_handle_cluster_message(core, &message);
    }
}

bool server_core_is_upstream_reachable(const struct server_core *core)
{
    return core->role == SERVER_PRIMARY || core->upstream.is_reachable;
}

bool server_core_is_ready(const struct server_core *core)
{
    return core->source->server_id[0];
}

bool server_core_restore_game(struct server_core *core, const struct interrupted_game *interrupted,
                              struct timestamp now)
{
    server_core_set_time(core, now);
    return game_manager_restore_game(core->manager, interrupted);
}

int64_t server_core_get_next_deadline(const struct server_core *core)
{
    return needs_ticks(core) ? core->scheduler.deadline_ns : INT64_MAX;
}

static void run_slot(struct server_core *core)
{
    const bool begins_frame = scheduler_begin_slot(&core->scheduler);

    if (begins_frame) {
        core->source->operations->update(core->source);
    }
    if (core->manager) {
        game_manager_run_slot(core->manager, begins_frame);
        lobby_run_slot(core->lobby, begins_frame);
    }
    if (begins_frame) {
        query_table_update(&core->queries);
        room_publishers_update(&core->room_publishers);
        room_replicas_update(&core->room_replicas);
    }
}

void server_core_run_tick(struct server_core *core, struct timestamp now)
{
    server_core_set_time(core, now);
    if (!core->is_shut_down) {
        run_slot(core);
    }
    scheduler_end_slot(&core->scheduler, now.monotonic_ns);
    server_core_flush_writes(core);
}

bool server_core_flush_spectators(struct server_core *core, struct timestamp now)
{
    if (TAILQ_EMPTY(&core->spectator_queue.pending_groups)) {
        return false;
    }
    server_core_set_time(core, now);
    return spectator_queue_flush(&core->spectator_queue);
}

void server_core_set_utilization(struct server_core *core, unsigned utilization_permille)
{
    if (core->manager) {
        admission_set_utilization(&core->manager->admission, utilization_permille);
    }
}

void server_core_on_commit(struct server_core *core, struct timestamp now)
{
    server_core_set_time(core, now);
    write_queue_on_commit(&core->manager->write_queue);
    core_context_detect_worker_loss(&core->context);
    status_publisher_update(&core->status_publisher);
    tournament_director_update(core->lobby->director);
    server_core_flush_writes(core);
}

int64_t server_core_poll_storage(struct server_core *core, struct timestamp now)
{
    if (!core->manager || core->is_shut_down) {
        return INT64_MAX;
    }
    struct write_queue *write_queue = &core->manager->write_queue;
    const int64_t interval_ns =
        core->manager->admission.game_count > 0 || lobby_needs_ticks(core->lobby)
            ? POLL_INTERVAL_NS
            : IDLE_POLL_INTERVAL_NS;
    if (now.monotonic_ns >= write_queue_get_poll_deadline(write_queue, interval_ns)) {
        server_core_set_time(core, now);
        write_queue_poll(write_queue);
    }
    return write_queue_get_poll_deadline(write_queue, interval_ns);
}

bool server_core_is_storage_healthy(const struct server_core *core)
{
    return !core->manager || write_queue_is_healthy(&core->manager->write_queue);
}

bool server_core_is_storage_drained(const struct server_core *core)
{
    return !core->manager || write_queue_is_drained(&core->manager->write_queue);
}

void server_core_shut_down(struct server_core *core, struct timestamp now)
{
    server_core_set_time(core, now);
    core->is_shut_down = true;
    if (core->manager) {
        lobby_shut_down(core->lobby);
        game_manager_shut_down(core->manager);
    }
    core_context_log(&core->context, "stopping, with %zu games to resume %s",
                     server_core_get_stats(core).game_count,
                     core->role == SERVER_WORKER ? "on other servers" : "after a restart");
    server_core_flush_writes(core);
}

struct server_stats server_core_get_stats(const struct server_core *core)
{
    const struct game_manager *manager = core->manager;
    struct server_stats stats = {.spectator_count = core->spectator_queue.spectator_count,
                                 .tick_count = core->scheduler.tick_count,
                                 .stall_count = core->scheduler.stall_count,
                                 .capacity_rejection_count = core->spectator_rejection_count};

    if (!manager) {
        stats.lobby.spectator_count = core->room_replicas.spectator_count;
        return stats;
    }
    stats.lobby = lobby_get_stats(core->lobby);
    stats.lobby.spectator_count += core->room_replicas.spectator_count;
    stats.pending_checkpoint_count = manager->write_queue.checkpoint_count;
    stats.capacity_rejection_count += manager->admission.rejection_count;
    for (const struct hosted_game *hosted = manager->registry.by_id; hosted;
         hosted = game_registry_get_next(hosted)) {
        if (hosted_game_is_live(hosted)) {
            stats.game_count++;
            stats.paused_game_count += hosted->game.state != GAME_RUNNING;
            stats.published_game_count += hosted->broadcast.publisher != nullptr;
            stats.edge_spectator_count +=
                game_broadcast_get_edge_spectator_count(&hosted->broadcast);
        }
    }
    return stats;
}

bool server_core_copy_game_inputs(const struct server_core *core, const char *game_id,
                                  struct replay *replay)
{
    return core->manager && game_listing_copy_inputs(&core->manager->registry, game_id, replay);
}

bool server_core_read_next_game_page(const struct server_core *core, struct game_page *page)
{
    return game_registry_read_next_page(&core->manager->registry, page);
}
