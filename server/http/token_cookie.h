/* The route handler for /api/token, which keeps a copy of a browser's token in a cookie. Safari
 * deletes script-written storage after seven days of inactivity, but keeps server-set cookies. */
#ifndef PAKU_SERVER_HTTP_TOKEN_COOKIE_H
#define PAKU_SERVER_HTTP_TOKEN_COOKIE_H

#include "server/http/request_context.h"

void token_cookie_serve(struct http_request_context *context);

/* For a worker. The first checks the request, and writes the token's digest as the forwarded_body;
 * on failure, it sets the response. The second adds the token to the primary's response. If the
 * primary has not responded, the token gets no names, as on an edge. */
[[nodiscard]] bool token_cookie_prepare_forwarding(struct http_request_context *context,
                                                   struct buffer *body);
void token_cookie_finish_forwarding(struct http_request_context *context);

#endif
