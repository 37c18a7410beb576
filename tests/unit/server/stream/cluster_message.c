#include "server/stream/cluster_message.h"

#include "tests/support/test_harness.h"

static const uint8_t PAYLOAD[] = {1, 2, 3};

static const struct cluster_message MESSAGES[] = {
    {.type = CLUSTER_HEARTBEAT, .sender_id = "e"},
    {CLUSTER_SUBSCRIBE, "e", "g", .subscription = {70000, true}},
    {CLUSTER_QUERY, "e", "", .envelope = {UINT32_MAX, INT64_MAX, {PAYLOAD, sizeof PAYLOAD}}},
    {CLUSTER_STREAM_UPDATE, "p", "g",
     .update = {.metadata.frame_count = 9,
                .epoch = 5,
                .frame_data_offset = 7,
                .frame_data = {PAYLOAD, sizeof PAYLOAD}}},
    {CLUSTER_STREAM_END, "p", "g", .final_message = {PAYLOAD, sizeof PAYLOAD}},
    {CLUSTER_ROOM_SUBSCRIBE, "e", .subscription = {7, true}, .room_code = "KIWI"},
    {CLUSTER_ROOM_SNAPSHOT, "p", .room_update = {"s", 300, {PAYLOAD, sizeof PAYLOAD}},
     .room_code = "KIWI"},
    {CLUSTER_ROOM_UPDATE, "p", .room_update = {.stream_id = "s"}, .room_code = "0123456789ABCDEF"},
    {CLUSTER_ROOM_NOT_FOUND, "p", .room_code = "KIWI"},
};

TEST(cluster_message_round_trips_and_rejects_every_truncation)
{
    for (size_t i = 0; i < COUNT_OF(MESSAGES); i++) {
        struct buffer encoded = {};
        struct buffer reencoded = {};
        struct cluster_message decoded;

        cluster_message_write(&encoded, &MESSAGES[i]);
        assert_true(cluster_message_read(buffer_get_span(&encoded), &decoded));
        cluster_message_write(&reencoded, &decoded);
        assert_true(byte_span_equals(buffer_get_span(&encoded), buffer_get_span(&reencoded)));
        for (size_t size = 0; size < encoded.size; size++) {
            assert_false(cluster_message_read((struct byte_span){encoded.data, size}, &decoded));
        }
        buffer_free(&encoded);
        buffer_free(&reencoded);
    }
}

TEST(cluster_message_with_wildcard_id_is_rejected)
{
    const struct cluster_message messages[] = {
        {.type = CLUSTER_HEARTBEAT, .sender_id = "*"},
        {.type = CLUSTER_ROOM_SUBSCRIBE, .sender_id = "*", .room_code = "KIWI"},
        {.type = CLUSTER_ROOM_SUBSCRIBE, .sender_id = "e", .room_code = "KIWI.>"},
        {.type = CLUSTER_ROOM_SUBSCRIBE, .sender_id = "e", .room_code = "KI WI"}};

    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        struct buffer encoded = {};

        cluster_message_write(&encoded, &messages[i]);
        assert_false(cluster_message_read(buffer_get_span(&encoded), &(struct cluster_message){}));
        buffer_free(&encoded);
    }
}
