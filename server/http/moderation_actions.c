#include "server/http/moderation_actions.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "proto/api/json.h"
#include "server/admin/command_parser.h"
#include "server/http/live_query.h"
#include "server/http/room_list_handler.h"
#include "server/lobby/room_listing.h"
#include "server/storage/moderation.h"

#include <string.h>

static bool describe_caller(struct database *, struct action_call *call, struct error *)
{
    call->result = json_pack("{so sb}", "name", json_from_text(call->caller.name.text), "moderator",
                             call->caller.is_moderator);
    return true;
}

const struct http_action CALLER_ACTION = {ROLE_PLAYER, .execute = describe_caller};

struct report_state {
    struct report report;
    uint32_t line_id;
};

static bool prepare_report(struct server_core *core, struct action_call *call, struct error *error)
{
    struct report_state *state = call->state = xcalloc(sizeof *state);

    return admin_parse_report(call->parameters, &state->report, &state->line_id, error) &&
           rate_limit_acquire(call->rate_limit_entry, LIMIT_REPORTS, 1,
                              server_core_get_time(core).monotonic_ns, error);
}

static void write_chat_line_query(const struct action_call *call, struct buffer *arguments)
{
    const struct report_state *state = call->state;

    if (state->report.type == REPORT_CHAT) {
        write_string(arguments, state->report.subject);
        write_varint(arguments, state->line_id);
    }
}

/* One error covers every mismatch, so that a report cannot test whether a room code is in use. */
static bool read_chat_line(struct action_call *call, struct byte_span responses, bool is_complete)
{
    struct report_state *state = call->state;
    struct chat_line line;

    if (!is_complete) {
        call->error = INCOMPLETE_QUERY_ERROR;
        return false;
    }
    if (!room_listing_read_chat_line(responses, &line) ||
        strcmp(line.name, state->report.name.text) != 0) {
        return FAIL(&call->error, ERROR_NOT_FOUND,
                    "that chat line is no longer among the room's last %d", CHAT_HISTORY_LENGTH);
    }
    STRING_COPY(state->report.chat_text, line.text);
    return true;
}

static bool store_report(struct database *db, struct action_call *call, struct error *error)
{
    struct report_state *state = call->state;

    return reports_add_report(db, &state->report, call->caller.player_id, call->unix_seconds,
                              error);
}

const struct http_action REPORT_ACTION = {ROLE_PLAYER,
                                          .prepare = prepare_report,
                                          .query_type = QUERY_CHAT_LINE,
                                          .write_query = write_chat_line_query,
                                          .read_responses = read_chat_line,
                                          .execute = store_report,
                                          .free_state = free};

static void write_room_query(const struct action_call *call, struct buffer *arguments)
{
    const struct admin_command *command = call->state;

    if (command->type == ADMIN_CLOSE_ROOM) {
        write_string(arguments, command->room_code);
    }
}

static bool read_room_host(struct action_call *call, struct byte_span responses, bool is_complete)
{
    struct admin_command *command = call->state;
    struct room_details room;

    if (!is_complete) {
        call->error = INCOMPLETE_QUERY_ERROR;
        return false;
    }
    if (room_listing_read_page(responses, 0, 1, &room) == 0) {
        return FAIL(&call->error, ERROR_NOT_FOUND, "no room has the code %s", command->room_code);
    }
    if (room.is_reserved) {
        return FAIL(&call->error, ERROR_PERMISSION_DENIED,
                    "the room %s belongs to a tournament; ban the player instead",
                    command->room_code);
    }
    command->player = player_name_from_string(room.summary.host_name);
    return true;
}

static bool prepare_command(struct server_core *, struct action_call *call, struct error *error)
{
    struct admin_command *command = call->state = xcalloc(sizeof *command);

    command->type = call->variant;
    command->unix_seconds = call->unix_seconds;
    command->moderator_name = call->caller.name.text;
    return admin_parse_command(call->parameters, command, error);
}

/* The command writes its own audit entry, as it does for the operator. */
static bool execute_command(struct database *db, struct action_call *call, struct error *error)
{
    struct admin_command *command = call->state;

    if (!moderation_apply_command(db, command, error)) {
        return false;
    }
    json_t *warnings = json_array();
    for (size_t i = 0; i < command->warning_count; i++) {
        json_array_append_new(warnings, json_string(command->warnings[i]));
    }
    call->result = json_pack("{so so}", "message",
                             json_from_text(admin_command_format_confirmation(command).text),
                             "warnings", warnings);
    return true;
}

#define COMMAND_ACTION(type)                                                                       \
    [type] = {ROLE_MODERATOR,                                                                      \
              .prepare = prepare_command,                                                          \
              .query_type = QUERY_ROOM_DETAILS,                                                    \
              .write_query = write_room_query,                                                     \
              .read_responses = read_room_host,                                                    \
              .execute = execute_command,                                                          \
              .free_state = free,                                                                  \
              .variant = (type)}

const struct http_action COMMAND_ACTIONS[ADMIN_COMMAND_COUNT] = {
    COMMAND_ACTION(ADMIN_HIDE),    COMMAND_ACTION(ADMIN_UNHIDE),     COMMAND_ACTION(ADMIN_RENAME),
    COMMAND_ACTION(ADMIN_BAN),     COMMAND_ACTION(ADMIN_UNBAN),      COMMAND_ACTION(ADMIN_RESERVE),
    COMMAND_ACTION(ADMIN_RELEASE), COMMAND_ACTION(ADMIN_CLOSE_ROOM), COMMAND_ACTION(ADMIN_DISMISS),
};

static bool read_list(struct database *db, struct action_call *call, struct error *error)
{
    struct moderation_query query = {.list = call->variant};

    if (!admin_parse_query(call->parameters, &query, error)) {
        return false;
    }
    call->result = moderation_lists_read_rows(db, &query);
    return true;
}

static json_t *json_from_room_details(const struct room_details *room)
{
    json_t *object = json_from_room_summary(&room->summary);
    json_t *names = json_array();

    for (uint32_t i = 0; i < room->summary.player_count; i++) {
        json_array_append_new(names, json_from_text(room->names[i]));
    }
    json_object_update_new(object, json_pack("{sb sb so}", "listed", room->is_listed, "tournament",
                                             room->is_reserved, "names", names));
    return object;
}

static bool prepare_search(struct server_core *, struct action_call *call, struct error *error)
{
    struct moderation_query *query = call->state = xcalloc(sizeof *query);

    query->list = MODERATION_LIST_ROOMS;
    return admin_parse_query(call->parameters, query, error);
}

static void write_search_query(const struct action_call *call, struct buffer *arguments)
{
    room_listing_write_search(arguments, call->state);
}

static bool read_rooms(struct action_call *call, struct byte_span responses, bool)
{
    const struct moderation_query *query = call->state;
    struct room_details *rooms = xcalloc(query->limit * sizeof *rooms);
    const size_t room_count = room_listing_read_page(responses, query->offset, query->limit, rooms);

    call->result = json_array();
    for (size_t i = 0; i < room_count; i++) {
        json_array_append_new(call->result, json_from_room_details(&rooms[i]));
    }
    free(rooms);
    return true;
}

#define LIST_ACTION(list) [list] = {ROLE_MODERATOR, .execute = read_list, .variant = (list)}

const struct http_action LIST_ACTIONS[MODERATION_LIST_COUNT] = {
    LIST_ACTION(MODERATION_LIST_PLAYERS),
    LIST_ACTION(MODERATION_LIST_RUNS),
    LIST_ACTION(MODERATION_LIST_REPORTS),
    LIST_ACTION(MODERATION_LIST_RESERVED),
    LIST_ACTION(MODERATION_LIST_LOG),
    [MODERATION_LIST_ROOMS] = {ROLE_MODERATOR, .prepare = prepare_search,
                               .query_type = QUERY_ROOM_SEARCH, .write_query = write_search_query,
                               .read_responses = read_rooms, .free_state = free},
};
