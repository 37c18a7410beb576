/* The route handlers for matches and ratings. */
#ifndef PAKU_SERVER_HTTP_MATCH_HANDLER_H
#define PAKU_SERVER_HTTP_MATCH_HANDLER_H

#include "server/http/request_context.h"

void match_handler_get_match(struct http_request_context *context);
void match_handler_get_player_matches(struct http_request_context *context);
void match_handler_get_ratings(struct http_request_context *context);
void match_handler_get_player_ratings(struct http_request_context *context);

#endif
