/* The start queue and admission, against a model of the event loop. */
#include "server/game/start_queue.h"

#include "common/base/memory.h"
#include "tests/support/game_fixtures.h"
#include "tests/support/test_harness.h"

enum { FRAMES_PER_SAMPLE = 15 };

struct test_start {
    struct queued_request queued;
    struct load_charge charge;
    unsigned *rejection_count;
};

struct burst {
    unsigned start_count, starts_per_frame;
    bool is_client_simulated;
    unsigned start_cost_us;      /* of the event loop, for a connection and its request */
    unsigned game_cost_us;       /* of the event loop, for each second of a running game */
    unsigned commit_frame_count; /* how long storage takes to start a game */
};

struct burst_outcome {
    unsigned admitted_count, rejection_count;
    unsigned max_starts_per_commit;
    int64_t duration_ns; /* until every start has been answered */
};

static void count_rejection(struct queued_request *queued, bool is_committed)
{
    assert_false(is_committed);
    assert_contains(queued->rejection->message, "the server is full");
    ++*CONTAINER_OF(queued, struct test_start, queued)->rejection_count;
}

/* Returns the number of games that have started. */
static unsigned commit_starts(struct write_queue *write_queue, struct admission *admission)
{
    unsigned start_count = 0;

    for (; !STAILQ_EMPTY(&write_queue->pending.requests); start_count++) {
        struct test_start *start = CONTAINER_OF(STAILQ_FIRST(&write_queue->pending.requests),
                                                struct test_start, queued.request);
        STAILQ_REMOVE_HEAD(&write_queue->pending.requests, list_entry);
        admission_set_charge(admission, &start->charge,
                             (struct load_charge){LOAD_RUNNING, start->charge.load});
    }
    return start_count;
}

static struct burst_outcome run_burst(struct burst burst)
{
    const unsigned load = admission_compute_load(get_driver(), burst.is_client_simulated);
    struct test_start *starts = xcalloc(burst.start_count * sizeof *starts);
    struct burst_outcome outcome = {};
    struct admission admission;
    struct write_queue write_queue;
    struct start_queue queue;
    unsigned request_count = 0;
    int64_t busy_ns = 0;

    admission_init(&admission);
    write_queue_init(&write_queue, nullptr, (struct write_queue_listener){});
    start_queue_init(&queue, &admission, &write_queue);
    for (unsigned frame = 1; outcome.admitted_count + outcome.rejection_count < burst.start_count;
         frame++) {
        outcome.duration_ns += FRAME_DURATION_NS;
        for (unsigned i = 0; i < burst.starts_per_frame && request_count < burst.start_count; i++) {
            struct test_start *start = &starts[request_count++];
            *start = (struct test_start){.queued.on_complete = count_rejection,
                                         .rejection_count = &outcome.rejection_count};
            admission.game_count++;
            admission_set_charge(&admission, &start->charge,
                                 (struct load_charge){LOAD_WAITING, load});
            start_queue_add(&queue, &start->queued, &start->charge, outcome.duration_ns);
            busy_ns += burst.start_cost_us * 1000LL;
        }
        if (frame % burst.commit_frame_count == 0) {
            const unsigned start_count = commit_starts(&write_queue, &admission);

            outcome.admitted_count += start_count;
            outcome.max_starts_per_commit =
                (unsigned)max_i64(outcome.max_starts_per_commit, start_count);
        }
        busy_ns += FRAME_DURATION_NS * outcome.admitted_count * burst.game_cost_us / 1'000'000;
        admission_record_frame(&admission);
        if (frame % FRAMES_PER_SAMPLE == 0) {
            admission_set_utilization(
                &admission,
                (unsigned)min_i64(1000 * busy_ns / (FRAMES_PER_SAMPLE * FRAME_DURATION_NS), 1000));
            busy_ns = 0;
        }
        start_queue_update(&queue, outcome.duration_ns);
    }
    free(starts);
    return outcome;
}

TEST(burst_of_starts_that_saturates_event_loop_is_admitted)
{
    static constexpr unsigned START_COUNTS[] = {2000, 18000};

    for (size_t i = 0; i < COUNT_OF(START_COUNTS); i++) {
        const struct burst_outcome outcome =
            run_burst((struct burst){.start_count = START_COUNTS[i],
                                     .starts_per_frame = 110,
                                     .is_client_simulated = true,
                                     .start_cost_us = 150,
                                     .game_cost_us = 30,
                                     .commit_frame_count = 2});

        assert_int_equal(outcome.admitted_count, START_COUNTS[i]);
        assert_in_range(outcome.duration_ns, 1, MAX_START_DELAY_NS);
    }
}

TEST(burst_of_starts_waits_for_slow_storage_in_bounded_commits)
{
    const struct burst_outcome outcome = run_burst((struct burst){.start_count = 18000,
                                                                  .starts_per_frame = 1000,
                                                                  .is_client_simulated = true,
                                                                  .start_cost_us = 10,
                                                                  .game_cost_us = 30,
                                                                  .commit_frame_count = 30});

    assert_int_equal(outcome.admitted_count, 18000);
    assert_int_equal(outcome.max_starts_per_commit, MAX_STARTING_COUNT);
    assert_true(outcome.duration_ns > 3 * MAX_START_DELAY_NS);
}

static void count_storage_failure(struct queued_request *queued, bool is_committed)
{
    assert_false(is_committed);
    assert_string_equal(queued->rejection->message, STORAGE_UNAVAILABLE_ERROR.message);
    ++*CONTAINER_OF(queued, struct test_start, queued)->rejection_count;
}

TEST(start_behind_failing_storage_times_out_with_storage_error)
{
    unsigned failure_count = 0;
    struct test_start start = {.queued.on_complete = count_storage_failure,
                               .charge = {LOAD_WAITING, 1},
                               .rejection_count = &failure_count};
    struct admission admission;
    struct write_queue write_queue;
    struct start_queue queue;

    admission_init(&admission);
    admission.starting_count = MAX_STARTING_COUNT;
    write_queue_init(&write_queue, nullptr, (struct write_queue_listener){});
    write_queue.retry_at_ns = 1;
    start_queue_init(&queue, &admission, &write_queue);
    start_queue_add(&queue, &start.queued, &start.charge, 0);

    start_queue_update(&queue, MAX_START_DELAY_NS - 1);
    assert_int_equal(failure_count, 0);
    start_queue_update(&queue, MAX_START_DELAY_NS);
    assert_int_equal(failure_count, 1);
    assert_int_equal(admission.rejection_count, 0);
}

/* 944 of these games take 85% of the event loop. */
TEST(burst_of_starts_never_exceeds_capacity_however_fast_it_arrives)
{
    for (unsigned starts_per_frame = 5; starts_per_frame < 2000; starts_per_frame *= 4) {
        for (unsigned commit_frame_count = 1; commit_frame_count < 40; commit_frame_count *= 3) {
            const struct burst_outcome outcome =
                run_burst((struct burst){.start_count = 2000,
                                         .starts_per_frame = starts_per_frame,
                                         .start_cost_us = 10,
                                         .game_cost_us = 900,
                                         .commit_frame_count = commit_frame_count});

            assert_in_range(outcome.admitted_count, 900, 950);
        }
    }
}
