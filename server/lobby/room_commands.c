#include "server/lobby/room_commands.h"

#include "common/base/string.h"
#include "common/platform/utf8.h"
#include "server/game/server_bots.h"
#include "server/lobby/match_start.h"

#include <string.h>

enum { DEFAULT_BOT_STRENGTH = 2 };

[[nodiscard]] static bool validate_chat_text(const char *text, struct error *error)
{
    char sanitized[CHAT_TEXT_SIZE];

    STRING_COPY(sanitized, text);
    utf8_sanitize(sanitized);
    if (strcmp(sanitized, text) != 0) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "a chat line must be UTF-8 text without control characters");
    }
    if (!text[strspn(text, " ")]) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "a chat line cannot be empty");
    }
    return true;
}

[[nodiscard]] static bool send_chat_line(struct seat *seat, const char *text, struct error *error)
{
    struct rate_limit_entry *entry = seat->occupant->rate_limit_entry;
    const int64_t now_ns = room_get_time_ns(seat->room);
    struct chat_line line = {.seat_id = seat->id};

    if (!validate_chat_text(text, error)) {
        return false;
    }
    if (!rate_limiter_try_acquire(entry->limiter, LIMIT_CHAT_LINES, &seat->chat_usage, 1, now_ns)) {
        return rate_limit_reject(entry, LIMIT_CHAT_LINES, now_ns, error);
    }
    STRING_COPY(line.name, seat->player.name.text);
    STRING_COPY(line.text, text);
    room_stream_add_chat_line(seat->room->stream, &line);
    return true;
}

[[nodiscard]] static bool require_no_match(const struct room *room, struct error *error)
{
    return !room->runner || FAIL(error, ERROR_UNAVAILABLE, "wait until the match is over");
}

/* Nobody is taken to be ready for rules that they have not seen. */
[[nodiscard]] static bool configure_room(struct room *room, const struct room_settings *settings,
                                         struct error *error)
{
    const enum match_mode mode = settings->rules.mode;

    if (!room_settings_validate(settings, error)) {
        return false;
    }
    if (room->seat_count > match_mode_get_max_players(mode)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "a %s match has at most %u players, and the room has %u",
                    MATCH_MODE_NAMES[mode], match_mode_get_max_players(mode), room->seat_count);
    }
    if (!match_rules_are_equal(&room->settings.rules, &settings->rules)) {
        if (!require_no_match(room, error)) {
            return false;
        }
        room_clear_ready_flags(room);
    }
    room_set_settings(room, settings);
    return true;
}

[[nodiscard]] static bool request_start(struct room *room, struct error *error)
{
    if (!room->runner && room_count_available_players(room) < MIN_MATCH_PLAYERS) {
        return FAIL(error, ERROR_UNAVAILABLE, "a match needs %d players; invite one, or add a bot",
                    MIN_MATCH_PLAYERS);
    }
    room->is_start_requested = !room->runner;
    return true;
}

[[nodiscard]] static bool add_bot(const struct seat *seat, unsigned strength, struct error *error)
{
    struct rate_limit_entry *entry = seat->occupant->rate_limit_entry;
    struct room_player bot = {.is_bot = true,
                              .bot_strength = strength ? strength : DEFAULT_BOT_STRENGTH};

    if (room_is_full(seat->room)) {
        return FAIL(error, ERROR_LIMIT_EXCEEDED, "the room is full, with %u players",
                    seat->room->seat_count);
    }
    if (!rate_limit_acquire(entry, LIMIT_SEATS, 1, room_get_time_ns(seat->room), error)) {
        return false;
    }
    bot.name = get_server_bot_name(bot.bot_strength);
    room_add_seat(seat->room, &bot, entry);
    return true;
}

/* A seat that no longer exists is no error, since its player may have left meanwhile. */
[[nodiscard]] static bool remove_seat(struct room *room, uint32_t seat_id, struct error *error)
{
    struct seat *seat = room_find_seat_by_id(room, seat_id);

    if (!seat) {
        return true;
    }
    if (seat == room->host) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "the host cannot be removed, but can leave");
    }
    if (!seat_is_server_bot(seat)) {
        room_exclude_player(room, &seat->player);
    } else if (seat->player_number > 0 && !require_no_match(room, error)) {
        return false;
    }
    room_remove_seat(seat, EXIT_REMOVED);
    return true;
}

bool room_execute_command(struct seat *seat, const struct room_message *message,
                          struct error *error)
{
    struct room *room = seat->room;

    room->last_activity_ns = room_get_time_ns(room);
    if (message->type == MESSAGE_ROOM_READY) {
        /* One that crosses the start of a match must not start the next. */
        seat->is_ready = message->is_ready && !seat_is_in_running_match(seat);
        return true;
    }
    if (message->type == MESSAGE_ROOM_CHAT) {
        return send_chat_line(seat, message->chat_text, error);
    }
    if (seat != room->host && !(message->type == MESSAGE_ROOM_ADD_BOT && room->is_bot_offered)) {
        return FAIL(error, ERROR_PERMISSION_DENIED, "only the room's host can do that");
    }
    switch (message->type) {
    case MESSAGE_ROOM_CONFIGURE:
        return configure_room(room, &message->settings, error);
    case MESSAGE_ROOM_START:
        return request_start(room, error);
    case MESSAGE_ROOM_ADD_BOT:
        return add_bot(seat, message->bot_strength, error);
    default:
        return remove_seat(room, message->seat_id, error);
    }
}
