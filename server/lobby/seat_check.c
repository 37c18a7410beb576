#include "server/lobby/seat_check.h"

#include "common/base/memory.h"
#include "common/base/string.h"

#include <stdlib.h>
#include <string.h>

struct seat_check {
    struct queued_request queued;
    struct lobby *lobby;
    char room_code[ROOM_CODE_SIZE];
    uint32_t seat_id;
};

/* The next update closes a room without people, once its match has been stored. */
static void empty_room(struct room *room)
{
    if (room->runner) {
        match_runner_void_match(room->runner);
    }
    for (unsigned i = room->seat_count; i-- > 0;) {
        if (!seat_is_server_bot(room->seats[i])) {
            room_remove_seat(room->seats[i], EXIT_CLOSED);
        }
    }
}

static void apply_result(const struct seat_check *check)
{
    const struct storage_request *request = &check->queued.request;
    struct room *room = lobby_find_room(check->lobby, check->room_code);
    struct seat *seat = room ? room_find_seat_by_id(room, check->seat_id) : nullptr;

    /* Meanwhile, another room can have taken the code. */
    if (!seat ||
        memcmp(&seat->player.token_digest, &request->token_digest, sizeof(struct digest)) != 0) {
        return;
    }
    if (request->result == RESULT_ROOM_CLOSED) {
        empty_room(room);
    } else if (request->result != RESULT_OK) {
        if (request->result == RESULT_BANNED && seat->occupant) {
            client_output_send_error(seat->occupant->receiver.output, PROTOCOL_ERROR_BANNED,
                                     &request->denial);
        }
        room_remove_seat(seat, EXIT_REMOVED);
    } else if (strcmp(request->name.text, seat->player.name.text) != 0) {
        const struct player_name name = player_name_from_string(request->name.text);
        room_rename_seat(seat, &name);
    }
    lobby_update_room(room);
}

static void on_check_complete(struct queued_request *queued, bool is_committed)
{
    struct seat_check *check = CONTAINER_OF(queued, struct seat_check, queued);

    if (is_committed) {
        apply_result(check);
    }
    free(check);
}

static void queue_check(struct lobby *lobby, const struct seat *seat)
{
    struct game_manager *manager = lobby->services.matches.manager;
    struct seat_check *check = xcalloc(sizeof *check);

    *check = (struct seat_check){
        .queued = {.request = {.type = REQUEST_AUTHENTICATE,
                               .unix_seconds = manager->context->now.unix_seconds,
                               .name = seat->player.name,
                               .token_digest = seat->player.token_digest},
                   .on_complete = on_check_complete,
                   .should_retry = true},
        .lobby = lobby,
        .seat_id = seat->id};
    STRING_COPY(check->room_code, seat->room->code);
    STRING_COPY(check->queued.request.room_code, seat->room->code);
    write_queue_add_request(&manager->write_queue, &check->queued);
}

void lobby_check_room_seats(struct lobby *lobby, const struct room *room)
{
    for (unsigned i = 0; i < room->seat_count; i++) {
        if (!seat_is_server_bot(room->seats[i])) {
            queue_check(lobby, room->seats[i]);
        }
    }
}

void lobby_check_seats(struct lobby *lobby)
{
    for (const struct room *room = lobby->rooms; room; room = room->hh.next) {
        lobby_check_room_seats(lobby, room);
    }
}
