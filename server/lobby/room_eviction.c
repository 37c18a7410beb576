#include "server/lobby/room_eviction.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/lobby/room_transfer.h"
#include "server/stream/owner_query.h"

static constexpr int64_t RESULT_DISPLAY_NS = 5 * NANOSECONDS_PER_SECOND;
static constexpr int64_t DUPLICATE_CHECK_TIMEOUT_NS = 30 * NANOSECONDS_PER_SECOND;
static constexpr int64_t TRANSFER_TIMEOUT_NS = NANOSECONDS_PER_SECOND;
/* It also covers an owner query that the successor answered just before the transfer arrived. */
static constexpr int64_t FORWARDING_DURATION_NS = 5 * TRANSFER_TIMEOUT_NS / 2;

/* Limits the burst of transfers and of reconnecting players. */
enum { MAX_EVICTIONS_PER_CALL = 16 };

static void disconnect_receivers(const struct room *room, enum receiver_type type)
{
    for (struct room_receiver *receiver;
         (receiver = room_stream_get_first_receiver(room->stream, type));) {
        room_detach_occupant(CONTAINER_OF(receiver, struct room_occupant, receiver));
        if (!receiver->relay) {
            client_output_close(receiver->output);
        }
    }
}

/* This may free the room. */
static void evict_room(struct room *room)
{
    room->is_evicted = true;
    if (room->runner) {
        match_runner_void_match(room->runner);
    }
    disconnect_receivers(room, RECEIVER_PLAYER);
    disconnect_receivers(room, RECEIVER_SPECTATOR);
    lobby_update_room(room);
}

void lobby_evict_all_rooms(struct lobby *lobby)
{
    for (struct room *room = lobby->rooms, *next = nullptr; room; room = next) {
        next = room->hh.next;
        evict_room(room);
    }
}

struct duplicate_check {
    struct lobby *lobby;
    char code[ROOM_CODE_SIZE];
};

/* If both servers evict their rooms, the players create a single one again. */
static void on_duplicate_check_finished(void *user_data, const struct owner_query_result *result)
{
    struct duplicate_check *check = user_data;
    struct room *room = result->failure == SEARCH_FAILURE_NONE
                            ? lobby_find_room(check->lobby, check->code)
                            : nullptr;

    if (room && !room->is_evicted) {
        core_context_log(check->lobby->services.matches.manager->context,
                         "a new room is closed, because server %s has one with the same code",
                         result->owner_id);
        evict_room(room);
    }
    free(check);
}

void lobby_evict_room_if_duplicate(struct lobby *lobby, const char *code,
                                   struct query_table *queries)
{
    struct duplicate_check *check = xcalloc(sizeof *check);

    check->lobby = lobby;
    STRING_COPY(check->code, code);
    owner_query_start(queries, QUERY_ROOM_OWNER, code, DUPLICATE_CHECK_TIMEOUT_NS,
                      on_duplicate_check_finished, check);
}

static void transfer_room(struct room *room, struct query_table *queries)
{
    const struct core_context *context = queries->context;
    struct buffer encoded = {};

    STRING_COPY(room->successor_id,
                worker_list_select_active_node(&context->workers, context->node_id));
    room->close_deadline_ns = room_get_time_ns(room) + FORWARDING_DURATION_NS;
    room_transfer_write(&encoded, room, room->successor_id);
    cluster_query_start(queries, &(struct query_options){.type = QUERY_ROOM_TRANSFER,
                                                         .arguments = buffer_get_span(&encoded),
                                                         .timeout_ns = TRANSFER_TIMEOUT_NS});
    buffer_free(&encoded);
    disconnect_receivers(room, RECEIVER_PLAYER);
    while (room->seat_count > 0) {
        room_remove_seat(room->seats[0], EXIT_LEFT);
    }
}

static bool can_evict_room(const struct room *room)
{
    return !room->is_evicted && !room->runner &&
           (!room->last_result_ns ||
            room_get_time_ns(room) - room->last_result_ns >= RESULT_DISPLAY_NS);
}

void lobby_drain_rooms(struct lobby *lobby, struct query_table *queries)
{
    unsigned eviction_count = 0;

    if (lobby->services.state == LOBBY_OPEN) {
        lobby->services.state = LOBBY_DRAINING;
    }
    for (struct room *room = lobby->rooms, *next = nullptr;
         room && eviction_count < MAX_EVICTIONS_PER_CALL; room = next) {
        next = room->hh.next;
        if (!can_evict_room(room)) {
            continue;
        }
        /* The database has a tournament's room, and a searching player starts a new search. */
        if (room->type != ROOM_RESERVED && !room->search_start_ns) {
            transfer_room(room, queries);
        }
        evict_room(room);
        eviction_count++;
    }
}
