#include "server/stream/game_lookup.h"

#include "common/base/hash_table.h"
#include "common/base/memory.h"
#include "common/base/string.h"
#include "proto/api/token.h"

static constexpr int64_t RESULT_TTL_NS = 250 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t LOOKUP_TIMEOUT_NS = 10 * NANOSECONDS_PER_SECOND;

struct game_lookup {
    char target[NAME_SIZE];
    struct lookup_table *table;
    struct cluster_query *query; /* null once it has finished */
    bool has_response, is_complete;
    /* The best game of the other servers. owner_id is empty if they have none. */
    char owner_id[ID_SIZE];
    struct game_metadata metadata;
    bool is_paused;
    int64_t created_at_ns, finished_at_ns;
    LIST_HEAD(, stream_client) clients;
    UT_hash_handle hh;
};

static const struct core_context *get_context(const struct lookup_table *table)
{
    return table->replicas.queries->context;
}

static struct game_list_entry get_remote_game(const struct game_lookup *lookup)
{
    return (struct game_list_entry){.metadata = lookup->owner_id[0] ? &lookup->metadata : nullptr,
                                    .is_paused = lookup->is_paused};
}

static bool has_id(struct game_list_entry game, const char *id)
{
    return game.metadata && strcmp(game.metadata->id, id) == 0;
}

/* As on one server, an id takes precedence over a name. */
static bool is_better_match(const char *target, struct game_list_entry candidate,
                            struct game_list_entry best)
{
    if (!candidate.metadata || has_id(best, target)) {
        return false;
    }
    return !best.metadata || has_id(candidate, target) ||
           compare_game_list_entries(candidate, best) < 0;
}

/* Returns true if it would be premature to report that there is no such game. A client takes that
 * for the end of the game that it was watching, which may yet be restored or adopted. */
static bool should_repeat_query(const struct game_lookup *lookup)
{
    const bool may_be_id = strlen(lookup->target) == ID_LENGTH && is_valid_game_id(lookup->target);

    if (!lookup->has_response && !lookup->table->replicas.local_games) {
        return true;
    }
    return may_be_id &&
           (!lookup->is_complete || core_context_is_in_failover(get_context(lookup->table)));
}

static bool should_switch_to_game(const struct spectator *spectator, struct game_list_entry game)
{
    return game.metadata && spectator_should_switch_game(spectator, game.metadata->is_bot) &&
           !has_id(game, spectator_group_get_game_id(spectator->group));
}

/* The client stays in the list if the query should be repeated. */
static void answer_client(struct game_lookup *lookup, struct stream_client *client)
{
    struct replica_table *replicas = &lookup->table->replicas;
    struct local_games *local_games = replicas->local_games;
    const bool is_watch = client->pending_lookup == LOOKUP_FOR_WATCH;
    const struct game_list_entry local_game =
        local_games ? local_games->select_game(local_games, lookup->target, client->own_game_id)
                    : (struct game_list_entry){};
    const bool is_remote = is_better_match(lookup->target, get_remote_game(lookup), local_game);
    const struct game_list_entry game = is_remote ? get_remote_game(lookup) : local_game;

    if (is_watch && !game.metadata && should_repeat_query(lookup)) {
        return;
    }
    stream_client_cancel_lookup(client);
    if (!is_watch && !should_switch_to_game(&client->spectator, game)) {
        return;
    }
    if (is_remote) {
        replica_table_attach_client(replicas, game.metadata->id, lookup->owner_id, client);
    } else if (game.metadata) {
        client->before_attach(client);
        local_games->add_spectator(local_games, game.metadata->id, &client->spectator);
    } else {
        client_output_send_game_not_found(&client->spectator.output, lookup->target);
    }
}

void game_lookup_write_response(struct buffer *response, struct game_list_entry game)
{
    if (game.metadata) {
        game_metadata_write(response, game.metadata);
        write_varint(response, game.is_paused);
    }
}

static bool on_query_response(void *user_data, const char *node_id, struct byte_span response)
{
    struct game_lookup *lookup = user_data;
    struct byte_reader reader = byte_reader_from_span(response);
    struct game_metadata metadata = {};

    game_metadata_read(&reader, &metadata);
    const struct game_list_entry game = {.metadata = &metadata,
                                         .is_paused = read_varint(&reader, 1)};

    lookup->has_response = true;
    if (byte_reader_is_finished(&reader) && is_valid_game_id(metadata.id) &&
        is_better_match(lookup->target, game, get_remote_game(lookup))) {
        STRING_COPY(lookup->owner_id, node_id);
        lookup->metadata = metadata;
        lookup->is_paused = game.is_paused;
    }
    return has_id(get_remote_game(lookup), lookup->target);
}

static void on_query_finished(void *user_data, bool is_complete)
{
    struct game_lookup *lookup = user_data;

    lookup->query = nullptr;
    lookup->is_complete = is_complete;
    lookup->finished_at_ns = get_context(lookup->table)->now.monotonic_ns;
    for (struct stream_client *client = LIST_FIRST(&lookup->clients), *next = nullptr; client;
         client = next) {
        next = LIST_NEXT(client, lookup_entry);
        answer_client(lookup, client);
    }
}

static void start_query(struct game_lookup *lookup)
{
    struct buffer arguments = {};

    write_string(&arguments, lookup->target);
    lookup->has_response = false;
    lookup->owner_id[0] = '\0';
    lookup->query =
        cluster_query_start(lookup->table->replicas.queries,
                            &(struct query_options){.type = QUERY_WATCH_TARGET,
                                                    .arguments = buffer_get_span(&arguments),
                                                    .timeout_ns = LOOKUP_QUERY_TIMEOUT_NS,
                                                    .user_data = lookup,
                                                    .on_response = on_query_response,
                                                    .on_finished = on_query_finished});
    buffer_free(&arguments);
}

static void add_client(struct lookup_table *table, struct stream_client *client, const char *target,
                       enum pending_lookup purpose)
{
    struct game_lookup *lookup = nullptr;

    HASH_FIND_STR(table->by_target, target, lookup);
    if (!lookup) {
        lookup = xcalloc(sizeof *lookup);
        lookup->table = table;
        lookup->created_at_ns = get_context(table)->now.monotonic_ns;
        STRING_COPY(lookup->target, target);
        HASH_ADD_STR(table->by_target, target, lookup);
        start_query(lookup);
    }
    stream_client_cancel_lookup(client);
    client->pending_lookup = purpose;
    LIST_INSERT_HEAD(&lookup->clients, client, lookup_entry);
    if (!lookup->query) {
        answer_client(lookup, client);
    }
}

void lookup_table_watch_game(struct lookup_table *table, struct stream_client *client,
                             const char *target, const char *own_game_id)
{
    if (replica_table_contains(&table->replicas, target)) {
        replica_table_attach_client(&table->replicas, target, "", client);
    } else {
        STRING_COPY(client->own_game_id, own_game_id);
        add_client(table, client, target, LOOKUP_FOR_WATCH);
    }
}

void lookup_table_switch_to_best_game(struct lookup_table *table, struct stream_client *client)
{
    client->own_game_id[0] = '\0';
    add_client(table, client, "", LOOKUP_FOR_NEXT_GAME);
}

/* Clients whose WATCH is unanswered are disconnected, as they would be by the owner's loss. */
static void remove_lookup(struct lookup_table *table, struct game_lookup *lookup)
{
    while (!LIST_EMPTY(&lookup->clients)) {
        struct stream_client *client = LIST_FIRST(&lookup->clients);
        const bool is_watch = client->pending_lookup == LOOKUP_FOR_WATCH;

        stream_client_cancel_lookup(client);
        if (is_watch) {
            client_output_close(&client->spectator.output);
        }
    }
    if (lookup->query) {
        cluster_query_cancel(lookup->query);
    }
    HASH_DEL(table->by_target, lookup);
    free(lookup);
}

void lookup_table_update(struct lookup_table *table)
{
    const int64_t now_ns = get_context(table)->now.monotonic_ns;
    struct game_lookup *lookup = nullptr;
    struct game_lookup *next = nullptr;

    HASH_ITER(hh, table->by_target, lookup, next)
    {
        if (lookup->query || now_ns - lookup->finished_at_ns <= RESULT_TTL_NS) {
            continue;
        }
        if (LIST_EMPTY(&lookup->clients) || now_ns - lookup->created_at_ns > LOOKUP_TIMEOUT_NS) {
            remove_lookup(table, lookup);
        } else {
            start_query(lookup);
        }
    }
    replica_table_update(&table->replicas);
}

void lookup_table_clear(struct lookup_table *table)
{
    while (table->by_target) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
        remove_lookup(table, table->by_target);
    }
    replica_table_clear(&table->replicas);
}
