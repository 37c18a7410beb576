#include "server/http/http_proxy_codec.h"

#include "common/base/util.h"
#include "server/stream/cluster_message.h"

#include <string.h>

static void write_request(struct buffer *output, const struct http_request *request)
{
    write_u8(output, CLUSTER_PROTOCOL_VERSION);
    http_request_write_key(output, request);
    write_bytes(output,
                (struct byte_span){request->client_address.bytes, sizeof request->client_address});
    write_u32(output, request->forwarding_id);
}

static bool read_request(struct byte_reader *reader, struct http_request *request)
{
    const unsigned version = read_u8(reader);

    *request = (struct http_request){};
    http_request_read_key(reader, request);
    byte_span_copy(request->client_address.bytes,
                   read_bytes(reader, sizeof request->client_address));
    request->forwarding_id = read_u32(reader);
    request->is_from_edge = request->forwarding_id == 0;
    return version == CLUSTER_PROTOCOL_VERSION && !reader->has_failed;
}

void http_proxy_write_request(struct buffer *output, const char *node_id,
                              const struct http_request *request)
{
    write_string(output, node_id);
    write_request(output, request);
    write_blob(output, request->forwarded_body);
}

bool http_proxy_read_request(struct byte_span payload, char node_id[ID_SIZE],
                             struct http_request *request)
{
    struct byte_reader reader = byte_reader_from_span(payload);

    read_string(&reader, node_id, ID_SIZE);
    const bool is_valid = read_request(&reader, request);
    request->forwarded_body = read_blob(&reader);
    return is_valid && byte_reader_is_finished(&reader) && is_valid_game_id(node_id);
}

struct buffer http_proxy_wrap_response(const struct http_request *request,
                                       struct http_response *response)
{
    struct buffer payload = response->body;
    const uint32_t body_size = (uint32_t)payload.size;

    response->body = (struct buffer){};
    write_varint(&payload, response->status);
    write_string(&payload, response->content_type);
    write_varint(&payload, response->is_gzipped);
    write_request(&payload, request);
    write_u32(&payload, body_size);
    return payload;
}

bool http_proxy_unwrap_response(struct buffer *payload, struct http_request *request,
                                struct http_response *response)
{
    const size_t size_field_offset =
        (size_t)max_i64((int64_t)payload->size - (int64_t)sizeof(uint32_t), 0);
    struct byte_reader size_reader =
        byte_reader_from_span(buffer_get_tail(payload, size_field_offset));
    struct byte_reader reader =
        byte_reader_from_span((struct byte_span){payload->data, size_field_offset});
    const struct byte_span body = read_bytes(&reader, read_u32(&size_reader));

    *response = (struct http_response){.status = (unsigned)read_varint(&reader, 599)};
    read_string(&reader, response->content_type, sizeof response->content_type);
    response->is_gzipped = read_varint(&reader, 1);
    if (!read_request(&reader, request) || !byte_reader_is_finished(&reader) ||
        response->status < 200 || strpbrk(response->content_type, "\r\n")) {
        return false;
    }
    response->body = *payload;
    response->body.size = body.size;
    *payload = (struct buffer){};
    return true;
}
