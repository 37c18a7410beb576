/* Prompts for the password of a server that has refused a launch, and then repeats the launch. */
#ifndef PAKU_CLIENT_SDL_SCREENS_PASSWORD_PROMPT_H
#define PAKU_CLIENT_SDL_SCREENS_PASSWORD_PROMPT_H

#include "client/sdl/app.h"

/* Returns a prompt without its on_submit. refused_password is empty if none has been typed. */
struct text_prompt password_prompt_create(const char *refused_password);

/* `options` are those of the launch, and `refusal` is the server's error. A launch by a script
 * fails instead, with advice. */
void password_prompt_show(struct app *app, const struct launch_options *options,
                          enum launch_origin origin, const struct error *refusal,
                          enum screen_id return_screen);

#endif
