/* The route handlers for the web client's pages and static assets. Without storage, a page omits
 * the link preview that would need it. */
#ifndef PAKU_SERVER_HTTP_PAGE_HANDLER_H
#define PAKU_SERVER_HTTP_PAGE_HANDLER_H

#include "server/http/request_context.h"

void page_handler_get_page(struct http_request_context *context);

/* These add a link preview if the "game" or "run" parameter, respectively, is the id of a run. */
void page_handler_get_game_page(struct http_request_context *context);
void page_handler_get_run_page(struct http_request_context *context);

/* The first capture is the match's id or the room's code. The second requires THREAD_ASYNC. */
void page_handler_get_match_page(struct http_request_context *context);
void page_handler_get_room_page(struct http_request_context *context);

/* Responds with the base URL that the pages use in their join links, as JSON. */
void page_handler_get_server_info(struct http_request_context *context);

void page_handler_get_asset(struct http_request_context *context);
/* A service worker controls only the URLs in its own directory, so it cannot be an asset. */
void page_handler_get_service_worker(struct http_request_context *context);

/* Responds with 404: JSON if the path contains /api/, and otherwise a page. */
void page_handler_report_not_found(struct http_request_context *context);

#endif
