#include "server/storage/worker_batch.h"

#include "server/storage/journal_record.h"
#include "tests/support/test_harness.h"
#include "tests/support/worker_fixtures.h"

enum { SEED_COUNT = 50 };

#define assert_field_equal(field)                                                                  \
    assert_memory_equal(&actual->field, &expected->field, sizeof actual->field)
#define assert_buffer_equal(field)                                                                 \
    assert_true(                                                                                   \
        byte_span_equals(buffer_get_span(&actual->field), buffer_get_span(&expected->field)))

static void assert_checkpoint_equal(const struct checkpoint *actual,
                                    const struct checkpoint *expected)
{
    assert_memory_equal(actual, expected, offsetof(struct checkpoint, chunk));
    for (int track = 0; track < TRACK_COUNT; track++) {
        assert_buffer_equal(chunk.tracks[track]);
    }
    assert_field_equal(intervention);
    assert_field_equal(original_id);
    assert_string_equal(actual->ban_notice ? actual->ban_notice->message : "",
                        expected->ban_notice ? expected->ban_notice->message : "");
}

static void assert_request_equal(const struct storage_request *actual,
                                 const struct storage_request *expected)
{
    assert_memory_equal(actual, expected, offsetof(struct storage_request, first_checkpoint));
    assert_field_equal(attempt);
    assert_field_equal(result);
    assert_field_equal(denial);
    assert_field_equal(has_added_name);
    assert_field_equal(ratings);
    if (expected->first_checkpoint) {
        assert_checkpoint_equal(actual->first_checkpoint, expected->first_checkpoint);
    } else if (expected->match_write) {
        assert_field_equal(match_write[0]);
    } else if (expected->adopted_game) {
        assert_field_equal(adopted_game->metadata);
        assert_field_equal(adopted_game->resume_state);
        assert_buffer_equal(adopted_game->inputs);
        assert_buffer_equal(adopted_game->events);
    } else if (expected->tournament_sync) {
        assert_field_equal(tournament_sync->has_player_changes);
        assert_field_equal(tournament_sync->revision);
        assert_buffer_equal(tournament_sync->presences);
        assert_buffer_equal(tournament_sync->unknown_games);
        assert_buffer_equal(tournament_sync->open_pairings);
        assert_buffer_equal(tournament_sync->overtime_games);
    }
}

static void assert_contents_equal(const struct write_batch *actual,
                                  const struct write_batch *expected)
{
    const struct checkpoint *checkpoint = STAILQ_FIRST(&actual->checkpoints);
    const struct storage_request *request = STAILQ_FIRST(&actual->requests);
    const struct checkpoint *expected_checkpoint = nullptr;
    const struct storage_request *expected_request = nullptr;

    STAILQ_FOREACH(expected_checkpoint, &expected->checkpoints, list_entry)
    {
        assert_non_null(checkpoint);
        assert_checkpoint_equal(checkpoint, expected_checkpoint);
        checkpoint = STAILQ_NEXT(checkpoint, list_entry);
    }
    STAILQ_FOREACH(expected_request, &expected->requests, list_entry)
    {
        assert_non_null(request);
        assert_request_equal(request, expected_request);
        request = STAILQ_NEXT(request, list_entry);
    }
    assert_true(!checkpoint && !request);
}

TEST(random_batches_and_their_outcomes_round_trip)
{
    for (uint32_t seed = 1; seed <= SEED_COUNT; seed++) {
        uint32_t random_state = seed;
        struct worker_batch sent;
        struct worker_batch received;
        struct buffer outcome = {};

        generate_worker_batch(&sent, &random_state);
        struct buffer encoded = encode_worker_batch(&sent.header, &sent.contents);
        assert_true(worker_batch_read(buffer_get_span(&encoded), 0, &received));
        assert_contents_equal(&received.contents, &sent.contents);

        generate_batch_outcome(&received.contents, &random_state);
        worker_batch_write_outcome(&outcome, &received.contents);
        assert_true(worker_batch_read_outcome(buffer_get_span(&outcome), &sent.contents));
        assert_contents_equal(&sent.contents, &received.contents);
        worker_batch_free(&sent);
        worker_batch_free(&received);
        buffer_free(&encoded);
        buffer_free(&outcome);
    }
}

TEST(every_truncation_of_batch_is_rejected)
{
    struct worker_batch batch;

    generate_worker_batch(&batch, &(uint32_t){1});
    struct buffer encoded = encode_worker_batch(&batch.header, &batch.contents);
    worker_batch_free(&batch);
    for (size_t size = 0; size < encoded.size; size++) {
        assert_false(worker_batch_read((struct byte_span){encoded.data, size}, 0, &batch));
        worker_batch_free(&batch);
    }
    buffer_free(&encoded);
}

TEST(truncated_outcomes_are_rejected_and_complete_one_still_applies)
{
    struct worker_batch sent;
    struct worker_batch executed;
    struct buffer outcome = {};

    generate_worker_batch(&sent, &(uint32_t){1});
    generate_worker_batch(&executed, &(uint32_t){1});
    generate_batch_outcome(&executed.contents, &(uint32_t){2});
    worker_batch_write_outcome(&outcome, &executed.contents);
    for (size_t size = 0; size < outcome.size; size++) {
        assert_false(
            worker_batch_read_outcome((struct byte_span){outcome.data, size}, &sent.contents));
    }
    assert_true(worker_batch_read_outcome(buffer_get_span(&outcome), &sent.contents));
    assert_contents_equal(&sent.contents, &executed.contents);
    worker_batch_free(&sent);
    worker_batch_free(&executed);
    buffer_free(&outcome);
}

TEST(later_journal_checkpoint_is_sent_as_journal_record_without_outcome)
{
    struct checkpoint checkpoint = {.metadata = {.id = "game", .frame_count = 9},
                                    .resume_state.revision = 3};
    struct write_batch contents = {};
    struct worker_batch received;
    struct journal_record record;
    struct buffer outcome = {};

    write_batch_init(&contents);
    STAILQ_INSERT_TAIL(&contents.checkpoints, &checkpoint, list_entry);
    struct buffer encoded =
        encode_worker_batch(&(struct batch_header){.worker_id = "a", .sequence = 1}, &contents);
    assert_true(worker_batch_read(buffer_get_span(&encoded), 0, &received));
    assert_true(write_batch_is_empty(&received.contents));
    struct byte_reader reader = byte_reader_from_span(received.journal_records);
    assert_true(journal_record_read(&reader, &record) && byte_reader_is_finished(&reader));
    assert_int_equal(record.progress.frame_count, 9);
    assert_int_equal(record.progress.revision, 3);
    worker_batch_write_outcome(&outcome, &contents);
    assert_int_equal(outcome.size, 0);
    buffer_free(&encoded);
}

static bool is_header_accepted(struct batch_header header, uint8_t version)
{
    struct buffer encoded = {};

    worker_batch_write_header(&encoded, &header);
    encoded.data[0] = version;
    struct byte_reader reader = byte_reader_from_span(buffer_get_span(&encoded));
    const bool is_accepted = worker_batch_read_header(&reader, &header);
    buffer_free(&encoded);
    return is_accepted;
}

TEST(header_with_invalid_id_sequence_or_version_is_rejected)
{
    static const struct batch_header valid = {"a", 2, 1, WORKER_DOWN, true};
    static const struct batch_header invalid[] = {
        {.worker_id = "", .sequence = 1},
        {.worker_id = "a.>", .sequence = 1},
        {.worker_id = PRIMARY_NODE_ID, .sequence = 1},
        {.worker_id = "a", .sequence = 1, .confirmed_sequence = 1},
        {.worker_id = "a", .confirmed_sequence = -1},
    };

    assert_true(is_header_accepted(valid, WORKER_BATCH_VERSION));
    assert_false(is_header_accepted(valid, WORKER_BATCH_VERSION + 1));
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        assert_false(is_header_accepted(invalid[i], WORKER_BATCH_VERSION));
    }
}
