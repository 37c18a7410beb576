/* Queries the other servers for the owner of a game or a room. Performs no I/O. */
#ifndef PAKU_SERVER_STREAM_OWNER_QUERY_H
#define PAKU_SERVER_STREAM_OWNER_QUERY_H

#include "server/stream/cluster_query.h"

/* How a search ended that found no owner. */
enum search_failure {
    SEARCH_FAILURE_NONE,
    SEARCH_FAILURE_NO_RESPONSE,
    SEARCH_FAILURE_PARTIAL,   /* some of the servers did not respond */
    SEARCH_FAILURE_NOT_FOUND, /* all of them did */
};

struct owner_query_result {
    enum search_failure failure;
    /* For SEARCH_FAILURE_NONE: */
    char owner_id[ID_SIZE];
    int64_t owner_time_ns; /* the owner's monotonic time when it responded */
};

/* Called once, when the query no longer exists, and never before owner_query_start() returns. */
typedef void owner_query_cb(void *user_data, const struct owner_query_result *result);

/* type is QUERY_GAME_OWNER with a game id, or QUERY_ROOM_OWNER with a canonical room code. */
struct owner_query *owner_query_start(struct query_table *table, enum query_type type,
                                      const char *id, int64_t timeout_ns,
                                      owner_query_cb *on_finished, void *user_data);
/* Frees the query without calling on_finished. */
void owner_query_cancel(struct owner_query *query);

/* For the responder. Any server but the owner sends an empty response. */
void owner_query_read_id(struct byte_reader *arguments, char id[NAME_SIZE]);
void owner_query_write_response(struct buffer *response, int64_t now_ns);

#endif
