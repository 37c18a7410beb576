/* Stores the room of a running match on disk, so that a window which was closed or has crashed
 * can return to its seat. A storage failure is printed to standard error. */
#ifndef PAKU_CLIENT_SDL_INTERRUPTED_MATCH_H
#define PAKU_CLIENT_SDL_INTERRUPTED_MATCH_H

#include "client/sdl/app.h"

void interrupted_match_save(const char *room_link);
void interrupted_match_delete(void);

/* If a match may still be running, shows a dialog that offers to return, and returns true. */
bool interrupted_match_offer_return(struct app *app);

#endif
