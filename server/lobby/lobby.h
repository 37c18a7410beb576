/* Owns the rooms of the game server: creates, finds, updates and closes them, and passes them their
 * occupants' messages. Performs no I/O. */
#ifndef PAKU_SERVER_LOBBY_LOBBY_H
#define PAKU_SERVER_LOBBY_LOBBY_H

#include "server/lobby/matchmaking.h"

enum { MAX_ROOM_COUNT = 10000 };

/* Other modules of server/lobby may read it. */
struct lobby {
    struct room_services services;
    struct room *rooms; /* by code */
    struct matchmaker matchmaker;
    struct timer_wheel timers;
    struct tournament_director *director; /* not owned */
};

/* manager and builtin_driver must outlive the lobby. */
struct lobby *lobby_new(struct game_manager *manager, const struct builtin_driver *builtin_driver);
/* Drops whatever is not stored yet. No further commit may be reported. */
void lobby_free(struct lobby *lobby);

/* code is canonical. Returns null if there is no such room. */
struct room *lobby_find_room(const struct lobby *lobby, const char *code);

/* code is canonical and unused, or empty for a random one. settings must be valid. The room is
 * charged to rate_limit_entry unless that is null. Seat a player in it, and then update it. */
[[nodiscard]] struct room *lobby_create_room(struct lobby *lobby, const char *code,
                                             enum room_type type,
                                             const struct room_settings *settings,
                                             struct rate_limit_entry *rate_limit_entry,
                                             struct error *error);

/* Call it after changing a room. It may close and free the room. */
void lobby_update_room(struct room *room);

/* Creates a room that seats only the reservation's players, and writes its code. A match starts
 * when all of them are ready. The room exists until it is released, or the server stops. */
[[nodiscard]] bool lobby_reserve_room(struct lobby *lobby,
                                      const struct room_reservation *reservation,
                                      char code[static ROOM_CODE_SIZE], struct error *error);
/* Voids its running match, and closes it. on_result is not called again. */
void lobby_release_room(struct lobby *lobby, const char *code);

/* Handles any message from a client but ROOM_JOIN and ROOM_WATCH. A refused command is answered
 * with ERROR. A failure is a protocol violation. */
[[nodiscard]] bool lobby_receive_message(struct room_occupant *occupant,
                                         const struct room_message *message, struct error *error);

/* These do nothing if the occupant is in no room. The first keeps its seat for it, and the second
 * sends EXIT_LEFT. */
void lobby_disconnect_occupant(struct room_occupant *occupant);
void lobby_remove_occupant(struct room_occupant *occupant);
/* The same as lobby_remove_occupant(), but it sends nothing. */
void lobby_withdraw_occupant(struct room_occupant *occupant);

/* Runs the rooms in the scheduler's current slot. */
void lobby_run_slot(struct lobby *lobby, bool begins_frame);

static inline bool lobby_needs_ticks(const struct lobby *lobby)
{
    return lobby->rooms;
}

/* Voids the running matches, and starts no others. */
void lobby_shut_down(struct lobby *lobby);

/* Writes up to max_count of the listed rooms that someone is connected to, and returns their
 * number. Those with a free seat come first. */
size_t lobby_list_rooms(const struct lobby *lobby, struct room_summary *summaries,
                        size_t max_count);

struct lobby_stats {
    size_t room_count, seat_count, spectator_count, searching_count;
    struct match_stats matches;
};
struct lobby_stats lobby_get_stats(const struct lobby *lobby);

#endif
