/* Arbitrary NATS payloads, delivered to a game server and to an edge. The edge has one spectator of
 * a game, and one of a room. */
#include "common/base/time.h"
#include "fuzz.h"
#include "server/cluster/fragment.h"
#include "server/http/http_proxy_codec.h"
#include "server/session/client_session.h"
#include "server/session/server_core.h"
#include "server/stream/game_lookup.h"

static const struct room_message WATCH_REQUEST = {.type = MESSAGE_ROOM_WATCH, .code = "KIWI"};

static int64_t lookup_sequence; /* of the latest QUERY_WATCH_TARGET */

static void ignore_message(void *connection, struct byte_span message)
{
    require_true(!connection && message.size > 0);
}

static bool is_writable(void *connection)
{
    return !connection;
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

static void check_message(void *user_data, struct subject subject, struct byte_span message)
{
    struct cluster_message decoded;

    check_subject(user_data, subject, true);
    require_true(cluster_message_read(message, &decoded));
    if (decoded.type == CLUSTER_QUERY && decoded.envelope.tag == QUERY_WATCH_TARGET) {
        lookup_sequence = decoded.envelope.sequence;
    }
}

/* The sequence is random, so no input could answer the lookup. The owner then reports that it does
 * not have the game, so that the replica accepts any sender. */
static void create_game_replica(struct server_core *edge)
{
    struct buffer response = {};

    game_lookup_write_response(
        &response, (struct game_list_entry){.metadata = &(struct game_metadata){.id = "g"}});
    server_core_handle_cluster_message(
        edge, &(struct cluster_message){
                  .type = CLUSTER_QUERY_RESPONSE,
                  .sender_id = PRIMARY_NODE_ID,
                  .envelope = {QUERY_WATCH_TARGET, lookup_sequence, buffer_get_span(&response)}});
    server_core_handle_cluster_message(edge, &(struct cluster_message){.type = CLUSTER_STREAM_END,
                                                                       .sender_id = PRIMARY_NODE_ID,
                                                                       .game_id = "g"});
    buffer_free(&response);
}

static void read_as_http(struct reassembly_buffer *reassembly, struct byte_span bytes)
{
    struct buffer payload = {};
    struct http_request request;
    struct http_response response = {};

    fragment_reassemble(reassembly, bytes, &payload);
    buffer_free(&payload);
    http_proxy_read_request(bytes, (char[ID_SIZE]){}, &request);
    write_bytes(&payload, bytes);
    http_proxy_unwrap_response(&payload, &request, &response);
    buffer_free(&payload);
    buffer_free(&response.body);
}

static void send_room_message(struct client_session *session, const struct room_message *message,
                              struct timestamp now)
{
    struct buffer bytes = {};

    room_message_write(&bytes, message);
    client_session_receive_message(session, buffer_get_span(&bytes), now);
    buffer_free(&bytes);
}

/* Delivers payload as a room's message, in a valid snapshot. Snapshots with one stream_id build on
 * each other. A new spectator then gets all that the replica has. */
static void read_as_room_message(struct server_core *edge, struct client_session *spectator,
                                 struct byte_span payload, struct timestamp now)
{
    static uint32_t sequence;
    struct buffer messages = {};
    struct buffer bytes = {};

    write_blob(&messages, payload);
    cluster_message_write(&bytes, &(struct cluster_message){
                                      .type = CLUSTER_ROOM_SNAPSHOT,
                                      .sender_id = PRIMARY_NODE_ID,
                                      .room_update = {"s", ++sequence, buffer_get_span(&messages)},
                                      .room_code = "KIWI"});
    send_room_message(spectator, &WATCH_REQUEST, now);
    server_core_receive_cluster_message(edge, buffer_get_span(&bytes), now);
    send_room_message(spectator, &(struct room_message){.type = MESSAGE_CLOCK_REQUEST}, now);
    buffer_free(&bytes);
    buffer_free(&messages);
}

static struct client_session *connect_client(struct server_core *edge,
                                             struct rate_limit_entry *entry, struct timestamp now)
{
    struct client_session *session = client_session_new(edge, nullptr, entry, now);

    client_session_receive_message(session,
                                   (struct byte_span){(const uint8_t[]){MESSAGE_HELLO, 1}, 2}, now);
    return session;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct core_callbacks callbacks = {.send = ignore_message,
                                                    .is_writable = is_writable,
                                                    .close = ignore_connection,
                                                    .log = ignore_line,
                                                    .publish = check_message,
                                                    .set_subscription = check_subject};
    static struct server_core *host;
    static struct server_core *edge;
    static struct timestamp now = {NANOSECONDS_PER_SECOND, 1};
    struct rate_limiter rate_limiter = {.limits = {[LIMIT_MESSAGES] = MAX_LIMIT_VALUE,
                                                   [LIMIT_CONNECTION_MESSAGES] = MAX_LIMIT_VALUE,
                                                   [LIMIT_CODE_GUESSES] = MAX_LIMIT_VALUE}};
    struct rate_limit_entry entry = {.limiter = &rate_limiter};
    struct reassembly_buffer reassembly = {};

    if (!host) {
        host = server_core_new(get_builtin_driver(), &callbacks, "host", 0);
        server_core_start_publisher(host, "http://host.test");
        edge = server_core_new_edge(&callbacks);
        server_core_join_cluster(edge, "edge");
    }
    struct client_session *spectator = connect_client(edge, &entry, now);
    struct client_session *room_spectator = connect_client(edge, &entry, now);
    send_room_message(room_spectator, &WATCH_REQUEST, now);
    client_session_receive_message(spectator,
                                   (struct byte_span){(const uint8_t[]){MESSAGE_WATCH, 0}, 2}, now);
    create_game_replica(edge);
    for (struct byte_reader reader = byte_reader_from_span((struct byte_span){data, size});
         reader.remaining_size > 0 && !reader.has_failed;) {
        const struct byte_span payload = read_blob(&reader);
        server_core_receive_cluster_message(host, payload, now);
        server_core_receive_cluster_message(edge, payload, now);
        server_core_flush_spectators(edge, now);
        read_as_http(&reassembly, payload);
        read_as_room_message(edge, room_spectator, payload, now);
    }
    send_room_message(room_spectator, &WATCH_REQUEST, now);
    client_session_free(room_spectator, now);
    client_session_free(spectator, now);
    /* Expires all lookups and replicas. */
    for (int i = 0; i < 8; i++) {
        now.monotonic_ns += 3 * NANOSECONDS_PER_SECOND;
        server_core_run_tick(edge, now);
        server_core_flush_spectators(edge, now);
    }
    room_replicas_clear(server_core_get_room_replicas(edge));
    buffer_free(&reassembly.payload);
    return 0;
}
