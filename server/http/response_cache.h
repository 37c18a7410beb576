/* A short-lived response cache that coalesces concurrent requests with equal keys. Event loop
 * thread only. All times are monotonic nanoseconds. */
#ifndef PAKU_SERVER_HTTP_RESPONSE_CACHE_H
#define PAKU_SERVER_HTTP_RESPONSE_CACHE_H

#include "common/base/time.h"
#include "server/http/request_context.h"

/* A response may pass through the game server's cache and then an edge's, and a moderation command
 * must still take effect within a second. */
constexpr int64_t MAX_CACHE_TTL_NS = 300 * NANOSECONDS_PER_MILLISECOND;

/* A zero-initialized cache is valid and empty. */
struct response_cache {
    struct response_cache_entry *entries;
    size_t total_size;
};

/* Completes context from the cache, or queues it until response_cache_put() is called with an equal
 * key. Returns true on a cache miss; the caller must then call response_cache_put() before
 * deadline_ns. */
[[nodiscard]] bool response_cache_get_or_wait(struct response_cache *cache,
                                              const struct http_request *key,
                                              struct http_request_context *context, int64_t now_ns,
                                              int64_t deadline_ns);

/* Takes ownership of response->body. Discards the response unless key has a pending entry. */
void response_cache_put(struct response_cache *cache, const struct http_request *key,
                        struct http_response *response, int64_t expires_at_ns);

/* These two are for a list that depends only on the request's path. The first sets *key for the
 * second, which caches the list in proportion to build_time_ns, so that a short one is always
 * fresh.
 */
[[nodiscard]] bool response_cache_get_list_or_wait(struct response_cache *cache,
                                                   struct http_request_context *context,
                                                   int64_t now_ns, struct http_request *key);
void response_cache_put_list(struct response_cache *cache, const struct http_request *key,
                             struct http_response *response, int64_t now_ns, int64_t build_time_ns);

/* Removes expired entries, and completes the requests that are past their deadline with 503. */
void response_cache_expire_entries(struct response_cache *cache, int64_t now_ns);

#endif
