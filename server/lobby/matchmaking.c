#include "server/lobby/matchmaking.h"

#include <stdlib.h>

/* The accepted difference in rating grows with the wait. Any opponent is accepted before a bot is
 * offered. Players who are close are paired at once, so the list stays short. */
enum { INITIAL_RATING_RANGE = 100, RATING_RANGE_PER_SECOND = 50 };
static constexpr int64_t ANY_OPPONENT_DELAY_NS = 10 * NANOSECONDS_PER_SECOND;

void matchmaker_remove_room(struct matchmaker *matchmaker, struct room *room)
{
    if (room->search_start_ns) {
        LIST_REMOVE(room, search_entry);
        matchmaker->searching_count--;
        room->search_start_ns = 0;
        room->is_bot_offered = false;
    }
}

static bool needs_opponent(const struct room *room)
{
    return room->type == ROOM_QUICK_MATCH && !room->runner && room->seat_count == 1 &&
           room->seats[0]->occupant && room->seats[0]->is_ready;
}

/* Returns the difference in rating, or INT64_MAX if the two cannot be paired now. */
static int64_t compute_distance(const struct room *room, const struct room *other)
{
    const enum match_mode mode = room->settings.rules.mode;

    if (other == room || !needs_opponent(other) || other->settings.rules.mode != mode) {
        return INT64_MAX;
    }
    const struct room_player *player = &room->seats[0]->player;
    const struct room_player *opponent = &other->seats[0]->player;
    const int64_t distance = llabs((int64_t)player->ratings[mode] - opponent->ratings[mode]);
    const int64_t wait_ns =
        room_get_time_ns(room) - min_i64(room->search_start_ns, other->search_start_ns);
    const bool is_in_range = wait_ns >= ANY_OPPONENT_DELAY_NS ||
                             distance <= INITIAL_RATING_RANGE + wait_ns * RATING_RANGE_PER_SECOND /
                                                                    NANOSECONDS_PER_SECOND;

    return is_in_range && player->is_bot == opponent->is_bot ? distance : INT64_MAX;
}

static struct room *find_closest_opponent(const struct matchmaker *matchmaker,
                                          const struct room *room)
{
    struct room *closest = nullptr;
    int64_t min_distance = INT64_MAX;

    for (struct room *other = LIST_FIRST(&matchmaker->searching_rooms); other;
         other = LIST_NEXT(other, search_entry)) {
        const int64_t distance = compute_distance(room, other);
        if (distance < min_distance) {
            min_distance = distance;
            closest = other;
        }
    }
    return closest;
}

struct room *matchmaker_update_room(struct matchmaker *matchmaker, struct room *room)
{
    if (!needs_opponent(room)) {
        matchmaker_remove_room(matchmaker, room);
        return nullptr;
    }
    if (!room->search_start_ns) {
        room->search_start_ns = max_i64(room_get_time_ns(room) - room->prior_search_ns, 1);
        room->prior_search_ns = 0;
        LIST_INSERT_HEAD(&matchmaker->searching_rooms, room, search_entry);
        matchmaker->searching_count++;
    }
    room->is_bot_offered = room_get_time_ns(room) - room->search_start_ns >= BOT_OFFER_DELAY_NS;

    struct room *destination = find_closest_opponent(matchmaker, room);
    if (destination) {
        matchmaker_remove_room(matchmaker, room);
        matchmaker_remove_room(matchmaker, destination);
        destination->seats[0]->win_count = destination->finished_match_count = 0;
        destination->seats[0]->player_number = 0;
        room_stream_discard_history(destination->stream);
        room_move_seat(room->seats[0], destination);
    }
    return destination;
}
