/* Formats the server's metrics in the Prometheus text format. */
#ifndef PAKU_SERVER_HTTP_METRICS_H
#define PAKU_SERVER_HTTP_METRICS_H

#include "server/runtime/histogram.h"
#include "server/runtime/rate_limiter.h"
#include "server/session/cluster_node.h"

struct http_stats {
    size_t unsent_size; /* of all response bodies */
    /* Each counts the clients that have requests in the queue. */
    size_t read_queue_length, verify_queue_length;
};

/* A snapshot. Its pointers are valid until control returns to the event loop. */
struct server_metrics {
    struct server_stats core;
    struct http_stats http;
    bool is_upstream_reachable, is_storage_healthy;
    size_t websocket_count, bot_queue_length;
    uint64_t failed_commit_count, dropped_log_line_count;
    const struct rate_limiter *rate_limiter;
    const struct histogram *tick_lateness, *commit_durations;
};

struct metrics_source {
    struct server_metrics (*collect)(void *user_data);
    void *user_data;
};

void metrics_write(struct buffer *output, const struct server_metrics *metrics);
/* Appends the metrics of a primary or a worker that uses NATS. */
void metrics_write_node_status(struct buffer *output, const struct cluster_node_status *status);

#endif
