/* The HTTP server, which owns and connects the modules of this directory. A request passes through
 * http_socket, http_transaction, router, a handler from routes.c, and response_writer. Event loop
 * thread only. */
#ifndef PAKU_SERVER_HTTP_HTTP_SERVER_H
#define PAKU_SERVER_HTTP_HTTP_SERVER_H

#include "server/cluster/cluster.h"
#include "server/http/metrics.h"
#include "server/transport/websocket_server.h"

/* Everything that these fields point to must outlive the server. */
struct http_server_options {
    const struct endpoint *listen_endpoint;
    const char *public_url;       /* without a trailing slash; may be empty */
    char *const *allowed_origins; /* null-terminated */
    const struct ip_address_list *trusted_proxies;
    const struct ip_address_list *metrics_allowlist;

    uv_loop_t *loop;
    struct log *log;
    struct tick_loop *tick_loop;
    struct rate_limiter *rate_limiter;
    const struct machine_driver *drivers; /* the built-in driver is first */
    struct storage *storage;              /* null except on the primary */
    struct server_core *core;
    struct cluster *cluster;
    struct websocket_server *websocket_server;
    struct metrics_source metrics_source;
};

[[nodiscard]] struct http_server *http_server_new(const struct http_server_options *options);

/* Closes every HTTP connection. Handlers that are running on worker threads continue. */
void http_server_close_connections(struct http_server *server);

/* The server must be idle, and every connection that it accepted must be closed, including those
 * that became WebSockets. */
void http_server_free(struct http_server *server);

/* Takes ownership of descriptor. */
void http_server_accept_connection(struct http_server *server, int descriptor,
                                   struct ip_address peer_address);
/* Responds with 503 and closes descriptor. */
void http_server_reject_connection(int descriptor);

/* These handle the payloads of struct cluster_callbacks. */
void http_server_receive_proxied_request(struct http_server *server, struct byte_span payload);
void http_server_receive_proxied_response(struct http_server *server, struct buffer *payload);

/* Call both periodically. The first also ends the requests that other servers have not responded
 * to. The second does its work at most once a second. */
void http_server_expire_cache(struct http_server *server, int64_t now_ns);
void http_server_check_timeouts(struct http_server *server, int64_t now_ns);

/* Returns true if no request is waiting for a worker thread or another server. */
bool http_server_is_idle(const struct http_server *server);

struct http_stats http_server_get_stats(const struct http_server *server);

/* Returns the URL to which edges redirect players. */
const char *http_server_get_advertised_url(const struct http_server *server);

#endif
