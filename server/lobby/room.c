#include "server/lobby/room.h"

#include "common/base/memory.h"
#include "common/base/string.h"

#include <stdlib.h>
#include <string.h>

/* For how long a disconnected player keeps a seat outside a match. A phone drops its connection
 * while the player sends the link, so the time is long if nobody else is there. */
static constexpr int64_t UNATTENDED_SEAT_TIMEOUT_NS = 600 * NANOSECONDS_PER_SECOND;
static constexpr int64_t SEAT_TIMEOUT_NS = 120 * NANOSECONDS_PER_SECOND;
static constexpr int64_t QUICK_MATCH_SEAT_TIMEOUT_NS = 15 * NANOSECONDS_PER_SECOND;
static constexpr int64_t HOST_TIMEOUT_NS = 30 * NANOSECONDS_PER_SECOND;

struct room *room_new(struct room_services *services, const char *code, enum room_type type,
                      const struct room_settings *settings)
{
    struct room *room = xcalloc(sizeof *room);

    room->services = services;
    room->stream = room_stream_new(services->matches.manager->context);
    STRING_COPY(room->code, code);
    room->type = type;
    room->last_activity_ns = room_get_time_ns(room);
    room_set_settings(room, settings);
    return room;
}

void room_free(struct room *room)
{
    if (room->runner) {
        match_runner_free(room->runner);
        room->runner = nullptr;
    }
    while (room->seat_count > 0) {
        room_remove_seat(room->seats[room->seat_count - 1], EXIT_CLOSED);
    }
    for (struct room_receiver *receiver;
         (receiver = room_stream_get_first_receiver(room->stream, RECEIVER_SPECTATOR));) {
        room_stream_flush_receiver(room->stream, receiver);
        room_dismiss_occupant(CONTAINER_OF(receiver, struct room_occupant, receiver), EXIT_CLOSED);
    }
    if (room->rate_limit_entry) {
        rate_limit_release(room->rate_limit_entry, LIMIT_ROOMS, 1);
        rate_limit_entry_unref(room->rate_limit_entry);
    }
    room_stream_free(room->stream);
    free(room->removed_players);
    free(room->reservation);
    free(room);
}

void room_set_settings(struct room *room, const struct room_settings *settings)
{
    room->settings = *settings;
    /* A ruleset's name is accepted in any case. */
    STRING_COPY(room->settings.rules.ruleset,
                match_rules_get_game_config(&settings->rules).ruleset->name);
}

void room_clear_ready_flags(struct room *room)
{
    room->is_start_requested = false;
    for (unsigned i = 0; i < room->seat_count; i++) {
        room->seats[i]->is_ready = seat_is_server_bot(room->seats[i]);
    }
}

struct seat *room_find_seat_by_name(const struct room *room, const struct player_name *name)
{
    for (unsigned i = 0; i < room->seat_count; i++) {
        struct seat *seat = room->seats[i];
        if (!seat_is_server_bot(seat) &&
            strcmp(seat->player.name.normalized, name->normalized) == 0) {
            return seat;
        }
    }
    return nullptr;
}

struct seat *room_find_seat_by_id(const struct room *room, uint32_t seat_id)
{
    for (unsigned i = 0; i < room->seat_count; i++) {
        if (room->seats[i]->id == seat_id) {
            return room->seats[i];
        }
    }
    return nullptr;
}

static unsigned get_capacity(const struct room *room)
{
    return room->type == ROOM_QUICK_MATCH ? MIN_MATCH_PLAYERS
                                          : match_mode_get_max_players(room->settings.rules.mode);
}

bool room_is_full(const struct room *room)
{
    return room->seat_count >= get_capacity(room);
}

bool room_has_people(const struct room *room)
{
    for (unsigned i = 0; i < room->seat_count; i++) {
        if (!seat_is_server_bot(room->seats[i])) {
            return true;
        }
    }
    return false;
}

static void set_presence(const struct seat *seat, enum presence presence)
{
    if (seat_is_in_running_match(seat) && !seat_is_server_bot(seat)) {
        match_runner_set_presence(seat->room->runner, seat->player_number - 1, presence);
    }
}

static void unindex_seat(struct seat *seat)
{
    if (seat->hh.tbl) {
        HASH_DEL(seat->room->services->quick_match_seats, seat);
        seat->hh = (UT_hash_handle){};
    }
}

/* After a rename, another seat may have the name. */
static void index_seat(struct seat *seat)
{
    struct room_services *services = seat->room->services;
    struct seat *existing = nullptr;

    if (seat->room->type != ROOM_QUICK_MATCH || seat_is_server_bot(seat)) {
        return;
    }
    HASH_FIND_STR(services->quick_match_seats, seat->player.name.normalized, existing);
    if (!existing) {
        HASH_ADD_STR(services->quick_match_seats, player.name.normalized, seat);
    }
}

static void link_seat(struct room *room, struct seat *seat)
{
    seat->room = room;
    seat->id = ++room->last_seat_id;
    seat->win_count = seat->player_number = 0;
    room->seats[room->seat_count++] = seat;
}

static void unlink_seat(const struct seat *seat)
{
    struct room *room = seat->room;
    unsigned kept_count = 0;

    for (unsigned i = 0; i < room->seat_count; i++) {
        if (room->seats[i] != seat) {
            room->seats[kept_count++] = room->seats[i];
        }
    }
    room->seat_count = kept_count;
    if (room->host == seat) {
        room->host = nullptr;
    }
}

struct seat *room_add_seat(struct room *room, const struct room_player *player,
                           struct rate_limit_entry *rate_limit_entry)
{
    struct seat *seat = xcalloc(sizeof *seat);

    seat->player = *player;
    seat->is_ready = seat_is_server_bot(seat);
    seat->rate_limit_entry = rate_limit_entry_ref(rate_limit_entry);
    link_seat(room, seat);
    index_seat(seat);
    room->services->seat_count++;
    return seat;
}

void room_remove_seat(struct seat *seat, enum exit_reason reason)
{
    if (seat->occupant) {
        room_dismiss_occupant(seat->occupant, reason);
    }
    set_presence(seat, PRESENCE_LEFT);
    unindex_seat(seat);
    unlink_seat(seat);
    seat->room->services->seat_count--;
    rate_limit_release(seat->rate_limit_entry, LIMIT_SEATS, 1);
    rate_limit_entry_unref(seat->rate_limit_entry);
    free(seat);
}

void room_move_seat(struct seat *seat, struct room *destination)
{
    struct room_occupant *occupant = seat->occupant;

    room_detach_occupant(occupant);
    unlink_seat(seat);
    link_seat(destination, seat);
    room_attach_occupant(destination, occupant, seat);
}

void room_rename_seat(struct seat *seat, const struct player_name *name)
{
    unindex_seat(seat);
    seat->player.name = *name;
    index_seat(seat);
    if (seat_is_in_running_match(seat)) {
        match_runner_rename_player(seat->room->runner, seat->player_number - 1, name);
    }
}

void room_exclude_player(struct room *room, const struct room_player *player)
{
    if (!room->removed_players) {
        room->removed_players = xcalloc(MAX_REMOVED_PLAYERS * sizeof *room->removed_players);
    }
    room->removed_players[room->removed_player_count++ % MAX_REMOVED_PLAYERS] =
        (struct removed_player){player->name, player->token_digest};
}

bool room_is_player_excluded(const struct room *room, const struct room_player *player)
{
    for (unsigned i = 0; i < room->removed_player_count && i < MAX_REMOVED_PLAYERS; i++) {
        const struct removed_player *removed = &room->removed_players[i];
        if (strcmp(removed->name.normalized, player->name.normalized) == 0 ||
            memcmp(&removed->token_digest, &player->token_digest, sizeof(struct digest)) == 0) {
            return true;
        }
    }
    return false;
}

void room_attach_occupant(struct room *room, struct room_occupant *occupant, struct seat *seat)
{
    if (seat && seat->occupant) {
        room_dismiss_occupant(seat->occupant, EXIT_REPLACED);
    }
    occupant->room = room;
    occupant->seat = seat;
    room_stream_add_receiver(room->stream, &occupant->receiver,
                             seat ? RECEIVER_PLAYER : RECEIVER_SPECTATOR);
    if (seat) {
        seat->occupant = occupant;
        room->last_activity_ns = room_get_time_ns(room);
        set_presence(seat, PRESENCE_CONNECTED);
    } else if (occupant->receiver.relay) {
        room->relay_count++;
    } else {
        room->services->spectator_count++;
    }
    room_receiver_send(&occupant->receiver, &(struct room_message){.type = MESSAGE_ROOM_ENTERED,
                                                                   .seat_id = seat ? seat->id : 0});
}

void room_detach_occupant(struct room_occupant *occupant)
{
    struct room *room = occupant->room;
    struct seat *seat = occupant->seat;

    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a seat's occupant is in its room. */
    room_stream_remove_receiver(room->stream, &occupant->receiver);
    occupant->room = nullptr;
    occupant->seat = nullptr;
    occupant->detached_at_ns = room_get_time_ns(room);
    if (seat) {
        seat->occupant = nullptr;
        seat->disconnected_at_ns = room_get_time_ns(room);
        set_presence(seat, PRESENCE_DISCONNECTED);
    } else if (occupant->receiver.relay) {
        room->relay_count--;
    } else {
        room->services->spectator_count--;
    }
}

void room_dismiss_occupant(struct room_occupant *occupant, enum exit_reason reason)
{
    room_detach_occupant(occupant);
    room_receiver_send(&occupant->receiver,
                       &(struct room_message){.type = MESSAGE_ROOM_EXITED, .exit_reason = reason});
}

static struct seat *find_first_connected_seat(const struct room *room)
{
    for (unsigned i = 0; i < room->seat_count; i++) {
        if (room->seats[i]->occupant) {
            return room->seats[i];
        }
    }
    return nullptr;
}

static bool has_timed_out(const struct seat *seat, int64_t timeout_ns)
{
    return !seat->occupant && !seat_is_server_bot(seat) &&
           room_get_time_ns(seat->room) - seat->disconnected_at_ns >= timeout_ns;
}

void room_expire_seats(struct room *room)
{
    struct seat *first_connected = find_first_connected_seat(room);
    int64_t timeout_ns = first_connected ? SEAT_TIMEOUT_NS : UNATTENDED_SEAT_TIMEOUT_NS;

    if (room->type == ROOM_QUICK_MATCH) {
        timeout_ns = first_connected ? QUICK_MATCH_SEAT_TIMEOUT_NS : SEAT_TIMEOUT_NS;
    }
    for (unsigned i = room->seat_count; i-- > 0;) {
        if (has_timed_out(room->seats[i], timeout_ns) &&
            !seat_is_in_running_match(room->seats[i])) {
            room_remove_seat(room->seats[i], EXIT_LEFT);
        }
    }
    if (room->type == ROOM_HOSTED && first_connected &&
        (!room->host || has_timed_out(room->host, HOST_TIMEOUT_NS))) {
        room->host = first_connected;
    }
}

static enum room_stage get_stage(const struct room *room)
{
    if (room->runner) {
        return match_runner_has_ended(room->runner) ? ROOM_FINISHING : ROOM_PLAYING;
    }
    return room->start_deadline_ns ? ROOM_STARTING : ROOM_WAITING;
}

static struct seat_state get_seat_state(const struct seat *seat)
{
    const struct room_player *player = &seat->player;
    struct seat_state state = {
        .seat_id = seat->id,
        .status = seat->occupant ? SEAT_CONNECTED : SEAT_DISCONNECTED,
        .is_bot = player->is_bot,
        .is_ready = seat->is_ready,
        .win_count = seat->win_count,
        .player_number = seat->player_number,
        .rating = player->is_bot ? 0 : player->ratings[seat->room->settings.rules.mode]};

    if (seat_is_server_bot(seat)) {
        state.status = SEAT_SERVER_BOT;
    }
    STRING_COPY(state.name, player->name.text);
    return state;
}

static unsigned count_spectators(const struct room *room)
{
    return room_stream_get_receiver_count(room->stream, RECEIVER_SPECTATOR) - room->relay_count +
           room->edge_spectator_count;
}

void room_publish_state(struct room *room)
{
    struct room_state state = {.type = room->type,
                               .stage = get_stage(room),
                               .settings = room->settings,
                               .is_bot_offered = room->is_bot_offered,
                               .host_seat_id = room->host ? room->host->id : 0,
                               .spectator_count = count_spectators(room),
                               .finished_match_count = room->finished_match_count,
                               .seat_count = room->seat_count};

    STRING_COPY(state.code, room->code);
    for (unsigned i = 0; i < room->seat_count; i++) {
        unsigned namesake_count = 0;

        state.seats[i] = get_seat_state(room->seats[i]);
        for (unsigned j = 0; j < i && seat_is_server_bot(room->seats[i]); j++) {
            namesake_count +=
                room->seats[j]->player.bot_strength == room->seats[i]->player.bot_strength;
        }
        append_bot_number(state.seats[i].name, namesake_count);
    }
    room_stream_set_state(room->stream, &state);
}

struct room_summary room_get_summary(const struct room *room)
{
    struct room_summary summary = {.rules = room->settings.rules,
                                   .player_count = room->seat_count,
                                   .max_player_count = get_capacity(room),
                                   .spectator_count = count_spectators(room),
                                   .is_playing = room->runner != nullptr};

    STRING_COPY(summary.code, room->code);
    STRING_COPY(summary.host_name, room->host ? room->host->player.name.text : "");
    STRING_COPY(summary.match_id, room->runner ? match_runner_get_match(room->runner)->id : "");
    return summary;
}
