/* Prompts for a server's password on the terminal. */
#ifndef PAKU_CLIENT_CLI_PASSWORD_PROMPT_H
#define PAKU_CLIENT_CLI_PASSWORD_PROMPT_H

#include "common/base/error.h"
#include "proto/message/access_info.h"

/* Prints *error, which is the server's refusal, and reads a line without echo. Fails if the line is
 * empty or invalid, or if there is no terminal; *error then says how to supply a password. */
[[nodiscard]] bool password_prompt_read(struct error *error, char password[PASSWORD_SIZE]);

#endif
