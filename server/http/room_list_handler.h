/* The route handler for the listed rooms of all game servers. */
#ifndef PAKU_SERVER_HTTP_ROOM_LIST_HANDLER_H
#define PAKU_SERVER_HTTP_ROOM_LIST_HANDLER_H

#include "server/http/request_context.h"
#include "server/lobby/room_summary.h"

#include <jansson.h>

/* Requires THREAD_ASYNC. */
void room_list_handler_get_rooms(struct http_request_context *context);

/* Returns a new reference to a row of /api/rooms. */
json_t *json_from_room_summary(const struct room_summary *room);

#endif
