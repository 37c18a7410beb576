/* The player's side of app->tournament: following it, playing attempts and going to matches. */
#ifndef PAKU_CLIENT_SDL_TOURNAMENT_PLAYER_H
#define PAKU_CLIENT_SDL_TOURNAMENT_PLAYER_H

#include "client/core/tournament/entrant_view.h"
#include "client/sdl/app.h"

/* Follows the tournament `info` on app->server. If its id is empty, follows the tournament that was
 * opened last in the past 30 days, if any. */
void tournament_player_init(struct app *app, const struct tournament_info *info);

/* Follows another tournament, and opens its screen. */
[[nodiscard]] bool tournament_player_open(struct app *app, const char *id_or_link,
                                          struct error *error);

/* Call it once per iteration of the main loop. */
void tournament_player_update(struct app *app, enum screen_id active_screen);

/* Until the server's summary is current, the view says so and has no action. */
struct entrant_view tournament_player_get_view(const struct app *app);

/* Navigates to whatever the view's action needs next, or else to the tournament screen. */
void tournament_player_execute_action(struct app *app);

/* Takes the player's seat in the pairing's room, or else watches it. */
void tournament_player_enter_room(struct app *app, const struct tournament_pairing *pairing);

/* Marks the summary as outdated by an action, a match or the attempt run_id, which may be empty. */
void tournament_player_expect_change(struct app *app, const char *run_id);

/* These two announce a ready match over another screen. The first takes the hotkey, and returns
 * true if it has navigated to the match. can_leave is false while the screen must not be replaced.
 */
bool tournament_player_take_hotkey(struct app *app);
void tournament_player_draw_banner(struct app *app, struct rect *area, bool can_leave);

#endif
