#include "tests/support/simulated_nats.h"

#include "common/base/string.h"
#include "tests/support/test_harness.h"

static constexpr int64_t REQUEST_TIMEOUT_NS = SECONDS(1);
enum { DEDUPLICATION_WINDOW_COUNT = 256 };

struct stored_key {
    enum jetstream_bucket bucket;
    char key[JETSTREAM_KEY_SIZE], value[ID_SIZE];
    int64_t revision, expires_at_ns;
};

struct stored_batch {
    struct buffer bytes;
    uint64_t delivery_number; /* 0 until the current consumer has received it */
};

struct simulated_nats simulated_nats;

static bool should_trigger(uint32_t percent)
{
    return percent > 0 && get_random_below(&simulation.random_state, 100) < percent;
}

static int64_t get_random_delay_ns(void)
{
    return simulated_nats.delay_ns +
           get_random_below(&simulation.random_state, (uint32_t)simulated_nats.jitter_ns + 1);
}

static bool is_connected(const struct nats_connection *connection)
{
    return simulated_nats.state != PROCESS_STOPPED && !connection->is_partitioned;
}

static bool is_responsive(const struct nats_connection *connection)
{
    return simulated_nats.state == PROCESS_RUNNING && !connection->is_partitioned;
}

static void remove_bytes(struct buffer *buffer, size_t offset, size_t size)
{
    buffer->size -= size;
    memmove(buffer->data + offset, buffer->data + offset + size, buffer->size - offset);
}

/* Returns the offset of the first record that starts with the string `name`, or records->size. */
static size_t find_record(const struct buffer *records, size_t record_size, const char *name)
{
    size_t offset = 0;

    while (offset < records->size && strcmp((const char *)records->data + offset, name) != 0) {
        offset += record_size;
    }
    return offset;
}

/* The work queue. */

size_t simulated_nats_get_batch_count(void)
{
    return simulated_nats.batches.size / sizeof(struct stored_batch);
}

static struct stored_batch *get_batch(size_t index)
{
    return (struct stored_batch *)simulated_nats.batches.data + index;
}

static void remove_oldest_batch(void)
{
    buffer_free(&get_batch(0)->bytes);
    remove_bytes(&simulated_nats.batches, 0, sizeof(struct stored_batch));
}

static void recreate_consumer(void)
{
    for (size_t i = 0; i < simulated_nats_get_batch_count(); i++) {
        get_batch(i)->delivery_number = 0;
    }
}

static void store_batch(const struct jetstream_request *request)
{
    struct buffer *ids = &simulated_nats.message_ids;
    struct stored_batch batch = {};

    if (find_record(ids, JETSTREAM_KEY_SIZE, request->key) < ids->size) {
        return;
    }
    if (ids->size / JETSTREAM_KEY_SIZE == DEDUPLICATION_WINDOW_COUNT) {
        remove_bytes(ids, 0, JETSTREAM_KEY_SIZE);
    }
    memcpy(buffer_extend(ids, JETSTREAM_KEY_SIZE), request->key, JETSTREAM_KEY_SIZE);
    write_bytes(&batch.bytes, request->batch);
    memcpy(buffer_extend(&simulated_nats.batches, sizeof batch), &batch, sizeof batch);
}

uint64_t nats_connection_receive_batch(const struct nats_connection *connection,
                                       struct buffer *batch)
{
    if (!is_responsive(connection)) {
        recreate_consumer();
        return 0;
    }
    for (size_t i = 0; i < simulated_nats_get_batch_count(); i++) {
        if (!get_batch(i)->delivery_number) {
            write_bytes(batch, buffer_get_span(&get_batch(i)->bytes));
            return get_batch(i)->delivery_number = ++simulated_nats.last_delivery_number;
        }
    }
    return 0;
}

void nats_connection_acknowledge_batches(const struct nats_connection *connection,
                                         uint64_t delivery_number)
{
    while (is_responsive(connection) && simulated_nats_get_batch_count() > 0 &&
           get_batch(0)->delivery_number && get_batch(0)->delivery_number <= delivery_number) {
        /* A redelivery of n batches causes n more draws, so this must stay rare for a long queue.
         */
        if (should_trigger(simulated_nats.duplication_percent) &&
            get_random_below(&simulation.random_state,
                             (uint32_t)simulated_nats_get_batch_count()) == 0) {
            recreate_consumer();
            return;
        }
        remove_oldest_batch();
    }
}

/* The buckets. */

/* Also removes the expired keys. */
static struct stored_key *find_key(enum jetstream_bucket bucket, const char *key)
{
    for (size_t offset = 0; offset < simulated_nats.keys.size;) {
        struct stored_key *stored = (struct stored_key *)(simulated_nats.keys.data + offset);

        if (simulation.now_ns >= stored->expires_at_ns) {
            remove_bytes(&simulated_nats.keys, offset, sizeof *stored);
        } else if (stored->bucket == bucket && strcmp(stored->key, key) == 0) {
            return stored;
        } else {
            offset += sizeof *stored;
        }
    }
    return nullptr;
}

const char *simulated_nats_find_value(enum jetstream_bucket bucket, const char *key)
{
    const struct stored_key *stored = find_key(bucket, key);

    return stored ? stored->value : nullptr;
}

static enum jetstream_status read_key(struct jetstream_request *request)
{
    const struct stored_key *stored = find_key(request->bucket, request->key);

    if (!stored) {
        return JETSTREAM_NOT_FOUND;
    }
    STRING_COPY(request->value, stored->value);
    request->revision = stored->revision;
    return JETSTREAM_OK;
}

static enum jetstream_status write_key(struct jetstream_request *request)
{
    struct stored_key *stored = find_key(request->bucket, request->key);
    const int ttl_seconds =
        request->bucket == BUCKET_OWNERS ? OWNER_KEY_TTL_SECONDS : WORKER_KEY_TTL_SECONDS;

    if (request->operation == JETSTREAM_SWAP_KEY &&
        request->revision != (stored ? stored->revision : 0)) {
        request->revision = 0;
        return JETSTREAM_CONFLICT;
    }
    if (!stored) {
        stored = (struct stored_key *)buffer_extend(&simulated_nats.keys, sizeof *stored);
    }
    request->revision = ++simulated_nats.last_revision;
    *stored = (struct stored_key){.bucket = request->bucket,
                                  .revision = request->revision,
                                  .expires_at_ns = simulation.now_ns + SECONDS(ttl_seconds)};
    STRING_COPY(stored->key, request->key);
    STRING_COPY(stored->value, request->value);
    return JETSTREAM_OK;
}

/* Requests. */

static void set_failure(struct jetstream_request *request)
{
    request->status = JETSTREAM_FAILED;
    request->error = (struct error){ERROR_NETWORK, "JetStream does not answer"};
}

static void execute_request(const struct nats_connection *connection,
                            struct jetstream_request *request)
{
    const bool has_failed =
        !is_responsive(connection) || should_trigger(simulated_nats.request_failure_percent);

    simulated_nats.is_provisioned |= connection->is_primary && !has_failed;
    if (simulated_nats.is_provisioned && is_connected(connection) &&
        (!has_failed || should_trigger(50))) {
        if (request->operation == JETSTREAM_PUBLISH_BATCH) {
            store_batch(request);
            request->status = JETSTREAM_OK;
        } else {
            request->status =
                request->operation == JETSTREAM_GET_KEY ? read_key(request) : write_key(request);
        }
    }
    if (has_failed || !simulated_nats.is_provisioned) {
        set_failure(request);
    }
}

static struct jetstream_request *get_first_request(const struct nats_connection *connection)
{
    return connection->requests.size > 0 ? *(struct jetstream_request **)connection->requests.data
                                         : nullptr;
}

static struct jetstream_request *pop_request(struct nats_connection *connection)
{
    struct jetstream_request *request = get_first_request(connection);

    remove_bytes(&connection->requests, 0, sizeof(void *));
    connection->is_request_executed = false;
    return request;
}

void nats_connection_submit_request(struct nats_connection *connection,
                                    struct jetstream_request *request)
{
    if (!get_first_request(connection)) {
        connection->request_due_ns = simulation.now_ns + get_random_delay_ns();
    }
    *(struct jetstream_request **)buffer_extend(&connection->requests, sizeof(void *)) = request;
}

/* A request is executed in one step and completes in a later one, so that a fault can intervene. */
struct jetstream_request *nats_connection_poll_request(struct nats_connection *connection)
{
    struct jetstream_request *request = get_first_request(connection);

    if (!request || simulation.now_ns < connection->request_due_ns) {
        return nullptr;
    }
    if (connection->is_request_executed) {
        return pop_request(connection);
    }
    execute_request(connection, request);
    connection->is_request_executed = true;
    connection->request_due_ns =
        simulation.now_ns +
        (simulated_nats.state == PROCESS_FROZEN ? REQUEST_TIMEOUT_NS : get_random_delay_ns());
    return nullptr;
}

struct jetstream_request *nats_connection_fail_request(struct nats_connection *connection)
{
    if (!get_first_request(connection)) {
        return nullptr;
    }
    struct jetstream_request *request = pop_request(connection);

    set_failure(request);
    return request;
}

/* Messages. */

void nats_connection_set_subscription(struct nats_connection *connection, struct subject subject,
                                      bool is_subscribed)
{
    struct buffer *subscriptions = &connection->subscriptions;
    const size_t offset = find_record(subscriptions, sizeof subject, subject.name);

    assert_int_equal(offset == subscriptions->size, is_subscribed);
    if (is_subscribed) {
        memcpy(buffer_extend(subscriptions, sizeof subject), &subject, sizeof subject);
    } else {
        remove_bytes(subscriptions, offset, sizeof subject);
    }
}

void nats_connection_publish(const struct nats_connection *connection, struct subject subject,
                             struct byte_span message)
{
    for (size_t i = 0; is_connected(connection) && i < MAX_NATS_CONNECTIONS; i++) {
        struct nats_connection *receiver = simulated_nats.connections[i];

        if (!receiver || !is_connected(receiver) ||
            find_record(&receiver->subscriptions, sizeof subject, subject.name) ==
                receiver->subscriptions.size ||
            should_trigger(simulated_nats.loss_percent)) {
            continue;
        }
        simulated_link_enqueue(&receiver->inbox, get_random_delay_ns(), message);
        if (should_trigger(simulated_nats.duplication_percent)) {
            simulated_link_enqueue(&receiver->inbox, 0, message);
        }
    }
}

bool nats_connection_receive_message(struct nats_connection *connection, struct byte_span *message)
{
    return is_responsive(connection) && simulated_link_dequeue(&connection->inbox, message);
}

/* Lifecycle. */

static struct nats_connection **find_slot(const struct nats_connection *connection)
{
    size_t index = 0;

    while (index + 1 < MAX_NATS_CONNECTIONS && simulated_nats.connections[index] != connection) {
        index++;
    }
    assert_ptr_equal(simulated_nats.connections[index], connection);
    return &simulated_nats.connections[index];
}

void nats_connection_open(struct nats_connection *connection, bool is_primary)
{
    *connection = (struct nats_connection){.is_primary = is_primary};
    *find_slot(nullptr) = connection;
}

void nats_connection_close(struct nats_connection *connection)
{
    assert_null(get_first_request(connection));
    if (connection->is_primary) {
        recreate_consumer();
    }
    *find_slot(connection) = nullptr;
    buffer_free(&connection->subscriptions);
    buffer_free(&connection->requests);
    simulated_link_reset(&connection->inbox);
}

void simulated_nats_stop(bool loses_data)
{
    simulated_nats.state = PROCESS_STOPPED;
    recreate_consumer();
    for (size_t i = 0; i < MAX_NATS_CONNECTIONS; i++) {
        if (simulated_nats.connections[i]) {
            simulated_link_reset(&simulated_nats.connections[i]->inbox);
        }
    }
    if (!loses_data) {
        return;
    }
    while (simulated_nats_get_batch_count() > 0) {
        remove_oldest_batch();
    }
    buffer_free(&simulated_nats.batches);
    buffer_free(&simulated_nats.keys);
    buffer_free(&simulated_nats.message_ids);
    simulated_nats.is_provisioned = false;
    simulated_nats.last_revision = 0;
}

void simulated_nats_start(void)
{
    simulated_nats.state = PROCESS_RUNNING;
}

void simulated_nats_set_up(void)
{
    simulated_nats = (struct simulated_nats){.state = PROCESS_RUNNING, .delay_ns = MILLISECONDS(1)};
}

void simulated_nats_tear_down(void)
{
    simulated_nats_stop(true);
}
