#include "server/game/status_publisher.h"

void status_publisher_free(struct status_publisher *publisher)
{
    buffer_free(&publisher->last_broadcast);
}

[[nodiscard]] static struct buffer encode_status(struct status_publisher *publisher)
{
    const struct write_queue *queue = publisher->write_queue;
    struct primary_status *status = &publisher->status;
    struct buffer encoded = {};

    status->is_storage_healthy = write_queue_is_healthy(queue);
    status->moderation_count = queue->moderation_count;
    status->tournament_revision = queue->tournament_status.revision;
    status->tournament_due_at = queue->tournament_status.due_at;
    status->workers = queue->context->workers;
    primary_status_write(&encoded, status);
    return encoded;
}

static void publish_status(const struct status_publisher *publisher, struct subject subject,
                           const struct buffer *encoded)
{
    core_context_publish(publisher->write_queue->context, subject,
                         &(struct cluster_message){.type = CLUSTER_PRIMARY_STATUS,
                                                   .envelope.payload = buffer_get_span(encoded)});
}

void status_publisher_answer_heartbeat(struct status_publisher *publisher, const char *node_id)
{
    struct buffer encoded = encode_status(publisher);

    publish_status(publisher, make_node_subject(node_id), &encoded);
    buffer_free(&encoded);
}

void status_publisher_update(struct status_publisher *publisher)
{
    if (publisher->write_queue->context->workers.worker_count == 0) {
        return;
    }
    struct buffer encoded = encode_status(publisher);

    if (!byte_span_equals(buffer_get_span(&encoded), buffer_get_span(&publisher->last_broadcast))) {
        publish_status(publisher, SUBJECT_STATUS, &encoded);
    }
    buffer_free(&publisher->last_broadcast);
    publisher->last_broadcast = encoded;
}
