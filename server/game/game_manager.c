#include "server/game/game_manager.h"

#include "common/base/memory.h"
#include "proto/format/compress.h"
#include "server/game/server_bots.h"

enum { TICKS_PER_BEST_GAME_SEARCH = 15 };

static struct game_manager *get_manager(const struct hosted_game *hosted)
{
    return CONTAINER_OF(hosted->router, struct game_manager, router);
}

static void write_checkpoint(struct hosted_game *hosted, enum checkpoint_type type)
{
    live_game_queue_checkpoint(&hosted->game, type, &get_manager(hosted)->write_queue);
}

static struct byte_span get_compressed_assets(const struct game_manager *manager,
                                              const struct machine_driver *driver)
{
    size_t index = 0;

    for (const struct machine_driver *other = manager->drivers;
         other != driver && other->versus != driver; other = other->next) {
        index++;
    }
    return buffer_get_span(&manager->compressed_assets[index]);
}

/* hosted->game must be initialized. */
static void adopt_game(struct game_manager *manager, struct hosted_game *hosted)
{
    hosted->router = &manager->router;
    hosted->broadcast =
        (struct game_broadcast){.game = &hosted->game,
                                .services = &manager->broadcast_services,
                                .compressed_assets = get_compressed_assets(
                                    manager, game_recording_get_driver(hosted->game.recording))};
    manager->admission.game_count++;
}

static struct hosted_game *create_game(struct game_manager *manager,
                                       const struct live_game_options *options)
{
    struct hosted_game *hosted = xcalloc(sizeof *hosted);

    live_game_init(&hosted->game, options, game_router_on_event, manager->context->now);
    adopt_game(manager, hosted);
    return hosted;
}

void game_manager_free_game(struct hosted_game *hosted)
{
    struct game_manager *manager = get_manager(hosted);

    if (hosted->bot_slot) {
        bot_slot_release(hosted->bot_slot);
    }
    if (hosted->rate_limit_entry) {
        rate_limit_release(hosted->rate_limit_entry, LIMIT_GAMES, 1);
        rate_limit_entry_unref(hosted->rate_limit_entry);
    }
    game_broadcast_close(&hosted->broadcast, nullptr);
    scheduler_remove(&hosted->scheduler_entry);
    game_registry_remove(&manager->registry, hosted);
    timer_stop(&hosted->timer);
    admission_set_charge(&manager->admission, &hosted->charge, (struct load_charge){});
    manager->admission.game_count--;
    live_game_free(&hosted->game);
    free(hosted->restoration);
    free(hosted);
}

struct hosted_game *game_manager_admit_game(struct game_manager *manager,
                                            const struct play_request *request,
                                            const struct player_name *name,
                                            struct rate_limit_entry *rate_limit_entry,
                                            struct error *error)
{
    struct live_game_options options = {.name = *name,
                                        .token_digest = hash_secret(request->credentials.token),
                                        .is_bot = request->is_bot,
                                        .last_frame = request->last_frame};

    if (!game_config_parse(request->config, &options.config, error)) {
        return nullptr;
    }
    options.driver = ruleset_find_driver(manager->drivers, options.config.ruleset);
    if (!options.driver) {
        error_set(error, ERROR_UNSUPPORTED, "this server does not have the ROM set %s",
                  options.config.ruleset->rom_set);
        return nullptr;
    }
    const bool is_client_simulated = strcmp(request->driver_version, options.driver->version) == 0;
    options.simulation = is_client_simulated ? SIMULATION_CLIENT : SIMULATION_SERVER;
    const unsigned load = admission_compute_load(options.driver, is_client_simulated);
    if (!admission_check_limits(&manager->admission, load, error)) {
        return nullptr;
    }
    if (!rate_limit_acquire(rate_limit_entry, LIMIT_GAMES, 1, manager->context->now.monotonic_ns,
                            error)) {
        return nullptr;
    }
    struct hosted_game *hosted = create_game(manager, &options);
    hosted->rate_limit_entry = rate_limit_entry_ref(rate_limit_entry);
    admission_set_charge(&manager->admission, &hosted->charge,
                         (struct load_charge){LOAD_WAITING, load});
    return hosted;
}

void game_manager_request_start(struct hosted_game *hosted, struct queued_request *request)
{
    struct game_manager *manager = get_manager(hosted);

    start_queue_add(&manager->start_queue, request, &hosted->charge,
                    manager->context->now.monotonic_ns);
}

static struct live_game *start_bot_game(void *user_data, const struct live_game_options *options,
                                        struct bot_slot *slot)
{
    struct game_manager *manager = user_data;
    struct hosted_game *hosted = create_game(manager, options);

    hosted->bot_slot = slot;
    live_game_start(&hosted->game, manager->context->now.monotonic_ns);
    return &hosted->game;
}

struct live_game *game_manager_start_match_game(struct game_manager *manager,
                                                const struct live_game_options *options,
                                                struct game_owner *owner, int64_t start_ns)
{
    struct hosted_game *hosted = create_game(manager, options);

    hosted->owner = owner;
    live_game_queue_checkpoint(&hosted->game, CHECKPOINT_JOURNAL, &manager->write_queue);
    live_game_start(&hosted->game, start_ns);
    return &hosted->game;
}

static void log_unresumable_game(const struct core_context *context,
                                 const struct game_metadata *metadata)
{
    core_context_log(context,
                     "game %s of %s cannot be resumed with machine %s, and ends at frame %u",
                     metadata->id, metadata->name, metadata->driver_version, metadata->frame_count);
}

bool game_manager_restore_game(struct game_manager *manager,
                               const struct interrupted_game *interrupted)
{
    const struct core_context *context = manager->context;
    const struct game_metadata *metadata = &interrupted->metadata;
    struct game_recording *recording = game_recording_load(interrupted, manager->drivers);

    if (!recording) {
        log_unresumable_game(context, metadata);
        return false;
    }
    core_context_log(context, "game %s of %s waits for its player at frame %u", metadata->id,
                     metadata->name, metadata->frame_count);
    struct hosted_game *hosted = xcalloc(sizeof *hosted);
    live_game_restore(&hosted->game, recording, interrupted, game_router_on_event, context->now);
    adopt_game(manager, hosted);
    hosted->restoration = xcalloc(sizeof *hosted->restoration);
    *hosted->restoration = (struct restoration){.job.recording = recording,
                                                .hosted = hosted,
                                                .loaded_at_ns = context->now.monotonic_ns,
                                                .interrupted_at = metadata->ended_at};
    game_registry_update(&manager->registry, hosted);
    restore_queue_add(&manager->restore_queue, &hosted->restoration->job);
    return true;
}

void game_manager_rejoin_game(struct hosted_game *hosted, struct player_connection *player,
                              const struct rejoin_request *request)
{
    if (hosted->restoration) {
        hosted->restoration->rejoin = *request;
    } else {
        live_game_prepare_rejoin(&hosted->game, request,
                                 get_manager(hosted)->context->now.monotonic_ns);
    }
    game_broadcast_attach_player(&hosted->broadcast, player);
}

static void apply_intervention(struct hosted_game *hosted, enum game_intervention action)
{
    static const struct error token_revoked = {
        ERROR_PERMISSION_DENIED, "the server's operator has reset this name's tokens"};
    static const struct message game_removed = {
        .type = MESSAGE_ERROR,
        .error = {PROTOCOL_ERROR_NO_GAME,
                  {ERROR_NOT_FOUND, "the server's operator has removed this game"}}};
    const struct timestamp now = get_manager(hosted)->context->now;

    if (hosted->restoration && action != INTERVENTION_NONE) {
        /* A PENDING game cannot end yet. */
        hosted->restoration->deferred_intervention = action;
        restore_queue_prioritize(&get_manager(hosted)->restore_queue, &hosted->restoration->job);
    }
    if (action == INTERVENTION_TOKEN_REVOKED) {
        game_broadcast_detach_player(&hosted->broadcast, &token_revoked);
        live_game_revoke_token(&hosted->game, now);
    } else if (action == INTERVENTION_REMOVED) {
        game_broadcast_close(&hosted->broadcast, &game_removed);
        live_game_remove(&hosted->game, now);
    } else if (action == INTERVENTION_SUPERSEDED) {
        hosted->is_superseded = true;
        game_broadcast_disconnect(&hosted->broadcast);
        live_game_remove(&hosted->game, now);
    }
}

/* The time that the server took is not charged to the player. */
static void start_restored_game(struct hosted_game *hosted)
{
    const struct timestamp now = get_manager(hosted)->context->now;
    const struct restoration restoration = *hosted->restoration;
    struct player_connection *player = hosted->broadcast.player;

    game_broadcast_detach_player(&hosted->broadcast, nullptr);
    free(hosted->restoration);
    hosted->restoration = nullptr;
    game_recording_finish_resimulation(hosted->game.recording);
    live_game_start(&hosted->game, now.monotonic_ns);
    live_game_compensate_stall(&hosted->game, now.monotonic_ns - restoration.loaded_at_ns,
                               now.monotonic_ns);
    if (player) {
        game_manager_rejoin_game(hosted, player, &restoration.rejoin);
    }
    apply_intervention(hosted, restoration.deferred_intervention);
    live_game_end_if_finished(&hosted->game, now);
}

static void on_game_resimulated(struct restore_job *job, bool is_restored)
{
    const struct restoration *restoration = CONTAINER_OF(job, struct restoration, job);
    struct hosted_game *hosted = restoration->hosted;
    struct game_metadata *metadata = game_recording_get_metadata(job->recording);

    if (is_restored) {
        start_restored_game(hosted);
        return;
    }
    log_unresumable_game(get_manager(hosted)->context, metadata);
    metadata->ended_at = restoration->interrupted_at;
    live_game_queue_unresumable_result(&hosted->game, &get_manager(hosted)->write_queue);
}

static void announce_result(struct hosted_game *hosted, const struct checkpoint *result)
{
    const struct core_context *context = get_manager(hosted)->context;
    struct game_metadata *run = game_recording_get_metadata(hosted->game.recording);

    run->is_bot = result->metadata.is_bot;
    if (!hosted->game.is_server_bot) {
        core_context_log(context, "run %s of %s: %u points, %s, %s", run->id, run->name,
                         game_metadata_get_best_score(run), run->ruleset,
                         RANKING_STATUS_NAMES[run->ranking_status]);
    }
    if (result->original_id[0]) {
        core_context_log(context, "run %s repeats the opening of %s, and is listed as a bot's",
                         run->id, result->original_id);
    }
    game_broadcast_close(&hosted->broadcast,
                         &(struct message){.type = MESSAGE_RESULT, .result = *run});
}

/* A result is announced only here, after it has been committed. */
static void on_checkpoint_committed(void *user_data, const struct checkpoint *checkpoint)
{
    struct game_manager *manager = user_data;
    struct hosted_game *hosted = game_registry_find(&manager->registry, checkpoint->metadata.id);

    if (!hosted) {
        return;
    }
    if (strcmp(checkpoint->metadata.name, hosted->game.name.text) != 0) {
        const struct player_name name = player_name_from_string(checkpoint->metadata.name);
        live_game_rename(&hosted->game, &name);
        game_registry_update(&manager->registry, hosted);
        game_broadcast_send_name(&hosted->broadcast);
    }
    if (checkpoint->ban_notice) {
        game_broadcast_detach_player(&hosted->broadcast, checkpoint->ban_notice);
    }
    apply_intervention(hosted, checkpoint->intervention);
    if (checkpoint->type == CHECKPOINT_RESULT && !hosted->is_superseded) {
        announce_result(hosted, checkpoint);
    }
    if (checkpoint->type == CHECKPOINT_RESULT) {
        game_manager_free_game(hosted);
    }
}

/* Journal checkpoints do not reveal what a command has done to a game. */
static void on_moderation(void *user_data)
{
    struct game_manager *manager = user_data;

    for (struct hosted_game *hosted = manager->registry.by_id; hosted;
         hosted = game_registry_get_next(hosted)) {
        if (hosted_game_is_live(hosted)) {
            write_checkpoint(hosted, CHECKPOINT_STATUS_QUERY);
        }
    }
    if (manager->on_moderation) {
        manager->on_moderation(manager->user_data);
    }
}

struct game_manager *game_manager_new(const struct builtin_driver *builtin_driver,
                                      struct spectator_queue *spectator_queue,
                                      struct scheduler *scheduler, unsigned bot_count)
{
    struct game_manager *manager = xcalloc(sizeof *manager);
    struct buffer *assets = manager->compressed_assets;

    manager->context = spectator_queue->context;
    manager->broadcast_services =
        (struct broadcast_services){.spectator_queue = spectator_queue,
                                    .write_queue = &manager->write_queue,
                                    .on_receivers_changed = game_router_on_receivers_changed};
    manager->scheduler = scheduler;
    manager->drivers = &builtin_driver->base;
    manager->bots =
        server_bots_new(manager->context, builtin_driver, bot_count, start_bot_game, manager);
    manager->bot_count = bot_count;
    manager->clock.context = manager->context;
    manager->clock.admission = &manager->admission;
    manager->clock.write_queue = &manager->write_queue;
    manager->router = (struct game_router){&manager->registry, &manager->admission, scheduler,
                                           &manager->restore_queue, &manager->clock};
    admission_init(&manager->admission);
    start_queue_init(&manager->start_queue, &manager->admission, &manager->write_queue);
    restore_queue_init(&manager->restore_queue, manager->context, on_game_resimulated);
    write_queue_init(
        &manager->write_queue, manager->context,
        (struct write_queue_listener){manager, on_checkpoint_committed, on_moderation});
    for (const struct machine_driver *driver = manager->drivers; driver; driver = driver->next) {
        compress_assets(assets++, &driver->assets);
    }
    return manager;
}

void game_manager_free(struct game_manager *manager)
{
    start_queue_clear(&manager->start_queue);
    write_queue_free(&manager->write_queue);
    for (struct hosted_game *hosted = manager->registry.by_id, *next = nullptr; hosted;
         hosted = next) {
        next = game_registry_get_next(hosted);
        game_manager_free_game(hosted);
    }
    server_bots_free(manager->bots);
    for (size_t i = 0; i < MAX_DRIVERS; i++) {
        buffer_free(&manager->compressed_assets[i]);
    }
    free(manager);
}

static void begin_frame(struct game_manager *manager)
{
    if (manager->scheduler->tick_count % TICKS_PER_BEST_GAME_SEARCH == 0) {
        game_registry_invalidate_cache(&manager->registry);
    }
    server_bots_update(manager->bots, write_queue_is_healthy(&manager->write_queue));
    admission_record_frame(&manager->admission);
    write_queue_set_pacing(&manager->write_queue, admission_is_busy(&manager->admission)
                                                      ? COMMIT_PACING_BUSY
                                                      : COMMIT_PACING_NORMAL);
    start_queue_update(&manager->start_queue, manager->context->now.monotonic_ns);
    restore_queue_run(&manager->restore_queue);
    game_tick_run_timers(&manager->clock);
}

void game_manager_run_slot(struct game_manager *manager, bool begins_frame)
{
    if (begins_frame) {
        begin_frame(manager);
    }
    game_tick_run_slot(manager->scheduler, manager->context->now);
}

bool game_manager_needs_ticks(const struct game_manager *manager)
{
    return manager->admission.game_count > 0 || manager->bot_count > 0 ||
           write_queue_is_retrying(&manager->write_queue);
}

void game_manager_compensate_stall(struct game_manager *manager, int64_t stall_ns)
{
    for (struct hosted_game *hosted = manager->registry.by_id; hosted;
         hosted = game_registry_get_next(hosted)) {
        live_game_compensate_stall(&hosted->game, stall_ns, manager->context->now.monotonic_ns);
    }
}

bool game_manager_can_move_games(const struct game_manager *manager)
{
    for (const struct hosted_game *hosted = manager->registry.by_id; hosted;
         hosted = game_registry_get_next(hosted)) {
        if (!live_game_can_move(&hosted->game)) {
            return false;
        }
    }
    /* The others are waiting to start. */
    return HASH_COUNT(manager->registry.by_id) == manager->admission.game_count;
}

void game_manager_shut_down(struct game_manager *manager)
{
    start_queue_clear(&manager->start_queue);
    restore_queue_stop(&manager->restore_queue);
    for (struct hosted_game *hosted = manager->registry.by_id; hosted;
         hosted = game_registry_get_next(hosted)) {
        if (hosted->bot_slot) {
            live_game_end(&hosted->game, manager->context->now);
        } else if (live_game_is_active(&hosted->game) &&
                   game_recording_needs_journal(hosted->game.recording, 1)) {
            write_checkpoint(hosted, CHECKPOINT_JOURNAL);
        }
    }
    write_queue_set_pacing(&manager->write_queue, COMMIT_PACING_NONE);
}
