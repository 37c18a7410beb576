/* Arbitrary payloads in valid envelopes, delivered to the cluster nodes of a primary and a worker:
 * the primary's status, queries, their responses, batch replies and relay frames. Each node has a
 * client that is waiting to rejoin a game.
 *
 * The input is a sequence of blobs: one byte that selects the message type, one with the tag of a
 * query or a reply, and then the payload. */
#include "fuzz.h"
#include "server/session/client_session.h"
#include "server/session/cluster_node.h"

static const enum cluster_message_type MESSAGE_TYPES[] = {
    CLUSTER_PRIMARY_STATUS, CLUSTER_QUERY,          CLUSTER_QUERY_RESPONSE,
    CLUSTER_BATCH_REPLY,    CLUSTER_RELAY_TO_OWNER, CLUSTER_RELAY_FROM_OWNER};

struct fuzzed_server {
    struct server_core *core;
    struct cluster_node *node;
    struct client_session *session;
    struct write_batch *batch;
    struct buffer requests; /* pointers to the outstanding JetStream requests */
    /* For each type, the tag and sequence of the next message. The fuzzer could not guess them. */
    struct envelope envelopes[CLUSTER_RELAY_FROM_OWNER + 1];
};

static struct timestamp now;

static void ignore_message(void *, struct byte_span)
{
}

static bool is_writable(void *)
{
    return true;
}

static void ignore_connection(void *)
{
}

static void ignore_line(void *, const char *)
{
}

static void check_subject(void *, struct subject subject, bool)
{
    require_true(!strpbrk(subject.name, " *>\r\n"));
}

static void record_message(void *user_data, struct subject subject, struct byte_span bytes)
{
    struct envelope *envelopes = ((struct fuzzed_server *)user_data)->envelopes;
    struct cluster_message message;

    check_subject(user_data, subject, true);
    require_true(cluster_message_read(bytes, &message));
    if (message.type == CLUSTER_QUERY) {
        envelopes[CLUSTER_QUERY_RESPONSE] = message.envelope;
    } else if (message.type == CLUSTER_RELAY_TO_OWNER && message.envelope.sequence == 1) {
        envelopes[CLUSTER_RELAY_FROM_OWNER] = message.envelope;
    }
}

static void start_write(void *user_data, struct write_batch *batch)
{
    ((struct fuzzed_server *)user_data)->batch = batch;
}

static void submit_request(void *user_data, struct jetstream_request *request)
{
    write_bytes(&((struct fuzzed_server *)user_data)->requests,
                (struct byte_span){(const uint8_t *)&request, sizeof(void *)});
}

/* Every write and every JetStream request succeeds, and every key is missing. */
static void complete_pending_io(struct fuzzed_server *server)
{
    for (size_t offset = 0; server->batch || offset < server->requests.size;) {
        struct jetstream_request *request = nullptr;

        if (server->batch) {
            server->batch->is_committed = true;
            server->batch = nullptr;
            server_core_on_commit(server->core, now);
            continue;
        }
        memcpy((void *)&request, server->requests.data + offset, sizeof(void *));
        offset += sizeof(void *);
        request->status =
            request->operation == JETSTREAM_GET_KEY ? JETSTREAM_NOT_FOUND : JETSTREAM_OK;
        cluster_node_complete_request(server->node, request, now);
    }
    buffer_free(&server->requests);
}

static void send_client_message(struct fuzzed_server *server, const struct message *message)
{
    struct buffer bytes = {};

    message_write(&bytes, message);
    client_session_receive_message(server->session, buffer_get_span(&bytes), now);
    buffer_free(&bytes);
}

static void start_server(struct fuzzed_server *server, enum server_role role,
                         struct rate_limit_entry *entry)
{
    const struct core_callbacks callbacks = {.user_data = server,
                                             .send = ignore_message,
                                             .is_writable = is_writable,
                                             .ping = ignore_connection,
                                             .close = ignore_connection,
                                             .write_batch = start_write,
                                             .log = ignore_line,
                                             .publish = record_message,
                                             .set_subscription = check_subject,
                                             .submit_request = submit_request};

    *server = (struct fuzzed_server){
        .envelopes = {[CLUSTER_BATCH_REPLY].sequence = 1, [CLUSTER_RELAY_TO_OWNER].sequence = 1}};
    server->core = role == SERVER_WORKER
                       ? server_core_new_worker(get_builtin_driver(), &callbacks)
                       : server_core_new(get_builtin_driver(), &callbacks, "fuzz", 0);
    worker_list_update(&server_core_get_context(server->core)->workers,
                       &(struct worker_entry){.id = "peer"});
    server_core_set_time(server->core, now);
    server->node = cluster_node_new(server->core, entry->limiter);
    if (role == SERVER_WORKER) {
        server_core_join_cluster(server->core, "worker");
    } else {
        server_core_start_publisher(server->core, "");
    }
    server->session = client_session_new(server->core, nullptr, entry, now);
    client_session_receive_message(server->session,
                                   (struct byte_span){(const uint8_t[]){MESSAGE_HELLO, 1}, 2}, now);
    send_client_message(server,
                        &(struct message){.type = MESSAGE_REJOIN,
                                          .rejoin.credentials = {"game", "a token of sixteen"}});
}

static void stop_server(struct fuzzed_server *server)
{
    cluster_node_shut_down(server->node, now);
    client_session_free(server->session, now);
    cluster_node_close_links(server->node);
    complete_pending_io(server);
    cluster_node_free(server->node);
    server_core_free(server->core);
}

static void deliver_record(struct fuzzed_server *server, struct byte_span record)
{
    struct byte_reader reader = byte_reader_from_span(record);
    struct cluster_message message = {
        .type = MESSAGE_TYPES[read_u8(&reader) % COUNT_OF(MESSAGE_TYPES)], .sender_id = "peer"};
    const uint8_t tag = read_u8(&reader);
    struct buffer bytes = {};

    message.envelope = server->envelopes[message.type];
    message.envelope.payload = read_rest(&reader);
    if (message.type == CLUSTER_QUERY || message.type == CLUSTER_BATCH_REPLY) {
        message.envelope.tag = tag;
    }
    server->envelopes[message.type].sequence += message.type != CLUSTER_QUERY_RESPONSE;
    cluster_message_write(&bytes, &message);
    cluster_node_receive_message(server->node, buffer_get_span(&bytes), now);
    buffer_free(&bytes);
    server_core_run_tick(server->core, now);
    cluster_node_update(server->node, now);
    complete_pending_io(server);
}

static void run_server(enum server_role role, struct byte_span input)
{
    struct rate_limiter rate_limiter = {.log = ignore_line};
    struct fuzzed_server server;

    for (enum limit_type limit = 0; limit < LIMIT_COUNT; limit++) {
        rate_limiter.limits[limit] = LIMIT_SPECS[limit].default_value;
    }
    struct rate_limit_entry *entry = rate_limiter_get_entry(&rate_limiter, (struct ip_address){});
    now = (struct timestamp){NANOSECONDS_PER_SECOND, 1};
    start_server(&server, role, entry);
    for (struct byte_reader reader = byte_reader_from_span(input);
         reader.remaining_size > 0 && !reader.has_failed;) {
        now.monotonic_ns += FRAME_DURATION_NS;
        deliver_record(&server, read_blob(&reader));
    }
    stop_server(&server);
    require_true(entry->ref_count == 1);
    rate_limit_entry_unref(entry);
    rate_limiter_expire_entries(&rate_limiter, INT64_MAX);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run_server(SERVER_PRIMARY, (struct byte_span){data, size});
    run_server(SERVER_WORKER, (struct byte_span){data, size});
    return 0;
}
