#include "server/lobby/room_replica.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/stream/remote_subscription.h"

#include <stdlib.h>
#include <string.h>

enum replica_state {
    REPLICA_REQUESTED, /* it has no stream yet */
    REPLICA_LIVE,
    REPLICA_STALE,   /* an update was lost, so it waits for a snapshot */
    REPLICA_MISSING, /* no server has the room, which its players may recreate */
    REPLICA_CLOSED,
};

/* For how long a replica may stay in a state. */
static constexpr int64_t STATE_TIMEOUTS_NS[] = {
    [REPLICA_REQUESTED] = 10 * NANOSECONDS_PER_SECOND,
    [REPLICA_LIVE] = INT64_MAX,
    [REPLICA_STALE] = 600 * NANOSECONDS_PER_SECOND,
    [REPLICA_MISSING] = 30 * NANOSECONDS_PER_SECOND,
    [REPLICA_CLOSED] = 0,
};

struct room_replica {
    char code[ROOM_CODE_SIZE];
    struct room_replicas *replicas;
    struct remote_subscription subscription;
    enum replica_state state;
    struct room_stream *stream; /* empty in REPLICA_REQUESTED */
    char stream_id[ID_SIZE];
    uint32_t sequence; /* of the last update applied */
    bool is_listed;
    LIST_HEAD(, replica_spectator) waiting_spectators; /* each has been charged a guess */
    int64_t state_changed_ns, last_watched_ns;
    UT_hash_handle hh;
};

static int64_t get_time_ns(const struct room_replicas *replicas)
{
    return replicas->queries->context->now.monotonic_ns;
}

static struct room_replica *find_replica(const struct room_replicas *replicas, const char *code)
{
    struct room_replica *replica = nullptr;

    HASH_FIND_STR(replicas->by_code, code, replica);
    return replica;
}

static void set_state(struct room_replica *replica, enum replica_state state)
{
    if (replica->state != state) {
        replica->state = state;
        replica->state_changed_ns = get_time_ns(replica->replicas);
    }
}

void replica_spectator_cancel_request(struct replica_spectator *spectator)
{
    if (spectator->requested_replica) {
        spectator->requested_replica->replicas->waiting_count--;
        spectator->requested_replica = nullptr;
        LIST_REMOVE(spectator, waiting_entry);
    }
}

static void detach_spectator(struct replica_spectator *spectator)
{
    struct room_replica *replica = spectator->replica;

    if (replica) {
        room_stream_remove_receiver(replica->stream, &spectator->receiver);
        replica->replicas->spectator_count--;
        spectator->replica = nullptr;
        spectator->detached_at_ns = get_time_ns(replica->replicas);
    }
}

static void dismiss_spectator(struct replica_spectator *spectator, enum exit_reason reason)
{
    detach_spectator(spectator);
    room_receiver_send(&spectator->receiver,
                       &(struct room_message){.type = MESSAGE_ROOM_EXITED, .exit_reason = reason});
}

/* The next flush sends the snapshot. */
static void attach_spectator(struct room_replica *replica, struct replica_spectator *spectator)
{
    spectator->replica = replica;
    replica->replicas->spectator_count++;
    room_stream_add_receiver(replica->stream, &spectator->receiver, RECEIVER_SPECTATOR);
    room_receiver_send(&spectator->receiver, &(struct room_message){.type = MESSAGE_ROOM_ENTERED});
}

static void enter_room(struct room_replica *replica, struct replica_spectator *spectator)
{
    replica_spectator_disconnect(spectator);
    spectator->before_enter(spectator);
    attach_spectator(replica, spectator);
    room_stream_flush_receiver(replica->stream, &spectator->receiver);
}

/* Returns null if the stream has no spectators. */
static struct replica_spectator *get_first_spectator(const struct room_stream *stream)
{
    struct room_receiver *receiver = room_stream_get_first_receiver(stream, RECEIVER_SPECTATOR);

    return receiver ? CONTAINER_OF(receiver, struct replica_spectator, receiver) : nullptr;
}

static void refund_guess(const struct replica_spectator *spectator)
{
    rate_limit_release(spectator->rate_limit_entry, LIMIT_CODE_GUESSES, 1);
}

static struct room_replica *add_replica(struct room_replicas *replicas, const char *code)
{
    const struct core_context *context = replicas->queries->context;
    struct room_replica *replica = xcalloc(sizeof *replica);

    STRING_COPY(replica->code, code);
    replica->replicas = replicas;
    replica->stream = room_stream_new(context);
    replica->state_changed_ns = replica->last_watched_ns = get_time_ns(replicas);
    HASH_ADD_STR(replicas->by_code, code, replica);
    remote_subscription_open(&replica->subscription, replicas->queries, STREAM_ROOM, replica->code,
                             "");
    return replica;
}

/* Spectators that still wait are disconnected, as they would be by the owner's loss. */
static void close_replica(struct room_replicas *replicas, struct room_replica *replica)
{
    for (struct replica_spectator *waiting; (waiting = LIST_FIRST(&replica->waiting_spectators));) {
        replica_spectator_cancel_request(waiting);
        refund_guess(waiting);
        client_output_close(waiting->receiver.output);
    }
    for (struct replica_spectator *spectator; (spectator = get_first_spectator(replica->stream));) {
        room_stream_flush_receiver(replica->stream, &spectator->receiver);
        dismiss_spectator(spectator, EXIT_CLOSED);
    }
    remote_subscription_close(&replica->subscription);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
    HASH_DEL(replicas->by_code, replica);
    room_stream_free(replica->stream);
    free(replica);
}

/* As on the owner, a wrong code costs one guess, and past the limit a right one fails too.
 * The guess is charged in advance, or a request that is cancelled would be a free one. */
bool room_replicas_watch_room(struct room_replicas *replicas, struct replica_spectator *spectator,
                              const char *typed_code, struct entry_error *error)
{
    char code[ROOM_CODE_SIZE];

    error->code = PROTOCOL_ERROR_REJECTED;
    if (!room_code_parse(typed_code, code, &error->reason)) {
        return false;
    }
    if (replicas->spectator_count + replicas->waiting_count >= MAX_EDGE_ROOM_SPECTATORS) {
        return FAIL(&error->reason, ERROR_UNAVAILABLE,
                    "the server is full, with %d spectators in rooms", MAX_EDGE_ROOM_SPECTATORS);
    }
    struct room_replica *replica = find_replica(replicas, code);
    const bool is_known =
        replica && (replica->state == REPLICA_LIVE || replica->state == REPLICA_STALE);

    if (is_known && replica->is_listed) {
        enter_room(replica, spectator);
        return true;
    }
    if (!rate_limit_acquire(spectator->rate_limit_entry, LIMIT_CODE_GUESSES, 1,
                            get_time_ns(replicas), &error->reason)) {
        return false;
    }
    if (is_known) {
        refund_guess(spectator);
        enter_room(replica, spectator);
        return true;
    }
    replica_spectator_cancel_request(spectator);
    spectator->requested_replica = replica ? replica : add_replica(replicas, code);
    LIST_INSERT_HEAD(&spectator->requested_replica->waiting_spectators, spectator, waiting_entry);
    replicas->waiting_count++;
    return true;
}

/* Returns the replica's next state. */
static enum replica_state apply_messages(struct room_replica *replica, struct byte_span messages)
{
    struct room_message message;

    for (struct byte_reader reader = byte_reader_from_span(messages); reader.remaining_size > 0;) {
        if (!room_message_read(read_blob(&reader), &message, &(struct error){})) {
            return REPLICA_STALE;
        }
        if (message.type == MESSAGE_ROOM_EXITED) {
            return REPLICA_CLOSED;
        }
        if (!room_stream_apply_message(replica->stream, &message)) {
            return REPLICA_STALE;
        }
        if (message.type == MESSAGE_ROOM_STATE) {
            replica->is_listed = message.room.settings.is_listed;
        }
    }
    return REPLICA_LIVE;
}

/* The spectators enter the room again, as they would after reconnecting to the owner. */
static void restart_stream(struct room_replica *replica, const char *stream_id)
{
    struct room_stream *previous_stream = replica->stream;

    STRING_COPY(replica->stream_id, stream_id);
    replica->stream = room_stream_new(replica->replicas->queries->context);
    for (struct replica_spectator *spectator; (spectator = get_first_spectator(previous_stream));) {
        room_stream_remove_receiver(previous_stream, &spectator->receiver);
        replica->replicas->spectator_count--;
        attach_spectator(replica, spectator);
    }
    room_stream_free(previous_stream);
}

static void handle_snapshot(struct room_replica *replica, const struct room_update *snapshot)
{
    if (strcmp(snapshot->stream_id, replica->stream_id) != 0) {
        restart_stream(replica, snapshot->stream_id);
    } else if (replica->state == REPLICA_LIVE && snapshot->sequence == replica->sequence) {
        return;
    }
    replica->sequence = snapshot->sequence;
    set_state(replica, apply_messages(replica, snapshot->messages));
    for (struct replica_spectator *waiting; (waiting = LIST_FIRST(&replica->waiting_spectators));) {
        refund_guess(waiting);
        enter_room(replica, waiting);
    }
}

static void handle_update(struct room_replica *replica, const struct room_update *update)
{
    if (replica->state != REPLICA_LIVE) {
        return;
    }
    if (strcmp(update->stream_id, replica->stream_id) != 0 ||
        update->sequence != replica->sequence + 1) {
        set_state(replica, REPLICA_STALE);
        return;
    }
    replica->sequence = update->sequence;
    set_state(replica, apply_messages(replica, update->messages));
}

void room_replicas_handle_message(struct room_replicas *replicas,
                                  const struct cluster_message *message)
{
    struct room_replica *replica = find_replica(replicas, message->room_code);

    if (!replica) {
        return;
    }
    if (message->type == CLUSTER_ROOM_NOT_FOUND) {
        remote_subscription_clear_owner(&replica->subscription, message->sender_id);
        return;
    }
    if (!remote_subscription_accept_sender(&replica->subscription, message->sender_id)) {
        return;
    }
    if (message->type == CLUSTER_ROOM_SNAPSHOT) {
        handle_snapshot(replica, &message->room_update);
    } else {
        handle_update(replica, &message->room_update);
    }
    if (replica->state == REPLICA_CLOSED) {
        close_replica(replicas, replica);
    }
}

/* Partial results answer a new spectator, but do not end the room for those who are in it. An edge
 * that no server has answered has no result. */
static void handle_search_failure(struct room_replica *replica, enum search_failure failure)
{
    struct entry_error error;

    if (failure == SEARCH_FAILURE_NO_RESPONSE && !replica->replicas->lobby) {
        return;
    }
    room_entry_refuse_unknown_code(replica->code, &error);
    for (struct replica_spectator *waiting; (waiting = LIST_FIRST(&replica->waiting_spectators));) {
        replica_spectator_cancel_request(waiting);
        client_output_send_error(waiting->receiver.output, error.code, &error.reason);
    }
    if (!get_first_spectator(replica->stream)) {
        set_state(replica, REPLICA_CLOSED);
    } else if (failure == SEARCH_FAILURE_NOT_FOUND) {
        set_state(replica, REPLICA_MISSING);
    }
}

/* They have been admitted already, so the room's limits do not apply. */
static void move_spectators(struct room_replica *replica, struct room *room)
{
    for (struct replica_spectator *waiting; (waiting = LIST_FIRST(&replica->waiting_spectators));) {
        refund_guess(waiting);
        replica_spectator_disconnect(waiting);
        waiting->before_enter(waiting);
        room_attach_occupant(room, waiting->occupant, nullptr);
    }
    for (struct replica_spectator *spectator; (spectator = get_first_spectator(replica->stream));) {
        detach_spectator(spectator);
        room_attach_occupant(room, spectator->occupant, nullptr);
    }
    lobby_update_room(room);
}

/* Returns false once the replica is no longer needed, or its room is gone. */
[[nodiscard]] static bool update_replica(struct room_replica *replica)
{
    const struct core_context *context = replica->replicas->queries->context;
    const int64_t now_ns = context->now.monotonic_ns;
    const struct lobby *lobby = replica->replicas->lobby;
    struct room *local_room = lobby ? lobby_find_room(lobby, replica->code) : nullptr;

    if (local_room && !local_room->is_evicted) {
        move_spectators(replica, local_room);
        return false;
    }
    if (get_first_spectator(replica->stream) || !LIST_EMPTY(&replica->waiting_spectators)) {
        replica->last_watched_ns = now_ns;
    }
    if (now_ns - replica->last_watched_ns > UNWATCHED_TTL_NS ||
        now_ns - replica->state_changed_ns > STATE_TIMEOUTS_NS[replica->state]) {
        return false;
    }
    if (replica->state == REPLICA_LIVE &&
        remote_subscription_is_interrupted(&replica->subscription)) {
        set_state(replica, REPLICA_STALE);
    }
    const enum search_failure failure = remote_subscription_update(
        &replica->subscription, room_stream_get_receiver_count(replica->stream, RECEIVER_SPECTATOR),
        replica->state != REPLICA_LIVE);

    if (failure != SEARCH_FAILURE_NONE) {
        handle_search_failure(replica, failure);
    }
    room_stream_flush_spectators(replica->stream);
    return replica->state != REPLICA_CLOSED;
}

void room_replicas_update(struct room_replicas *replicas)
{
    struct room_replica *replica = nullptr;
    struct room_replica *next = nullptr;

    HASH_ITER(hh, replicas->by_code, replica, next)
    {
        if (!update_replica(replica)) {
            close_replica(replicas, replica);
        }
    }
}

void room_replicas_clear(struct room_replicas *replicas)
{
    while (replicas->by_code) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
        close_replica(replicas, replicas->by_code);
    }
}

void replica_spectator_disconnect(struct replica_spectator *spectator)
{
    replica_spectator_cancel_request(spectator);
    detach_spectator(spectator);
}

void replica_spectator_leave_room(struct replica_spectator *spectator)
{
    replica_spectator_cancel_request(spectator);
    if (spectator->replica) {
        dismiss_spectator(spectator, EXIT_LEFT);
    }
}

/* Messages from outside a room are ignored, since they may have crossed its end. */
void replica_spectator_receive_message(struct replica_spectator *spectator,
                                       const struct room_message *message)
{
    static const struct error refusal = {ERROR_PERMISSION_DENIED, "a spectator can only watch"};

    if (message->type == MESSAGE_ROOM_LEAVE) {
        replica_spectator_leave_room(spectator);
    } else if (spectator->replica && message->type == MESSAGE_CLOCK_REQUEST) {
        room_stream_send_clock(spectator->replica->stream, &spectator->receiver,
                               message->clock.request_id);
    } else if (spectator->replica) {
        client_output_send_error(spectator->receiver.output, PROTOCOL_ERROR_REJECTED, &refusal);
    }
}
