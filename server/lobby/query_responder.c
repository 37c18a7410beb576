#include "server/lobby/query_responder.h"

#include "server/game/hosted_source.h"
#include "server/lobby/game_listing.h"
#include "server/lobby/room_listing.h"
#include "server/stream/owner_query.h"

static bool owns_game(const struct game_manager *manager, const char *game_id)
{
    const struct hosted_game *hosted = game_registry_find(&manager->registry, game_id);

    return hosted && !hosted->is_superseded;
}

static bool owns_room(const struct lobby *lobby, const char *code)
{
    const struct room *room = lobby_find_room(lobby, code);

    return room && (!room->is_evicted || room->successor_id[0]);
}

static void respond_to_owner_query(const struct lobby *lobby, enum query_type type,
                                   struct byte_reader *arguments, struct buffer *response)
{
    const struct game_manager *manager = lobby->services.matches.manager;
    char id[NAME_SIZE];

    owner_query_read_id(arguments, id);
    if (type == QUERY_GAME_OWNER ? owns_game(manager, id) : owns_room(lobby, id)) {
        owner_query_write_response(response, manager->context->now.monotonic_ns);
    }
}

void query_responder_write_response(const struct lobby *lobby, enum query_type type,
                                    struct byte_reader *arguments, struct buffer *response)
{
    struct game_registry *registry = &lobby->services.matches.manager->registry;

    switch (type) {
    case QUERY_GAME_OWNER:
    case QUERY_ROOM_OWNER:
        respond_to_owner_query(lobby, type, arguments, response);
        break;
    case QUERY_WATCH_TARGET:
        hosted_source_respond_to_lookup(registry, arguments, response);
        break;
    case QUERY_GAME_LIST:
        game_listing_respond_with_list(registry, arguments, response);
        break;
    case QUERY_GAME_INPUTS:
        game_listing_respond_with_inputs(registry, arguments, response);
        break;
    case QUERY_ROOM_LIST:
        room_listing_respond_with_list(lobby, response);
        break;
    case QUERY_ROOM_DETAILS:
        room_listing_respond_with_details(lobby, arguments, response);
        break;
    case QUERY_ROOM_SEARCH:
        room_listing_respond_to_search(lobby, arguments, response);
        break;
    case QUERY_CHAT_LINE:
        room_listing_respond_with_chat_line(lobby, arguments, response);
        break;
    case QUERY_ROOM_TRANSFER: /* room_transfer.h; the response is only an acknowledgment */
        break;
    }
}

void query_responder_handle_request(const struct lobby *lobby,
                                    const struct cluster_message *request)
{
    struct byte_reader arguments = byte_reader_from_span(request->envelope.payload);
    struct buffer response = {};

    query_responder_write_response(lobby, request->envelope.tag, &arguments, &response);
    cluster_query_send_response(lobby->services.matches.manager->context, request,
                                buffer_get_span(&response));
    buffer_free(&response);
}
