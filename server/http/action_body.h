/* Parses the body of an HTTP action. */
#ifndef PAKU_SERVER_HTTP_ACTION_BODY_H
#define PAKU_SERVER_HTTP_ACTION_BODY_H

#include "proto/message/access_info.h"
#include "server/storage/action_call.h"

/* Sets call->parameters, even on failure, and the name and digests in call->caller. password is
 * empty if the body has none. */
[[nodiscard]] bool action_body_parse(struct byte_span body, struct action_call *call,
                                     char password[static PASSWORD_SIZE], struct error *error);

/* The form in which a worker forwards a parsed body. It has the digests instead of the token and
 * the device id, and no password. The second function sets what action_body_parse() does. */
void action_body_write_forwarded(struct buffer *out, const struct action_call *call);
[[nodiscard]] bool action_body_read_forwarded(struct byte_span body, struct action_call *call,
                                              struct error *error);

#endif
