#include "server/stream/owner_query.h"

#include "common/base/memory.h"
#include "common/base/string.h"

#include <stdlib.h>

struct owner_query {
    struct cluster_query *query;
    struct owner_query_result result;
    owner_query_cb *on_finished;
    void *user_data;
};

static bool on_query_response(void *user_data, const char *node_id, struct byte_span response)
{
    struct owner_query_result *result = &((struct owner_query *)user_data)->result;
    struct byte_reader reader = byte_reader_from_span(response);

    result->owner_time_ns = (int64_t)read_varint(&reader, INT64_MAX >> 4);
    if (reader.has_failed) {
        result->failure = SEARCH_FAILURE_PARTIAL;
        return false;
    }
    result->failure = SEARCH_FAILURE_NONE;
    STRING_COPY(result->owner_id, node_id);
    return true;
}

static void on_query_finished(void *user_data, bool is_complete)
{
    struct owner_query query = *(struct owner_query *)user_data;

    free(user_data);
    if (is_complete && query.result.failure != SEARCH_FAILURE_NONE) {
        query.result.failure = SEARCH_FAILURE_NOT_FOUND;
    }
    query.on_finished(query.user_data, &query.result);
}

struct owner_query *owner_query_start(struct query_table *table, enum query_type type,
                                      const char *id, int64_t timeout_ns,
                                      owner_query_cb *on_finished, void *user_data)
{
    struct owner_query *query = xcalloc(sizeof *query);
    struct buffer arguments = {};

    write_string(&arguments, id);
    *query = (struct owner_query){.result.failure = SEARCH_FAILURE_NO_RESPONSE,
                                  .on_finished = on_finished,
                                  .user_data = user_data};
    query->query =
        cluster_query_start(table, &(struct query_options){.type = type,
                                                           .arguments = buffer_get_span(&arguments),
                                                           .timeout_ns = timeout_ns,
                                                           .user_data = query,
                                                           .on_response = on_query_response,
                                                           .on_finished = on_query_finished});
    buffer_free(&arguments);
    return query;
}

void owner_query_cancel(struct owner_query *query)
{
    cluster_query_cancel(query->query);
    free(query);
}

void owner_query_read_id(struct byte_reader *arguments, char id[NAME_SIZE])
{
    id[0] = '\0';
    read_string(arguments, id, NAME_SIZE);
}

void owner_query_write_response(struct buffer *response, int64_t now_ns)
{
    write_varint(response, (uint64_t)now_ns);
}
