#include "tests/bench/load/players.h"

#include "common/base/string.h"

#include <unistd.h>

enum { FRAMES_PER_PING = 60, INPUT_LOOKAHEAD_FRAMES = 90 };

static bool is_client_simulated(const struct load_player *player)
{
    return player->type != PLAYER_SERVER_SIMULATED;
}

static uint32_t get_next_report_frame(const struct load_player *player)
{
    const uint32_t frames_per_report = player->type == PLAYER_RELEASE_0_1_0 ? 15 : 60;

    return (uint32_t)min_i64(player->frame_count + frames_per_report, player->game->frame_count);
}

static void schedule_report(struct load_player *player)
{
    if (player->frame_count < player->game->frame_count) {
        load_client_set_timer(&player->client, player->origin_ns + get_next_report_frame(player) *
                                                                       FRAME_DURATION_NS);
    }
}

void load_player_send_play(struct load_player *player)
{
    struct message play = {.type = MESSAGE_PLAY, .play.credentials.token = "0123456789abcdef"};

    STRING_FORMAT(play.play.credentials.subject, "p%u", player->client.id);
    STRING_COPY(play.play.config, player->game->config_string);
    STRING_COPY(play.play.driver_version,
                is_client_simulated(player) ? player->game->metadata.driver_version : "");
    play.play.last_frame = player->game->frame_count;
    if (player->type != PLAYER_RELEASE_0_1_0) {
        load_client_send_message(&player->client, (struct message){.type = MESSAGE_PLAYER_INFO});
    }
    if (player->tournament_id) {
        struct message info = {.type = MESSAGE_TOURNAMENT_INFO};

        STRING_COPY(info.tournament_info.tournament_id, player->tournament_id);
        load_client_send_message(&player->client, info);
    }
    load_client_send_message(&player->client, play);
}

static void start_next_game(struct load_player *player)
{
    if (!player->tournament_id) {
        load_player_send_play(player);
    }
}

static void on_open(struct load_client *client)
{
    load_client_send_message(client,
                             (struct message){.type = MESSAGE_HELLO, .number = PROTOCOL_VERSION});
    start_next_game(CONTAINER_OF(client, struct load_player, client));
}

static void send_ping(struct load_player *player)
{
    load_client_send_message(
        &player->client,
        (struct message){.type = MESSAGE_PING, .number = (uint32_t)get_realtime_ns()});
}

static void handle_frames(struct load_player *player, const struct frame_batch *batch,
                          int64_t arrival_ns)
{
    const struct recorded_game *game = player->game;
    const int64_t origin_ns =
        arrival_ns - (batch->first_frame + batch->frame_count - 1) * FRAME_DURATION_NS;

    player->stats->mismatch_count +=
        batch->first_frame != player->frame_count + 1 || !recorded_game_matches(game, batch);
    player->frame_count += batch->frame_count;
    /* Frame 1 is sent with the GAME message, outside the tick schedule, so it is not measured. */
    if (batch->first_frame > 1) {
        player->origin_ns = min_i64(player->origin_ns, origin_ns);
        latency_histogram_add_sample(&player->stats->latency, origin_ns - player->origin_ns);
    }
    while (player->last_input_frame <
           min_i64(player->frame_count + INPUT_LOOKAHEAD_FRAMES, game->frame_count)) {
        const uint32_t frame = ++player->last_input_frame;
        if (game->inputs[frame] != game->inputs[frame - 1]) {
            load_client_send_message(
                &player->client,
                (struct message){.type = MESSAGE_INPUT, .input = {frame, game->inputs[frame]}});
        }
    }
    if (player->frame_count % FRAMES_PER_PING == 0) {
        send_ping(player);
    }
}

static void handle_game(struct load_player *player, const struct message *message,
                        int64_t arrival_ns)
{
    player->stats->mismatch_count +=
        player->is_playing || message->game.is_client_simulated != is_client_simulated(player);
    STRING_COPY(player->game_id, message->game.metadata.id);
    player->origin_ns = is_client_simulated(player) ? arrival_ns : INT64_MAX;
    player->frame_count = is_client_simulated(player);
    player->last_input_frame = 1;
    player->stats->playing_count++;
    player->is_playing = true;
    if (is_client_simulated(player)) {
        schedule_report(player);
    }
}

static void handle_status(struct load_player *player, const struct live_game_status *status,
                          int64_t arrival_ns)
{
    player->stats->pause_count += status->is_paused;
    player->stats->unranked_count += status->ranking_status > RANKING_RANKED;
    if (player->report_sent_ns) {
        latency_histogram_add_sample(&player->stats->latency, arrival_ns - player->report_sent_ns);
        player->report_sent_ns = 0;
    }
}

static void on_message(struct load_client *client, const struct message *message,
                       int64_t arrival_ns)
{
    struct load_player *player = CONTAINER_OF(client, struct load_player, client);

    if (message->type == MESSAGE_GAME) {
        handle_game(player, message, arrival_ns);
    } else if (message->type == MESSAGE_FRAMES) {
        handle_frames(player, &message->frames, arrival_ns);
    } else if (message->type == MESSAGE_STATE || message->type == MESSAGE_PROGRESS) {
        handle_status(player, &message->status, arrival_ns);
    } else if (message->type == MESSAGE_ERROR) {
        assert_contains(message->error.reason.message, "the server is full");
        player->stats->rejected_count++;
    } else if (message->type == MESSAGE_RESULT) {
        player->is_playing = false;
        player->stats->playing_count--;
        start_next_game(player);
    }
}

static void send_report(struct load_player *player)
{
    struct load_client *client = &player->client;
    const struct recorded_game *game = player->game;
    const uint32_t last_frame = get_next_report_frame(player);
    const bool is_old_client = player->type == PLAYER_RELEASE_0_1_0;
    const bool is_ping_due =
        is_old_client && last_frame / FRAMES_PER_PING > player->frame_count / FRAMES_PER_PING;

    player->report_sent_ns = get_realtime_ns();
    load_client_send_message(
        client,
        (struct message){.type = is_old_client ? MESSAGE_INPUT_REPORT : MESSAGE_TIMED_REPORT,
                         .report = {player->frame_count + 1,
                                    game->hashes[last_frame],
                                    {&game->inputs[player->frame_count + 1],
                                     last_frame - player->frame_count}}});
    player->frame_count = last_frame;
    if (is_ping_due) {
        send_ping(player);
    }
    schedule_report(player);
}

/* The timer of a game that has ended may expire before the next game starts. */
static void on_timer(struct load_client *client, int64_t)
{
    struct load_player *player = CONTAINER_OF(client, struct load_player, client);

    if (player->is_playing) {
        send_report(player);
    }
}

struct load_player *load_player_add(struct load_generator *generator,
                                    const struct recorded_game *game, enum player_type type,
                                    struct player_stats *stats)
{
    static const struct load_client_callbacks callbacks = {
        .on_open = on_open, .on_message = on_message, .on_timer = on_timer};
    struct load_player *player =
        load_generator_add_client(generator, &callbacks, get_server_port(), sizeof *player);

    player->game = game;
    player->type = type;
    player->stats = stats;
    return player;
}

static void *run_probe_thread(void *context)
{
    struct latency_probe *probe = context;

    while (!probe->should_stop) {
        probe->stats.latency.max_ns = 0;
        load_generator_run(&probe->generator, 20 * MILLISECOND_NS);
        probe->max_latency_ns = max_i64(probe->max_latency_ns, probe->stats.latency.max_ns);
    }
    return nullptr;
}

void latency_probe_start(struct latency_probe *probe)
{
    memset(probe, 0, sizeof *probe);
    load_generator_open(&probe->generator);
    probe->player = load_player_add(&probe->generator, recorded_game_get(false, 0),
                                    PLAYER_SERVER_SIMULATED, &probe->stats);
    pthread_create(&probe->thread, nullptr, run_probe_thread, probe);
    usleep(500000);
    assert_true(probe->player->is_playing);
}

void latency_probe_cancel(struct latency_probe *probe)
{
    if (probe->player) {
        probe->should_stop = true;
        pthread_join(probe->thread, nullptr);
        load_generator_close(&probe->generator);
        probe->player = nullptr;
    }
}

void latency_probe_stop(struct latency_probe *probe)
{
    latency_probe_cancel(probe);
    assert_int_equal(
        probe->stats.mismatch_count + probe->stats.pause_count + probe->generator.lost_count, 0);
}
