#include "server/stream/stream_replica.h"

#include "common/base/hash_table.h"
#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/stream/remote_subscription.h"

struct stream_replica {
    char game_id[ID_SIZE];
    struct spectator_group *group;
    struct remote_subscription subscription;
    bool needs_snapshot;
    int64_t last_watched_ns;
    UT_hash_handle hh;
};

static struct stream_replica *find_replica(const struct replica_table *table, const char *game_id)
{
    struct stream_replica *replica = nullptr;

    HASH_FIND_STR(table->by_game_id, game_id, replica);
    return replica;
}

bool replica_table_contains(const struct replica_table *table, const char *game_id)
{
    return find_replica(table, game_id) != nullptr;
}

static struct stream_replica *add_replica(struct replica_table *table, const char *game_id,
                                          const char *owner_id)
{
    struct stream_replica *replica = xcalloc(sizeof *replica);

    STRING_COPY(replica->game_id, game_id);
    replica->group = spectator_group_new(table->spectator_queue, game_id);
    replica->needs_snapshot = true;
    HASH_ADD_STR(table->by_game_id, game_id, replica);
    remote_subscription_open(&replica->subscription, table->queries, STREAM_GAME, replica->game_id,
                             owner_id);
    return replica;
}

static void close_replica(struct replica_table *table, struct stream_replica *replica,
                          struct byte_span final_message)
{
    spectator_group_close(replica->group, final_message);
    remote_subscription_close(&replica->subscription);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
    HASH_DEL(table->by_game_id, replica);
    free(replica);
}

void replica_table_attach_client(struct replica_table *table, const char *game_id,
                                 const char *owner_id, struct stream_client *client)
{
    struct stream_replica *replica = find_replica(table, game_id);

    client->before_attach(client);
    if (!replica) {
        replica = add_replica(table, game_id, owner_id);
    }
    spectator_group_add(replica->group, &client->spectator);
    replica->last_watched_ns = table->queries->context->now.monotonic_ns;
    if (spectator_group_get_size(replica->group) == 1) {
        remote_subscription_renew(&replica->subscription, 1, replica->needs_snapshot);
    }
}

void replica_table_handle_message(struct replica_table *table,
                                  const struct cluster_message *message)
{
    struct stream_replica *replica = find_replica(table, message->game_id);

    if (!replica) {
        return;
    }
    if (message->type == CLUSTER_STREAM_END && message->final_message.size == 0) {
        remote_subscription_clear_owner(&replica->subscription, message->sender_id);
        return;
    }
    if (!remote_subscription_accept_sender(&replica->subscription, message->sender_id)) {
        return;
    }
    if (message->type == CLUSTER_STREAM_END) {
        close_replica(table, replica, message->final_message);
    } else {
        replica->needs_snapshot = !spectator_group_apply_update(replica->group, &message->update);
    }
}

static void move_spectators(const struct stream_replica *replica, struct local_games *local_games)
{
    for (struct spectator *spectator; (spectator = spectator_group_get_first(replica->group));) {
        spectator_leave_group(spectator);
        local_games->add_spectator(local_games, replica->game_id, spectator);
    }
}

/* Returns false once the replica is no longer needed, or its game is gone. */
[[nodiscard]] static bool update_replica(const struct replica_table *table,
                                         struct stream_replica *replica)
{
    const struct core_context *context = table->queries->context;
    const unsigned spectator_count = spectator_group_get_size(replica->group);
    struct remote_subscription *subscription = &replica->subscription;

    if (table->local_games && table->local_games->has_game(table->local_games, replica->game_id)) {
        move_spectators(replica, table->local_games);
        return false;
    }
    if (spectator_count > 0) {
        replica->last_watched_ns = context->now.monotonic_ns;
    }
    if (context->now.monotonic_ns - replica->last_watched_ns > UNWATCHED_TTL_NS ||
        core_context_get_elapsed_ns(context, subscription->last_contact_ns) > MAX_PAUSE_NS) {
        return false;
    }
    if (remote_subscription_is_interrupted(subscription)) {
        spectator_group_mark_paused(replica->group);
        replica->needs_snapshot = true;
    }
    return remote_subscription_update(subscription, spectator_count, replica->needs_snapshot) !=
               SEARCH_FAILURE_NOT_FOUND ||
           (core_context_is_in_failover(context) && spectator_group_has_snapshot(replica->group));
}

void replica_table_update(struct replica_table *table)
{
    struct stream_replica *replica = nullptr;
    struct stream_replica *next = nullptr;

    HASH_ITER(hh, table->by_game_id, replica, next)
    {
        if (!update_replica(table, replica)) {
            close_replica(table, replica, (struct byte_span){});
        }
    }
}

void replica_table_clear(struct replica_table *table)
{
    while (table->by_game_id) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
        close_replica(table, table->by_game_id, (struct byte_span){});
    }
}
