/* Prompts for a format, and exports a run to the exports directory on a background thread. */
#ifndef PAKU_CLIENT_SDL_SCREENS_EXPORT_DIALOG_H
#define PAKU_CLIENT_SDL_SCREENS_EXPORT_DIALOG_H

#include "client/io/export/export.h"
#include "client/sdl/app.h"
#include "client/sdl/ui/list.h"

enum export_dialog_state {
    EXPORT_DIALOG_CLOSED,
    EXPORT_DIALOG_DOWNLOADING,
    EXPORT_DIALOG_CHOOSING,
    EXPORT_DIALOG_WRITING,
    EXPORT_DIALOG_FINISHED,
};

/* A zero-initialized dialog is closed. Only one may be open, and it must not be moved. */
struct export_dialog {
    enum export_dialog_state state;
    struct list_state menu;
    struct download download;
    uint32_t frame_number; /* of a picture, and the last of an animation */

    /* The thread owns these in EXPORT_DIALOG_WRITING. */
    SDL_Thread *thread;
    struct export_source source;
    char requested_path[PATH_SIZE];
    struct export_result result;
    struct error error;
};

/* run_id must satisfy is_valid_game_id(), or nothing happens. */
void export_dialog_open_run(struct export_dialog *dialog, struct app *app,
                            const struct server_url *server, const char *run_id,
                            uint32_t frame_number);
/* Takes ownership of the replay's contents. */
void export_dialog_open_replay(struct export_dialog *dialog, struct app *app, struct replay *replay,
                               uint32_t frame_number);
/* Cancels any export in progress. */
void export_dialog_close(struct export_dialog *dialog);
bool export_dialog_is_open(const struct export_dialog *dialog);

/* A failure closes the dialog, and is shown in a toast. */
void export_dialog_update(struct export_dialog *dialog, struct app *app);
void export_dialog_build(struct export_dialog *dialog, struct app *app);

#endif
