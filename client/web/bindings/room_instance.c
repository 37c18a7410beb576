/* Creates a room instance, passes it the user's actions, and renders its video and audio. */
#include "client/web/bindings/room_instance.h"

#include "client/core/view/game_view.h"
#include "client/web/bindings/room_exports.h"
#include "client/web/bindings/runtime.h"
#include "common/base/memory.h"
#include "common/base/string.h"

#include <stdlib.h>

struct room_instance *room_new(const char *base_url, uint32_t random_seed)
{
    struct room_instance *room = xcalloc(sizeof *room);
    const struct room_client_options options = {.base_url = base_url, .random_seed = random_seed};

    room->client = room_client_new(get_builtin_driver(), &options);
    return room;
}

void room_free(struct room_instance *room)
{
    room_client_free(room->client);
    for (size_t i = 0; i < COUNT_OF(room->players); i++) {
        browser_player_free(&room->players[i]);
    }
    free(room);
}

struct browser_player *room_prepare_player(struct room_instance *room, unsigned local_index,
                                           const char *game_id, const uint8_t *inputs,
                                           size_t input_count)
{
    struct browser_player *player = &room->players[local_index];

    browser_player_set_input_log(player, game_id, (struct byte_span){inputs, input_count});
    return player;
}

static struct room_local_player make_local_player(struct browser_player *player, const char *name,
                                                  const char *token)
{
    struct room_local_player local_player = {.callbacks = browser_player_get_callbacks(player),
                                             .storage = browser_player_get_storage(player)};

    STRING_COPY(local_player.credentials.subject, name);
    STRING_COPY(local_player.credentials.token, token);
    return local_player;
}

void room_start(struct room_instance *room, enum room_request_type type, const char *code,
                enum match_mode mode, const char *ruleset, uint32_t duration_seconds,
                uint32_t level_count, uint32_t bot_count, const char *name, const char *token)
{
    struct room_request request = {
        .type = type,
        .rules = {.mode = mode, .duration_seconds = duration_seconds, .level_count = level_count},
        .bot_count = bot_count};
    const struct room_local_player player = make_local_player(&room->players[0], name, token);

    STRING_COPY(request.code, code);
    STRING_COPY(request.rules.ruleset, ruleset);
    room_client_start(room->client, &request, &player);
}

void room_add_local_player(struct room_instance *room, const char *name, const char *token)
{
    const struct room_local_player player =
        make_local_player(&room->players[room_get_local_player_count(room)], name, token);

    room_client_add_local_player(room->client, &player);
}

unsigned room_get_local_player_count(struct room_instance *room)
{
    return room_client_get_local_player_count(room->client);
}

void room_set_match(struct room_instance *room, const char *match_id, enum match_mode mode,
                    const char *ruleset, uint32_t duration_seconds, uint32_t level_count,
                    enum match_state state)
{
    struct match *match = &room->stored_match;

    *match = (struct match){
        .rules = {.mode = mode, .duration_seconds = duration_seconds, .level_count = level_count},
        .state = state};
    STRING_COPY(match->id, match_id);
    STRING_COPY(match->rules.ruleset, ruleset);
}

void room_add_match_player(struct room_instance *room, const char *name, const char *game_id,
                           uint32_t rank, uint32_t score, uint32_t finish_frame, uint32_t progress,
                           enum player_outcome outcome, int32_t old_rating, int32_t new_rating)
{
    struct match *match = &room->stored_match;

    if (match->player_count == MAX_MATCH_PLAYERS) {
        return;
    }
    struct match_player *player = &match->players[match->player_count];

    *player = (struct match_player){.rank = rank,
                                    .score = score,
                                    .finish_frame = finish_frame,
                                    .progress = progress,
                                    .outcome = outcome,
                                    .old_rating = old_rating,
                                    .new_rating = new_rating};
    STRING_COPY(player->name, name);
    STRING_COPY(match->game_ids[match->player_count], game_id);
    match->player_count++;
}

void room_start_playback(struct room_instance *room)
{
    room_client_start_playback(room->client, &room->stored_match);
}

void room_set_control(struct room_instance *room, unsigned local_index, int control_id,
                      enum direction direction)
{
    if (local_index >= room_get_local_player_count(room)) {
        return;
    }
    joystick_set_control(&room->joysticks[local_index], control_id, direction);
    room_client_set_input(room->client, local_index,
                          joystick_get_direction(&room->joysticks[local_index]));
}

void room_release_controls(struct room_instance *room)
{
    for (unsigned i = 0; i < room_get_local_player_count(room); i++) {
        room->joysticks[i] = (struct joystick){};
        room_client_set_input(room->client, i, DIR_NONE);
    }
}

void room_execute_action(struct room_instance *room, enum room_action action)
{
    room_client_execute_action(room->client, action);
}

bool room_send_chat(struct room_instance *room, const char *text)
{
    return room_client_send_chat(room->client, text);
}

void room_toggle_mute(struct room_instance *room, unsigned seat_index)
{
    room_client_toggle_mute(room->client, seat_index);
}

void room_remove_player(struct room_instance *room, unsigned seat_index)
{
    room_client_remove_player(room->client, seat_index);
}

void room_seek(struct room_instance *room, double position)
{
    room_client_seek(room->client, (int64_t)position);
}

bool room_advance(struct room_instance *room, double now_ms)
{
    bool has_new_frame = false;

    while (room_client_advance(room->client, get_controller_time_ns(now_ms))) {
        const struct voice *voices = room_client_get_voices(room->client);

        if (voices) {
            audio_queue_push_frame(&room->audio_queue, voices);
        }
        has_new_frame = true;
    }
    return has_new_frame;
}

const uint32_t *room_render_game(struct room_instance *room, unsigned game_index,
                                 bool has_ghost_markers, bool has_reduced_flashing)
{
    static struct canvas canvas;
    const struct accessibility_options options = {.show_ghost_markers = has_ghost_markers,
                                                  .reduce_flashing = has_reduced_flashing};

    canvas.assets = &get_builtin_driver()->base.assets;
    view_draw_frame(&canvas, room_client_render_game(room->client, game_index), canvas.assets,
                    options);
    return (const uint32_t *)canvas.pixels;
}

const int16_t *room_render_audio(struct room_instance *room)
{
    static int16_t samples[SAMPLES_PER_FRAME];

    audio_queue_render_samples(&room->audio_queue, &get_builtin_driver()->base.assets, samples,
                               SAMPLES_PER_FRAME);
    return samples;
}
