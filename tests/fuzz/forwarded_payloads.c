/* An input is the body of an action that a worker has forwarded, and the responses to each query
 * about games and rooms. The cluster_messages fuzzer covers the queries' arguments. */
#include "fuzz.h"
#include "server/http/action_body.h"
#include "server/lobby/game_listing.h"
#include "server/lobby/room_listing.h"

enum { PAGE_ROOM_COUNT = 4 };

static void read_as_action(struct byte_span bytes)
{
    struct action_call call = {};
    struct action_call copy = {};
    struct buffer body = {};

    if (action_body_read_forwarded(bytes, &call, &(struct error){})) {
        action_body_write_forwarded(&body, &call);
        require_true(action_body_read_forwarded(buffer_get_span(&body), &copy, &(struct error){}));
        require_true(memcmp(&call.caller.token_digest, &copy.caller.token_digest,
                            sizeof(struct digest)) == 0);
    }
    json_decref(call.parameters);
    json_decref(copy.parameters);
    buffer_free(&body);
}

static void read_as_games(struct byte_span bytes)
{
    struct byte_reader reader = byte_reader_from_span(bytes);
    struct game_metadata metadata;
    struct game_list_entry entry;
    struct replay replay = {};

    while (game_listing_read_entry(&reader, &metadata, &entry)) {
        require_true(entry.metadata->frame_count <= MAX_FRAMES);
    }
    require_true(game_listing_read_inputs(bytes, &replay) || replay.inputs.size == 0);
    replay_free(&replay);
}

static void read_as_rooms(struct byte_span bytes)
{
    struct room_details rooms[PAGE_ROOM_COUNT];
    struct chat_line line;
    const size_t room_count = room_listing_read_page(bytes, 1, PAGE_ROOM_COUNT, rooms);

    for (size_t i = 0; i < room_count; i++) {
        require_true(rooms[i].summary.player_count <= MAX_MATCH_PLAYERS);
    }
    require_true(!room_listing_read_chat_line(bytes, &line) || strlen(line.text) < CHAT_TEXT_SIZE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct byte_span bytes = {data, size};

    read_as_action(bytes);
    read_as_games(bytes);
    read_as_rooms(bytes);
    return 0;
}
