#include "tests/support/simulated_cluster.h"

#include "common/base/string.h"
#include "tests/support/test_harness.h"

#include <stdio.h>

static constexpr int64_t HEALTH_CHECK_INTERVAL_NS = SECONDS(1);
/* As in server.c. */
static constexpr int64_t DRAIN_TIMEOUT_NS = SECONDS(600);
static constexpr int64_t SAVE_TIMEOUT_NS = SECONDS(4);

enum { SERVER_COUNT = COUNT_OF(simulated_cluster.servers) };

struct simulated_cluster simulated_cluster;

/* Callbacks of a server core. */

static void on_log(void *user_data, const char *line)
{
    const struct simulated_server *server = user_data;

    if (getenv("PAKU_SIMULATION_LOG")) {
        printf("%9.3f %s: %s\n", (double)simulation.now_ns / NANOSECONDS_PER_SECOND,
               server->node_id, line);
    }
    SIMULATED_CORE_CALLBACKS.log(nullptr, line);
}

static void on_queue_work(void *user_data, struct work_item *item)
{
    struct simulated_server *server = user_data;

    *(struct work_item **)buffer_extend(&server->work_items, sizeof(void *)) = item;
}

static void on_publish(void *user_data, struct subject subject, struct byte_span message)
{
    nats_connection_publish(&((struct simulated_server *)user_data)->nats, subject, message);
}

static void on_set_subscription(void *user_data, struct subject subject, bool is_subscribed)
{
    nats_connection_set_subscription(&((struct simulated_server *)user_data)->nats, subject,
                                     is_subscribed);
}

static void on_submit_request(void *user_data, struct jetstream_request *request)
{
    nats_connection_submit_request(&((struct simulated_server *)user_data)->nats, request);
}

static void on_acknowledge_batches(void *user_data, uint64_t delivery_number)
{
    nats_connection_acknowledge_batches(&((struct simulated_server *)user_data)->nats,
                                        delivery_number);
}

/* Starting and stopping. */

static void start_primary(struct simulated_server *server, const struct core_callbacks *callbacks)
{
    STRING_COPY(server->node_id, PRIMARY_NODE_ID);
    simulation_open_primary(callbacks);
    server->core = simulation.server;
    server_core_set_password(server->core, &simulated_cluster.password);
    assert_true(storage_read_workers(
        simulation.storage, &server_core_get_context(server->core)->workers, &(struct error){}));
    simulation_recover_games();
}

void simulated_server_start(struct simulated_server *server)
{
    struct core_callbacks callbacks = SIMULATED_CORE_CALLBACKS;

    assert_int_equal(server->state, PROCESS_STOPPED);
    *server = (struct simulated_server){.role = server->role,
                                        .state = PROCESS_RUNNING,
                                        .last_ready_ns = -HEALTH_CHECK_INTERVAL_NS,
                                        .rate_limiter = {.log = on_log, .user_data = server}};
    memcpy(server->rate_limiter.limits, simulation.rate_limiter.limits,
           sizeof server->rate_limiter.limits);
    callbacks.user_data = server;
    callbacks.log = on_log;
    callbacks.queue_work = on_queue_work;
    callbacks.publish = on_publish;
    callbacks.set_subscription = on_set_subscription;
    callbacks.submit_request = on_submit_request;
    callbacks.acknowledge_batches = on_acknowledge_batches;
    nats_connection_open(&server->nats, server->role == SERVER_PRIMARY);
    if (server->role == SERVER_PRIMARY) {
        start_primary(server, &callbacks);
    } else {
        STRING_FORMAT(server->node_id, "%s%u", server->role == SERVER_EDGE ? "edge" : "worker",
                      simulated_cluster.start_count++);
        server->core = server->role == SERVER_EDGE
                           ? server_core_new_edge(&callbacks)
                           : server_core_new_worker(simulation.driver, &callbacks);
        server_core_join_cluster(server->core, server->node_id);
    }
    if (server->role != SERVER_EDGE) {
        server->node = cluster_node_new(server->core, &server->rate_limiter);
    }
}

static void run_work_items(struct simulated_server *server)
{
    while (server->work_items.size > 0) {
        server->work_items.size -= sizeof(void *);
        struct work_item *item =
            *(struct work_item **)(server->work_items.data + server->work_items.size);

        item->work_cb(item);
        item->after_work_cb(item);
    }
}

/* In the order of close_modules() in server.c. */
static void free_server(struct simulated_server *server)
{
    server->state = PROCESS_STOPPED;
    if (server->node) {
        cluster_node_close_links(server->node);
    }
    server->nats.is_partitioned = true;
    simulation_drop_connections(server->core);
    run_work_items(server);
    for (struct jetstream_request *request;
         (request = nats_connection_fail_request(&server->nats));) {
        cluster_node_complete_request(server->node, request, get_simulated_time());
    }
    if (server->node) {
        cluster_node_free(server->node);
    }
    if (server->role == SERVER_PRIMARY) {
        simulation_close_primary();
    } else {
        server_core_free(server->core);
    }
    nats_connection_close(&server->nats);
    buffer_free(&server->work_items);
    rate_limiter_expire_entries(&server->rate_limiter, INT64_MAX);
    assert_int_equal(server->rate_limiter.entry_count, 0);
    server->core = nullptr;
    server->node = nullptr;
}

void simulated_server_kill(struct simulated_server *server)
{
    on_log(server, "killed");
    if (server->role == SERVER_PRIMARY && simulation.pending_batch &&
        get_random_below(&simulation.random_state, 2)) {
        simulation_commit_pending_batch();
    }
    server->nats.is_partitioned = true;
    free_server(server);
}

static void begin_shutdown(struct simulated_server *server)
{
    server->stop_phase = STOP_SAVING;
    server->stop_deadline_ns = simulation.now_ns + SAVE_TIMEOUT_NS;
    if (server->node) {
        cluster_node_shut_down(server->node, get_simulated_time());
    } else {
        server_core_shut_down(server->core, get_simulated_time());
    }
}

void simulated_server_terminate(struct simulated_server *server)
{
    if (server->stop_phase == STOP_NOT_REQUESTED && server->role == SERVER_WORKER &&
        server_core_is_ready(server->core)) {
        server->stop_phase = STOP_DRAINING;
        server->stop_deadline_ns = simulation.now_ns + DRAIN_TIMEOUT_NS;
        cluster_node_start_drain(server->node, get_simulated_time());
    } else if (server->stop_phase != STOP_SAVING) {
        begin_shutdown(server);
    }
}

static bool has_undelivered_messages(const struct simulated_server *server)
{
    for (size_t i = 0; i < simulation.client_count; i++) {
        const struct test_client *client = simulation.clients[i];

        if (get_client_server(client) == server && client->downlink.queue.size > 0) {
            return true;
        }
    }
    return false;
}

static void continue_stop(struct simulated_server *server)
{
    const bool has_timed_out = simulation.now_ns >= server->stop_deadline_ns;

    if (server->stop_phase == STOP_DRAINING &&
        (has_timed_out || cluster_node_is_drained(server->node))) {
        begin_shutdown(server);
    } else if (server->stop_phase == STOP_SAVING &&
               (has_timed_out || !server_core_is_ready(server->core) ||
                (server_core_is_storage_drained(server->core) &&
                 !has_undelivered_messages(server)))) {
        free_server(server);
    }
}

/* One step. */

static void receive_from_nats(struct simulated_server *server)
{
    const struct timestamp now = get_simulated_time();
    struct buffer bytes = {};
    struct byte_span message;

    /* The copy is necessary, because the server may publish to its own inbox. */
    while (nats_connection_receive_message(&server->nats, &message)) {
        write_bytes(&bytes, message);
        if (server->node) {
            cluster_node_receive_message(server->node, buffer_get_span(&bytes), now);
        } else {
            server_core_receive_cluster_message(server->core, buffer_get_span(&bytes), now);
        }
        buffer_free(&bytes);
    }
    for (struct jetstream_request *request;
         (request = nats_connection_poll_request(&server->nats));) {
        cluster_node_complete_request(server->node, request, now);
    }
    for (uint64_t number; server->role == SERVER_PRIMARY &&
                          (number = nats_connection_receive_batch(&server->nats, &bytes));) {
        cluster_node_receive_batch(server->node, &bytes, number, now);
        bytes = (struct buffer){};
    }
}

static void run_server(struct simulated_server *server)
{
    simulation_deliver_client_messages(server->core);
    receive_from_nats(server);
    if (!simulation.delay_bot_work) {
        run_work_items(server);
    }
    simulation_run_due_work(server->core);
    if (server->node) {
        cluster_node_update(server->node, get_simulated_time());
    }
    if (server_core_is_ready(server->core) && server->stop_phase == STOP_NOT_REQUESTED) {
        server->last_ready_ns = simulation.now_ns;
    }
    continue_stop(server);
}

/* A room client does this by itself. */
static void update_connection(struct test_client *client)
{
    const int64_t now_ns = simulation.now_ns + client->clock_offset_ns;
    const bool has_timed_out = client->controller
                                   ? playback_controller_has_timed_out(client->controller, now_ns)
                                   : session_has_timed_out(&client->session, now_ns);

    if (client->socket &&
        (has_timed_out || (client->is_closed_by_server && client->downlink.queue.size == 0))) {
        test_client_drop_connection(client);
    }
    if (!client->socket && simulation.now_ns >= client->offline_until_ns &&
        test_client_should_reconnect(client)) {
        test_client_connect(client);
    }
}

static void run_step(void)
{
    for (size_t i = 0; i < simulation.client_count; i++) {
        struct test_client *client = simulation.clients[i];

        if (!client->room && simulation.now_ns >= client->frozen_until_ns) {
            update_connection(client);
        }
    }
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        if (simulated_cluster.servers[i].state == PROCESS_RUNNING) {
            run_server(&simulated_cluster.servers[i]);
        }
    }
    if (simulated_cluster.on_step) {
        simulated_cluster.on_step();
    }
}

/* The topology. */

static bool is_load_balanced(const struct simulated_server *server)
{
    return server->role != SERVER_EDGE && server->core &&
           simulation.now_ns - server->last_ready_ns < HEALTH_CHECK_INTERVAL_NS;
}

static struct simulated_server *select_random_server(void)
{
    struct simulated_server *selected = nullptr;
    uint32_t candidate_count = 0;

    for (size_t i = 0; i < SERVER_COUNT; i++) {
        if (is_load_balanced(&simulated_cluster.servers[i]) &&
            get_random_below(&simulation.random_state, ++candidate_count) == 0) {
            selected = &simulated_cluster.servers[i];
        }
    }
    return selected;
}

/* A frozen server accepts no connection, so the client tries again in the next step. */
static struct server_core *select_server(const struct test_client *client,
                                         struct rate_limiter **rate_limiter)
{
    struct simulated_server *server =
        client->pinned_server ? client->pinned_server : select_random_server();

    if (!server || server->state != PROCESS_RUNNING) {
        return nullptr;
    }
    *rate_limiter = &server->rate_limiter;
    return server->core;
}

static struct simulated_server *find_server(const struct server_core *core)
{
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        if (simulated_cluster.servers[i].core == core) {
            return &simulated_cluster.servers[i];
        }
    }
    return nullptr;
}

static bool is_frozen(const struct server_core *core)
{
    return find_server(core)->state == PROCESS_FROZEN;
}

static bool copy_game_inputs(const char *game_id, struct replay *replay)
{
    const struct simulated_server *owner = find_game_owner(game_id);

    return owner && server_core_copy_game_inputs(owner->core, game_id, replay);
}

static const struct server_topology TOPOLOGY = {.select_server = select_server,
                                                .is_frozen = is_frozen,
                                                .copy_game_inputs = copy_game_inputs,
                                                .run_step = run_step};

void cluster_set_up(unsigned worker_count, unsigned server_bot_count, uint32_t seed)
{
    simulation_init(get_builtin_driver(), server_bot_count, seed);
    simulation.topology = &TOPOLOGY;
    simulation.random_state = ~seed;
    simulated_nats_set_up();
    simulated_cluster = (struct simulated_cluster){.edge.role = SERVER_EDGE};
    for (size_t i = 0; i < MAX_SIMULATED_WORKERS; i++) {
        simulated_cluster.workers[i].role = SERVER_WORKER;
    }
    simulated_server_start(&simulated_cluster.primary);
    for (size_t i = 0; i < worker_count; i++) {
        simulated_server_start(&simulated_cluster.workers[i]);
    }
    for (size_t i = 0; i < worker_count; i++) {
        wait_for_server_ready(&simulated_cluster.workers[i], SECONDS(5));
    }
    simulation_advance_time(MILLISECONDS(100));
}

void cluster_tear_down(void)
{
    if (simulation.storage) {
        simulation_check_database();
    }
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        if (simulated_cluster.servers[i].core) {
            simulated_server_kill(&simulated_cluster.servers[i]);
        }
    }
    simulated_nats_tear_down();
    simulation_free();
}

void cluster_pin_new_clients(struct simulated_server *server)
{
    simulation.pinned_server = server;
}

struct simulated_server *get_client_server(const struct test_client *client)
{
    return client->socket ? find_server(client->socket->core) : nullptr;
}

struct simulated_server *find_game_owner(const char *game_id)
{
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        struct simulated_server *server = &simulated_cluster.servers[i];
        const struct hosted_game *hosted =
            server->node
                ? game_registry_find(&server_core_get_manager(server->core)->registry, game_id)
                : nullptr;

        if (hosted && hosted_game_is_live(hosted)) {
            return server;
        }
    }
    return nullptr;
}

struct simulated_server *find_room_owner(const char *code)
{
    char canonical_code[ROOM_CODE_SIZE];

    assert_true(room_code_parse(code, canonical_code, &(struct error){}));
    for (size_t i = 0; i < SERVER_COUNT; i++) {
        struct simulated_server *server = &simulated_cluster.servers[i];

        if (server->node && lobby_find_room(server_core_get_lobby(server->core), canonical_code)) {
            return server;
        }
    }
    return nullptr;
}

void run_step_before(int64_t deadline_ns, const char *condition, int line)
{
    if (simulation.now_ns >= deadline_ns) {
        fail_msg("line %d: timed out waiting for %s", line, condition);
    }
    simulation_advance_time(1);
}

void wait_for_server_ready(const struct simulated_server *server, int64_t timeout_ns)
{
    WAIT_UNTIL(server_core_is_ready(server->core) && server_core_is_storage_healthy(server->core),
               timeout_ns);
}

void wait_for_server_stopped(const struct simulated_server *server, int64_t timeout_ns)
{
    WAIT_UNTIL(server->state == PROCESS_STOPPED, timeout_ns);
}
