#include "server/http/http_server.h"

#include "common/base/memory.h"
#include "server/http/http_proxy_server.h"
#include "server/http/http_services.h"
#include "server/http/http_transaction.h"
#include "server/http/live_query.h"
#include "server/http/replay_source.h"
#include "server/http/tournament_cache.h"
#include "server/http/verification_cache.h"

static constexpr int64_t TIMEOUT_CHECK_INTERVAL_NS = NANOSECONDS_PER_SECOND;

struct http_server {
    struct connection_manager connection_manager;
    struct http_socket_pool socket_pool;
    struct http_request_pipeline pipeline;
    struct router router;
    struct http_proxy_client proxy_client;
    struct http_proxy_server proxy_server;
    int64_t next_timeout_check_ns;

    struct http_services services;
    struct site site;
    struct response_cache response_cache;
    struct work_queue game_list_queue;
    struct live_query_list live_queries;
};

static void init_services(struct http_server *server, const struct http_server_options *options)
{
    site_init(&server->site, options->public_url, options->listen_endpoint);
    work_queue_init(&server->game_list_queue, options->loop);
    server->live_queries.core = options->core;
    server->services = (struct http_services){
        .drivers = options->drivers,
        .site = &server->site,
        .verification_cache = verification_cache_new(),
        .storage = options->storage,
        .replay_source = replay_source_new(options->storage, options->drivers),
        .tournament_cache = tournament_cache_new(options->storage),
        .core = options->core,
        .cluster = options->cluster,
        .response_cache = &server->response_cache,
        .game_list_queue = &server->game_list_queue,
        .live_queries = &server->live_queries,
        .metrics_allowlist = options->metrics_allowlist,
        .metrics_source = options->metrics_source,
    };
}

struct http_server *http_server_new(const struct http_server_options *options)
{
    struct http_server *server = xcalloc(sizeof *server);
    const struct http_socket_pool_options pool_options = {
        .loop = options->loop,
        .tick_loop = options->tick_loop,
        .websocket_server = options->websocket_server,
        .callbacks = &HTTP_TRANSACTION_CALLBACKS,
        .user_data = &server->pipeline,
    };

    init_services(server, options);
    server->connection_manager = (struct connection_manager){
        .rate_limiter = options->rate_limiter,
        .trusted_proxies = options->trusted_proxies,
        .log = options->log,
    };
    http_socket_pool_init(&server->socket_pool, &pool_options);
    server->pipeline = (struct http_request_pipeline){
        .services = &server->services,
        .router = &server->router,
        .trusted_proxies = options->trusted_proxies,
        .origin_policy = {.allowed_origins = options->allowed_origins, .log = options->log},
    };
    server->proxy_client = (struct http_proxy_client){
        .cluster = options->cluster,
        .core = options->core,
        .cache = &server->response_cache,
    };
    router_init(&server->router, options->loop, &server->proxy_client);
    server->proxy_server = (struct http_proxy_server){
        .cluster = options->cluster,
        .router = &server->router,
        .services = &server->services,
        .rate_limiter = options->rate_limiter,
    };
    return server;
}

void http_server_close_connections(struct http_server *server)
{
    http_socket_pool_close_all(&server->socket_pool);
}

void http_server_free(struct http_server *server)
{
    response_cache_expire_entries(&server->response_cache, INT64_MAX);
    verification_cache_free(server->services.verification_cache);
    replay_source_free(server->services.replay_source);
    tournament_cache_free(server->services.tournament_cache);
    site_free(&server->site);
    free(server);
}

void http_server_accept_connection(struct http_server *server, int descriptor,
                                   struct ip_address peer_address)
{
    struct error error;
    struct connection *connection =
        connection_new(&server->connection_manager, peer_address, &error);

    if (!connection) {
        http_socket_reject_descriptor(descriptor, STATUS_TOO_MANY_REQUESTS, error.message);
        return;
    }
    http_socket_open(&server->socket_pool, connection, descriptor);
}

void http_server_reject_connection(int descriptor)
{
    http_socket_reject_overflow(descriptor);
}

void http_server_receive_proxied_request(struct http_server *server, struct byte_span payload)
{
    http_proxy_server_receive_request(&server->proxy_server, payload);
}

void http_server_receive_proxied_response(struct http_server *server, struct buffer *payload)
{
    if (server_core_get_role(server->services.core) == SERVER_WORKER) {
        request_forwarder_receive_response(&server->router.forwarder, payload);
    } else {
        http_proxy_client_receive_response(&server->proxy_client, payload);
    }
}

void http_server_expire_cache(struct http_server *server, int64_t now_ns)
{
    response_cache_expire_entries(&server->response_cache, now_ns);
    request_forwarder_expire_requests(&server->router.forwarder, now_ns);
    live_query_list_update(&server->live_queries);
}

void http_server_check_timeouts(struct http_server *server, int64_t now_ns)
{
    if (now_ns >= server->next_timeout_check_ns) {
        server->next_timeout_check_ns = now_ns + TIMEOUT_CHECK_INTERVAL_NS;
        http_socket_pool_check_timeouts(&server->socket_pool, now_ns);
    }
}

bool http_server_is_idle(const struct http_server *server)
{
    return request_queue_get_client_count(&server->router.read_queue) == 0 &&
           request_queue_get_client_count(&server->router.verify_queue) == 0 &&
           request_queue_get_client_count(&server->router.encode_queue) == 0 &&
           server->game_list_queue.item_count == 0 && !server->router.forwarder.requests &&
           LIST_EMPTY(&server->live_queries.queries);
}

struct http_stats http_server_get_stats(const struct http_server *server)
{
    return (struct http_stats){
        .unsent_size = server->socket_pool.unsent_size,
        .read_queue_length = request_queue_get_client_count(&server->router.read_queue),
        .verify_queue_length = request_queue_get_client_count(&server->router.verify_queue),
    };
}

const char *http_server_get_advertised_url(const struct http_server *server)
{
    return server->site.advertised_url.string;
}
