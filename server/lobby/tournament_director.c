#include "server/lobby/tournament_director.h"

#include "common/base/memory.h"
#include "common/base/string.h"

#include <stdlib.h>

/* The other rooms remain for everyone else. Further pairings wait for a room. */
enum { MAX_TOURNAMENT_ROOMS = MAX_ROOM_COUNT / 2 };

/* Between syncs that no change in the database has caused. */
static constexpr int64_t SYNC_INTERVAL_NS = 150 * NANOSECONDS_PER_MILLISECOND;
static constexpr int64_t OVERTIME_PAUSE_TIMEOUT_NS =
    OVERTIME_PAUSE_TIMEOUT_SECONDS * NANOSECONDS_PER_SECOND;

struct directed_room {
    struct room_presence stored_presence;
    uint32_t start_request_count;
    uint64_t sync_number; /* of the latest sync that had its pairing */
    UT_hash_handle hh;
};

struct tournament_director {
    struct lobby *lobby;
    struct game_manager *manager;
    struct directed_room *rooms;   /* by code */
    struct buffer unknown_games;   /* for the next sync */
    struct buffer requested_codes; /* of ROOM_CODE_SIZE bytes each, until a sync completes */
    bool is_syncing, lacks_rooms;
    uint64_t sync_number;
    int64_t last_sync_ns;
    int64_t revision, moderation_count; /* that the latest sync has covered */
};

struct queued_sync {
    struct queued_request queued;
    struct tournament_sync sync;
    struct tournament_director *director;
};

void tournament_director_create(struct lobby *lobby)
{
    lobby->director = xcalloc(sizeof *lobby->director);
    lobby->director->lobby = lobby;
    lobby->director->manager = lobby->services.matches.manager;
}

static void remove_directed_room(struct tournament_director *director,
                                 struct directed_room *directed)
{
    /* NOLINTNEXTLINE(clang-analyzer-*): it misses uthash's list invariant. */
    HASH_DEL(director->rooms, directed);
    free(directed);
}

void tournament_director_free(struct tournament_director *director)
{
    while (director->rooms) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
        remove_directed_room(director, director->rooms);
    }
    buffer_free(&director->unknown_games);
    buffer_free(&director->requested_codes);
    free(director);
}

/* Returns null if the room has been closed. */
static struct room *find_reserved_room(const struct tournament_director *director, const char *code)
{
    struct room *room = lobby_find_room(director->lobby, code);

    return room && room->reservation ? room : nullptr;
}

static struct room_reservation make_reservation(const struct open_pairing *pairing)
{
    struct room_reservation reservation = {.rules = pairing->rules,
                                           .is_rated = true,
                                           .player_count = COUNT_OF(pairing->players),
                                           .players = {pairing->players[0], pairing->players[1]}};

    STRING_COPY(reservation.code, pairing->presence.room_code);
    return reservation;
}

static bool should_create_room(const struct tournament_director *director, const char *code)
{
    const struct buffer *codes = &director->requested_codes;

    for (size_t offset = 0; offset < codes->size; offset += ROOM_CODE_SIZE) {
        if (strcmp((const char *)codes->data + offset, code) == 0) {
            return true;
        }
    }
    return !core_context_has_peers(director->manager->context);
}

static void provide_room(struct tournament_director *director, const struct open_pairing *pairing)
{
    const struct room_reservation reservation = make_reservation(pairing);
    struct room *room = find_reserved_room(director, reservation.code);
    struct directed_room *directed = nullptr;
    char code[ROOM_CODE_SIZE];

    if (!room && !should_create_room(director, reservation.code)) {
        return;
    }
    HASH_FIND_STR(director->rooms, reservation.code, directed);
    if (!room && ((!directed && HASH_COUNT(director->rooms) >= MAX_TOURNAMENT_ROOMS) ||
                  !lobby_reserve_room(director->lobby, &reservation, code, &(struct error){}))) {
        director->lacks_rooms = true;
        return;
    }
    if (!directed) {
        directed = xcalloc(sizeof *directed);
        directed->stored_presence = pairing->presence;
        HASH_ADD_STR(director->rooms, stored_presence.room_code, directed);
    }
    if (room) {
        *room->reservation = reservation; /* a player may have been renamed */
    }
    if (room && directed->start_request_count != pairing->start_request_count) {
        room->is_start_requested = !room->runner;
        lobby_update_room(room);
    }
    directed->stored_presence.side_mask = pairing->presence.side_mask;
    directed->start_request_count = pairing->start_request_count;
    directed->sync_number = director->sync_number;
}

static void update_rooms(struct tournament_director *director, const struct buffer *open_pairings)
{
    const struct open_pairing *pairings = (const struct open_pairing *)open_pairings->data;

    director->sync_number++;
    director->lacks_rooms = false;
    for (size_t i = 0; i < open_pairings->size / sizeof *pairings; i++) {
        provide_room(director, &pairings[i]);
    }
    buffer_free(&director->requested_codes);
    for (struct directed_room *directed = director->rooms, *next = nullptr; directed;
         directed = next) {
        next = directed->hh.next;
        if (directed->sync_number != director->sync_number) {
            lobby_release_room(director->lobby, directed->stored_presence.room_code);
            remove_directed_room(director, directed);
        }
    }
}

/* A game is unknown if its first commit was reported as failed, but succeeded. */
static void end_overtime_games(struct tournament_director *director,
                               const struct buffer *overtime_games)
{
    const struct overtime_game *games = (const struct overtime_game *)overtime_games->data;
    const struct timestamp now = director->manager->context->now;

    for (size_t i = 0; i < overtime_games->size / sizeof *games; i++) {
        struct hosted_game *hosted =
            game_registry_find(&director->manager->registry, games[i].game_id);

        if (!hosted) {
            write_bytes(&director->unknown_games,
                        (struct byte_span){(const uint8_t *)&games[i], sizeof games[i]});
        } else if (games[i].is_overdue || (hosted->game.state == GAME_PAUSED &&
                                           now.monotonic_ns - hosted->game.pace.paused_at_ns >=
                                               OVERTIME_PAUSE_TIMEOUT_NS)) {
            live_game_end(&hosted->game, now);
        }
    }
}

/* It is retried until it is committed, so without a commit the director no longer exists. */
static void on_sync_complete(struct queued_request *queued, bool is_committed)
{
    struct queued_sync *item = CONTAINER_OF(queued, struct queued_sync, queued);
    struct tournament_director *director = item->director;

    if (is_committed && director->lobby->services.state != LOBBY_SHUT_DOWN) {
        director->is_syncing = false;
        director->revision = item->sync.revision;
        update_rooms(director, &item->sync.open_pairings);
        end_overtime_games(director, &item->sync.overtime_games);
    }
    tournament_sync_free(&item->sync);
    free(item);
}

/* room may be null. */
static uint32_t get_side_mask(const struct room *room)
{
    uint32_t side_mask = 0;

    for (unsigned side = 0; room && side < room->reservation->player_count; side++) {
        const struct seat *seat = room_find_seat_by_name(room, &room->reservation->players[side]);

        side_mask |= (uint32_t)(seat && seat->occupant) << side;
    }
    return side_mask;
}

/* Appends a struct room_presence for each room that differs from what is stored, or is missing. */
static void collect_presences(const struct tournament_director *director, struct buffer *presences)
{
    for (const struct directed_room *directed = director->rooms; directed;
         directed = directed->hh.next) {
        struct room_presence presence = directed->stored_presence;
        const struct room *room = find_reserved_room(director, presence.room_code);

        presence.side_mask = get_side_mask(room);
        if (!room || presence.side_mask != directed->stored_presence.side_mask) {
            write_bytes(presences, (struct byte_span){(const uint8_t *)&presence, sizeof presence});
        }
    }
}

static bool has_presence_changes(const struct tournament_director *director)
{
    struct buffer presences = {};

    collect_presences(director, &presences);
    const bool has_changes = presences.size > 0;
    buffer_free(&presences);
    return has_changes;
}

static void queue_sync(struct tournament_director *director)
{
    struct write_queue *write_queue = &director->manager->write_queue;
    const struct timestamp now = director->manager->context->now;

    if (director->is_syncing || director->lobby->services.state == LOBBY_SHUT_DOWN) {
        return;
    }
    struct queued_sync *item = xcalloc(sizeof *item);
    *item = (struct queued_sync){
        .queued = {.request = {.type = REQUEST_SYNC_TOURNAMENTS,
                               .unix_seconds = now.unix_seconds,
                               .tournament_sync = &item->sync},
                   .on_complete = on_sync_complete,
                   .should_retry = true},
        .sync = {.has_player_changes = director->moderation_count != write_queue->moderation_count,
                 .unknown_games = director->unknown_games},
        .director = director};
    collect_presences(director, &item->sync.presences);
    director->unknown_games = (struct buffer){};
    director->moderation_count = write_queue->moderation_count;
    director->last_sync_ns = now.monotonic_ns;
    director->is_syncing = true;
    write_queue_add_request(write_queue, &item->queued);
}

void tournament_director_request_room(struct tournament_director *director, const char *code)
{
    if (!should_create_room(director, code)) {
        string_format((char *)buffer_extend(&director->requested_codes, ROOM_CODE_SIZE),
                      ROOM_CODE_SIZE, "%s", code);
    }
    queue_sync(director);
}

static bool is_sync_needed(const struct tournament_director *director)
{
    const struct write_queue *write_queue = &director->manager->write_queue;
    const struct tournament_status *status = &write_queue->tournament_status;
    const struct timestamp now = director->manager->context->now;

    if (status->revision != director->revision ||
        (status->due_at && write_queue->moderation_count != director->moderation_count)) {
        return true;
    }
    return now.monotonic_ns - director->last_sync_ns >= SYNC_INTERVAL_NS &&
           ((status->due_at && now.unix_seconds >= status->due_at) || director->lacks_rooms ||
            has_presence_changes(director));
}

void tournament_director_update(struct tournament_director *director)
{
    if (!director->is_syncing && is_sync_needed(director)) {
        queue_sync(director);
    }
}
