#include "server/http/metrics.h"

#include "common/base/string.h"

#include <inttypes.h>
#include <uv.h>

static void write_header(struct buffer *output, const char *name, const char *type,
                         const char *help)
{
    write_format(output, "# HELP paku_%s %s\n# TYPE paku_%s %s\n", name, help, name, type);
}

static void write_gauge(struct buffer *output, const char *name, const char *help, uint64_t value)
{
    write_header(output, name, "gauge", help);
    write_format(output, "paku_%s %" PRIu64 "\n", name, value);
}

static void write_counter(struct buffer *output, const char *name, const char *help, uint64_t value)
{
    write_header(output, name, "counter", help);
    write_format(output, "paku_%s %" PRIu64 "\n", name, value);
}

static void write_histogram(struct buffer *output, const char *name, const char *help,
                            const struct histogram *histogram)
{
    uint64_t cumulative_count = 0;

    write_header(output, name, "histogram", help);
    for (int i = 0; i < HISTOGRAM_BUCKET_COUNT; i++) {
        char upper_bound[16] = "+Inf";
        if (i < HISTOGRAM_BUCKET_COUNT - 1) {
            STRING_FORMAT(upper_bound, "%g", (1 << i) / 1000.0);
        }
        cumulative_count += histogram->bucket_counts[i];
        write_format(output, "paku_%s_bucket{le=\"%s\"} %" PRIu64 "\n", name, upper_bound,
                     cumulative_count);
    }
    write_format(output, "paku_%s_sum %.6f\npaku_%s_count %" PRIu64 "\n", name,
                 (double)histogram->sum_ns / NANOSECONDS_PER_SECOND, name, cumulative_count);
}

static void write_queue_lengths(struct buffer *output, const struct server_metrics *metrics)
{
    const struct {
        const char *name;
        size_t length;
    } queues[] = {{"saves", metrics->core.pending_checkpoint_count},
                  {"reads", metrics->http.read_queue_length},
                  {"verifications", metrics->http.verify_queue_length},
                  {"bots", metrics->bot_queue_length}};

    write_header(output, "queue_length", "gauge", "Work items queued for a worker thread.");
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        write_format(output, "paku_queue_length{queue=\"%s\"} %zu\n", queues[i].name,
                     queues[i].length);
    }
}

static void write_rejection_counts(struct buffer *output, const struct rate_limiter *rate_limiter)
{
    write_header(output, "refusals_total", "counter", "Rejections for exceeding a limit.");
    for (enum limit_type limit = 0; limit < LIMIT_COUNT; limit++) {
        write_format(output, "paku_refusals_total{limit=\"%s\"} %" PRIu64 "\n",
                     LIMIT_SPECS[limit].key, rate_limiter->rejection_counts[limit]);
    }
}

static void write_lobby_stats(struct buffer *output, const struct lobby_stats *lobby)
{
    write_gauge(output, "rooms", "Open rooms.", lobby->room_count);
    write_gauge(output, "room_seats", "Players and bots seated in rooms.", lobby->seat_count);
    write_gauge(output, "room_spectators", "Spectators of rooms.", lobby->spectator_count);
    write_gauge(output, "quick_match_searches", "Players waiting for a quick match's opponent.",
                lobby->searching_count);
    write_gauge(output, "matches", "Running matches.", lobby->matches.running_count);
    write_counter(output, "matches_finished_total", "Matches stored with a result.",
                  lobby->matches.finished_count);
    write_counter(output, "matches_void_total", "Matches that this process has voided.",
                  lobby->matches.void_count);
}

void metrics_write(struct buffer *output, const struct server_metrics *metrics)
{
    const struct server_stats *core = &metrics->core;
    size_t resident_size = 0;

    uv_resident_set_memory(&resident_size);
    write_gauge(output, "games", "Live games, running or paused.", core->game_count);
    write_gauge(output, "games_held", "Paused games.", core->paused_game_count);
    write_gauge(output, "viewers", "Spectators connected to this server.", core->spectator_count);
    write_gauge(output, "edge_viewers", "Spectators of this server's games on edges.",
                core->edge_spectator_count);
    write_gauge(output, "games_relayed", "Games published to edges.", core->published_game_count);
    write_gauge(output, "host_reachable", "0 while an edge or a worker cannot reach the primary.",
                metrics->is_upstream_reachable);
    write_gauge(output, "connections", "Open WebSocket connections.", metrics->websocket_count);
    write_gauge(output, "addresses", "Client addresses tracked by the rate limiter.",
                metrics->rate_limiter->entry_count);
    write_gauge(output, "resident_memory_bytes", "Resident set size.", resident_size);
    write_gauge(output, "unsent_bytes", "Size of the HTTP response bodies that are being sent.",
                metrics->http.unsent_size);
    write_gauge(output, "database_writable", "1 while games can be saved.",
                metrics->is_storage_healthy);
    write_counter(output, "ticks_total", "Ticks of the server's frame clock.", core->tick_count);
    write_counter(output, "stalls_total", "Ticks that started more than 100 ms late.",
                  core->stall_count);
    write_counter(output, "full_refusals_total", "Games and spectators rejected due to load.",
                  core->capacity_rejection_count);
    write_counter(output, "failed_commits_total", "Failed database transactions.",
                  metrics->failed_commit_count);
    write_counter(output, "dropped_log_lines_total",
                  "Lines dropped because the log queue was full.", metrics->dropped_log_line_count);
    write_histogram(output, "frame_lateness_seconds",
                    "Time from a frame's deadline until it is sent.", metrics->tick_lateness);
    write_histogram(output, "commit_seconds", "Duration of a database transaction.",
                    metrics->commit_durations);
    write_lobby_stats(output, &core->lobby);
    write_queue_lengths(output, metrics);
    write_rejection_counts(output, metrics->rate_limiter);
}

void metrics_write_node_status(struct buffer *output, const struct cluster_node_status *status)
{
    write_gauge(output, "cluster_healthy", "0 while NATS, JetStream or the primary fails.",
                !status->problem);
    write_gauge(output, "draining", "1 while this worker is draining.", status->is_draining);
    write_gauge(output, "workers", "Workers that are not down.", status->worker_count);
    write_gauge(output, "outgoing_relays", "Sessions relayed to other game servers.",
                status->outgoing_relay_count);
    write_gauge(output, "incoming_relays", "Sessions relayed from other game servers.",
                status->incoming_relay_count);
    write_gauge(output, "unconfirmed_batches", "Write batches that the primary has not confirmed.",
                status->batches.unconfirmed_count);
    write_gauge(output, "unconfirmed_batch_bytes", "Size of the unconfirmed write batches.",
                status->batches.unconfirmed_size);
    write_counter(output, "batches_sent_total", "Write batches that this worker has sent.",
                  status->batches.sent_count);
    write_counter(output, "batch_retransmissions_total", "Retransmissions of write batches.",
                  status->batches.retransmission_count);
    write_counter(output, "batches_received_total", "Write batches received from workers.",
                  status->received_batch_count);
    write_counter(output, "worker_failures_total", "Times that this worker was marked as down.",
                  status->failure_count);
}
