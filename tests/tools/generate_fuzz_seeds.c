/* Writes valid seed inputs for the fuzzers that need generated ones. Each goes to the subdirectory
 * of the working directory that is named after its fuzzer. */
#include "common/base/error.h"
#include "common/base/string.h"
#include "common/platform/files.h"
#include "proto/format/compress.h"
#include "proto/message/room_message.h"
#include "server/http/http_proxy_codec.h"
#include "server/lobby/room_transfer.h"
#include "server/session/join_call.h"
#include "server/session/relay_link.h"
#include "server/stream/cluster_message.h"
#include "server/stream/cluster_query.h"
#include "server/stream/primary_status.h"
#include "tests/support/game_fixtures.h"
#include "tests/support/room_peers.h"
#include "tests/support/test_harness.h"
#include "tests/support/versus_fixtures.h"
#include "tests/support/worker_fixtures.h"

#include <unistd.h>

static void save_seed(const char *path, struct buffer *bytes)
{
    assert_true(file_write(path, buffer_get_span(bytes), &(struct error){}));
    buffer_free(bytes);
}

static void add_record(struct buffer *output, uint8_t header_byte, struct message message)
{
    struct buffer record = {};

    write_u8(&record, header_byte);
    message_write(&record, &message);
    write_blob(output, buffer_get_span(&record));
    buffer_free(&record);
}

#define ADD_RECORD(header_byte, name, ...)                                                         \
    add_record(&output, header_byte, (struct message){.type = MESSAGE_##name, __VA_ARGS__})

TEST(write_client_message_seed)
{
    const struct credentials credentials = {"a", "a token of sixteen"};
    struct buffer output = {};

    ADD_RECORD(0, PLAY, .play = {credentials, "lives=1", .driver_version = "game-1"});
    ADD_RECORD(1, WATCH, .text = "a");
    ADD_RECORD(60, INPUT_REPORT, .report = {2, 0, byte_span_from_string("\1\2\3")});
    ADD_RECORD(0, PAUSE, .number = 0);
    ADD_RECORD(0, RESUME, .allow_unranked = true);
    ADD_RECORD(0, PLAYER_INFO, .player_info = {.is_bot = true});
    ADD_RECORD(0, INTERRUPT, .number = 0);
    ADD_RECORD(60, TIMED_REPORT, .report = {5, 0, byte_span_from_string("\1")},
               .round_trip_ms = 50);
    ADD_RECORD(2, REJOIN, .rejoin = {credentials, "", 1});
    ADD_RECORD(2, INPUT, .input = {9, DIR_UP});
    ADD_RECORD(1, CREATE_CODE, .credentials = credentials);
    ADD_RECORD(1, REDEEM, .credentials = credentials);
    ADD_RECORD(41, QUIT, .number = 0);
    save_seed("server_receive/messages", &output);
}

TEST(write_replay_diff_and_server_message_seeds)
{
    struct replay replay = record_replay("", create_bot_input("", 1, 1), 300);
    struct game_metadata live_metadata = replay.metadata;
    struct buffer frame_data = {};
    struct buffer output = {};

    replay_write(&output, &replay);
    save_seed("replays/game", &output);
    assert_true(decompress_block(&frame_data, replay_get_compressed_frame_data(&replay, 0),
                                 MAX_FRAME_DATA_SIZE));
    for (uint8_t is_client_simulated = 0; is_client_simulated < 2; is_client_simulated++) {
        live_metadata.frame_count = is_client_simulated ? 1 : live_metadata.frame_count;
        write_u8(&output, is_client_simulated * 6);
        ADD_RECORD(40, WELCOME, .welcome.server_id = "server");
        ADD_RECORD(40, GAME, .game = {live_metadata, is_client_simulated, 0, {0}});
        if (!is_client_simulated) {
            ADD_RECORD(40, FRAMES,
                       .frames = {1, live_metadata.frame_count, buffer_get_span(&frame_data)});
        }
        ADD_RECORD(250, PROGRESS, .status.progress = {61, 61, 20, false});
        ADD_RECORD(200, STATE, .status = {.is_paused = true});
        ADD_RECORD(40, RESULT, .result = replay.metadata);
        save_seed(is_client_simulated ? "client_receive/played" : "client_receive/watched",
                  &output);
    }
    save_seed("diffs/game", &frame_data);
    replay_free(&replay);
}

TEST(write_versus_replay_seeds)
{
    const struct game_config config = game_config_create_versus(&RULESETS[0], 5, 2);
    struct replay replay = record_versus_round(&config, 1);
    struct buffer output = {};

    replay_write(&output, &replay);
    save_seed("replays/versus", &output);
    replay_discard_frames(&replay);
    replay_write(&output, &replay);
    save_seed("replays/versus-short-form", &output);
    replay_free(&replay);
}

static void add_cluster_message(struct buffer *output, struct cluster_message message)
{
    struct buffer bytes = {};

    STRING_COPY(message.sender_id, "node");
    cluster_message_write(&bytes, &message);
    write_blob(output, buffer_get_span(&bytes));
    buffer_free(&bytes);
}

TEST(write_cluster_message_seed)
{
    const struct byte_span sample_bytes = byte_span_from_string("bytes");
    const struct http_request request = {.path = "/api/games"};
    struct buffer output = {};
    struct buffer payload = {};

    primary_status_write(&payload,
                         &(struct primary_status){.server_id = "host", .url = "http://a"});
    add_cluster_message(&output,
                        (struct cluster_message){.type = CLUSTER_PRIMARY_STATUS,
                                                 .envelope.payload = buffer_get_span(&payload)});
    buffer_free(&payload);
    add_cluster_message(
        &output, (struct cluster_message){.type = CLUSTER_STREAM_UPDATE,
                                          .game_id = "g",
                                          .update = {.metadata = {.id = "g", .frame_count = 1490},
                                                     .frame_data = sample_bytes,
                                                     .compressed_assets = sample_bytes}});
    add_cluster_message(
        &output, (struct cluster_message){.type = CLUSTER_STREAM_UPDATE,
                                          .game_id = "g",
                                          .update = {.metadata = {.id = "g", .frame_count = 1510},
                                                     .frame_data = sample_bytes}});
    add_cluster_message(&output, (struct cluster_message){.type = CLUSTER_STREAM_END,
                                                          .game_id = "g",
                                                          .final_message = sample_bytes});
    add_cluster_message(&output,
                        (struct cluster_message){.type = CLUSTER_SUBSCRIBE, .game_id = "g"});
    http_proxy_write_request(&payload, "e", &request);
    write_blob(&output, buffer_get_span(&payload));
    buffer_free(&payload);
    payload = http_proxy_wrap_response(
        &request, &(struct http_response){.status = 200, .content_type = "a/b"});
    write_blob(&output, buffer_get_span(&payload));
    buffer_free(&payload);
    save_seed("cluster_messages/messages", &output);
}

static void add_room_record(struct buffer *output, uint8_t header_byte,
                            const struct room_message *message)
{
    struct buffer record = {};

    write_u8(&record, header_byte);
    room_message_write(&record, message);
    write_blob(output, buffer_get_span(&record));
    buffer_free(&record);
}

#define ADD_ROOM_RECORD(header_byte, name, ...)                                                    \
    add_room_record(&output, header_byte,                                                          \
                    &(struct room_message){.type = MESSAGE_##name, __VA_ARGS__})

TEST(write_room_client_seeds)
{
    enum { PLAYER_IN_ROOM = 12 };

    for (enum match_mode mode = 0; mode < MATCH_MODE_COUNT; mode++) {
        const struct match_rules rules = match_rules_get_default(mode);
        struct match_status status = {.match_number = 1,
                                      .clock.time_ns = -1,
                                      .match = {.id = "m",
                                                .rules = rules,
                                                .player_count = 2,
                                                .players = {{.name = "a"}, {.name = "b"}}}};
        struct buffer changes = {};
        struct buffer output = {};

        STRING_COPY(status.driver_version,
                    mode == MATCH_RACE ? get_driver()->version : get_driver()->versus->version);
        input_change_write(&changes, (struct input_change){.frame = 9, .input = DIR_UP});
        write_u8(&output, PLAYER_IN_ROOM);
        ADD_RECORD(40, WELCOME, .welcome.server_id = "server");
        ADD_ROOM_RECORD(40, ROOM_ENTERED, .seat_id = 1);
        ADD_ROOM_RECORD(0, ROOM_STATE,
                        .room = {.code = "ROOM",
                                 .settings.rules = rules,
                                 .host_seat_id = 1,
                                 .seat_count = 2,
                                 .seats = {{.seat_id = 1, .name = "a", .player_number = 1},
                                           {.seat_id = 2, .name = "b"}}});
        ADD_ROOM_RECORD(40, CHAT_LINE, .chat_line = {1, 2, "b", "hello"});
        ADD_ROOM_RECORD(40, MATCH_STATE, .match_status = status);
        ADD_ROOM_RECORD(250, CLOCK, .clock.match_number = 1);
        ADD_RECORD(250, PROGRESS, .status.progress = {61, 61, 20, false});
        ADD_ROOM_RECORD(250, MATCH_INPUTS,
                        .match_inputs = {.match_number = 1,
                                         .confirmation_count = mode == MATCH_RACE ? 2 : 0,
                                         .confirmations = {{0, 30, 0, false}, {1, 30, 0, false}},
                                         .changes = buffer_get_span(&changes)});
        status.match.state = MATCH_FINISHED;
        ADD_ROOM_RECORD(40, MATCH_STATE, .match_status = status);
        ADD_ROOM_RECORD(40, ROOM_EXITED, .exit_reason = EXIT_CLOSED);
        save_seed(mode == MATCH_RACE ? "client_receive/race" : "client_receive/versus", &output);
        buffer_free(&changes);
    }
}

TEST(write_room_message_seeds)
{
    const struct credentials host = {"a", "a token of sixteen"};
    const struct credentials guest = {"b", "another long token"};

    for (enum match_mode mode = 0; mode < MATCH_MODE_COUNT; mode++) {
        const struct room_settings settings = {.rules = {mode, "arcade", 1, 0}};
        struct buffer output = {};

        ADD_ROOM_RECORD(0, ROOM_JOIN, .join = {JOIN_CREATE, host, false, "abc", settings});
        ADD_ROOM_RECORD(1, ROOM_JOIN, .join = {JOIN_OR_RECREATE, guest, true, "abc", settings});
        ADD_ROOM_RECORD(2, ROOM_WATCH, .code = "abc");
        ADD_ROOM_RECORD(0, ROOM_CONFIGURE, .settings = settings);
        ADD_ROOM_RECORD(0, ROOM_ADD_BOT, .bot_strength = 1);
        ADD_ROOM_RECORD(1, ROOM_READY, .is_ready = true);
        ADD_ROOM_RECORD(0, ROOM_START);
        for (int i = 0; i < 3; i++) {
            ADD_ROOM_RECORD(252, ROOM_CHAT, .chat_text = "hello");
            ADD_ROOM_RECORD(2, CLOCK_REQUEST);
        }
        if (mode == MATCH_RACE) {
            ADD_ROOM_RECORD(0, RACE_REPORT,
                            .race_report = {1, 50, {2, 0, byte_span_from_string("\1\2\3")}});
        } else {
            ADD_ROOM_RECORD(0, VERSUS_INPUT, .versus_input = {1, 0, {20, DIR_UP}});
        }
        ADD_ROOM_RECORD(252, ROOM_REMOVE_SEAT, .seat_id = 2);
        ADD_ROOM_RECORD(0, ROOM_LEAVE);
        ADD_ROOM_RECORD(1, ROOM_JOIN, .join = {JOIN_QUICK_MATCH, guest, false, "", settings});
        ADD_ROOM_RECORD(2, ROOM_JOIN, .join = {JOIN_QUICK_MATCH, host, false, "", settings});
        save_seed(mode == MATCH_RACE ? "server_receive/race" : "server_receive/versus", &output);
    }
}

/* Frees blob. */
static void add_blob(struct buffer *output, struct buffer *blob)
{
    write_blob(output, buffer_get_span(blob));
    buffer_free(blob);
}

/* The first worker starts a game and is marked as down, and the second adopts that game. */
TEST(write_worker_batch_seeds)
{
    for (uint32_t seed = 1; seed <= 4; seed++) {
        uint32_t random_state = seed;
        struct worker_batch batch;
        struct buffer output = {};
        char path[32];

        generate_worker_batch(&batch, &random_state);
        struct buffer blob = encode_worker_batch(&batch.header, &batch.contents);
        add_blob(&output, &blob);
        add_blob(&output, &blob);
        STRING_COPY(batch.header.worker_id, "second");
        for (struct storage_request *request = STAILQ_FIRST(&batch.contents.requests); request;
             request = STAILQ_NEXT(request, list_entry)) {
            STRING_COPY(request->run.id, "started");
        }
        blob = encode_worker_batch(&batch.header, &batch.contents);
        add_blob(&output, &blob);
        generate_batch_outcome(&batch.contents, &random_state);
        worker_batch_write_outcome(&blob, &batch.contents);
        add_blob(&output, &blob);
        worker_batch_free(&batch);
        STRING_FORMAT(path, "worker_batches/%u", seed);
        save_seed(path, &output);
    }
}

/* As MESSAGE_TYPES of the fuzzer. */
enum envelope_selector {
    SELECT_STATUS,
    SELECT_QUERY,
    SELECT_QUERY_RESPONSE,
    SELECT_BATCH_REPLY,
    SELECT_RELAY_TO_OWNER,
    SELECT_RELAY_FROM_OWNER
};

/* Frees payload. */
static void add_envelope(struct buffer *output, enum envelope_selector selector, uint8_t tag,
                         struct buffer *payload)
{
    struct buffer record = {};

    write_u8(&record, (uint8_t)selector);
    write_u8(&record, tag);
    write_bytes(&record, buffer_get_span(payload));
    add_blob(output, &record);
    buffer_free(payload);
}

static void add_relay_frames(struct buffer *output, enum envelope_selector selector,
                             const struct relayed_call *relayed)
{
    struct relay_link link = {};
    struct buffer call = {};
    struct buffer chat = {};

    relayed_call_write(&call, relayed);
    room_message_write(&chat, &(struct room_message){.type = MESSAGE_ROOM_CHAT, .chat_text = "a"});
    const struct relay_frame frames[] = {{RELAY_STATUS, 1, 1, byte_span_from_string("\1")},
                                         {RELAY_CALL, 1, 0, buffer_get_span(&call)},
                                         {RELAY_MESSAGE, 1, 0, buffer_get_span(&chat)},
                                         {RELAY_PING, 1, 0, {}},
                                         {RELAY_BLOCKED, 1, 1, {}},
                                         {RELAY_CLOSE, 1, 1, {}}};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        relay_link_add_frame(&link, frames[i]);
        add_envelope(output, selector, 0, &link.frames);
    }
    buffer_free(&call);
    buffer_free(&chat);
}

TEST(write_cluster_envelope_seeds)
{
    static const struct primary_status status = {
        .server_id = "host",
        .is_storage_healthy = true,
        .workers = {2, {{.id = "peer"}, {.id = "worker"}}}};
    const struct relayed_call calls[] = {
        {.call = {.type = CALL_REJOIN, .rejoin.credentials.subject = "game"}, .owner_id = "peer"},
        {.call = {.type = CALL_ROOM_JOIN,
                  .join = {.intent = JOIN_CREATE,
                           .credentials.subject = "a",
                           .settings.rules = match_rules_get_default(MATCH_RACE)}},
         .owner_id = "peer"}};

    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        struct buffer output = {};
        struct buffer payload = {};

        primary_status_write(&payload, &status);
        add_envelope(&output, SELECT_STATUS, 0, &payload);
        write_string(&payload, "game");
        add_envelope(&output, SELECT_QUERY, QUERY_GAME_OWNER, &payload);
        write_varint(&payload, 1);
        add_envelope(&output, SELECT_QUERY_RESPONSE, 0, &payload);
        add_envelope(&output, SELECT_BATCH_REPLY, 0, &payload);
        add_relay_frames(&output, SELECT_RELAY_TO_OWNER, &calls[i]);
        add_relay_frames(&output, SELECT_RELAY_FROM_OWNER, &calls[i]);
        save_seed(i == 0 ? "cluster_envelopes/rejoin" : "cluster_envelopes/room_join", &output);
    }
}

TEST(write_room_transfer_seed)
{
    char seed_directory[PATH_SIZE];
    struct buffer output = {};
    struct buffer payload = {};

    /* The simulation enters a temporary directory. */
    assert_non_null(getcwd(seed_directory, sizeof seed_directory));
    room_peers_set_up();
    create_room("a", "KIWI", make_race_settings(60, 0));
    SEND_ROOM_MESSAGE(join_room("b", "KIWI"), ROOM_CHAT, .chat_text = "hello");
    room_peers_advance_time(SECONDS(1));
    room_transfer_write(&payload, lobby_find_room(server_core_get_lobby(simulation.server), "KIWI"),
                        "worker");
    room_peers_tear_down();
    assert_int_equal(chdir(seed_directory), 0);
    add_envelope(&output, SELECT_QUERY, QUERY_ROOM_TRANSFER, &payload);
    save_seed("cluster_envelopes/room_transfer", &output);
}
