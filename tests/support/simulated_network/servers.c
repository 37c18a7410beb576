/* The simulated primary and its edge. */
#include "common/base/error.h"
#include "common/base/string.h"
#include "tests/support/simulated_network/internal.h"

static void on_write_batch(void *, struct write_batch *batch)
{
    simulation.pending_batch = batch;
}

static void on_queue_work(void *, struct work_item *item)
{
    simulation.work_items[simulation.work_item_count++] = item;
}

void on_server_log(void *, const char *line)
{
    simulation.desync_count += strstr(line, "differs") != nullptr;
}

static void run_pending_work(void)
{
    while (simulation.work_item_count > 0 && !simulation.delay_bot_work) {
        struct work_item *item = simulation.work_items[--simulation.work_item_count];
        item->work_cb(item);
        item->after_work_cb(item);
    }
    while (simulation.pending_batch && !simulation.delay_commits) {
        simulation_commit_pending_batch();
        server_core_on_commit(simulation.server, get_simulated_time());
    }
}

static bool restore_game(void *user_data, const struct interrupted_game *game)
{
    return server_core_restore_game(user_data, game, get_simulated_time());
}

/* Returns null if the edge has no subscription with that name. */
static struct subject *find_subscription(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(simulation.edge_subscriptions); i++) {
        if (strcmp(simulation.edge_subscriptions[i].name, name) == 0) {
            return &simulation.edge_subscriptions[i];
        }
    }
    return nullptr;
}

static bool is_primary_subject(struct subject subject)
{
    return strcmp(subject.name, SUBJECT_HOST.name) == 0 ||
           strcmp(subject.name, make_node_subject(PRIMARY_NODE_ID).name) == 0;
}

static void set_subscription(void *, struct subject subject, bool is_subscribed)
{
    if (!is_primary_subject(subject)) {
        struct subject *slot = find_subscription(is_subscribed ? "" : subject.name);
        assert_non_null(slot);
        *slot = is_subscribed ? subject : (struct subject){""};
    }
}

static void publish_message(void *, struct subject subject, struct byte_span message)
{
    const bool is_for_game_server = is_primary_subject(subject);

    simulation.published_message_count += !is_for_game_server;
    if ((is_for_game_server ? simulation.server != nullptr
                            : find_subscription(subject.name) != nullptr) &&
        get_random_below(&simulation.random_state, 100) >= simulation.message_loss_percent) {
        simulated_link_enqueue(is_for_game_server ? &simulation.server_link : &simulation.edge_link,
                               0, message);
    }
}

const struct core_callbacks SIMULATED_CORE_CALLBACKS = {.send = send_to_client,
                                                        .is_writable = is_writable,
                                                        .ping = send_ping,
                                                        .close = close_connection,
                                                        .write_batch = on_write_batch,
                                                        .queue_work = on_queue_work,
                                                        .log = on_server_log,
                                                        .publish = publish_message,
                                                        .set_subscription = set_subscription};

void simulation_start_edge(void)
{
    simulation.edge = server_core_new_edge(&SIMULATED_CORE_CALLBACKS);
    server_core_join_cluster(simulation.edge, "edge");
}

void simulation_stop_edge(void)
{
    simulation_drop_connections(simulation.edge);
    server_core_free(simulation.edge);
    simulation.edge = nullptr;
    memset(simulation.edge_subscriptions, 0, sizeof simulation.edge_subscriptions);
    simulated_link_reset(&simulation.edge_link);
}

void simulation_open_primary(const struct core_callbacks *callbacks)
{
    struct error error = {};

    simulation.delay_commits = simulation.fail_commits = false;
    simulation.storage = storage_open(SIMULATION_DATABASE_PATH, &simulation.driver->base,
                                      &DEFAULT_RETENTION_POLICY, &error);
    if (!simulation.storage) {
        fail_msg("%s", error.message);
    }
    simulation.server =
        server_core_new(simulation.driver, callbacks, "simulation", simulation.server_bot_count);
    server_core_start_publisher(simulation.server, "http://host.test");
}

void simulation_recover_games(void)
{
    struct error error = {};

    if (!storage_recover_games(simulation.storage, restore_game, simulation.server, &error)) {
        fail_msg("%s", error.message);
    }
}

void simulation_close_primary(void)
{
    server_core_free(simulation.server);
    storage_close(simulation.storage);
    simulation.server = nullptr;
    simulation.storage = nullptr;
    simulation.pending_batch = nullptr;
}

void simulation_start_server(void)
{
    simulation_open_primary(&SIMULATED_CORE_CALLBACKS);
    simulation_recover_games();
}

void simulation_stop_server(bool is_graceful)
{
    simulation.delay_bot_work = false;
    if (is_graceful) {
        server_core_shut_down(simulation.server, get_simulated_time());
    } else if (simulation.pending_batch && get_random_below(&simulation.random_state, 2)) {
        simulation_commit_pending_batch();
    }
    simulation.delay_commits |= !is_graceful;
    run_pending_work();
    simulation_drop_connections(simulation.server);
    simulation_close_primary();
    simulated_link_reset(&simulation.server_link);
}

void simulation_run_due_work(struct server_core *core)
{
    unsigned flush_count = 0;

    if (core == simulation.server) {
        if (!simulation.delay_commits) {
            server_core_poll_storage(core, get_simulated_time());
        }
        run_pending_work();
    }
    while (simulation.now_ns >= server_core_get_next_deadline(core)) {
        server_core_run_tick(core, get_simulated_time());
    }
    while (flush_count < simulation.max_flush_count &&
           server_core_flush_spectators(core, get_simulated_time())) {
        flush_count++;
    }
}

void run_server_core(struct server_core *core)
{
    struct simulated_link *link =
        core == simulation.edge ? &simulation.edge_link : &simulation.server_link;
    struct byte_span message;

    simulation_deliver_client_messages(core);
    while (simulated_link_dequeue(link, &message)) {
        server_core_receive_cluster_message(core, message, get_simulated_time());
    }
    simulation_run_due_work(core);
}
