#include "server/session/relay_link.h"

#include "common/base/string.h"

static constexpr int64_t KEEPALIVE_INTERVAL_NS = 500 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t LINK_TIMEOUT_NS = 5 * KEEPALIVE_INTERVAL_NS;

/* In place of a sequence number, which starts at 1. */
enum { RESET_SEQUENCE = 0 };

void relay_link_init(struct relay_link *link, struct core_context *context,
                     enum cluster_message_type message_type, const char *peer_id, uint32_t link_id)
{
    *link = (struct relay_link){.context = context,
                                .message_type = message_type,
                                .link_id = link_id,
                                .last_received_ns = context->now.monotonic_ns};
    STRING_COPY(link->peer_id, peer_id);
}

static void send_frames(struct relay_link *link)
{
    core_context_send_envelope(
        link->context, link->peer_id, link->message_type,
        (struct envelope){link->link_id, ++link->sent_count, buffer_get_span(&link->frames)});
    link->frames.size = 0;
    link->last_sent_ns = link->context->now.monotonic_ns;
}

void relay_link_close(struct relay_link *link)
{
    if (link->frames.size > 0) {
        send_frames(link);
    }
    core_context_send_envelope(link->context, link->peer_id, link->message_type,
                               (struct envelope){.tag = link->link_id, .sequence = RESET_SEQUENCE});
    buffer_free(&link->frames);
}

void relay_link_add_frame(struct relay_link *link, struct relay_frame frame)
{
    write_varint(&link->frames, frame.type);
    write_varint(&link->frames, frame.session_id);
    write_varint(&link->frames, frame.value);
    write_blob(&link->frames, frame.body);
}

bool relay_frame_read(struct byte_reader *reader, struct relay_frame *frame)
{
    frame->type = (enum relay_frame_type)read_varint(reader, RELAY_STATUS);
    frame->session_id = (uint32_t)read_varint(reader, UINT32_MAX);
    frame->value = (uint32_t)read_varint(reader, UINT32_MAX);
    frame->body = read_blob(reader);
    return !reader->has_failed;
}

void relay_link_flush(struct relay_link *link)
{
    if (link->frames.size > 0 ||
        link->context->now.monotonic_ns - link->last_sent_ns >= KEEPALIVE_INTERVAL_NS) {
        send_frames(link);
    }
}

bool relay_link_has_timed_out(const struct relay_link *link)
{
    return core_context_get_elapsed_ns(link->context, link->last_received_ns) > LINK_TIMEOUT_NS;
}

bool relay_link_matches_message(const struct relay_link *link,
                                const struct cluster_message *message)
{
    return link->link_id == message->envelope.tag && strcmp(link->peer_id, message->sender_id) == 0;
}

enum link_receipt relay_link_accept_message(struct relay_link *link,
                                            const struct cluster_message *message)
{
    const int64_t sequence = message->envelope.sequence;

    if (sequence == RESET_SEQUENCE || sequence > link->received_count + 1) {
        return LINK_FAILED;
    }
    if (sequence <= link->received_count) {
        return LINK_DUPLICATE;
    }
    link->received_count++;
    link->last_received_ns = link->context->now.monotonic_ns;
    return LINK_ACCEPTED;
}

void relay_link_reject_message(struct core_context *context, const struct cluster_message *message)
{
    if (message->envelope.sequence != RESET_SEQUENCE) {
        core_context_send_envelope(
            context, message->sender_id,
            message->type == CLUSTER_RELAY_TO_OWNER ? CLUSTER_RELAY_FROM_OWNER
                                                    : CLUSTER_RELAY_TO_OWNER,
            (struct envelope){.tag = message->envelope.tag, .sequence = RESET_SEQUENCE});
    }
}
