#include "server/cluster/message_bus.h"

#include "common/base/hash_table.h"
#include "common/base/memory.h"
#include "common/base/string.h"
#include "common/base/time.h"
#include "server/cluster/blocking_queue.h"
#include "server/cluster/fragment.h"
#include "server/runtime/clock.h"

#include <sodium.h>

static constexpr int64_t CONNECT_INTERVAL_NS = 250 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t ERROR_LOG_WINDOW_NS = 60 * NANOSECONDS_PER_SECOND;
static constexpr int UNSUBSCRIBE_TIMEOUT_MS = 1000;
static constexpr size_t MAX_ERRORS_PER_WINDOW = 8;
static constexpr size_t MAX_LOG_LINE_SIZE = 400;
static constexpr size_t MAX_SUBJECT_PREFIX_LENGTH = 64;
static constexpr size_t REASSEMBLY_BUFFER_COUNT = 16;
static constexpr int MAX_DELIVERIES_PER_ITERATION = 64;

/* The distinct errors that have been logged since the window began. */
struct error_window {
    int64_t end_ns;
    size_t line_count;
    char lines[MAX_ERRORS_PER_WINDOW][MAX_LOG_LINE_SIZE];
};

struct subscription {
    struct subject subject;
    natsSubscription *handle; /* null while disconnected */
    UT_hash_handle hh;
};

struct message_bus {
    /* Shared between threads: */
    struct message_bus_options options;
    uv_async_t async; /* signals that receive_queue has items */
    struct blocking_queue send_queue, receive_queue;
    uv_mutex_t mutex;
    struct shared_connection *shared_connection; /* guarded by mutex; null while disconnected */
    atomic_bool has_stopped;
    atomic_int active_handle_count; /* subscriptions whose completion callback is outstanding */

    /* Event loop thread only: */
    message_bus_receive_cb *on_message;
    void *user_data;
    uv_thread_t thread;
    bool is_draining;
    struct error_window error_window;

    /* libnats delivery thread only. Indexed by serial, as publishers' fragments interleave. */
    struct reassembly_buffer reassembly_buffers[REASSEMBLY_BUFFER_COUNT];

    /* Bus thread only: */
    struct nats_connector *connector;
    natsConnection *connection; /* null while disconnected */
    int64_t next_connect_ns;
    uint32_t serial;
    struct subscription *subscriptions; /* keyed by subject name */
};

struct qualified_subject {
    char name[MAX_SUBJECT_PREFIX_LENGTH + sizeof "." + sizeof(struct subject)];
};

static struct qualified_subject qualify_subject(const struct message_bus *bus,
                                                struct subject subject)
{
    struct qualified_subject qualified;

    STRING_FORMAT(qualified.name, "%s.%s", bus->options.subject_prefix, subject.name);
    return qualified;
}

/* Callable from any thread. type is QUEUE_ITEM_LOG_LINE or QUEUE_ITEM_ERROR_LINE. */
static void queue_log_line(struct message_bus *bus, enum queue_item_type type, const char *prefix,
                           const char *reason)
{
    struct buffer line = {};

    write_format(&line, "%s%.300s", prefix, reason);
    write_u8(&line, 0);
    blocking_queue_push(&bus->receive_queue, type, (struct subject){}, &line);
    uv_async_send(&bus->async);
}

static void on_nats_message(natsConnection *, natsSubscription *, natsMsg *message, void *user_data)
{
    struct message_bus *bus = user_data;
    const struct byte_span fragment = {(const uint8_t *)natsMsg_GetData(message),
                                       (size_t)natsMsg_GetDataLength(message)};
    struct reassembly_buffer *reassembly =
        &bus->reassembly_buffers[fragment_get_serial(fragment) % REASSEMBLY_BUFFER_COUNT];
    struct buffer payload = {};
    struct subject subject;

    STRING_COPY(subject.name, strchr(natsMsg_GetSubject(message), '.') + 1);
    if (fragment_reassemble(reassembly, fragment, &payload)) {
        if (!blocking_queue_push(&bus->receive_queue, QUEUE_ITEM_MESSAGE, subject, &payload)) {
            queue_log_line(bus, QUEUE_ITEM_ERROR_LINE,
                           "dropped a NATS message: ", "the receive queue is full");
        }
        uv_async_send(&bus->async);
    }
    natsMsg_Destroy(message);
}

/* Prefers the NATS server's message, which includes details such as the rejected subject. */
static void on_nats_error(natsConnection *connection, natsSubscription *, natsStatus status,
                          void *user_data)
{
    const char *message = nullptr;
    const bool has_message =
        natsConnection_GetLastError(connection, &message) == status && message && message[0];

    queue_log_line(user_data, QUEUE_ITEM_ERROR_LINE,
                   "NATS: ", has_message ? message : natsStatus_GetText(status));
}

static void on_unsubscribed(void *user_data)
{
    struct message_bus *bus = user_data;

    bus->active_handle_count--;
}

static void activate_subscription(struct message_bus *bus, struct subscription *subscription)
{
    if (!bus->connection) {
        return;
    }
    const natsStatus status = natsConnection_Subscribe(
        &subscription->handle, bus->connection, qualify_subject(bus, subscription->subject).name,
        on_nats_message, bus);
    if (status != NATS_OK) {
        queue_log_line(bus, QUEUE_ITEM_ERROR_LINE,
                       "cannot subscribe on NATS: ", nats_get_error_message(status));
        return;
    }
    if (natsSubscription_SetOnCompleteCB(subscription->handle, on_unsubscribed, bus) == NATS_OK) {
        bus->active_handle_count++;
    }
}

struct shared_connection *message_bus_acquire_connection(struct message_bus *bus)
{
    uv_mutex_lock(&bus->mutex);
    struct shared_connection *shared = bus->shared_connection;
    if (shared) {
        shared->reference_count++;
    }
    uv_mutex_unlock(&bus->mutex);
    return shared;
}

void shared_connection_release(struct shared_connection *shared)
{
    if (shared && --shared->reference_count == 0) {
        natsConnection_Destroy(shared->connection);
        free(shared);
    }
}

/* Takes ownership of connection, which may be null. */
static void set_connection(struct message_bus *bus, natsConnection *connection)
{
    struct shared_connection *shared = connection ? xcalloc(sizeof *shared) : nullptr;

    if (shared) {
        shared->connection = connection;
        shared->reference_count = 1;
    }
    uv_mutex_lock(&bus->mutex);
    struct shared_connection *previous = bus->shared_connection;
    bus->shared_connection = shared;
    uv_mutex_unlock(&bus->mutex);
    bus->connection = connection;
    shared_connection_release(previous);
}

static void close_connection(struct message_bus *bus)
{
    natsConnection_Close(bus->connection);
    for (struct subscription *entry = bus->subscriptions; entry; entry = entry->hh.next) {
        natsSubscription_Destroy(entry->handle);
        entry->handle = nullptr;
    }
    set_connection(bus, nullptr);
}

static void maintain_connection(struct message_bus *bus)
{
    struct error error;
    bool is_repeated_error = false;

    if (bus->connection && natsConnection_IsClosed(bus->connection)) {
        const char *reason = "";
        natsConnection_GetLastError(bus->connection, &reason);
        queue_log_line(bus, QUEUE_ITEM_LOG_LINE,
                       reason[0] ? "disconnected from NATS: " : "disconnected from NATS", reason);
        close_connection(bus);
    }
    if (bus->connection || clock_get_monotonic_ns() < bus->next_connect_ns) {
        return;
    }
    set_connection(bus, nats_connector_connect(bus->connector, &is_repeated_error, &error));
    if (bus->connection) {
        queue_log_line(bus, QUEUE_ITEM_LOG_LINE, "connected to NATS", "");
    } else if (!is_repeated_error) {
        queue_log_line(bus, QUEUE_ITEM_LOG_LINE,
                       "cannot connect to NATS, retrying: ", error.message);
    }
    bus->next_connect_ns = clock_get_monotonic_ns() + CONNECT_INTERVAL_NS;
    for (struct subscription *entry = bus->subscriptions; entry; entry = entry->hh.next) {
        activate_subscription(bus, entry);
    }
}

/* While disconnected, drops payload without logging it: the disconnection is already logged. */
static void publish_fragments(struct message_bus *bus, struct subject subject,
                              struct byte_span payload)
{
    if (!bus->connection) {
        return;
    }
    const int64_t max_fragment_size = natsConnection_GetMaxPayload(bus->connection);
    struct buffer fragment = {};
    natsStatus status = NATS_OK;

    bus->serial++;
    for (size_t offset = 0; status == NATS_OK && offset < payload.size; fragment.size = 0) {
        offset = fragment_write(&fragment, payload, bus->serial, offset, max_fragment_size);
        status = natsConnection_Publish(bus->connection, qualify_subject(bus, subject).name,
                                        fragment.data, (int)fragment.size);
    }
    if (status != NATS_OK) {
        queue_log_line(bus, QUEUE_ITEM_ERROR_LINE,
                       "cannot publish to NATS: ", nats_get_error_message(status));
    }
    buffer_free(&fragment);
}

static void add_subscription(struct message_bus *bus, struct subject subject)
{
    struct subscription *subscription = xcalloc(sizeof *subscription);

    subscription->subject = subject;
    HASH_ADD_STR(bus->subscriptions, subject.name, subscription);
    activate_subscription(bus, subscription);
}

static void remove_subscription(struct message_bus *bus, struct subject subject)
{
    struct subscription *subscription = nullptr;

    HASH_FIND_STR(bus->subscriptions, subject.name, subscription);
    if (subscription) {
        natsSubscription_Destroy(subscription->handle);
        HASH_DEL(bus->subscriptions, subscription);
        free(subscription);
    }
}

/* Frees item. Returns false for QUEUE_ITEM_STOP. */
static bool process_queue_item(struct message_bus *bus, struct queue_item *item)
{
    const enum queue_item_type type = item->type;

    if (type == QUEUE_ITEM_MESSAGE) {
        publish_fragments(bus, item->subject, buffer_get_span(&item->payload));
    } else if (type == QUEUE_ITEM_SUBSCRIBE) {
        add_subscription(bus, item->subject);
    } else if (type == QUEUE_ITEM_UNSUBSCRIBE) {
        remove_subscription(bus, item->subject);
    }
    queue_item_free(item);
    return type != QUEUE_ITEM_STOP;
}

static void run_bus_thread(void *user_data)
{
    struct message_bus *bus = user_data;
    struct queue_item *item = nullptr;

    do {
        maintain_connection(bus);
        item = blocking_queue_pop(&bus->send_queue, CONNECT_INTERVAL_NS);
    } while (!item || process_queue_item(bus, item));
    close_connection(bus);
    while (bus->subscriptions) {
        remove_subscription(bus, bus->subscriptions->subject);
    }
    /* libnats would leak the subscriptions that its delivery thread has not completed. */
    for (int elapsed_ms = 0; bus->active_handle_count > 0 && elapsed_ms < UNSUBSCRIBE_TIMEOUT_MS;
         elapsed_ms++) {
        uv_sleep(1);
    }
    nats_connector_free(bus->connector);
    bus->has_stopped = true;
    uv_async_send(&bus->async);
}

/* An error may recur with every message, so each distinct line is logged once per window. */
static void log_error_once(struct message_bus *bus, const char *line)
{
    struct error_window *window = &bus->error_window;
    const int64_t now_ns = clock_get_monotonic_ns();

    if (now_ns >= window->end_ns) {
        window->end_ns = now_ns + ERROR_LOG_WINDOW_NS;
        window->line_count = 0;
    }
    for (size_t i = 0; i < window->line_count; i++) {
        if (strcmp(window->lines[i], line) == 0) {
            return;
        }
    }
    if (window->line_count < MAX_ERRORS_PER_WINDOW) {
        STRING_COPY(window->lines[window->line_count], line);
        window->line_count++;
        log_write_line(bus->options.log, line);
    }
}

/* Yields to the event loop after MAX_DELIVERIES_PER_ITERATION items. */
static void deliver_received_items(uv_async_t *async)
{
    struct message_bus *bus = async->data;

    for (int i = 0; i < MAX_DELIVERIES_PER_ITERATION; i++) {
        struct queue_item *item = blocking_queue_pop(&bus->receive_queue, 0);
        if (!item) {
            return;
        }
        if (item->type == QUEUE_ITEM_LOG_LINE) {
            log_write_line(bus->options.log, (const char *)item->payload.data);
        } else if (item->type == QUEUE_ITEM_ERROR_LINE) {
            log_error_once(bus, (const char *)item->payload.data);
        } else {
            bus->on_message(bus->user_data, item->subject, &item->payload);
        }
        queue_item_free(item);
    }
    uv_async_send(async);
}

static void free_bus(uv_handle_t *async)
{
    struct message_bus *bus = async->data;

    uv_mutex_destroy(&bus->mutex);
    blocking_queue_free(&bus->send_queue);
    blocking_queue_free(&bus->receive_queue);
    for (size_t i = 0; i < REASSEMBLY_BUFFER_COUNT; i++) {
        buffer_free(&bus->reassembly_buffers[i].payload);
    }
    free(bus);
}

struct message_bus *message_bus_open(const struct message_bus_options *options,
                                     message_bus_receive_cb *on_message, void *user_data,
                                     struct error *error)
{
    struct message_bus *bus = xcalloc(sizeof *bus);

    bus->options = *options;
    bus->on_message = on_message;
    bus->user_data = user_data;
    bus->serial = randombytes_random();
    bus->connector = nats_connector_new(&options->nats, on_nats_error, bus, error);
    if (!bus->connector) {
        free(bus);
        return nullptr;
    }
    uv_mutex_init(&bus->mutex);
    blocking_queue_init(&bus->send_queue);
    blocking_queue_init(&bus->receive_queue);
    uv_async_init(options->loop, &bus->async, deliver_received_items);
    bus->async.data = bus;
    const int status = uv_thread_create(&bus->thread, run_bus_thread, bus);
    if (status != 0) {
        error_set(error, ERROR_UNAVAILABLE, "cannot create the NATS thread: %s",
                  uv_strerror(status));
        nats_connector_free(bus->connector);
        uv_close((uv_handle_t *)&bus->async, free_bus);
        return nullptr;
    }
    return bus;
}

void message_bus_publish(struct message_bus *bus, struct subject subject, struct buffer *payload)
{
    if (!blocking_queue_push(&bus->send_queue, QUEUE_ITEM_MESSAGE, subject, payload)) {
        log_error_once(bus, "dropped a NATS message: the send queue is full");
    }
}

void message_bus_set_subscription(struct message_bus *bus, struct subject subject,
                                  bool is_subscribed)
{
    blocking_queue_push(&bus->send_queue,
                        is_subscribed ? QUEUE_ITEM_SUBSCRIBE : QUEUE_ITEM_UNSUBSCRIBE, subject,
                        nullptr);
}

bool message_bus_drain(struct message_bus *bus)
{
    if (!bus->is_draining) {
        bus->is_draining = true;
        blocking_queue_push(&bus->send_queue, QUEUE_ITEM_STOP, (struct subject){}, nullptr);
    }
    return bus->has_stopped;
}

void message_bus_close(struct message_bus *bus)
{
    message_bus_drain(bus);
    uv_thread_join(&bus->thread);
    uv_close((uv_handle_t *)&bus->async, free_bus);
}
