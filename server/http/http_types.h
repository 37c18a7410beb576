/* An HTTP request and its response, in the form that an edge or a worker can forward. */
#ifndef PAKU_SERVER_HTTP_HTTP_TYPES_H
#define PAKU_SERVER_HTTP_HTTP_TYPES_H

#include "common/base/buffer.h"
#include "common/platform/url.h"
#include "proto/api/leaderboard_query.h"
#include "server/http/http_status.h"
#include "server/runtime/ip_address.h"

/* Indices of http_request.parameters. They continue enum leaderboard_parameter. */
enum {
    PARAMETER_RUN = QUERY_PARAMETER_COUNT,
    PARAMETER_GAME,
    PARAMETER_FRAME,
    PARAMETER_NAME,
    PARAMETER_MACHINE,
    PARAMETER_MODE,
    PARAMETER_COUNT
};
enum { PARAMETER_SIZE = 2 * NAME_SIZE, URL_PATH_SIZE = 256 };

struct http_request {
    char path[URL_PATH_SIZE];
    char parameters[PARAMETER_COUNT][PARAMETER_SIZE]; /* empty if absent from the query */
    char host[HOST_SIZE + 8];                         /* the Host header, not validated */
    char path_prefix[URL_PATH_SIZE];                  /* of the receiving server's --url */
    struct ip_address client_address;
    bool is_https; /* as reported by a proxy */
    bool accepts_gzip;
    bool is_from_edge;
    /* These two are for a request from a worker. The id is not 0. The body is borrowed, and is
     * empty except for an action or /api/token. */
    uint32_t forwarding_id;
    struct byte_span forwarded_body;
};

struct http_response {
    unsigned status; /* 0 until the response is set */
    char content_type[48];
    bool is_gzipped;
    struct buffer body;
};

/* Appends every field on which the response can depend. */
void http_request_write_key(struct buffer *output, const struct http_request *request);
/* Reads what http_request_write_key() wrote. */
void http_request_read_key(struct byte_reader *reader, struct http_request *request);

#endif
