#include "server/http/live_query.h"

#include "common/base/memory.h"
#include "server/lobby/query_responder.h"
#include "server/runtime/clock.h"

/* Long enough for two retransmissions. */
static constexpr int64_t TIMEOUT_NS = 3 * CLUSTER_RETRY_DELAY_NS;

const struct error INCOMPLETE_QUERY_ERROR = {ERROR_UNAVAILABLE,
                                             "a game server does not respond; try again soon"};

struct live_query {
    struct cluster_query *cluster_query;
    enum query_type type;
    struct buffer responses;
    live_query_cb *on_finished;
    void *user_data;
    LIST_ENTRY(live_query) list_entry;
};

static bool has_final_response(const struct live_query *query)
{
    return query->responses.size > 0 && query->type != QUERY_GAME_LIST &&
           query->type != QUERY_ROOM_LIST && query->type != QUERY_ROOM_SEARCH;
}

static bool append_response(void *user_data, const char *, struct byte_span response)
{
    struct live_query *query = user_data;

    write_bytes(&query->responses, response);
    return has_final_response(query);
}

/* Frees the query. */
static void finish_query(void *user_data, bool is_complete)
{
    struct live_query *query = user_data;

    LIST_REMOVE(query, list_entry);
    query->on_finished(query->user_data, &query->responses, is_complete);
    buffer_free(&query->responses);
    free(query);
}

void live_query_start(struct live_query_list *list, enum query_type type, struct buffer *arguments,
                      live_query_cb *on_finished, void *user_data)
{
    struct server_core *core = list->core;
    struct byte_reader reader = byte_reader_from_span(buffer_get_span(arguments));
    struct live_query *query = xcalloc(sizeof *query);

    *query = (struct live_query){.type = type, .on_finished = on_finished, .user_data = user_data};
    LIST_INSERT_HEAD(&list->queries, query, list_entry);
    query_responder_write_response(server_core_get_lobby(core), type, &reader, &query->responses);
    if (has_final_response(query) || !core_context_has_peers(server_core_get_context(core))) {
        finish_query(query, true);
    } else if (server_core_is_shut_down(core)) {
        finish_query(query, false);
    } else {
        server_core_set_time(core, clock_get_timestamp());
        query->cluster_query =
            cluster_query_start(server_core_get_queries(core),
                                &(struct query_options){.type = type,
                                                        .arguments = buffer_get_span(arguments),
                                                        .timeout_ns = TIMEOUT_NS,
                                                        .user_data = query,
                                                        .on_response = append_response,
                                                        .on_finished = finish_query});
    }
    buffer_free(arguments);
}

void live_query_list_update(struct live_query_list *list)
{
    while (server_core_is_shut_down(list->core) && !LIST_EMPTY(&list->queries)) {
        struct live_query *query = LIST_FIRST(&list->queries);

        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses the list's invariant. */
        cluster_query_cancel(query->cluster_query);
        finish_query(query, false);
    }
}
