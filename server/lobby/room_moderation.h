/* What moderators and reports read from rooms, listed or not. */
#ifndef PAKU_SERVER_LOBBY_ROOM_MODERATION_H
#define PAKU_SERVER_LOBBY_ROOM_MODERATION_H

#include "server/lobby/lobby.h"
#include "server/storage/moderation_lists.h"

struct room_details {
    struct room_summary summary;
    bool is_listed, is_reserved;
    char names[MAX_MATCH_PLAYERS][NAME_SIZE]; /* of summary.player_count seats */
};

struct room_details room_get_details(const struct room *room);

/* Returns the newest room whose code or players match the query, or null. Unless newer_room is
 * null, only the rooms before it count. */
const struct room *lobby_find_older_room(const struct lobby *lobby,
                                         const struct moderation_query *query,
                                         const struct room *newer_room);

/* Returns false unless the room exists and still has the line. */
[[nodiscard]] bool lobby_find_chat_line(const struct lobby *lobby, const char *code,
                                        uint32_t line_id, struct chat_line *line);

#endif
