#include "server/game/hosted_source.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/stream/game_lookup.h"
#include "server/stream/stream_publisher.h"

struct hosted_source {
    struct stream_source source;
    struct local_games local_games;
    struct core_context *context;
    struct game_registry *registry;
    struct lookup_table lookups;
};

static struct hosted_source *get_host(const struct stream_source *source)
{
    return CONTAINER_OF(source, struct hosted_source, source);
}

static struct game_registry *get_registry(const struct local_games *games)
{
    return CONTAINER_OF(games, struct hosted_source, local_games)->registry;
}

/* Returns null unless the game can be watched. */
static struct hosted_game *find_game(const struct game_registry *registry, const char *game_id)
{
    struct hosted_game *hosted = game_registry_find(registry, game_id);

    return hosted && hosted_game_can_be_watched(hosted) ? hosted : nullptr;
}

static struct game_list_entry select_game(struct game_registry *registry, const char *target,
                                          const char *excluded_game_id)
{
    const struct hosted_game *hosted = game_registry_select(registry, target, excluded_game_id);

    return hosted ? hosted_game_get_list_entry(hosted) : (struct game_list_entry){};
}

static struct game_list_entry select_local_game(struct local_games *games, const char *target,
                                                const char *excluded_game_id)
{
    return select_game(get_registry(games), target, excluded_game_id);
}

static bool has_local_game(struct local_games *games, const char *game_id)
{
    return find_game(get_registry(games), game_id);
}

static void add_local_spectator(struct local_games *games, const char *game_id,
                                struct spectator *spectator)
{
    game_broadcast_add_spectator(&game_registry_find(get_registry(games), game_id)->broadcast,
                                 spectator);
}

static void attach_client(struct hosted_game *hosted, struct stream_client *client)
{
    client->before_attach(client);
    game_broadcast_add_spectator(&hosted->broadcast, &client->spectator);
}

/* After the loss of the last worker, a lookup also waits for the adoption of its games. */
static void watch_game(struct stream_source *source, struct stream_client *client,
                       const char *target, const char *own_game_id)
{
    struct hosted_source *host = get_host(source);

    if ((core_context_has_peers(host->context) || core_context_is_in_failover(host->context)) &&
        !find_game(host->registry, target)) {
        lookup_table_watch_game(&host->lookups, client, target, own_game_id);
        return;
    }
    struct hosted_game *hosted = game_registry_select(host->registry, target, own_game_id);

    stream_client_cancel_lookup(client);
    if (hosted) {
        attach_client(hosted, client);
    } else {
        client_output_send_game_not_found(&client->spectator.output, target);
    }
}

static void switch_to_best_game(struct stream_source *source, struct stream_client *client)
{
    struct hosted_source *host = get_host(source);

    if (core_context_has_peers(host->context)) {
        lookup_table_switch_to_best_game(&host->lookups, client);
        return;
    }
    struct hosted_game *best = game_registry_select(host->registry, "", "");

    if (best && spectator_should_switch_game(&client->spectator,
                                             live_game_get_metadata(&best->game)->is_bot)) {
        attach_client(best, client);
    }
}

void hosted_source_respond_to_lookup(struct game_registry *registry, struct byte_reader *arguments,
                                     struct buffer *response)
{
    char target[NAME_SIZE] = "";

    read_string(arguments, target, sizeof target);
    if (!arguments->has_failed) {
        game_lookup_write_response(response, select_game(registry, target, ""));
    }
}

static void handle_subscribe(struct hosted_source *host, const struct cluster_message *request)
{
    struct hosted_game *hosted = find_game(host->registry, request->game_id);

    if (hosted) {
        game_broadcast_add_subscription(&hosted->broadcast, request);
    } else {
        stream_publish_end(host->context, request->game_id, (struct byte_span){});
    }
}

static void receive_cluster_message(struct stream_source *source,
                                    const struct cluster_message *message)
{
    if (message->type == CLUSTER_SUBSCRIBE) {
        handle_subscribe(get_host(source), message);
    } else {
        replica_table_handle_message(&get_host(source)->lookups.replicas, message);
    }
}

static void update_source(struct stream_source *source)
{
    lookup_table_update(&get_host(source)->lookups);
}

static bool needs_ticks(const struct stream_source *source)
{
    return lookup_table_needs_ticks(&get_host(source)->lookups);
}

static void free_source(struct stream_source *source)
{
    lookup_table_clear(&get_host(source)->lookups);
    free(get_host(source));
}

struct stream_source *hosted_source_new(struct spectator_queue *spectator_queue,
                                        struct query_table *queries, struct game_registry *registry,
                                        const char *server_id)
{
    static const struct stream_source_operations operations = {
        .watch = watch_game,
        .switch_to_best_game = switch_to_best_game,
        .receive_cluster_message = receive_cluster_message,
        .update = update_source,
        .needs_ticks = needs_ticks,
        .free = free_source,
    };
    struct hosted_source *host = xcalloc(sizeof *host);

    host->source.operations = &operations;
    STRING_COPY(host->source.server_id, server_id);
    host->local_games = (struct local_games){.select_game = select_local_game,
                                             .has_game = has_local_game,
                                             .add_spectator = add_local_spectator};
    host->context = queries->context;
    host->registry = registry;
    host->lookups.replicas = (struct replica_table){
        .queries = queries, .local_games = &host->local_games, .spectator_queue = spectator_queue};
    return &host->source;
}
