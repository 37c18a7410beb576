#include "server/lobby/room_publisher.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "proto/api/token.h"
#include "server/lobby/room_entry.h"
#include "server/stream/edge_leases.h"

#include <stdlib.h>

/* Requests that arrive within this time share one snapshot. */
static constexpr int64_t MIN_SNAPSHOT_INTERVAL_NS = 200 * NANOSECONDS_PER_MILLISECOND;

struct room_publisher {
    char code[ROOM_CODE_SIZE];
    struct core_context *context;
    struct room_occupant occupant; /* in no room once the room has closed */
    struct edge_leases leases;
    char stream_id[ID_SIZE];
    uint32_t sequence;
    uint32_t discard_count; /* the room stream's, when stream_id was generated */
    struct buffer messages; /* not published yet, as blobs */
    bool is_snapshot_requested;
    int64_t last_publish_ns, last_snapshot_ns;
    UT_hash_handle hh;
};

static void collect_message(struct room_receiver *receiver, struct byte_span message)
{
    write_blob(&CONTAINER_OF(receiver, struct room_publisher, occupant.receiver)->messages,
               message);
}

static void publish_room_message(struct core_context *context, const char *code,
                                 struct cluster_message *message)
{
    STRING_COPY(message->room_code, code);
    core_context_publish(context, make_subject("room", code), message);
}

static void publish_messages(struct room_publisher *publisher, enum cluster_message_type type)
{
    struct cluster_message message = {
        .type = type,
        .room_update = {.sequence = publisher->sequence,
                        .messages = buffer_get_span(&publisher->messages)}};

    STRING_COPY(message.room_update.stream_id, publisher->stream_id);
    publish_room_message(publisher->context, publisher->code, &message);
    buffer_free(&publisher->messages);
    publisher->last_publish_ns = publisher->context->now.monotonic_ns;
}

/* An update without messages is a heartbeat, which reveals the loss of the previous one. */
static void publish_update(struct room_publisher *publisher)
{
    publisher->sequence++;
    publish_messages(publisher, CLUSTER_ROOM_UPDATE);
}

/* The update comes first, so that the edges that have lost nothing can ignore the snapshot. */
static void publish_snapshot(struct room_publisher *publisher)
{
    struct room_stream *stream = publisher->occupant.room->stream;

    room_stream_flush_receiver(stream, &publisher->occupant.receiver);
    if (publisher->messages.size > 0) {
        publish_update(publisher);
    }
    room_stream_send_snapshot(stream, &publisher->occupant.receiver);
    publish_messages(publisher, CLUSTER_ROOM_SNAPSHOT);
    publisher->is_snapshot_requested = false;
    publisher->last_snapshot_ns = publisher->context->now.monotonic_ns;
}

static void start_stream(struct room_publisher *publisher)
{
    struct room_stream *stream = publisher->occupant.room->stream;

    generate_random_id(publisher->stream_id, ID_LENGTH + 1);
    publisher->discard_count = room_stream_get_discard_count(stream);
    room_stream_flush_receiver(stream, &publisher->occupant.receiver);
    buffer_free(&publisher->messages);
    publish_snapshot(publisher);
}

static void free_publisher(struct room_publisher *publisher)
{
    if (publisher->occupant.room) {
        publisher->occupant.room->edge_spectator_count = 0;
    }
    lobby_disconnect_occupant(&publisher->occupant);
    edge_leases_expire(&publisher->leases, INT64_MAX);
    buffer_free(&publisher->messages);
    free(publisher);
}

static void remove_publisher(struct room_publishers *publishers, struct room_publisher *publisher)
{
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
    HASH_DEL(publishers->by_code, publisher);
    free_publisher(publisher);
}

/* Returns null if there is no such room. */
static struct room_publisher *add_publisher(struct room_publishers *publishers, const char *code)
{
    struct room_publisher *publisher = xcalloc(sizeof *publisher);

    STRING_COPY(publisher->code, code);
    publisher->context = publishers->context;
    publisher->occupant.receiver.relay = collect_message;
    if (!lobby_add_spectator(publishers->lobby, &publisher->occupant, code,
                             &(struct entry_error){}) ||
        !publisher->occupant.room) {
        free_publisher(publisher);
        return nullptr;
    }
    HASH_ADD_STR(publishers->by_code, code, publisher);
    start_stream(publisher);
    return publisher;
}

void room_publishers_subscribe(struct room_publishers *publishers,
                               const struct cluster_message *request)
{
    struct room_publisher *publisher = nullptr;

    HASH_FIND_STR(publishers->by_code, request->room_code, publisher);
    if (publisher) {
        publisher->is_snapshot_requested |= request->subscription.needs_snapshot;
    } else {
        publisher = add_publisher(publishers, request->room_code);
    }
    if (publisher) {
        edge_leases_renew(&publisher->leases, request, publishers->context->now.monotonic_ns);
    } else {
        publish_room_message(publishers->context, request->room_code,
                             &(struct cluster_message){.type = CLUSTER_ROOM_NOT_FOUND});
    }
}

/* Returns false once the publisher is no longer needed. */
[[nodiscard]] static bool update_publisher(struct room_publisher *publisher)
{
    const int64_t now_ns = publisher->context->now.monotonic_ns;
    struct room *room = publisher->occupant.room;

    if (!room) {
        publish_update(publisher); /* It ends with ROOM_EXITED. */
        return false;
    }
    if (publisher->discard_count != room_stream_get_discard_count(room->stream)) {
        start_stream(publisher);
    } else if (publisher->is_snapshot_requested &&
               now_ns - publisher->last_snapshot_ns >= MIN_SNAPSHOT_INTERVAL_NS) {
        publish_snapshot(publisher);
    } else if (publisher->messages.size > 0 ||
               now_ns - publisher->last_publish_ns >= HEARTBEAT_INTERVAL_NS) {
        publish_update(publisher);
    }
    edge_leases_expire(&publisher->leases, now_ns);
    room->edge_spectator_count = publisher->leases.spectator_count;
    return publisher->leases.first != nullptr;
}

void room_publishers_update(struct room_publishers *publishers)
{
    struct room_publisher *publisher = nullptr;
    struct room_publisher *next = nullptr;

    HASH_ITER(hh, publishers->by_code, publisher, next)
    {
        if (!update_publisher(publisher)) {
            remove_publisher(publishers, publisher);
        }
    }
}

void room_publishers_clear(struct room_publishers *publishers)
{
    while (publishers->by_code) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
        remove_publisher(publishers, publishers->by_code);
    }
}
