#include "client/sdl/interrupted_match.h"

#include "client/io/saved_link.h"
#include "client/sdl/replay_loader.h"
#include "common/base/string.h"

static const char FILE_NAME[] = "interrupted-match";
/* Longer than a race, and than a versus match of five rounds of the default length. */
static constexpr int MAX_AGE_SECONDS = 15 * 60;

void interrupted_match_save(const char *room_link)
{
    saved_link_write(FILE_NAME, room_link);
}

void interrupted_match_delete(void)
{
    saved_link_delete(FILE_NAME);
}

static void on_return_to_room(struct app *app)
{
    char link[MAX_LINK_SIZE];
    struct error error;
    const bool has_link = saved_link_read(FILE_NAME, MAX_AGE_SECONDS, link);

    interrupted_match_delete();
    if (!has_link) {
        app_open_screen(app, SCREEN_FRIENDS);
    } else if (!replay_loader_open_link(app, link, SCREEN_FRIENDS, &error)) {
        app_show_error(app, &error, SCREEN_FRIENDS);
    }
}

bool interrupted_match_offer_return(struct app *app)
{
    struct dialog dialog = {.title = "Match interrupted",
                            .action_label = "Return to the room",
                            .on_action = on_return_to_room,
                            .is_action_preselected = true};
    char link[MAX_LINK_SIZE];

    if (!saved_link_read(FILE_NAME, MAX_AGE_SECONDS, link)) {
        return false;
    }
    STRING_FORMAT(dialog.text, "You were playing in %.300s", link);
    app_show_dialog(app, &dialog, SCREEN_TITLE);
    return true;
}
