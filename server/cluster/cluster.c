#include "server/cluster/cluster.h"

#include "proto/api/token.h"
#include "server/cluster/batch_consumer.h"
#include "server/cluster/jetstream_client.h"
#include "server/runtime/clock.h"

#include <string.h>

static const struct subject REQUEST_SUBJECT = {"requests"};
static constexpr char RESPONSE_SUBJECT_PREFIX[] = "responses";

static void on_bus_message(void *user_data, struct subject subject, struct buffer *payload)
{
    struct cluster *cluster = user_data;
    const struct cluster_options *options = &cluster->options;
    const struct cluster_callbacks *callbacks = &options->callbacks;

    if (strcmp(subject.name, REQUEST_SUBJECT.name) == 0) {
        callbacks->on_http_request(callbacks->user_data, buffer_get_span(payload));
    } else if (strncmp(subject.name, RESPONSE_SUBJECT_PREFIX, strlen(RESPONSE_SUBJECT_PREFIX)) ==
               0) {
        callbacks->on_http_response(callbacks->user_data, payload);
    } else if (options->node) {
        cluster_node_receive_message(options->node, buffer_get_span(payload),
                                     clock_get_timestamp());
    } else {
        server_core_receive_cluster_message(options->core, buffer_get_span(payload),
                                            clock_get_timestamp());
    }
    tick_loop_poll(options->tick_loop);
}

static void on_batch(void *user_data, struct buffer *batch, uint64_t delivery_number)
{
    const struct cluster *cluster = user_data;

    cluster_node_receive_batch(cluster->options.node, batch, delivery_number,
                               clock_get_timestamp());
}

static bool is_primary(const struct cluster *cluster)
{
    return server_core_get_role(cluster->options.core) == SERVER_PRIMARY;
}

/* The primary's first success shows that it has workers, and that the stream exists. */
static void on_request_complete(void *user_data, struct jetstream_request *request)
{
    struct cluster *cluster = user_data;
    const struct message_bus_options *bus = &cluster->options.bus;

    if (is_primary(cluster) && !cluster->consumer && request->status != JETSTREAM_FAILED &&
        !server_core_is_shut_down(cluster->options.core)) {
        cluster->consumer =
            batch_consumer_new(&(struct batch_consumer_options){.loop = bus->loop,
                                                                .log = bus->log,
                                                                .bus = cluster->bus,
                                                                .prefix = bus->subject_prefix,
                                                                .on_batch = on_batch,
                                                                .user_data = cluster});
    }
    cluster_node_complete_request(cluster->options.node, request, clock_get_timestamp());
}

bool cluster_join(struct cluster *cluster, const struct cluster_options *options,
                  struct error *error)
{
    *cluster = (struct cluster){.options = *options};
    if (!options->bus.nats.urls[0]) {
        return true;
    }
    cluster->bus = message_bus_open(&options->bus, on_bus_message, cluster, error);
    if (!cluster->bus) {
        return false;
    }
    generate_random_id(cluster->node_id, ID_LENGTH + 1);
    if (options->node) {
        cluster->jetstream = jetstream_client_new(&(struct jetstream_client_options){
            .loop = options->bus.loop,
            .bus = cluster->bus,
            .prefix = options->bus.subject_prefix,
            .node_id = cluster->node_id,
            .replica_count = is_primary(cluster) ? options->replica_count : 0,
            .on_complete = on_request_complete,
            .user_data = cluster});
    }
    if (is_primary(cluster)) {
        cluster_set_subscription(cluster, REQUEST_SUBJECT, true);
        server_core_start_publisher(options->core, options->advertised_url);
    } else {
        cluster_set_subscription(cluster, make_subject(RESPONSE_SUBJECT_PREFIX, cluster->node_id),
                                 true);
        server_core_join_cluster(options->core, cluster->node_id);
    }
    return true;
}

/* libnats shuts down with the bus, so everything else must release it first. */
bool cluster_drain(struct cluster *cluster)
{
    const bool is_consumer_drained = !cluster->consumer || batch_consumer_drain(cluster->consumer);

    if (cluster->options.node) {
        cluster_node_close_links(cluster->options.node);
    }
    /* It is freed at once, so that no request can be running when the cluster is left. */
    if (cluster->jetstream && jetstream_client_drain(cluster->jetstream)) {
        jetstream_client_free(cluster->jetstream);
        cluster->jetstream = nullptr;
    }
    return !cluster->jetstream && is_consumer_drained &&
           (!cluster->bus || message_bus_drain(cluster->bus));
}

void cluster_leave(struct cluster *cluster)
{
    if (cluster->consumer) {
        batch_consumer_free(cluster->consumer);
    }
    if (cluster->jetstream) {
        jetstream_client_free(cluster->jetstream);
    }
    if (cluster->bus) {
        message_bus_close(cluster->bus);
    }
    *cluster = (struct cluster){};
}

/* A request that is made during the final cleanup never completes. */
void cluster_submit_request(struct cluster *cluster, struct jetstream_request *request)
{
    if (cluster->jetstream) {
        jetstream_client_submit(cluster->jetstream, request);
    }
}

void cluster_acknowledge_batches(struct cluster *cluster, uint64_t delivery_number)
{
    if (cluster->consumer) {
        batch_consumer_acknowledge(cluster->consumer, delivery_number);
    }
}

static void publish_payload(struct cluster *cluster, struct subject subject, struct buffer *payload)
{
    if (cluster->bus) {
        message_bus_publish(cluster->bus, subject, payload);
    } else {
        buffer_free(payload);
    }
}

void cluster_publish(struct cluster *cluster, struct subject subject, struct byte_span message)
{
    struct buffer payload = {};

    write_bytes(&payload, message);
    publish_payload(cluster, subject, &payload);
}

void cluster_set_subscription(struct cluster *cluster, struct subject subject, bool is_subscribed)
{
    if (cluster->bus) {
        message_bus_set_subscription(cluster->bus, subject, is_subscribed);
    }
}

void cluster_send_http_request(struct cluster *cluster, struct buffer *payload)
{
    publish_payload(cluster, REQUEST_SUBJECT, payload);
}

void cluster_send_http_response(struct cluster *cluster, const char *edge_id,
                                struct buffer *payload)
{
    publish_payload(cluster, make_subject(RESPONSE_SUBJECT_PREFIX, edge_id), payload);
}
