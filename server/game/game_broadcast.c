#include "server/game/game_broadcast.h"

#include "common/base/string.h"
#include "server/stream/stream_publisher.h"

static constexpr int64_t STATUS_INTERVAL_NS = 250 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t IDLE_STATUS_INTERVAL_NS = 500 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t CHECK_INTERVAL_NS = 250 * NANOSECONDS_PER_MILLISECOND;

/* A player who keeps rejoining must not have the open chunk encoded each time. */
static constexpr int64_t ENCODER_LINGER_NS = 2 * NANOSECONDS_PER_SECOND;
/* Encoding open chunks for new spectators gets about a tenth of the event loop, because each frame
 * is charged about ten times its cost. The burst is 13 full chunks. */
static constexpr int64_t ENCODING_CHARGE_PER_FRAME_NS = 5000;
static constexpr int64_t MAX_ENCODING_BURST_NS = 100 * NANOSECONDS_PER_MILLISECOND;

static struct core_context *get_context(const struct game_broadcast *broadcast)
{
    return broadcast->services->spectator_queue->context;
}

static int64_t get_time_ns(const struct game_broadcast *broadcast)
{
    return get_context(broadcast)->now.monotonic_ns;
}

static bool is_pending(const struct game_broadcast *broadcast)
{
    return broadcast->game->state == GAME_PENDING;
}

/* Subscribers are the spectators on this server, and the edges. */
static bool has_subscribers(const struct game_broadcast *broadcast)
{
    return broadcast->spectators || broadcast->publisher;
}

unsigned game_broadcast_get_edge_spectator_count(const struct game_broadcast *broadcast)
{
    return broadcast->publisher ? stream_publisher_get_spectator_count(broadcast->publisher) : 0;
}

unsigned game_broadcast_get_spectator_count(const struct game_broadcast *broadcast)
{
    return (broadcast->spectators ? spectator_group_get_size(broadcast->spectators) : 0) +
           game_broadcast_get_edge_spectator_count(broadcast);
}

static struct live_game_status complete_status(const struct game_broadcast *broadcast,
                                               struct live_game_status status)
{
    status.spectator_count = game_broadcast_get_spectator_count(broadcast);
    if (!write_queue_is_healthy(broadcast->services->write_queue)) {
        status.persistence_status =
            live_game_is_active(broadcast->game) ? PERSISTENCE_DELAYED : PERSISTENCE_RESULT_PENDING;
    }
    return status;
}

/* The result is valid until the game's next frame. */
static struct stream_update get_snapshot(const struct game_broadcast *broadcast)
{
    return (struct stream_update){
        .metadata = *live_game_get_metadata(broadcast->game),
        .epoch = broadcast->game->epoch,
        .status = complete_status(
            broadcast,
            live_game_get_status(broadcast->game, get_context(broadcast)->now.monotonic_ns)),
        .frame_data = game_recording_get_frame_data(broadcast->game->recording),
        .compressed_assets = broadcast->compressed_assets};
}

static bool has_server_simulated_player(const struct game_broadcast *broadcast)
{
    return broadcast->player && broadcast->game->simulation == SIMULATION_SERVER;
}

void game_broadcast_flush_frames(struct game_broadcast *broadcast)
{
    if (has_server_simulated_player(broadcast)) {
        client_output_send_frames(&broadcast->player->output,
                                  game_recording_get_frame_data(broadcast->game->recording),
                                  live_game_get_metadata(broadcast->game)->frame_count);
    }
}

void game_broadcast_send_frames(struct game_broadcast *broadcast)
{
    if (broadcast->player && client_output_is_writable(&broadcast->player->output)) {
        game_broadcast_flush_frames(broadcast);
    }
}

void game_broadcast_send_status(struct game_broadcast *broadcast)
{
    if (broadcast->player) {
        struct message message = {
            .type = live_game_get_status_message_type(broadcast->game),
            .status = complete_status(
                broadcast, live_game_get_player_status(broadcast->game,
                                                       get_context(broadcast)->now.monotonic_ns))};
        message.status.acked_resume_sequence = broadcast->player->resume_count;
        client_output_send(&broadcast->player->output, &message);
        broadcast->last_status_ns = get_time_ns(broadcast);
        broadcast->was_watched = message.status.spectator_count > 0;
    }
}

void game_broadcast_send_name(const struct game_broadcast *broadcast)
{
    if (broadcast->player && broadcast->game->has_player_info && !is_pending(broadcast)) {
        struct message message = {.type = MESSAGE_NAME};
        STRING_COPY(message.text, broadcast->game->name.text);
        client_output_send(&broadcast->player->output, &message);
    }
}

void game_broadcast_send_ping(const struct game_broadcast *broadcast)
{
    if (has_server_simulated_player(broadcast)) {
        client_output_ping(&broadcast->player->output);
    }
}

static void send_game(struct game_broadcast *broadcast)
{
    const struct live_game *game = broadcast->game;

    client_output_send(&broadcast->player->output,
                       &(struct message){.type = MESSAGE_GAME,
                                         .game = {*live_game_get_metadata(game),
                                                  game->simulation == SIMULATION_CLIENT,
                                                  game->epoch, broadcast->compressed_assets}});
    game_broadcast_flush_frames(broadcast);
    game_broadcast_send_status(broadcast);
}

void game_broadcast_attach_player(struct game_broadcast *broadcast,
                                  struct player_connection *player)
{
    player->broadcast = broadcast;
    player->output.cursor = (struct stream_cursor){};
    player->resume_count = 0;
    broadcast->player = player;
    if (!is_pending(broadcast)) {
        send_game(broadcast);
    }
    broadcast->services->on_receivers_changed(broadcast);
}

void game_broadcast_detach_player(struct game_broadcast *broadcast, const struct error *error)
{
    struct player_connection *player = broadcast->player;

    if (!player) {
        return;
    }
    if (error) {
        client_output_send_error(&player->output, PROTOCOL_ERROR_REJECTED, error);
    }
    player->broadcast = nullptr;
    player->detached_at_ns = get_time_ns(broadcast);
    broadcast->player = nullptr;
    if (!has_subscribers(broadcast)) {
        broadcast->next_check_ns = get_time_ns(broadcast) + ENCODER_LINGER_NS;
    }
    broadcast->services->on_receivers_changed(broadcast);
}

/* Returns false if the subscribers must wait for their first frames. The periodic check retries. */
static bool prepare_frames(struct game_broadcast *broadcast)
{
    const struct live_game *game = broadcast->game;
    int64_t *usage_ns = &broadcast->services->encoding_usage_ns;
    const int64_t now_ns = get_time_ns(broadcast);

    if (is_pending(broadcast)) {
        return false;
    }
    if (game_recording_is_encoding(game->recording) || !live_game_is_active(game)) {
        return true;
    }
    if (*usage_ns > now_ns + MAX_ENCODING_BURST_NS) {
        return false;
    }
    const uint32_t frame_count = (live_game_get_metadata(game)->frame_count - 1) % CHUNK_FRAMES + 1;
    *usage_ns = max_i64(*usage_ns, now_ns) + frame_count * ENCODING_CHARGE_PER_FRAME_NS;
    return true;
}

void game_broadcast_publish_update(struct game_broadcast *broadcast)
{
    if (!has_subscribers(broadcast) || !prepare_frames(broadcast)) {
        return;
    }
    const struct stream_update snapshot = get_snapshot(broadcast);
    if (broadcast->spectators) {
        spectator_group_apply_update(broadcast->spectators, &snapshot);
    }
    if (broadcast->publisher) {
        stream_publisher_flush(broadcast->publisher, &snapshot);
    }
}

/* The player's client reports more often while it is watched, so it is told at once. */
static void on_subscriber_added(struct game_broadcast *broadcast)
{
    broadcast->next_check_ns =
        min_i64(broadcast->next_check_ns, get_time_ns(broadcast) + CHECK_INTERVAL_NS);
    if (!broadcast->was_watched && !is_pending(broadcast) &&
        game_broadcast_get_spectator_count(broadcast) > 0) {
        game_broadcast_send_status(broadcast);
    }
    broadcast->services->on_receivers_changed(broadcast);
}

void game_broadcast_add_spectator(struct game_broadcast *broadcast, struct spectator *spectator)
{
    if (!broadcast->spectators) {
        broadcast->spectators = spectator_group_new(broadcast->services->spectator_queue,
                                                    live_game_get_metadata(broadcast->game)->id);
    }
    game_broadcast_publish_update(broadcast);
    spectator_group_add(broadcast->spectators, spectator);
    on_subscriber_added(broadcast);
}

static void update_publisher(struct game_broadcast *broadcast)
{
    const struct stream_update snapshot = get_snapshot(broadcast);

    if (!stream_publisher_update(broadcast->publisher, &snapshot)) {
        stream_publisher_free(broadcast->publisher);
        broadcast->publisher = nullptr;
    }
}

/* The first edge gets its snapshot at once. Later requests wait for the next tick, where one
 * snapshot serves them all. */
void game_broadcast_add_subscription(struct game_broadcast *broadcast,
                                     const struct cluster_message *request)
{
    const bool is_first = !broadcast->publisher;

    if (is_first) {
        broadcast->publisher = stream_publisher_new(get_context(broadcast));
    }
    stream_publisher_subscribe(broadcast->publisher, request);
    if (is_first && prepare_frames(broadcast)) {
        update_publisher(broadcast);
    } else if (request->subscription.needs_snapshot) {
        broadcast->next_check_ns = get_time_ns(broadcast);
    }
    on_subscriber_added(broadcast);
}

static bool has_unneeded_encoder(const struct game_broadcast *broadcast)
{
    const struct game_recording *recording = broadcast->game->recording;

    return game_recording_is_encoding(recording) && !game_recording_stores_frames(recording) &&
           !has_subscribers(broadcast) && !has_server_simulated_player(broadcast);
}

static void run_periodic_check(struct game_broadcast *broadcast)
{
    broadcast->next_check_ns = get_time_ns(broadcast) + CHECK_INTERVAL_NS;
    if (broadcast->spectators && spectator_group_get_size(broadcast->spectators) == 0) {
        spectator_group_close(broadcast->spectators, (struct byte_span){});
        broadcast->spectators = nullptr;
    }
    if (!game_recording_is_encoding(broadcast->game->recording)) {
        game_broadcast_publish_update(broadcast);
    }
    if (broadcast->publisher && game_recording_is_encoding(broadcast->game->recording)) {
        update_publisher(broadcast);
    }
    if (has_unneeded_encoder(broadcast)) {
        game_recording_stop_encoding(broadcast->game->recording);
    }
}

static int64_t get_check_deadline_ns(const struct game_broadcast *broadcast)
{
    return has_subscribers(broadcast) || has_unneeded_encoder(broadcast) ? broadcast->next_check_ns
                                                                         : INT64_MAX;
}

/* A running game's ticks or reports prompt most of its statuses. */
static int64_t get_status_deadline_ns(const struct game_broadcast *broadcast)
{
    const bool is_client_simulated = broadcast->game->simulation == SIMULATION_CLIENT;

    if (!broadcast->player) {
        return INT64_MAX;
    }
    if (broadcast->game->state != GAME_RUNNING) {
        return broadcast->last_status_ns +
               (is_client_simulated ? IDLE_STATUS_INTERVAL_NS : STATUS_INTERVAL_NS);
    }
    return is_client_simulated && broadcast->was_watched
               ? broadcast->last_status_ns + STATUS_INTERVAL_NS
               : INT64_MAX;
}

int64_t game_broadcast_get_deadline_ns(const struct game_broadcast *broadcast)
{
    return min_i64(get_check_deadline_ns(broadcast), get_status_deadline_ns(broadcast));
}

void game_broadcast_handle_deadline(struct game_broadcast *broadcast)
{
    if (get_time_ns(broadcast) >= get_check_deadline_ns(broadcast)) {
        run_periodic_check(broadcast);
    }
    if (get_time_ns(broadcast) >= get_status_deadline_ns(broadcast)) {
        game_broadcast_send_status(broadcast);
        game_broadcast_send_ping(broadcast);
    }
}

void game_broadcast_close(struct game_broadcast *broadcast, const struct message *final_message)
{
    struct buffer encoded = {};

    if (final_message) {
        message_write(&encoded, final_message);
    }
    if (final_message && broadcast->player) {
        client_output_send(&broadcast->player->output, final_message);
    }
    if (final_message && broadcast->publisher) {
        stream_publish_end(get_context(broadcast), live_game_get_metadata(broadcast->game)->id,
                           buffer_get_span(&encoded));
    }
    game_broadcast_detach_player(broadcast, nullptr);
    if (broadcast->spectators) {
        spectator_group_close(broadcast->spectators, buffer_get_span(&encoded));
        broadcast->spectators = nullptr;
    }
    if (broadcast->publisher) {
        stream_publisher_free(broadcast->publisher);
        broadcast->publisher = nullptr;
    }
    buffer_free(&encoded);
}

void game_broadcast_disconnect(struct game_broadcast *broadcast)
{
    if (broadcast->player) {
        client_output_close(&broadcast->player->output);
    }
    if (broadcast->spectators) {
        spectator_group_disconnect(broadcast->spectators);
    }
    game_broadcast_close(broadcast, nullptr);
}
