/* Keeps a link in a file of the XDG data directory, for the next start of the client. */
#ifndef PAKU_CLIENT_IO_SAVED_LINK_H
#define PAKU_CLIENT_IO_SAVED_LINK_H

#include "client/core/input/game_link.h"

/* A failure is printed to standard error. */
void saved_link_write(const char *file_name, const char *link);
void saved_link_delete(const char *file_name);

/* Returns false if the file is missing or unreadable, or was written max_age_seconds ago or
 * earlier. */
[[nodiscard]] bool saved_link_read(const char *file_name, int max_age_seconds,
                                   char link[MAX_LINK_SIZE]);

#endif
