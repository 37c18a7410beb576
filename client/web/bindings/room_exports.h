/* The functions that JavaScript can call in room.wasm, besides the wasm_* functions of exports.h,
 * whose conventions they follow. site/room-instance.js declares their JavaScript types, and the
 * schemas of the JSON that they return. */
#ifndef PAKU_CLIENT_WEB_BINDINGS_ROOM_EXPORTS_H
#define PAKU_CLIENT_WEB_BINDINGS_ROOM_EXPORTS_H

#include "client/core/room/room_client.h"
#include "client/web/bindings/exports.h"

struct browser_player;
struct room_instance;

/* room_instance.c: lifecycle, actions and rendering. */

EXPORT struct room_instance *room_new(const char *base_url, uint32_t random_seed);
EXPORT void room_free(struct room_instance *room);
/* Copies the input log of a race that the local player may return to, and returns the handle that
 * the player's callbacks receive. Call it before seating that player. */
EXPORT struct browser_player *room_prepare_player(struct room_instance *room, unsigned local_index,
                                                  const char *game_id, const uint8_t *inputs,
                                                  size_t input_count);
/* An empty name selects a guest name, and an empty ruleset the default. */
EXPORT void room_start(struct room_instance *room, enum room_request_type type, const char *code,
                       enum match_mode mode, const char *ruleset, uint32_t duration_seconds,
                       uint32_t level_count, uint32_t bot_count, const char *name,
                       const char *token);
EXPORT void room_add_local_player(struct room_instance *room, const char *name, const char *token);
EXPORT unsigned room_get_local_player_count(struct room_instance *room);
/* These two describe a stored match. Add its players in seat order. */
EXPORT void room_set_match(struct room_instance *room, const char *match_id, enum match_mode mode,
                           const char *ruleset, uint32_t duration_seconds, uint32_t level_count,
                           enum match_state state);
EXPORT void room_add_match_player(struct room_instance *room, const char *name, const char *game_id,
                                  uint32_t rank, uint32_t score, uint32_t finish_frame,
                                  uint32_t progress, enum player_outcome outcome,
                                  int32_t old_rating, int32_t new_rating);
EXPORT void room_start_playback(struct room_instance *room);
/* Sets the direction of one key, button, swipe or analog stick. DIR_NONE releases it. */
EXPORT void room_set_control(struct room_instance *room, unsigned local_index, int control_id,
                             enum direction direction);
EXPORT void room_release_controls(struct room_instance *room);
EXPORT void room_execute_action(struct room_instance *room, enum room_action action);
EXPORT bool room_send_chat(struct room_instance *room, const char *text);
EXPORT void room_toggle_mute(struct room_instance *room, unsigned seat_index);
EXPORT void room_remove_player(struct room_instance *room, unsigned seat_index);
EXPORT void room_seek(struct room_instance *room, double position);
/* Runs all frames that are due. Returns true if the first game has moved to another frame. */
EXPORT bool room_advance(struct room_instance *room, double now_ms);
/* Returns rows of SCREEN_WIDTH RGBA pixels. game_index must be valid in the latest status. */
EXPORT const uint32_t *room_render_game(struct room_instance *room, unsigned game_index,
                                        bool has_ghost_markers, bool has_reduced_flashing);
/* Returns the next SAMPLES_PER_FRAME mono samples. */
EXPORT const int16_t *room_render_audio(struct room_instance *room);

/* room_connection.c: each function calls the room_client function of the same name. */

EXPORT bool room_should_connect(struct room_instance *room, unsigned local_index, double now_ms);
EXPORT void room_connect(struct room_instance *room, unsigned local_index, double now_ms);
EXPORT void room_receive_message(struct room_instance *room, unsigned local_index,
                                 const uint8_t *message, size_t size, double now_ms);
EXPORT bool room_has_timed_out(struct room_instance *room, unsigned local_index, double now_ms);
EXPORT void room_on_connection_lost(struct room_instance *room, unsigned local_index,
                                    double now_ms);
EXPORT const char *room_begin_fetch(struct room_instance *room, unsigned slot_index);
EXPORT void room_finish_fetch(struct room_instance *room, unsigned slot_index, const uint8_t *body,
                              size_t size);

/* room_json.c: all return JSON. */

EXPORT const char *room_get_constants(void);
/* The status without the chat lines and the games, which change at other rates. */
EXPORT const char *room_get_status(struct room_instance *room);
EXPORT const char *room_get_chat_lines(struct room_instance *room);
EXPORT const char *room_get_games(struct room_instance *room);
/* Returns the final result of the stored match, whatever the playback position. */
EXPORT const char *room_get_stored_result(struct room_instance *room);

#endif
