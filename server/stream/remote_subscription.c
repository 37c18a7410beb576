#include "server/stream/remote_subscription.h"

#include "common/base/string.h"

static struct core_context *get_context(const struct remote_subscription *subscription)
{
    return subscription->queries->context;
}

static int64_t get_time_ns(const struct remote_subscription *subscription)
{
    return get_context(subscription)->now.monotonic_ns;
}

static void cancel_search(struct remote_subscription *subscription)
{
    if (subscription->query) {
        owner_query_cancel(subscription->query);
        subscription->query = nullptr;
    }
}

static void record_contact(struct remote_subscription *subscription, const char *owner_id)
{
    STRING_COPY(subscription->owner_id, owner_id);
    subscription->last_contact_ns = get_time_ns(subscription);
    subscription->failure = SEARCH_FAILURE_NONE;
}

static void on_query_finished(void *user_data, const struct owner_query_result *result)
{
    struct remote_subscription *subscription = user_data;

    subscription->query = nullptr;
    if (result->failure == SEARCH_FAILURE_NONE) {
        record_contact(subscription, result->owner_id);
        subscription->last_sent_ns = 0;
    } else if (remote_subscription_is_interrupted(subscription)) {
        subscription->failure = result->failure;
    }
}

static void start_search(struct remote_subscription *subscription)
{
    subscription->next_query_ns = get_time_ns(subscription) + LOOKUP_QUERY_TIMEOUT_NS;
    subscription->query = owner_query_start(
        subscription->queries,
        subscription->type == STREAM_GAME ? QUERY_GAME_OWNER : QUERY_ROOM_OWNER,
        subscription->stream_name, LOOKUP_QUERY_TIMEOUT_NS, on_query_finished, subscription);
}

static void set_subscribed(const struct remote_subscription *subscription, bool is_subscribed)
{
    core_context_set_subscription(get_context(subscription),
                                  make_subject(subscription->type == STREAM_GAME ? "game" : "room",
                                               subscription->stream_name),
                                  is_subscribed);
}

void remote_subscription_open(struct remote_subscription *subscription, struct query_table *queries,
                              enum stream_type type, const char *stream_name, const char *owner_id)
{
    *subscription =
        (struct remote_subscription){.queries = queries, .type = type, .stream_name = stream_name};
    record_contact(subscription, owner_id);
    set_subscribed(subscription, true);
    if (!owner_id[0]) {
        start_search(subscription);
    }
}

void remote_subscription_close(struct remote_subscription *subscription)
{
    cancel_search(subscription);
    set_subscribed(subscription, false);
}

bool remote_subscription_is_interrupted(const struct remote_subscription *subscription)
{
    return !subscription->owner_id[0] ||
           core_context_get_elapsed_ns(get_context(subscription), subscription->last_contact_ns) >
               UPSTREAM_TIMEOUT_NS;
}

bool remote_subscription_accept_sender(struct remote_subscription *subscription,
                                       const char *sender_id)
{
    if (strcmp(sender_id, subscription->owner_id) != 0 &&
        !remote_subscription_is_interrupted(subscription)) {
        return false;
    }
    cancel_search(subscription);
    record_contact(subscription, sender_id);
    return true;
}

void remote_subscription_clear_owner(struct remote_subscription *subscription,
                                     const char *sender_id)
{
    if (strcmp(sender_id, subscription->owner_id) == 0) {
        subscription->owner_id[0] = '\0';
    }
}

void remote_subscription_renew(struct remote_subscription *subscription, unsigned spectator_count,
                               bool needs_snapshot)
{
    struct cluster_message message = {.type = CLUSTER_SUBSCRIBE,
                                      .subscription = {spectator_count, needs_snapshot}};

    if (!subscription->owner_id[0]) {
        return;
    }
    if (subscription->type == STREAM_GAME) {
        STRING_COPY(message.game_id, subscription->stream_name);
    } else {
        message.type = CLUSTER_ROOM_SUBSCRIBE;
        STRING_COPY(message.room_code, subscription->stream_name);
    }
    subscription->last_sent_ns = get_time_ns(subscription);
    core_context_publish(get_context(subscription), make_node_subject(subscription->owner_id),
                         &message);
}

enum search_failure remote_subscription_update(struct remote_subscription *subscription,
                                               unsigned spectator_count, bool needs_snapshot)
{
    const int64_t now_ns = get_time_ns(subscription);
    const enum search_failure failure = subscription->failure;

    subscription->failure = SEARCH_FAILURE_NONE;
    if (now_ns - subscription->last_sent_ns >=
        (needs_snapshot ? CLUSTER_RETRY_DELAY_NS : HEARTBEAT_INTERVAL_NS)) {
        remote_subscription_renew(subscription, spectator_count, needs_snapshot);
    }
    if (!failure && !subscription->query && now_ns >= subscription->next_query_ns &&
        remote_subscription_is_interrupted(subscription)) {
        start_search(subscription);
    }
    return failure;
}
