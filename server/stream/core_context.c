#include "server/stream/core_context.h"

#include <stdarg.h>
#include <stdio.h>

static constexpr int64_t FAILOVER_DURATION_NS = 30 * NANOSECONDS_PER_SECOND;

void core_context_log(const struct core_context *context, const char *format, ...)
{
    char line[512];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    context->callbacks.log(context->callbacks.user_data, line);
}

void core_context_publish(struct core_context *context, struct subject subject,
                          struct cluster_message *message)
{
    memcpy(message->sender_id, context->node_id, sizeof message->sender_id);
    context->encode_buffer.size = 0;
    cluster_message_write(&context->encode_buffer, message);
    context->callbacks.publish(context->callbacks.user_data, subject,
                               buffer_get_span(&context->encode_buffer));
}

void core_context_send_envelope(struct core_context *context, const char *node_id,
                                enum cluster_message_type type, struct envelope envelope)
{
    core_context_publish(context, make_node_subject(node_id),
                         &(struct cluster_message){.type = type, .envelope = envelope});
}

void core_context_set_subscription(const struct core_context *context, struct subject subject,
                                   bool is_subscribed)
{
    context->callbacks.set_subscription(context->callbacks.user_data, subject, is_subscribed);
}

void core_context_detect_worker_loss(struct core_context *context)
{
    struct worker_list *previous = &context->previous_workers;
    const struct worker_list *current = &context->workers;

    for (uint32_t i = 0; i < previous->worker_count; i++) {
        const char *id = previous->workers[i].id;
        const bool has_same_index =
            i < current->worker_count && strcmp(id, current->workers[i].id) == 0;

        if (!has_same_index && !worker_list_find(current, id)) {
            context->failover_end_ns = context->now.monotonic_ns + FAILOVER_DURATION_NS;
        }
    }
    previous->worker_count = current->worker_count;
    memcpy(previous->workers, current->workers, current->worker_count * sizeof *current->workers);
}
