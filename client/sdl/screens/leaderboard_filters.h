/* The menu beside the leaderboard, which edits app->leaderboard_query. */
#ifndef PAKU_CLIENT_SDL_SCREENS_LEADERBOARD_FILTERS_H
#define PAKU_CLIENT_SDL_SCREENS_LEADERBOARD_FILTERS_H

#include "client/sdl/screens/page.h"

enum leaderboard_filter {
    FILTER_RULESET,
    FILTER_METRIC, /* score or clear time */
    FILTER_PERIOD,
    FILTER_PLAYER_TYPE, /* people or bots */
    FILTER_VIEW,        /* the top rows, the rows around the player, or a player's history */
    FILTER_RANGE,       /* prompts for a start and an end time */
    FILTER_RATINGS,     /* opens the ratings screen */
    FILTER_COUNT,
};

/* Returns true if the query may have changed. A change returns to the first page. */
bool leaderboard_filters_add_menu(struct app *app, struct rect area, struct list_state *state);

#endif
