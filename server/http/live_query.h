/* Asks every game server, this one included, about its games or rooms. Event loop thread only. */
#ifndef PAKU_SERVER_HTTP_LIVE_QUERY_H
#define PAKU_SERVER_HTTP_LIVE_QUERY_H

#include "server/session/server_core.h"

/* Initialize core, and zero the rest. Must not be moved. */
struct live_query_list {
    struct server_core *core;
    LIST_HEAD(, live_query) queries;
};

/* responses has those of all servers, concatenated; the callee may move its contents out.
 * is_complete is false if a server has not responded in time. */
typedef void live_query_cb(void *user_data, struct buffer *responses, bool is_complete);

/* Frees arguments. Without workers, on_finished is called before this returns. A query about one
 * game or room finishes with the first response that is not empty. */
void live_query_start(struct live_query_list *list, enum query_type type, struct buffer *arguments,
                      live_query_cb *on_finished, void *user_data);

/* Call it periodically. A core that has shut down finishes no query, so this does. */
void live_query_list_update(struct live_query_list *list);

/* The error of a request that needs a server that has not responded. */
extern const struct error INCOMPLETE_QUERY_ERROR;

#endif
