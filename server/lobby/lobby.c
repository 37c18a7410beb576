#include "server/lobby/lobby.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/lobby/match_start.h"
#include "server/lobby/room_commands.h"

#include <stdlib.h>

enum { RANDOM_CODE_LENGTH = 6, ROOM_TICK_LOAD = 100 };

/* Timeouts, the spectator count and players whose sockets were full wait for the next update. */
static constexpr int64_t UPDATE_INTERVAL_NS = 500 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t IDLE_ROOM_TIMEOUT_NS = 7200 * NANOSECONDS_PER_SECOND;

static struct lobby *get_lobby(const struct room *room)
{
    return CONTAINER_OF(room->services, struct lobby, services);
}

struct lobby *lobby_new(struct game_manager *manager, const struct builtin_driver *builtin_driver)
{
    struct lobby *lobby = xcalloc(sizeof *lobby);

    lobby->services =
        (struct room_services){.matches = {.manager = manager, .builtin_driver = builtin_driver},
                               .on_room_changed = lobby_update_room};
    return lobby;
}

static void close_room(struct lobby *lobby, struct room *room)
{
    matchmaker_remove_room(&lobby->matchmaker, room);
    scheduler_remove(&room->scheduler_entry);
    timer_stop(&room->timer);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
    HASH_DEL(lobby->rooms, room);
    room_free(room);
}

void lobby_free(struct lobby *lobby)
{
    for (struct room *room = lobby->rooms, *next = nullptr; room; room = next) {
        next = room->hh.next;
        close_room(lobby, room);
    }
    free(lobby);
}

struct room *lobby_find_room(const struct lobby *lobby, const char *code)
{
    struct room *room = nullptr;

    HASH_FIND_STR(lobby->rooms, code, room);
    return room;
}

static void generate_code(const struct lobby *lobby, char code[static ROOM_CODE_SIZE])
{
    char text[RANDOM_CODE_LENGTH + 1];

    do {
        generate_random_id(text, sizeof text);
    } while (!room_code_parse(text, code, &(struct error){}) || lobby_find_room(lobby, code));
}

struct room *lobby_create_room(struct lobby *lobby, const char *code, enum room_type type,
                               const struct room_settings *settings,
                               struct rate_limit_entry *rate_limit_entry, struct error *error)
{
    struct game_manager *manager = lobby->services.matches.manager;
    char random_code[ROOM_CODE_SIZE];

    if (HASH_COUNT(lobby->rooms) >= MAX_ROOM_COUNT) {
        manager->admission.rejection_count++;
        error_set(error, ERROR_UNAVAILABLE, "the server is full, with %d rooms", MAX_ROOM_COUNT);
        return nullptr;
    }
    if (rate_limit_entry && !rate_limit_acquire(rate_limit_entry, LIMIT_ROOMS, 1,
                                                manager->context->now.monotonic_ns, error)) {
        return nullptr;
    }
    if (!code[0]) {
        generate_code(lobby, random_code);
        code = random_code;
    }
    struct room *room = room_new(&lobby->services, code, type, settings);
    room->rate_limit_entry = rate_limit_entry ? rate_limit_entry_ref(rate_limit_entry) : nullptr;
    HASH_ADD_STR(lobby->rooms, code, room);
    return room;
}

static bool should_close_room(const struct room *room)
{
    if (room->runner) {
        return false;
    }
    if (room->is_evicted) {
        return room_get_time_ns(room) >= room->close_deadline_ns;
    }
    if (room->type == ROOM_RESERVED) {
        return !room->reservation;
    }
    return !room_has_people(room) ||
           room_get_time_ns(room) - room->last_activity_ns >= IDLE_ROOM_TIMEOUT_NS;
}

/* A room is ticked only while it has a match or spectators. */
static void schedule_room(struct lobby *lobby, struct room *room)
{
    if (room->runner || room_stream_get_receiver_count(room->stream, RECEIVER_SPECTATOR) > 0) {
        scheduler_add_room(lobby->services.matches.manager->scheduler, &room->scheduler_entry,
                           ROOM_TICK_LOAD);
    } else {
        scheduler_remove(&room->scheduler_entry);
    }
    timer_wheel_start_timer(&lobby->timers, &room->timer,
                            room_get_time_ns(room) + UPDATE_INTERVAL_NS);
}

void lobby_update_room(struct room *room)
{
    struct lobby *lobby = get_lobby(room);

    room_expire_seats(room);
    struct room *destination = matchmaker_update_room(&lobby->matchmaker, room);
    if (destination) {
        close_room(lobby, room);
        room = destination;
    }
    if (should_close_room(room)) {
        room_publish_state(room);
        room_stream_flush_players(room->stream);
        close_room(lobby, room);
        return;
    }
    room_start_match_if_ready(room);
    room_publish_state(room);
    room_stream_flush_players(room->stream);
    schedule_room(lobby, room);
}

bool lobby_reserve_room(struct lobby *lobby, const struct room_reservation *reservation,
                        char code[static ROOM_CODE_SIZE], struct error *error)
{
    const struct room_settings settings = {.rules = reservation->rules,
                                           .start_player_count = reservation->player_count};

    if (!room_settings_validate(&settings, error)) {
        return false;
    }
    if (lobby_find_room(lobby, reservation->code)) {
        return FAIL(error, ERROR_ALREADY_EXISTS, "the code %s is in use", reservation->code);
    }
    struct room *room =
        lobby_create_room(lobby, reservation->code, ROOM_RESERVED, &settings, nullptr, error);
    if (!room) {
        return false;
    }
    room->reservation = xcalloc(sizeof *reservation);
    *room->reservation = *reservation;
    string_format(code, ROOM_CODE_SIZE, "%s", room->code);
    lobby_update_room(room);
    return true;
}

void lobby_release_room(struct lobby *lobby, const char *code)
{
    struct room *room = lobby_find_room(lobby, code);

    if (!room || !room->reservation) {
        return;
    }
    free(room->reservation);
    room->reservation = nullptr;
    if (room->runner) {
        match_runner_void_match(room->runner);
    }
    lobby_update_room(room);
}

/* A spectator changes nothing that cannot wait for the next update. */
void lobby_disconnect_occupant(struct room_occupant *occupant)
{
    struct room *room = occupant->room;
    const bool has_seat = occupant->seat != nullptr;

    if (!room) {
        return;
    }
    room_detach_occupant(occupant);
    if (has_seat) {
        lobby_update_room(room);
    }
}

void lobby_remove_occupant(struct room_occupant *occupant)
{
    struct room *room = occupant->room;

    if (!room) {
        return;
    }
    if (occupant->seat) {
        room_remove_seat(occupant->seat, EXIT_LEFT);
        lobby_update_room(room);
    } else {
        room_dismiss_occupant(occupant, EXIT_LEFT);
    }
}

void lobby_withdraw_occupant(struct room_occupant *occupant)
{
    struct room *room = occupant->room;
    struct seat *seat = occupant->seat;

    if (!room) {
        return;
    }
    room_detach_occupant(occupant);
    if (seat) {
        room_remove_seat(seat, EXIT_LEFT);
        lobby_update_room(room);
    }
}

static void execute_command(struct room_occupant *occupant, const struct room_message *message)
{
    struct room *room = occupant->room;
    struct error error = {ERROR_PERMISSION_DENIED, "a spectator cannot do that; take a seat first"};

    if (occupant->seat && room_execute_command(occupant->seat, message, &error)) {
        lobby_update_room(room);
    } else {
        client_output_send_error(occupant->receiver.output, PROTOCOL_ERROR_REJECTED, &error);
    }
}

/* Messages from outside a room or a match are ignored, since they may have crossed its end. */
bool lobby_receive_message(struct room_occupant *occupant, const struct room_message *message,
                           struct error *error)
{
    const struct room *room = occupant->room;
    const struct seat *seat = occupant->seat;

    if (!room) {
        return true;
    }
    const bool is_playing = seat && seat_is_in_running_match(seat);
    switch (message->type) {
    case MESSAGE_RACE_REPORT:
    case MESSAGE_VERSUS_INPUT:
        return !is_playing ||
               match_runner_receive_message(room->runner, seat->player_number - 1, message,
                                            occupant->receiver.output, error);
    case MESSAGE_CLOCK_REQUEST:
        if (is_playing) {
            match_runner_record_heartbeat(room->runner, seat->player_number - 1);
        }
        room_stream_send_clock(room->stream, &occupant->receiver, message->clock.request_id);
        return true;
    case MESSAGE_ROOM_LEAVE:
        lobby_remove_occupant(occupant);
        return true;
    default:
        execute_command(occupant, message);
        return true;
    }
}

void lobby_run_slot(struct lobby *lobby, bool begins_frame)
{
    const struct game_manager *manager = lobby->services.matches.manager;
    const struct tick_slot *slot = &manager->scheduler->slots[manager->scheduler->slot_index];

    for (struct scheduler_entry *entry = LIST_FIRST(&slot->room_entries); entry;
         entry = LIST_NEXT(entry, list_entry)) {
        const struct room *room = CONTAINER_OF(entry, struct room, scheduler_entry);
        if (room->runner) {
            match_runner_run_tick(room->runner);
        }
        room_stream_flush_spectators(room->stream);
    }
    for (struct timer *timer;
         begins_frame &&
         (timer = timer_wheel_pop_expired(&lobby->timers, manager->context->now.monotonic_ns));) {
        lobby_update_room(CONTAINER_OF(timer, struct room, timer));
    }
}

void lobby_shut_down(struct lobby *lobby)
{
    lobby->services.state = LOBBY_SHUT_DOWN;
    for (const struct room *room = lobby->rooms; room; room = room->hh.next) {
        if (room->runner) {
            match_runner_void_match(room->runner);
        }
    }
}

size_t lobby_list_rooms(const struct lobby *lobby, struct room_summary *summaries, size_t max_count)
{
    size_t count = 0;

    for (int is_full = 0; is_full <= 1; is_full++) {
        for (const struct room *room = lobby->rooms; room && count < max_count;
             room = room->hh.next) {
            if (room->settings.is_listed && room_is_full(room) == is_full &&
                room_stream_get_receiver_count(room->stream, RECEIVER_PLAYER) > 0) {
                summaries[count++] = room_get_summary(room);
            }
        }
    }
    return count;
}

struct lobby_stats lobby_get_stats(const struct lobby *lobby)
{
    return (struct lobby_stats){.room_count = HASH_COUNT(lobby->rooms),
                                .seat_count = lobby->services.seat_count,
                                .spectator_count = lobby->services.spectator_count,
                                .searching_count = lobby->matchmaker.searching_count,
                                .matches = lobby->services.matches.stats};
}
