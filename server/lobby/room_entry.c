#include "server/lobby/room_entry.h"
#include "server/lobby/tournament_director.h"

#include <string.h>

#define REFUSE(error, protocol_code, ...)                                                          \
    ((error)->code = (protocol_code), FAIL(&(error)->reason, ERROR_UNAVAILABLE, __VA_ARGS__))

static int64_t get_time_ns(const struct lobby *lobby)
{
    return lobby->services.matches.manager->context->now.monotonic_ns;
}

/* A wrong guess costs one. Past the limit, a right one must fail too, or it would be told apart. */
[[nodiscard]] static bool charge_guess(const struct lobby *lobby,
                                       const struct room_occupant *occupant,
                                       const struct room *room, bool is_creation,
                                       struct error *error)
{
    struct rate_limit_entry *entry = occupant->rate_limit_entry;

    if (room && room->settings.is_listed) {
        return true;
    }
    if (occupant->is_guess_limit_reached) {
        return rate_limit_reject(entry, LIMIT_CODE_GUESSES, get_time_ns(lobby), error);
    }
    if (!rate_limit_acquire(entry, LIMIT_CODE_GUESSES, 1, get_time_ns(lobby), error)) {
        return false;
    }
    if (room && !is_creation) {
        rate_limit_release(entry, LIMIT_CODE_GUESSES, 1);
    }
    return true;
}

bool room_entry_refuse_unknown_code(const char *code, struct entry_error *error)
{
    return REFUSE(error, PROTOCOL_ERROR_NO_GAME,
                  "no room has the code %s; check the code, or create a room", code);
}

static struct seat *find_own_seat(const struct lobby *lobby, const struct entry_request *request)
{
    const struct room *room = lobby_find_room(lobby, request->code);
    struct seat *seat = nullptr;

    if (request->intent == JOIN_QUICK_MATCH) {
        HASH_FIND_STR(lobby->services.quick_match_seats, request->player.name.normalized, seat);
        return seat;
    }
    return room ? room_find_seat_by_name(room, &request->player.name) : nullptr;
}

static bool is_reserved_for(const struct room *room, const struct player_name *name)
{
    for (unsigned i = 0; room->reservation && i < room->reservation->player_count; i++) {
        if (strcmp(room->reservation->players[i].normalized, name->normalized) == 0) {
            return true;
        }
    }
    return false;
}

/* For a player who has no seat in the room, which may be null. */
[[nodiscard]] static bool check_new_seat(const struct room *room,
                                         const struct entry_request *request,
                                         struct entry_error *error)
{
    if (!room && is_tournament_room_code(request->code)) {
        return REFUSE(error, PROTOCOL_ERROR_NO_GAME,
                      "codes that begin with " TOURNAMENT_ROOM_PREFIX " are for tournaments, and "
                      "none has an undecided match in room %s",
                      request->code);
    }
    if (!room) {
        return request->intent != JOIN_EXISTING ||
               room_entry_refuse_unknown_code(request->code, error);
    }
    if (request->intent == JOIN_CREATE) {
        return REFUSE(error, PROTOCOL_ERROR_CODE_TAKEN,
                      "the code %s is in use; choose another, or join that room", room->code);
    }
    if (room_is_player_excluded(room, &request->player)) {
        return REFUSE(error, PROTOCOL_ERROR_NOT_ADMITTED,
                      "the host has removed you from this room");
    }
    if (room->type != ROOM_HOSTED && !is_reserved_for(room, &request->player.name)) {
        return REFUSE(error, PROTOCOL_ERROR_NOT_ADMITTED,
                      "this room is for other players, but you can watch");
    }
    if (room_is_full(room)) {
        return REFUSE(error, PROTOCOL_ERROR_ROOM_FULL,
                      "the room is full, with %u players, but you can watch", room->seat_count);
    }
    return true;
}

[[nodiscard]] static bool parse_request(const struct join_request *join,
                                        struct entry_request *request, struct error *error)
{
    if (join->intent == JOIN_QUICK_MATCH) {
        request->settings.rules = match_rules_get_default(join->settings.rules.mode);
        return true;
    }
    if ((join->code[0] || join->intent != JOIN_CREATE) &&
        !room_code_parse(join->code, request->code, error)) {
        return false;
    }
    request->settings = join->settings;
    return join->intent == JOIN_EXISTING || room_settings_validate(&join->settings, error);
}

enum entry_status lobby_prepare_entry(struct lobby *lobby, const struct room_occupant *occupant,
                                      const struct join_request *join,
                                      struct entry_request *request, struct entry_error *error)
{
    request->intent = join->intent;
    request->player.is_bot = join->is_bot;
    error->code = PROTOCOL_ERROR_REJECTED;
    if (!parse_request(join, request, &error->reason)) {
        return ENTRY_REFUSED;
    }
    const struct seat *seat = find_own_seat(lobby, request);
    const struct room *room = lobby_find_room(lobby, request->code);
    if (seat && memcmp(&seat->player.token_digest, &request->player.token_digest,
                       sizeof(struct digest)) == 0) {
        memcpy(request->player.ratings, seat->player.ratings, sizeof seat->player.ratings);
        return ENTRY_AUTHENTICATED;
    }
    if (request->code[0] &&
        !charge_guess(lobby, occupant, room, join->intent == JOIN_CREATE, &error->reason)) {
        return ENTRY_REFUSED;
    }
    /* The room may not have been reserved yet, and storage knows if a player was renamed. */
    if (is_tournament_room_code(request->code)) {
        if (!room && get_time_ns(lobby) < request->creation_deadline_ns) {
            tournament_director_request_room(lobby->director, request->code);
        }
        return ENTRY_NEEDS_AUTHENTICATION;
    }
    return seat || check_new_seat(room, request, error) ? ENTRY_NEEDS_AUTHENTICATION
                                                        : ENTRY_REFUSED;
}

/* The previous room is updated last, because it may be the same one, and would close while empty.
 */
static void move_occupant(struct room_occupant *occupant, struct room *room, struct seat *seat)
{
    struct room *previous_room = occupant->room;
    struct seat *previous_seat = occupant->seat;

    if (previous_room) {
        room_detach_occupant(occupant);
    }
    if (previous_seat && previous_seat != seat) {
        room_remove_seat(previous_seat, EXIT_LEFT);
    }
    room_attach_occupant(room, occupant, seat);
    if (previous_seat && previous_room != room) {
        lobby_update_room(previous_room);
    }
}

[[nodiscard]] static bool return_to_seat(struct room_occupant *occupant, struct seat *seat,
                                         const struct entry_request *request,
                                         struct entry_error *error)
{
    struct room *room = seat->room;

    /* The network can deliver the request of an abandoned connection after that of the next. */
    if (request->intent == JOIN_OR_RECREATE && seat->occupant &&
        seat->occupant->connected_at_ns > occupant->connected_at_ns) {
        return REFUSE(error, PROTOCOL_ERROR_REJECTED, "a newer connection has this seat");
    }
    seat->player.token_digest = request->player.token_digest;
    seat->player.is_bot = request->player.is_bot;
    if (seat->player.is_bot && seat_is_in_running_match(seat)) {
        match_runner_mark_bot_run(room->runner, seat->player_number - 1);
    }
    seat->is_ready |= request->intent == JOIN_QUICK_MATCH && !room->runner;
    move_occupant(occupant, room, seat);
    lobby_update_room(room);
    return true;
}

[[nodiscard]] static bool take_new_seat(struct lobby *lobby, struct room_occupant *occupant,
                                        const struct entry_request *request,
                                        struct entry_error *error)
{
    const bool is_quick_match = request->intent == JOIN_QUICK_MATCH;
    struct rate_limit_entry *entry = occupant->rate_limit_entry;
    struct room *room = lobby_find_room(lobby, request->code);

    if (!check_new_seat(room, request, error) ||
        !rate_limit_acquire(entry, LIMIT_SEATS, 1, get_time_ns(lobby), &error->reason)) {
        return false;
    }
    if (!room) {
        room =
            lobby_create_room(lobby, request->code, is_quick_match ? ROOM_QUICK_MATCH : ROOM_HOSTED,
                              &request->settings, entry, &error->reason);
    }
    if (!room) {
        rate_limit_release(entry, LIMIT_SEATS, 1);
        return false;
    }
    struct seat *seat = room_add_seat(room, &request->player, entry);
    seat->is_ready = is_quick_match;
    room->prior_search_ns = request->prior_search_ns;
    move_occupant(occupant, room, seat);
    lobby_update_room(room);
    return true;
}

/* A new quick match replaces the player's previous one, unless that is still being played. */
static bool is_seat_superseded(const struct seat *seat, const struct entry_request *request)
{
    const struct room *room = seat->room;

    return request->intent == JOIN_QUICK_MATCH && !room->runner &&
           (room->seat_count > 1 || room->settings.rules.mode != request->settings.rules.mode);
}

/* Returns true if the room has left this server since the player's request was routed here. */
static bool has_room_moved(const struct lobby *lobby, const struct entry_request *request,
                           const struct seat *seat)
{
    const struct room *room = seat ? seat->room : lobby_find_room(lobby, request->code);

    return room ? room->is_evicted
                : request->code[0] && request->intent != JOIN_EXISTING &&
                      get_time_ns(lobby) >= request->creation_deadline_ns;
}

bool lobby_seat_occupant(struct lobby *lobby, struct room_occupant *occupant,
                         const struct entry_request *request, struct entry_error *error)
{
    struct seat *seat = find_own_seat(lobby, request);

    error->code = PROTOCOL_ERROR_REJECTED;
    if (has_room_moved(lobby, request, seat)) {
        return REFUSE(error, PROTOCOL_ERROR_REJECTED,
                      "the room is moving to another server; try again");
    }
    if (seat && !is_seat_superseded(seat, request)) {
        return return_to_seat(occupant, seat, request, error);
    }
    if (seat) {
        struct room *previous_room = seat->room;
        if (seat->occupant == occupant) {
            room_detach_occupant(occupant);
        }
        room_remove_seat(seat, EXIT_REPLACED);
        lobby_update_room(previous_room);
    }
    return take_new_seat(lobby, occupant, request, error);
}

bool lobby_add_spectator(struct lobby *lobby, struct room_occupant *occupant,
                         const char *typed_code, struct entry_error *error)
{
    char code[ROOM_CODE_SIZE];

    error->code = PROTOCOL_ERROR_REJECTED;
    if (!room_code_parse(typed_code, code, &error->reason)) {
        return false;
    }
    struct room *room = lobby_find_room(lobby, code);
    if (occupant->rate_limit_entry && !charge_guess(lobby, occupant, room, false, &error->reason)) {
        return false;
    }
    if (!room || room->is_evicted) {
        return room_entry_refuse_unknown_code(code, error);
    }
    const unsigned spectator_count =
        room_stream_get_receiver_count(room->stream, RECEIVER_SPECTATOR);
    if (occupant->rate_limit_entry && spectator_count >= MAX_ROOM_SPECTATORS) {
        return REFUSE(error, PROTOCOL_ERROR_ROOM_FULL, "the room is full, with %u spectators",
                      spectator_count);
    }
    /* Other spectators are counted by the next update, so that a crowd costs linear time. */
    const bool needs_update = spectator_count == 0 || occupant->room == room;
    move_occupant(occupant, room, nullptr);
    if (needs_update) {
        lobby_update_room(room);
    }
    if (occupant->room) {
        room_stream_flush_receiver(occupant->room->stream, &occupant->receiver);
    }
    return true;
}
