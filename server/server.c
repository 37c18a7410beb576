#include "server/server.h"

#include "server/cluster/cluster.h"
#include "server/config.h"
#include "server/http/http_server.h"
#include "server/runtime/clock.h"
#include "server/storage/storage_writer.h"
#include "server/transport/listener.h"
#include "server/transport/websocket_server.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static constexpr int64_t HOUSEKEEPING_INTERVAL_NS = 200 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t RATE_LIMIT_EXPIRY_INTERVAL_NS = 5 * NANOSECONDS_PER_SECOND;
static constexpr int64_t SAVE_TIMEOUT_NS = 1500 * NANOSECONDS_PER_MILLISECOND;
/* The primary reads all of a worker's recent journal before it confirms its last batch. */
static constexpr int64_t HANDOVER_TIMEOUT_NS = 4 * NANOSECONDS_PER_SECOND;
static constexpr int64_t LOG_FLUSH_TIMEOUT_NS = 200 * NANOSECONDS_PER_MILLISECOND;

static constexpr int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

enum server_state {
    SERVER_RUNNING,
    SERVER_DRAINING, /* a worker, until drain_deadline_ns at the latest */
    SERVER_SHUTTING_DOWN,
    /* Still shutting down, and the failure to save by save_deadline_ns has been logged. */
    SERVER_SAVE_TIMED_OUT,
};

struct server {
    const struct server_config *config;
    const struct builtin_driver *driver;
    enum server_state state;
    int64_t drain_deadline_ns, save_deadline_ns;
    int64_t next_housekeeping_ns, next_rate_limit_expiry_ns;

    uv_loop_t loop;
    uv_signal_t signal_handles[COUNT_OF(STOP_SIGNALS)];
    struct log log;
    struct rate_limiter rate_limiter;
    struct tick_loop tick_loop;
    struct work_queue bot_queue; /* also restores interrupted games */

    struct storage *storage; /* null except on the primary */
    struct storage_writer storage_writer;
    struct server_core *core;
    struct cluster_node *node; /* null without NATS, and on an edge */
    struct cluster cluster;

    struct listener listener;
    struct send_batch send_batch;
    struct websocket_server websocket_server;
    struct http_server *http_server;
};

/* Callbacks of the server core and storage. */

static void on_log(void *user_data, const char *line)
{
    struct server *server = user_data;

    log_write_line(&server->log, line);
}

static void on_write_batch(void *user_data, struct write_batch *batch)
{
    struct server *server = user_data;

    storage_writer_submit(&server->storage_writer, batch);
}

static void on_commit(void *user_data)
{
    struct server *server = user_data;

    server_core_on_commit(server->core, clock_get_timestamp());
}

static bool on_interrupted_game(void *user_data, const struct interrupted_game *game)
{
    struct server *server = user_data;

    return server_core_restore_game(server->core, game, clock_get_timestamp());
}

static void on_queue_work(void *user_data, struct work_item *item)
{
    struct server *server = user_data;

    work_queue_push(&server->bot_queue, item);
}

static void on_publish(void *user_data, struct subject subject, struct byte_span message)
{
    struct server *server = user_data;

    cluster_publish(&server->cluster, subject, message);
}

static void on_set_subscription(void *user_data, struct subject subject, bool is_subscribed)
{
    struct server *server = user_data;

    cluster_set_subscription(&server->cluster, subject, is_subscribed);
}

static void on_submit_request(void *user_data, struct jetstream_request *request)
{
    struct server *server = user_data;

    cluster_submit_request(&server->cluster, request);
}

static void on_acknowledge_batches(void *user_data, uint64_t delivery_number)
{
    struct server *server = user_data;

    cluster_acknowledge_batches(&server->cluster, delivery_number);
}

/* Callbacks of the listener, the cluster and the HTTP server. */

static void on_accept(void *user_data, int descriptor, struct ip_address peer_address)
{
    struct server *server = user_data;

    http_server_accept_connection(server->http_server, descriptor, peer_address);
    tick_loop_poll(&server->tick_loop);
}

static void on_overflow(void *, int descriptor)
{
    http_server_reject_connection(descriptor);
}

static void on_proxied_request(void *user_data, struct byte_span payload)
{
    struct server *server = user_data;

    if (server->state == SERVER_RUNNING) {
        http_server_receive_proxied_request(server->http_server, payload);
    }
}

static void on_proxied_response(void *user_data, struct buffer *payload)
{
    struct server *server = user_data;

    http_server_receive_proxied_response(server->http_server, payload);
}

static struct server_metrics collect_metrics(void *user_data)
{
    const struct server *server = user_data;

    return (struct server_metrics){
        .core = server_core_get_stats(server->core),
        .http = http_server_get_stats(server->http_server),
        .is_upstream_reachable = server_core_is_upstream_reachable(server->core),
        .is_storage_healthy = server_core_is_storage_healthy(server->core),
        .websocket_count = server->websocket_server.connection_count,
        .bot_queue_length = server->bot_queue.item_count,
        .failed_commit_count = server->storage_writer.failure_count,
        .dropped_log_line_count = server->log.dropped_line_count,
        .rate_limiter = &server->rate_limiter,
        .tick_lateness = &server->tick_loop.lateness,
        .commit_durations = &server->storage_writer.commit_durations,
    };
}

/* Callbacks of the tick loop. */

static int64_t get_next_deadline(void *user_data)
{
    const struct server *server = user_data;

    return server_core_get_next_deadline(server->core);
}

static void run_tick(void *user_data, struct timestamp now)
{
    struct server *server = user_data;

    send_batch_begin(&server->send_batch);
    server_core_run_tick(server->core, now);
    send_batch_flush(&server->send_batch);
}

static bool flush_spectators(void *user_data, struct timestamp now)
{
    struct server *server = user_data;

    send_batch_begin(&server->send_batch);
    const bool has_backlog = server_core_flush_spectators(server->core, now);
    send_batch_flush(&server->send_batch);
    return has_backlog;
}

static void set_utilization(void *user_data, unsigned utilization_permille)
{
    struct server *server = user_data;

    server_core_set_utilization(server->core, utilization_permille);
}

static int64_t poll_storage(void *user_data, struct timestamp now)
{
    struct server *server = user_data;

    return server_core_poll_storage(server->core, now);
}

/* A worker thread that is blocked on the disk cannot be canceled, so the process exits after the
 * deadline. The database then recovers as it does after a crash. */
static void continue_shutdown(struct server *server, int64_t now_ns)
{
    const bool is_saved =
        !server_core_is_ready(server->core) || server_core_is_storage_drained(server->core);
    const bool is_idle = http_server_is_idle(server->http_server) && log_is_flushed(&server->log) &&
                         !tick_loop_has_spectator_backlog(&server->tick_loop);

    if (is_saved && is_idle && cluster_drain(&server->cluster)) {
        uv_stop(&server->loop);
    } else if (now_ns > server->save_deadline_ns + LOG_FLUSH_TIMEOUT_NS) {
        _exit(is_saved ? EXIT_SUCCESS : EXIT_FAILURE);
    } else if (now_ns > server->save_deadline_ns && !is_saved &&
               server->state == SERVER_SHUTTING_DOWN) {
        server->state = SERVER_SAVE_TIMED_OUT;
        log_write_line(
            &server->log,
            server->storage
                ? "the database cannot be written, so games will resume from their last checkpoints"
                : "the primary has not confirmed the last batches, and will commit those that "
                  "JetStream has");
    }
}

static void begin_shutdown(struct server *server)
{
    server->state = SERVER_SHUTTING_DOWN;
    server->save_deadline_ns =
        clock_get_monotonic_ns() + (server->storage ? SAVE_TIMEOUT_NS : HANDOVER_TIMEOUT_NS);
    if (server->node) {
        cluster_node_shut_down(server->node, clock_get_timestamp());
    } else {
        server_core_shut_down(server->core, clock_get_timestamp());
    }
}

static void continue_drain(struct server *server, int64_t now_ns)
{
    if (cluster_node_is_drained(server->node) || now_ns >= server->drain_deadline_ns) {
        begin_shutdown(server);
    }
}

static int64_t run_housekeeping(void *user_data, int64_t now_ns)
{
    struct server *server = user_data;
    const bool is_running = server->state < SERVER_SHUTTING_DOWN;

    if (now_ns >= server->next_housekeeping_ns) {
        server->next_housekeeping_ns =
            now_ns + (is_running ? HOUSEKEEPING_INTERVAL_NS : FRAME_DURATION_NS);
        listener_resume(&server->listener);
        http_server_expire_cache(server->http_server, now_ns);
        if (server->state == SERVER_DRAINING) {
            continue_drain(server, now_ns);
        }
    }
    http_server_check_timeouts(server->http_server, now_ns);
    if (now_ns >= server->next_rate_limit_expiry_ns) {
        server->next_rate_limit_expiry_ns = now_ns + RATE_LIMIT_EXPIRY_INTERVAL_NS;
        rate_limiter_expire_entries(&server->rate_limiter, now_ns);
    }
    if (!is_running) {
        continue_shutdown(server, now_ns);
    }
    const int64_t deadline_ns =
        min_i64(server->next_housekeeping_ns,
                websocket_server_check_liveness(&server->websocket_server, now_ns));

    return server->node
               ? min_i64(deadline_ns, cluster_node_update(server->node, clock_get_timestamp()))
               : deadline_ns;
}

/* Startup and shutdown. */

static void configure_process(const struct server_config *config)
{
#ifdef __GLIBC__
    /* By default glibc raises this threshold to the largest block freed so far. Each worker's arena
     * would then retain the memory of the longest replay that it has read. */
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
#endif
    /* Four threads for database reads and one for each other work queue, so that one that is
     * blocked delays no other. More would waste memory, since each thread's arena keeps its peak
     * size. */
    setenv("UV_THREADPOOL_SIZE", config->nats.urls[0] ? "12" : "10", true);
    /* A write beyond the file size limit must fail with EFBIG instead of ending the process. */
    signal(SIGXFSZ, SIG_IGN);
    tzset();
}

static void init_runtime(struct server *server)
{
    uv_loop_init(&server->loop);
    log_init(&server->log, &server->loop);
    work_queue_init(&server->bot_queue, &server->loop);
    server->rate_limiter =
        (struct rate_limiter){.venues = server->config->venues, .log = on_log, .user_data = server};
    memcpy(server->rate_limiter.limits, server->config->limits, sizeof server->rate_limiter.limits);
}

[[nodiscard]] static bool open_core(struct server *server, struct error *error)
{
    const struct server_config *config = server->config;
    const struct core_callbacks callbacks = {
        .user_data = server,
        .send = websocket_connection_send,
        .is_writable = websocket_connection_is_writable,
        .prefetch = websocket_connection_prefetch,
        .ping = websocket_connection_ping,
        .close = websocket_connection_close,
        .write_batch = on_write_batch,
        .queue_work = on_queue_work,
        .log = on_log,
        .publish = on_publish,
        .set_subscription = on_set_subscription,
        .submit_request = on_submit_request,
        .acknowledge_batches = on_acknowledge_batches,
    };

    if (config->is_edge) {
        server->core = server_core_new_edge(&callbacks);
        return true;
    }
    if (config->is_worker) {
        server->core = server_core_new_worker(server->driver, &callbacks);
        return true;
    }
    struct server_password password;
    if (!server_config_read_password(config, &password, error)) {
        return false;
    }
    server->storage =
        storage_open(config->database_path, &server->driver->base, &config->retention, error);
    if (!server->storage) {
        return false;
    }
    server->core =
        server_core_new(server->driver, &callbacks, storage_get_server_id(server->storage),
                        config->server_bot_count);
    server_core_set_password(server->core, &password);
    storage_writer_open(&server->storage_writer, &server->loop, server->storage, on_commit, server);
    return (config->nats.urls[0]
                ? storage_read_workers(server->storage,
                                       &server_core_get_context(server->core)->workers, error)
                : storage_take_over_workers(server->storage, time(nullptr), error)) &&
           storage_recover_games(server->storage, on_interrupted_game, server, error);
}

static void open_http_server(struct server *server)
{
    const struct server_config *config = server->config;
    const struct http_server_options options = {
        .listen_endpoint = &config->listen,
        .public_url = config->public_url,
        .allowed_origins = config->allowed_origins,
        .trusted_proxies = &config->trusted_proxy_list,
        .metrics_allowlist = &config->metrics_allowlist,
        .loop = &server->loop,
        .log = &server->log,
        .tick_loop = &server->tick_loop,
        .rate_limiter = &server->rate_limiter,
        .drivers = &server->driver->base,
        .storage = server->storage,
        .core = server->core,
        .cluster = &server->cluster,
        .websocket_server = &server->websocket_server,
        .metrics_source = {.collect = collect_metrics, .user_data = server},
    };

    server->http_server = http_server_new(&options);
}

[[nodiscard]] static bool join_cluster(struct server *server, struct error *error)
{
    const struct nats_config *nats = &server->config->nats;
    const struct cluster_options options = {
        .bus = {.loop = &server->loop,
                .log = &server->log,
                .nats = {.urls = nats->urls,
                         .credentials_path = nats->files[NATS_CREDENTIALS],
                         .ca_path = nats->files[NATS_CA],
                         .certificate_path = nats->files[NATS_CERTIFICATE],
                         .key_path = nats->files[NATS_KEY]},
                .subject_prefix = nats->subject_prefix},
        .replica_count = nats->replica_count,
        .advertised_url = http_server_get_advertised_url(server->http_server),
        .core = server->core,
        .node = server->node,
        .tick_loop = &server->tick_loop,
        .callbacks = {.user_data = server,
                      .on_http_request = on_proxied_request,
                      .on_http_response = on_proxied_response},
    };

    return cluster_join(&server->cluster, &options, error);
}

/* Call close_modules() afterwards, even on failure. */
[[nodiscard]] static bool open_modules(struct server *server, struct error *error)
{
    if (!open_core(server, error)) {
        return false;
    }
    if (server->config->nats.urls[0] && !server->config->is_edge) {
        server->node = cluster_node_new(server->core, &server->rate_limiter);
    }
    const struct websocket_server_options websocket_options = {.loop = &server->loop,
                                                               .core = server->core,
                                                               .tick_loop = &server->tick_loop,
                                                               .send_batch = &server->send_batch};
    if (!websocket_server_start(&server->websocket_server, &websocket_options, error)) {
        return false;
    }
    open_http_server(server);
    return join_cluster(server, error);
}

static void close_modules(struct server *server)
{
    listener_close(&server->listener);
    if (server->http_server) {
        http_server_close_connections(server->http_server);
    }
    cluster_leave(&server->cluster);
    /* This also runs the loop until every handle has closed and every work item has completed. */
    websocket_server_stop(&server->websocket_server, &server->loop);
    if (server->http_server) {
        http_server_free(server->http_server);
    }
    if (server->node) {
        cluster_node_free(server->node);
    }
    if (server->core) {
        server_core_free(server->core);
    }
    storage_close(server->storage);
    rate_limiter_expire_entries(&server->rate_limiter, INT64_MAX);
    uv_loop_close(&server->loop);
}

/* A second signal ends a drain. */
static void on_stop_signal(uv_signal_t *handle, int signal_number)
{
    struct server *server = handle->data;
    const uint32_t timeout_seconds = server->config->drain_timeout_seconds;

    if (server->state == SERVER_RUNNING && server->config->is_worker && signal_number == SIGTERM &&
        server_core_is_ready(server->core)) {
        server->state = SERVER_DRAINING;
        server->drain_deadline_ns =
            clock_get_monotonic_ns() + timeout_seconds * NANOSECONDS_PER_SECOND;
        cluster_node_start_drain(server->node, clock_get_timestamp());
        core_context_log(server_core_get_context(server->core),
                         "draining for up to %u seconds; a second signal stops at once",
                         timeout_seconds);
    } else if (server->state < SERVER_SHUTTING_DOWN) {
        begin_shutdown(server);
    }
}

/* nohup starts a process with SIGHUP ignored, as a script does with SIGINT for a background job. */
static bool is_signal_ignored(int signal_number)
{
    struct sigaction action;

    return sigaction(signal_number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void run_event_loop(struct server *server)
{
    const struct tick_loop_callbacks tick_callbacks = {
        .user_data = server,
        .get_next_deadline = get_next_deadline,
        .run_tick = run_tick,
        .flush_spectators = flush_spectators,
        .set_utilization = set_utilization,
        .poll_storage = poll_storage,
        .run_housekeeping = run_housekeeping,
    };
    const struct listener_callbacks listener_callbacks = {
        .user_data = server, .on_accept = on_accept, .on_overflow = on_overflow};

    send_batch_open(&server->send_batch);
    tick_loop_start(&server->tick_loop, &server->loop, &tick_callbacks);
    listener_start(&server->listener, &server->loop, &listener_callbacks);
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        uv_signal_init(&server->loop, &server->signal_handles[i]);
        server->signal_handles[i].data = server;
        if (!is_signal_ignored(STOP_SIGNALS[i])) {
            uv_signal_start(&server->signal_handles[i], on_stop_signal, STOP_SIGNALS[i]);
        }
    }
    printf("listening on http://%s\n", endpoint_format(&server->config->listen).string);
    fflush(stdout);

    uv_run(&server->loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        uv_close((uv_handle_t *)&server->signal_handles[i], nullptr);
    }
    tick_loop_stop(&server->tick_loop);
    send_batch_close(&server->send_batch);
}

bool server_run(struct server_config *config, const struct builtin_driver *driver,
                struct error *error)
{
    struct server server = {.config = config, .driver = driver};

    if (!listener_open(&server.listener, &config->listen, error)) {
        return false;
    }
    configure_process(config);
    init_runtime(&server);
    const bool has_started = open_modules(&server, error);
    if (has_started) {
        run_event_loop(&server);
    }
    close_modules(&server);
    return has_started;
}
