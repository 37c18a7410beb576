/* Screen ids, and the request with which one screen opens another.
 *
 * Screens never call each other. A screen stores a request with app_navigate(), and the navigator
 * executes it after that screen's callback has returned. */
#ifndef PAKU_CLIENT_SDL_NAVIGATION_H
#define PAKU_CLIENT_SDL_NAVIGATION_H

#include "client/io/native_client.h"

struct app;

enum screen_id {
    SCREEN_NONE,
    SCREEN_TITLE,
    SCREEN_MENU,
    SCREEN_SETUP,
    SCREEN_ADVANCED,
    SCREEN_HELP,
    SCREEN_PLAYERS,
    SCREEN_SERVERS,
    SCREEN_OPTIONS,
    SCREEN_CONTROLS,
    SCREEN_LIVE_GAMES,
    SCREEN_MULTIVIEW,
    SCREEN_REPLAYS,
    SCREEN_LEADERBOARD,
    SCREEN_RATINGS,
    SCREEN_FRIENDS,
    SCREEN_ROOM,
    SCREEN_TOURNAMENT_LIST,
    SCREEN_TOURNAMENT,
    SCREEN_GAME,
    SCREEN_RESULT,
    SCREEN_REVIEW,
    SCREEN_TRAINING,
    SCREEN_DIALOG,
    SCREEN_TEXT_INPUT,
    SCREEN_UNSAVED_PRACTICE, /* never requested: the navigator draws it over the active screen */
    SCREEN_ID_COUNT,
};

enum { DIALOG_TEXT_SIZE = sizeof((struct error){}.message) };

/* A message with a Back item and an optional action. Its pointers are string literals. */
struct dialog {
    const char *title;
    char text[DIALOG_TEXT_SIZE];
    char code[NAME_SIZE];     /* drawn large above the text; may be empty */
    const char *action_label; /* null if there is no action */
    void (*on_action)(struct app *app);
    bool is_action_preselected;
};

enum { PROMPT_TEXT_SIZE = sizeof(struct server_url_string) };

/* A request for one line of text. Its pointers are string literals. */
struct text_prompt {
    const char *title;
    const char *instructions;
    char initial_text[PROMPT_TEXT_SIZE];
    bool is_masked; /* as in struct text_field */
    /* Navigates to another screen and returns true if `text` is valid. Otherwise sets `error`,
     * which the prompt displays. */
    bool (*on_submit)(struct app *app, const char *text, struct error *error);
};

/* The result of a launch from the command line is returned by window_run(). */
enum launch_origin {
    LAUNCH_ORIGIN_MENU,
    LAUNCH_ORIGIN_COMMAND_LINE,
    LAUNCH_ORIGIN_SCRIPT, /* a command line that also closes the window when its game ends */
};

struct client_launch {
    enum launch_origin origin;
    bool is_paused; /* a replay opens on a still picture */
    struct launch_options options;
    struct exercise *exercise; /* owned; started once the client is open; may be null */
    struct replay
        replay; /* owned; played if options.mode is LAUNCH_REPLAY without options.replay */
};

static inline enum screen_id get_launch_screen(enum launch_mode mode)
{
    return mode == LAUNCH_ROOM || mode == LAUNCH_MATCH ? SCREEN_ROOM : SCREEN_GAME;
}

/* Each comment names the screens that accept the type, and its field in struct navigation. */
enum navigation_type {
    NAVIGATION_OPEN,                   /* any screen that needs no argument */
    NAVIGATION_RESET,                  /* likewise, but discards the screen's retained state */
    NAVIGATION_SHOW_DIALOG,            /* SCREEN_DIALOG: dialog */
    NAVIGATION_SHOW_PROMPT,            /* SCREEN_TEXT_INPUT: prompt */
    NAVIGATION_SHOW_RESULT,            /* SCREEN_RESULT: run; also resets it */
    NAVIGATION_SELECT_RUN,             /* SCREEN_LEADERBOARD: run_id */
    NAVIGATION_START_GAME,             /* SCREEN_SETUP */
    NAVIGATION_START_WITHOUT_OPPONENT, /* SCREEN_SETUP */
    NAVIGATION_SET_OPPONENT,           /* SCREEN_SETUP: opponent */
    NAVIGATION_LAUNCH_CLIENT,          /* SCREEN_GAME or SCREEN_ROOM: launch */
    NAVIGATION_ADOPT_CLIENT,           /* SCREEN_GAME: client */
    NAVIGATION_RELAUNCH_TRUSTED, /* SCREEN_GAME or SCREEN_ROOM: relaunches, trusting the server */
    NAVIGATION_RELAUNCH_WITH_PASSWORD, /* SCREEN_GAME or SCREEN_ROOM: password */
};

/* The destination's enter callback takes ownership of the fields that are marked as owned. */
struct navigation {
    enum screen_id destination;   /* SCREEN_NONE if there is no request */
    enum screen_id return_screen; /* where a dialog, prompt or game goes back to */
    enum navigation_type type;
    union {
        struct dialog dialog;
        struct text_prompt prompt;
        struct game_metadata run;
        char run_id[ID_SIZE];
        char password[PASSWORD_SIZE];
        struct timeline *opponent; /* owned */
        struct client_launch launch;
        struct native_client *client; /* owned; heap-allocated and open */
    };
};

#endif
