/* Encodes the HTTP requests that an edge or a worker forwards to the primary, and their responses.
 * A response repeats its request, except for the body. */
#ifndef PAKU_SERVER_HTTP_HTTP_PROXY_CODEC_H
#define PAKU_SERVER_HTTP_HTTP_PROXY_CODEC_H

#include "proto/format/game_metadata.h"
#include "server/http/http_types.h"

void http_proxy_write_request(struct buffer *output, const char *node_id,
                              const struct http_request *request);
/* Returns false if payload is malformed or has another protocol version. request->forwarded_body
 * points into payload. */
bool http_proxy_read_request(struct byte_span payload, char node_id[ID_SIZE],
                             struct http_request *request);

/* A body can be large, so it is never copied. This moves response->body into the returned payload,
 * and appends the other fields as a trailer. */
struct buffer http_proxy_wrap_response(const struct http_request *request,
                                       struct http_response *response);
/* On success, moves the contents of payload into response->body. */
bool http_proxy_unwrap_response(struct buffer *payload, struct http_request *request,
                                struct http_response *response);

#endif
