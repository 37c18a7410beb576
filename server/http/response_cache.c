#include "server/http/response_cache.h"

#include "common/base/hash_table.h"
#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/http/http_response.h"

static constexpr size_t MAX_TOTAL_SIZE = 128 << 20;
static constexpr int64_t LIST_TTL_PER_BUILD_TIME = 50;

struct response_cache_entry {
    struct buffer key;
    struct http_response response; /* its status is 0 while the entry is pending */
    int64_t expires_at_ns;
    STAILQ_HEAD(, http_request_context) waiters;
    UT_hash_handle hh;
};

static struct response_cache_entry *find_entry(const struct response_cache *cache,
                                               const struct http_request *key)
{
    struct buffer encoded_key = {};
    struct response_cache_entry *entry = nullptr;

    http_request_write_key(&encoded_key, key);
    HASH_FIND(hh, cache->entries, encoded_key.data, encoded_key.size, entry);
    buffer_free(&encoded_key);
    return entry;
}

static void complete_request(struct http_request_context *context,
                             const struct http_response *response)
{
    context->response = *response;
    context->response.body = (struct buffer){};
    if (!context->is_canceled) {
        write_bytes(&context->response.body, buffer_get_span(&response->body));
    }
    context->on_complete(context);
}

static void complete_waiters(struct response_cache_entry *entry,
                             const struct http_response *response)
{
    while (!STAILQ_EMPTY(&entry->waiters)) {
        struct http_request_context *context = STAILQ_FIRST(&entry->waiters);
        STAILQ_REMOVE_HEAD(&entry->waiters, list_entry);
        complete_request(context, response);
    }
}

static void remove_entry(struct response_cache *cache, struct response_cache_entry *entry)
{
    /* Only an edge's forwarded requests have a deadline. */
    if (!STAILQ_EMPTY(&entry->waiters)) {
        struct http_response timeout_response = {};
        http_response_set_upstream_unreachable(&timeout_response);
        complete_waiters(entry, &timeout_response);
        buffer_free(&timeout_response.body);
    }
    cache->total_size -= sizeof *entry + entry->response.body.size;
    /* NOLINTNEXTLINE(clang-analyzer-*): it misses uthash's list invariant. */
    HASH_DEL(cache->entries, entry);
    buffer_free(&entry->key);
    buffer_free(&entry->response.body);
    free(entry);
}

static struct response_cache_entry *
add_pending_entry(struct response_cache *cache, const struct http_request *key, int64_t deadline_ns)
{
    struct response_cache_entry *entry = xcalloc(sizeof *entry);

    http_request_write_key(&entry->key, key);
    entry->expires_at_ns = deadline_ns;
    STAILQ_INIT(&entry->waiters);
    HASH_ADD_KEYPTR(hh, cache->entries, entry->key.data, entry->key.size, entry);
    cache->total_size += sizeof *entry;
    return entry;
}

bool response_cache_get_or_wait(struct response_cache *cache, const struct http_request *key,
                                struct http_request_context *context, int64_t now_ns,
                                int64_t deadline_ns)
{
    struct response_cache_entry *entry = find_entry(cache, key);
    const bool is_miss = !entry || now_ns >= entry->expires_at_ns;

    if (is_miss) {
        if (entry) {
            remove_entry(cache, entry);
        }
        entry = add_pending_entry(cache, key, deadline_ns);
    }
    if (entry->response.status != 0) {
        complete_request(context, &entry->response);
    } else {
        STAILQ_INSERT_TAIL(&entry->waiters, context, list_entry);
    }
    return is_miss;
}

void response_cache_put(struct response_cache *cache, const struct http_request *key,
                        struct http_response *response, int64_t expires_at_ns)
{
    struct response_cache_entry *entry = find_entry(cache, key);

    if (!entry || entry->response.status != 0) {
        buffer_free(&response->body);
        return;
    }
    entry->response = *response;
    entry->expires_at_ns = expires_at_ns;
    cache->total_size += response->body.size;
    response->body = (struct buffer){};
    complete_waiters(entry, &entry->response);
    if (cache->total_size > MAX_TOTAL_SIZE) {
        remove_entry(cache, entry);
    }
}

bool response_cache_get_list_or_wait(struct response_cache *cache,
                                     struct http_request_context *context, int64_t now_ns,
                                     struct http_request *key)
{
    *key = (struct http_request){};
    STRING_COPY(key->path, context->request.path);
    return response_cache_get_or_wait(cache, key, context, now_ns, INT64_MAX);
}

void response_cache_put_list(struct response_cache *cache, const struct http_request *key,
                             struct http_response *response, int64_t now_ns, int64_t build_time_ns)
{
    response_cache_put(cache, key, response,
                       now_ns + min_i64(LIST_TTL_PER_BUILD_TIME * build_time_ns, MAX_CACHE_TTL_NS));
}

void response_cache_expire_entries(struct response_cache *cache, int64_t now_ns)
{
    for (struct response_cache_entry *entry = cache->entries, *next = nullptr; entry;
         entry = next) {
        next = entry->hh.next;
        if (now_ns >= entry->expires_at_ns) {
            remove_entry(cache, entry);
        }
    }
}
