#include "server/stream/spectator_group.h"

#include "common/base/memory.h"
#include "common/base/string.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A send costs about the same whatever its size, so each one carries several frames. */
    FRAMES_PER_BATCH = 6,
    SPECTATORS_PER_FLUSH = 32,
};

/* A longer wait for a batch means that the server has too many spectators. */
static constexpr int64_t MAX_BATCH_DELAY_NS = 400 * NANOSECONDS_PER_MILLISECOND;
/* Automatic spectating stays with a game through a shorter pause. */
static constexpr int64_t MIN_PAUSE_TO_SWITCH_NS = 5 * NANOSECONDS_PER_SECOND;

struct spectator_group {
    struct spectator_queue *queue;
    enum { GROUP_LIVE, GROUP_GAME_ENDED, GROUP_CLOSED } state;
    struct game_metadata metadata; /* frame_count is 0 until the first snapshot */
    uint32_t epoch;
    struct live_game_status status;
    int64_t pause_changed_ns;
    struct buffer compressed_assets, frame_data;
    /* The previous chunk, for spectators that were last served before its end. */
    struct buffer previous_frame_data;
    uint32_t previous_last_frame;
    struct buffer final_message;

    uint32_t stream_generation; /* incremented when spectators need GAME again */
    uint32_t status_generation; /* incremented when they must not wait for their next batch */
    TAILQ_HEAD(, spectator) spectators; /* in the order in which they become due */
    unsigned spectator_count;
    int64_t pending_since_ns; /* 0 while it is not in the queue */
    TAILQ_ENTRY(spectator_group) list_entry;
};

static int64_t get_time_ns(const struct spectator_group *group)
{
    return group->queue->context->now.monotonic_ns;
}

void spectator_queue_init(struct spectator_queue *queue, struct core_context *context)
{
    *queue = (struct spectator_queue){.context = context};
    TAILQ_INIT(&queue->pending_groups);
}

struct spectator_group *spectator_group_new(struct spectator_queue *queue, const char *game_id)
{
    struct spectator_group *group = xcalloc(sizeof *group);

    group->queue = queue;
    STRING_COPY(group->metadata.id, game_id);
    TAILQ_INIT(&group->spectators);
    return group;
}

static void free_group(struct spectator_group *group)
{
    buffer_free(&group->compressed_assets);
    buffer_free(&group->frame_data);
    buffer_free(&group->previous_frame_data);
    buffer_free(&group->final_message);
    free(group);
}

void spectator_group_disconnect(struct spectator_group *group)
{
    for (struct spectator *spectator; (spectator = TAILQ_FIRST(&group->spectators));) {
        spectator_leave_group(spectator);
        client_output_close(&spectator->output);
    }
}

struct spectator *spectator_group_get_first(const struct spectator_group *group)
{
    return TAILQ_FIRST(&group->spectators);
}

bool spectator_group_has_snapshot(const struct spectator_group *group)
{
    return group->metadata.frame_count > 0;
}

unsigned spectator_group_get_size(const struct spectator_group *group)
{
    return group->spectator_count;
}

const char *spectator_group_get_game_id(const struct spectator_group *group)
{
    return group->metadata.id;
}

static bool has_pending_work(const struct spectator_group *group)
{
    const struct spectator *first = TAILQ_FIRST(&group->spectators);

    if (group->state == GROUP_CLOSED) {
        return true;
    }
    return first && group->metadata.frame_count > 0 &&
           (first->status_generation != group->status_generation ||
            first->next_batch_frame <= group->metadata.frame_count);
}

static void enqueue_if_due(struct spectator_group *group)
{
    if (!group->pending_since_ns && has_pending_work(group)) {
        group->pending_since_ns = get_time_ns(group);
        TAILQ_INSERT_TAIL(&group->queue->pending_groups, group, list_entry);
    }
}

static void set_status(struct spectator_group *group, struct live_game_status status)
{
    if (status.is_paused != group->status.is_paused) {
        group->pause_changed_ns = get_time_ns(group);
    }
    if (get_player_state(&status) != get_player_state(&group->status)) {
        group->status_generation++;
    }
    group->status = status;
    enqueue_if_due(group);
}

static void schedule_game_message(struct spectator_group *group)
{
    group->stream_generation++;
    group->status_generation++;
}

static void start_stream(struct spectator_group *group, const struct stream_update *snapshot)
{
    group->epoch = snapshot->epoch;
    group->compressed_assets.size = group->frame_data.size = 0;
    group->previous_last_frame = 0;
    write_bytes(&group->compressed_assets, snapshot->compressed_assets);
    schedule_game_message(group);
}

static void start_chunk(struct spectator_group *group)
{
    const struct buffer reused = group->previous_frame_data;

    group->previous_frame_data = group->frame_data;
    group->previous_last_frame = group->metadata.frame_count;
    group->frame_data = reused;
    group->frame_data.size = 0;
}

bool spectator_group_apply_update(struct spectator_group *group, const struct stream_update *update)
{
    const struct game_metadata *metadata = &update->metadata;
    const uint32_t frame_count = group->metadata.frame_count;
    const bool is_new_stream = frame_count == 0 || update->epoch != group->epoch;
    const bool is_same_chunk = !is_new_stream && chunk_index_from_frame(metadata->frame_count) ==
                                                     chunk_index_from_frame(frame_count);

    if (update->frame_data_offset > (is_same_chunk ? group->frame_data.size : 0)) {
        return false;
    }
    if (is_new_stream ? update->compressed_assets.size == 0 : metadata->frame_count < frame_count) {
        return false;
    }
    if (is_new_stream) {
        start_stream(group, update);
    } else if (!is_same_chunk) {
        start_chunk(group);
    }
    struct byte_reader new_data = byte_reader_from_span(update->frame_data);
    read_bytes(&new_data, group->frame_data.size - update->frame_data_offset);
    write_bytes(&group->frame_data, read_rest(&new_data));

    /* Only GAME carries the name. Its epoch is unchanged, so spectators keep their frames. */
    if (!is_new_stream && strcmp(metadata->name, group->metadata.name) != 0) {
        schedule_game_message(group);
    }
    if (metadata->ended_at && group->state == GROUP_LIVE) {
        group->status_generation++;
    }
    group->state = metadata->ended_at ? GROUP_GAME_ENDED : GROUP_LIVE;
    group->metadata = *metadata;
    group->metadata.ended_at = 0; /* only RESULT announces the end, once it is stored */
    set_status(group, update->status);
    return true;
}

void spectator_group_mark_paused(struct spectator_group *group)
{
    struct live_game_status status = group->status;

    status.is_paused = true;
    set_status(group, status);
}

void spectator_group_close(struct spectator_group *group, struct byte_span final_message)
{
    write_bytes(&group->final_message, final_message);
    group->state = GROUP_CLOSED;
    group->status_generation++;
    enqueue_if_due(group);
}

void spectator_leave_group(struct spectator *spectator)
{
    struct spectator_group *group = spectator->group;

    if (group) {
        TAILQ_REMOVE(&group->spectators, spectator, list_entry);
        group->spectator_count--;
        group->queue->spectator_count--;
        spectator->group = nullptr;
        spectator->last_served_ns = get_time_ns(group);
    }
}

bool spectator_should_switch_game(const struct spectator *spectator, bool is_best_game_by_bot)
{
    const struct spectator_group *group = spectator->group;

    if (!group || group->state != GROUP_LIVE) {
        return false;
    }
    return (group->metadata.is_bot && !is_best_game_by_bot) ||
           (group->status.is_paused &&
            get_time_ns(group) - group->pause_changed_ns > MIN_PAUSE_TO_SWITCH_NS);
}

static void sync_spectator(const struct spectator_group *group, struct spectator *spectator)
{
    struct client_output *output = &spectator->output;
    const bool needs_game = spectator->stream_generation != group->stream_generation;

    if (needs_game) {
        client_output_send(output,
                           &(struct message){.type = MESSAGE_GAME,
                                             .game = {group->metadata, false, group->epoch,
                                                      buffer_get_span(&group->compressed_assets)}});
        output->cursor = (struct stream_cursor){};
    } else if (output->cursor.next_frame <= group->previous_last_frame &&
               chunk_index_from_frame(output->cursor.next_frame) ==
                   chunk_index_from_frame(group->previous_last_frame)) {
        client_output_send_frames(output, buffer_get_span(&group->previous_frame_data),
                                  group->previous_last_frame);
    }
    client_output_send_frames(output, buffer_get_span(&group->frame_data),
                              group->metadata.frame_count);
    if (needs_game || spectator->player_state != get_player_state(&group->status)) {
        struct message message = {.type = MESSAGE_STATE, .status = group->status};
        message.status.spectator_count =
            (uint32_t)max_i64(group->status.spectator_count, group->spectator_count);
        client_output_send(output, &message);
    }
    spectator->stream_generation = group->stream_generation;
    spectator->player_state = get_player_state(&group->status);
}

static void end_spectator_stream(const struct spectator_group *group, struct spectator *spectator)
{
    const struct client_output *output = &spectator->output;

    if (group->metadata.frame_count > 0 && group->final_message.size > 0) {
        sync_spectator(group, spectator);
        output->context->callbacks.send(output->connection, buffer_get_span(&group->final_message));
    } else {
        client_output_send_game_not_found(output, group->metadata.id);
    }
    spectator_leave_group(spectator);
}

/* A spectator whose socket is full is skipped, unless the status has changed. */
static void serve_spectator(struct spectator_group *group, struct spectator *spectator)
{
    struct spectator_queue *queue = group->queue;
    const int64_t now_ns = get_time_ns(group);

    if (spectator->status_generation != group->status_generation ||
        client_output_is_writable(&spectator->output)) {
        sync_spectator(group, spectator);
    }
    if (core_context_get_elapsed_ns(queue->context,
                                    max_i64(spectator->last_served_ns, group->pending_since_ns)) >
        MAX_BATCH_DELAY_NS) {
        queue->overloaded_until_ns = now_ns + NANOSECONDS_PER_SECOND;
    }
    spectator->last_served_ns = now_ns;
    spectator->status_generation = group->status_generation;
    spectator->next_batch_frame = group->metadata.frame_count + FRAMES_PER_BATCH;
    TAILQ_REMOVE(&group->spectators, spectator, list_entry);
    TAILQ_INSERT_TAIL(&group->spectators, spectator, list_entry);
}

void spectator_group_add(struct spectator_group *group, struct spectator *spectator)
{
    *spectator = (struct spectator){
        .output = spectator->output, .group = group, .last_served_ns = get_time_ns(group)};
    TAILQ_INSERT_TAIL(&group->spectators, spectator, list_entry);
    group->spectator_count++;
    group->queue->spectator_count++;
    if (group->metadata.frame_count > 0) {
        serve_spectator(group, spectator);
    }
}

/* A large group does not fit in the cache. Each send takes long enough to prefetch one more level
 * of pointers for each of the next three spectators. */
static void prefetch_next_spectators(const struct spectator *current)
{
    const struct spectator *first = TAILQ_NEXT(current, list_entry);
    const struct spectator *second = first ? TAILQ_NEXT(first, list_entry) : nullptr;
    const struct spectator *third = second ? TAILQ_NEXT(second, list_entry) : nullptr;

    if (third) {
        prefetch(third, sizeof *third);
        prefetch(second->output.connection, 1);
        client_output_prefetch(&first->output);
    }
}

bool spectator_queue_flush(struct spectator_queue *queue)
{
    struct spectator_group *group = TAILQ_FIRST(&queue->pending_groups);

    if (!group) {
        return false;
    }
    for (int i = 0;
         i < SPECTATORS_PER_FLUSH && group->spectator_count > 0 && has_pending_work(group); i++) {
        struct spectator *spectator = TAILQ_FIRST(&group->spectators);
        prefetch_next_spectators(spectator);
        if (group->state == GROUP_CLOSED) {
            end_spectator_stream(group, spectator);
        } else {
            serve_spectator(group, spectator);
        }
    }
    TAILQ_REMOVE(&queue->pending_groups, group, list_entry);
    if (group->state == GROUP_CLOSED && group->spectator_count == 0) {
        free_group(group);
    } else if (has_pending_work(group)) {
        TAILQ_INSERT_TAIL(&queue->pending_groups, group, list_entry);
    } else {
        group->pending_since_ns = 0;
    }
    return !TAILQ_EMPTY(&queue->pending_groups);
}
