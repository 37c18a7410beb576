#include "server/lobby/match_start.h"

#include "common/base/string.h"

/* A match does not start by itself without a player who may only be reloading the page. */
static constexpr int64_t RECONNECT_WAIT_NS = 10 * NANOSECONDS_PER_SECOND;

static bool is_available(const struct seat *seat)
{
    return seat->occupant || seat_is_server_bot(seat);
}

unsigned room_count_available_players(const struct room *room)
{
    unsigned player_count = 0;

    for (unsigned i = 0; i < room->seat_count; i++) {
        player_count += is_available(room->seats[i]);
    }
    return player_count;
}

static bool is_everyone_ready(const struct room *room)
{
    for (unsigned i = 0; i < room->seat_count; i++) {
        const struct seat *seat = room->seats[i];
        if (is_available(seat)
                ? !seat->is_ready
                : room_get_time_ns(room) - seat->disconnected_at_ns < RECONNECT_WAIT_NS) {
            return false;
        }
    }
    return true;
}

static bool should_start_match(const struct room *room)
{
    const unsigned player_count = room_count_available_players(room);

    if (room->runner || room->services->state != LOBBY_OPEN || player_count < MIN_MATCH_PLAYERS ||
        room_stream_get_receiver_count(room->stream, RECEIVER_PLAYER) == 0) {
        return false;
    }
    /* Those who remain after a match need not wait for the first one's number of players. */
    const bool needs_start_count = room->finished_match_count == 0 || room->type == ROOM_RESERVED;
    return room->is_start_requested ||
           (is_everyone_ready(room) &&
            (!needs_start_count || player_count >= room->settings.start_player_count));
}

static void credit_result(struct room *room, const struct match *result)
{
    bool has_loser = false;

    for (unsigned i = 0; i < result->player_count; i++) {
        has_loser |= result->players[i].rank > 1;
    }
    room->finished_match_count++;
    for (unsigned i = 0; i < room->seat_count; i++) {
        struct seat *seat = room->seats[i];
        if (seat->player_number == 0) {
            continue;
        }
        const struct match_player *player = &result->players[seat->player_number - 1];
        seat->win_count += has_loser && player->rank == 1;
        if (player->new_rating != 0) {
            seat->player.ratings[result->rules.mode] = player->new_rating;
        }
    }
}

static void on_result(void *user_data, const struct match *result)
{
    struct room *room = user_data;
    const struct room_reservation reservation =
        room->reservation ? *room->reservation : (struct room_reservation){};
    char code[ROOM_CODE_SIZE];

    STRING_COPY(code, room->code);
    match_runner_free(room->runner);
    room->runner = nullptr;
    room->last_activity_ns = room->last_result_ns = room_get_time_ns(room);
    if (result->state == MATCH_FINISHED) {
        credit_result(room, result);
    }
    room->services->on_room_changed(room);
    if (reservation.on_result) {
        reservation.on_result(reservation.user_data, code, result);
    }
}

static struct match_setup create_setup(struct room *room)
{
    struct match_setup setup = {
        .match = {.rules = room->settings.rules,
                  .is_rated = room->type == ROOM_QUICK_MATCH ||
                              (room->reservation && room->reservation->is_rated)},
        .stream = room->stream,
        .on_result = on_result,
        .user_data = room};

    STRING_COPY(setup.room_code, room->reservation ? room->reservation->code : "");
    for (unsigned i = 0; i < room->seat_count; i++) {
        const struct room_player *player = &room->seats[i]->player;
        if (is_available(room->seats[i])) {
            const unsigned player_index = setup.match.player_count++;
            setup.participants[player_index] =
                (struct match_participant){.name = player->name,
                                           .token_digest = player->token_digest,
                                           .bot_strength = player->bot_strength};
            setup.match.players[player_index].is_bot = player->is_bot;
            setup.match.is_rated &= !player->is_bot;
        }
    }
    return setup;
}

/* A rematch can start before the spectators' next turn, and would replace the result unseen. */
static void flush_all_spectators(const struct room *room)
{
    for (struct room_receiver *receiver =
             room_stream_get_first_receiver(room->stream, RECEIVER_SPECTATOR);
         receiver; receiver = TAILQ_NEXT(receiver, list_entry)) {
        room_stream_flush_receiver(room->stream, receiver);
    }
}

[[nodiscard]] static bool start_match(struct room *room)
{
    const struct match_setup setup = create_setup(room);
    uint32_t player_number = 0;

    flush_all_spectators(room);
    room->runner = match_runner_start(&room->services->matches, &setup);
    if (!room->runner) {
        return false;
    }
    for (unsigned i = 0; i < room->seat_count; i++) {
        room->seats[i]->player_number = is_available(room->seats[i]) ? ++player_number : 0;
    }
    return true;
}

static void send_start_error(const struct room *room)
{
    struct game_manager *manager = room->services->matches.manager;
    struct error error = STORAGE_UNAVAILABLE_ERROR;

    if (write_queue_is_healthy(&manager->write_queue)) {
        admission_reject_game(&manager->admission, &error);
    }
    for (unsigned i = 0; i < room->seat_count; i++) {
        if (room->seats[i]->occupant) {
            client_output_send_error(room->seats[i]->occupant->receiver.output,
                                     PROTOCOL_ERROR_REJECTED, &error);
        }
    }
}

void room_start_match_if_ready(struct room *room)
{
    if (!should_start_match(room)) {
        room->start_deadline_ns = 0;
        room->is_start_requested = false;
        return;
    }
    if (!room->start_deadline_ns) {
        room->start_deadline_ns = room_get_time_ns(room) + MAX_START_DELAY_NS;
    }
    if (!write_queue_is_healthy(&room->services->matches.manager->write_queue) ||
        !start_match(room)) {
        if (room_get_time_ns(room) < room->start_deadline_ns) {
            return;
        }
        send_start_error(room);
    }
    room->start_deadline_ns = 0;
    room_clear_ready_flags(room);
}
