#include "server/stream/cluster_query.h"

#include "common/base/hash_table.h"
#include "common/base/memory.h"

#include <sodium.h>

struct cluster_query {
    int64_t sequence;
    struct query_table *table;
    struct query_options options;
    struct buffer arguments;
    struct buffer responder_ids; /* of ID_SIZE bytes each */
    int64_t deadline_ns, last_sent_ns;
    UT_hash_handle hh;
};

static void send_query(struct cluster_query *query)
{
    struct core_context *context = query->table->context;

    query->last_sent_ns = context->now.monotonic_ns;
    core_context_publish(
        context, SUBJECT_HOST,
        &(struct cluster_message){.type = CLUSTER_QUERY,
                                  .envelope = {query->options.type, query->sequence,
                                               buffer_get_span(&query->arguments)}});
}

struct cluster_query *cluster_query_start(struct query_table *table,
                                          const struct query_options *options)
{
    struct cluster_query *query = xcalloc(sizeof *query);

    /* A restarted primary has the same node id, and must not accept its predecessor's responses. */
    if (!table->last_sequence) {
        table->last_sequence = randombytes_random();
    }
    *query = (struct cluster_query){.sequence = ++table->last_sequence,
                                    .table = table,
                                    .options = *options,
                                    .deadline_ns =
                                        table->context->now.monotonic_ns + options->timeout_ns};
    write_bytes(&query->arguments, options->arguments);
    HASH_ADD(hh, table->by_sequence, sequence, sizeof query->sequence, query);
    send_query(query);
    return query;
}

void cluster_query_cancel(struct cluster_query *query)
{
    /* NOLINTNEXTLINE(clang-analyzer-*): it misses uthash's list invariant. */
    HASH_DEL(query->table->by_sequence, query);
    buffer_free(&query->arguments);
    buffer_free(&query->responder_ids);
    free(query);
}

static void finish_query(struct cluster_query *query, bool is_complete)
{
    const struct query_options options = query->options;

    cluster_query_cancel(query);
    if (options.on_finished) {
        options.on_finished(options.user_data, is_complete);
    }
}

/* A server does not respond to its own query. */
static bool has_responded(const struct cluster_query *query, const char *node_id)
{
    for (size_t offset = 0; offset < query->responder_ids.size; offset += ID_SIZE) {
        if (strcmp((const char *)query->responder_ids.data + offset, node_id) == 0) {
            return true;
        }
    }
    return strcmp(node_id, query->table->context->node_id) == 0;
}

static bool has_all_responses(const struct cluster_query *query)
{
    const struct worker_list *list = &query->table->context->workers;

    if (query->responder_ids.size / ID_SIZE < list->worker_count) {
        return false;
    }
    for (uint32_t i = 0; i < list->worker_count; i++) {
        if (!has_responded(query, list->workers[i].id)) {
            return false;
        }
    }
    return has_responded(query, PRIMARY_NODE_ID);
}

void query_table_handle_response(struct query_table *table, const struct cluster_message *message)
{
    struct cluster_query *query = nullptr;

    HASH_FIND(hh, table->by_sequence, &message->envelope.sequence, sizeof query->sequence, query);
    if (!query || message->envelope.tag != query->options.type ||
        has_responded(query, message->sender_id)) {
        return;
    }
    memcpy(buffer_extend(&query->responder_ids, ID_SIZE), message->sender_id, ID_SIZE);
    if ((query->options.on_response &&
         query->options.on_response(query->options.user_data, message->sender_id,
                                    message->envelope.payload)) ||
        has_all_responses(query)) {
        finish_query(query, true);
    }
}

/* A callback may start or cancel other queries, so none is called during the iteration. */
void query_table_update(struct query_table *table)
{
    const int64_t now_ns = table->context->now.monotonic_ns;
    struct buffer finished_sequences = {};

    for (struct cluster_query *query = table->by_sequence; query; query = query->hh.next) {
        if (now_ns >= query->deadline_ns || has_all_responses(query)) {
            write_varint(&finished_sequences, (uint64_t)query->sequence);
        } else if (now_ns - query->last_sent_ns >= CLUSTER_RETRY_DELAY_NS) {
            send_query(query);
        }
    }
    for (struct byte_reader reader = byte_reader_from_span(buffer_get_span(&finished_sequences));
         reader.remaining_size > 0;) {
        const int64_t sequence = (int64_t)read_varint(&reader, INT64_MAX);
        struct cluster_query *query = nullptr;

        /* NOLINTNEXTLINE(clang-analyzer-*): it misses uthash's list invariant. */
        HASH_FIND(hh, table->by_sequence, &sequence, sizeof sequence, query);
        if (query) {
            finish_query(query, has_all_responses(query));
        }
    }
    buffer_free(&finished_sequences);
}

void query_table_clear(struct query_table *table)
{
    while (table->by_sequence) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
        finish_query(table->by_sequence, false);
    }
}

void cluster_query_send_response(struct core_context *context,
                                 const struct cluster_message *request, struct byte_span response)
{
    core_context_send_envelope(
        context, request->sender_id, CLUSTER_QUERY_RESPONSE,
        (struct envelope){request->envelope.tag, request->envelope.sequence, response});
}
