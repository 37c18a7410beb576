/* Lays out and draws a game: the maze, the side panels and the status line. */
#ifndef PAKU_CLIENT_SDL_SCREENS_GAME_VIEW_H
#define PAKU_CLIENT_SDL_SCREENS_GAME_VIEW_H

#include "client/sdl/screens/standings.h"

/* The earlier levels of a longer live game are downloaded only when the spectator requests them. */
constexpr uint32_t MAX_AUTO_HISTORY_FRAMES = 10 * CHUNK_FRAMES;

struct game_layout {
    struct rect picture; /* the maze, and the timeline below it */
    int picture_row_count;
    struct rect status_line, toolbar;
    /* Columns of cards: both, only the first, or neither has an area. */
    struct rect panels[2];
};

struct game_layout game_view_compute_layout(const struct painter *painter, bool has_timeline);

/* Shown instead of a game that has no frame yet. */
void game_view_draw_waiting(struct app *app, struct rect area, const struct native_client *client);

/* Draws everything but the toolbar and dialogs. Requires that the client has a frame. */
void game_view_draw(struct app *app, const struct game_layout *layout,
                    const struct native_client *client, const struct standings *standings);

#endif
