/* Asks the primary and all workers a question, and collects their responses. Performs no I/O. */
#ifndef PAKU_SERVER_STREAM_CLUSTER_QUERY_H
#define PAKU_SERVER_STREAM_CLUSTER_QUERY_H

#include "server/stream/core_context.h"

/* The values are sent. server/lobby/query_responder.c names the module that encodes each one. */
enum query_type {
    QUERY_GAME_OWNER,
    QUERY_ROOM_OWNER,
    QUERY_WATCH_TARGET,
    QUERY_ROOM_TRANSFER,
    QUERY_GAME_LIST,
    QUERY_GAME_INPUTS,
    QUERY_ROOM_LIST,
    QUERY_ROOM_DETAILS,
    QUERY_ROOM_SEARCH,
    QUERY_CHAT_LINE,
};

/* Initialize context, and zero the rest. */
struct query_table {
    struct core_context *context;
    struct cluster_query *by_sequence;
    int64_t last_sequence;
};

/* Neither callback is called before cluster_query_start() returns, or may cancel the query. Both
 * are null for a query whose responses only acknowledge it. */
struct query_options {
    enum query_type type;
    struct byte_span arguments;
    int64_t timeout_ns;
    void *user_data;
    /* Called once for each other server that responds. Returns true if no more are needed. */
    bool (*on_response)(void *user_data, const char *node_id, struct byte_span response);
    /* Called last, when the query no longer exists. is_complete is false if a server that is not
     * known to be down has not responded in time. */
    void (*on_finished)(void *user_data, bool is_complete);
};

/* The query is repeated until the timeout, since messages can be lost. */
struct cluster_query *cluster_query_start(struct query_table *table,
                                          const struct query_options *options);
/* Frees the query without calling on_finished. */
void cluster_query_cancel(struct cluster_query *query);

/* message has the type CLUSTER_QUERY_RESPONSE. */
void query_table_handle_response(struct query_table *table, const struct cluster_message *message);
/* Call it once per frame while the table has queries. */
void query_table_update(struct query_table *table);
/* Finishes all queries as incomplete. */
void query_table_clear(struct query_table *table);

/* request has the type CLUSTER_QUERY. */
void cluster_query_send_response(struct core_context *context,
                                 const struct cluster_message *request, struct byte_span response);

#endif
