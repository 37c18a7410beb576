#include "server/lobby/room_moderation.h"

#include "common/base/string.h"

#include <string.h>
#include <strings.h>

struct room_details room_get_details(const struct room *room)
{
    struct room_details details = {.summary = room_get_summary(room),
                                   .is_listed = room->settings.is_listed,
                                   .is_reserved = room->type == ROOM_RESERVED};

    for (unsigned i = 0; i < room->seat_count; i++) {
        STRING_COPY(details.names[i], room->seats[i]->player.name.text);
    }
    return details;
}

static bool matches_search(const struct room *room, const struct moderation_query *query)
{
    for (unsigned i = 0; i < room->seat_count; i++) {
        if (strstr(room->seats[i]->player.name.normalized, query->normalized_search)) {
            return true;
        }
    }
    return !query->search[0] || strcasecmp(room->code, query->search) == 0;
}

const struct room *lobby_find_older_room(const struct lobby *lobby,
                                         const struct moderation_query *query,
                                         const struct room *newer_room)
{
    if (!lobby->rooms) {
        return nullptr;
    }
    const struct room *room = newer_room
                                  ? newer_room->hh.prev
                                  : CONTAINER_OF(lobby->rooms->hh.tbl->tail, struct room, hh);
    while (room && !matches_search(room, query)) {
        room = room->hh.prev;
    }
    return room;
}

bool lobby_find_chat_line(const struct lobby *lobby, const char *code, uint32_t line_id,
                          struct chat_line *line)
{
    const struct room *room = lobby_find_room(lobby, code);

    return room && room_stream_find_chat_line(room->stream, line_id, line);
}
