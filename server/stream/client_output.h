/* Encodes and sends protocol messages to one client. */
#ifndef PAKU_SERVER_STREAM_CLIENT_OUTPUT_H
#define PAKU_SERVER_STREAM_CLIENT_OUTPUT_H

#include "common/base/error.h"
#include "server/stream/core_context.h"
#include "server/stream/stream_cursor.h"

struct client_output {
    struct core_context *context;
    void *connection;
    struct stream_cursor cursor; /* after the last frame sent */
};

void client_output_send(const struct client_output *output, const struct message *message);

/* Sends the frames of a chunk that the client lacks, if any. frame_data ends with latest_frame. */
void client_output_send_frames(struct client_output *output, struct byte_span frame_data,
                               uint32_t latest_frame);

void client_output_send_error(const struct client_output *output, enum protocol_error_code code,
                              const struct error *error);

/* Reports that no live game matches a WATCH target, which is empty for "any game". */
void client_output_send_game_not_found(const struct client_output *output, const char *target);

static inline bool client_output_is_writable(const struct client_output *output)
{
    return output->context->callbacks.is_writable(output->connection);
}

static inline void client_output_prefetch(const struct client_output *output)
{
    if (output->context->callbacks.prefetch) {
        output->context->callbacks.prefetch(output->connection);
    }
}

static inline void client_output_ping(const struct client_output *output)
{
    output->context->callbacks.ping(output->connection);
}

static inline void client_output_close(const struct client_output *output)
{
    output->context->callbacks.close(output->connection);
}

#endif
