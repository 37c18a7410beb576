#include "client/sdl/screens/password_prompt.h"

#include "client/core/session/access.h"
#include "client/io/access_store.h"

[[nodiscard]] static bool relaunch_client(struct app *app, enum screen_id destination,
                                          const char *text, struct error *error)
{
    struct navigation request = {.destination = destination,
                                 .type = NAVIGATION_RELAUNCH_WITH_PASSWORD};

    if (!access_parse_password(text, request.password, error)) {
        return false;
    }
    app_navigate(app, &request);
    return true;
}

static bool on_game_password_submitted(struct app *app, const char *text, struct error *error)
{
    return relaunch_client(app, SCREEN_GAME, text, error);
}

static bool on_room_password_submitted(struct app *app, const char *text, struct error *error)
{
    return relaunch_client(app, SCREEN_ROOM, text, error);
}

struct text_prompt password_prompt_create(const char *refused_password)
{
    return (struct text_prompt){.title = "Password",
                                .instructions = refused_password[0]
                                                    ? "That password is wrong. Type it again"
                                                    : "This server is private. Type its password",
                                .is_masked = true};
}

void password_prompt_show(struct app *app, const struct launch_options *options,
                          enum launch_origin origin, const struct error *refusal,
                          enum screen_id return_screen)
{
    struct text_prompt prompt = password_prompt_create(options->password);

    prompt.on_submit = get_launch_screen(options->mode) == SCREEN_ROOM ? on_room_password_submitted
                                                                       : on_game_password_submitted;
    if (origin == LAUNCH_ORIGIN_SCRIPT) {
        struct error error;

        error_set(&error, refusal->code, "%.300s. " PASSWORD_ADVICE_TEXT, refusal->message);
        app_fail(app, &error);
    }
    app_show_prompt(app, &prompt, return_screen);
}
