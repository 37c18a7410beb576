#include "server/game/start_queue.h"

#include "common/base/memory.h"

struct waiting_start {
    struct queued_request *request;
    struct load_charge *charge;
    int64_t deadline_ns; /* without storage_wait_ns */
    STAILQ_ENTRY(waiting_start) list_entry;
};

void start_queue_init(struct start_queue *queue, struct admission *admission,
                      struct write_queue *write_queue)
{
    *queue = (struct start_queue){.admission = admission, .write_queue = write_queue};
    STAILQ_INIT(&queue->starts);
}

static struct queued_request *pop_request(struct start_queue *queue)
{
    struct waiting_start *start = STAILQ_FIRST(&queue->starts);
    struct queued_request *request = start->request;

    STAILQ_REMOVE_HEAD(&queue->starts, list_entry);
    free(start);
    return request;
}

static bool is_storage_backlogged(const struct start_queue *queue)
{
    return queue->admission->starting_count >= MAX_STARTING_COUNT;
}

static void admit_starts(struct start_queue *queue)
{
    while (!STAILQ_EMPTY(&queue->starts) && !is_storage_backlogged(queue)) {
        struct load_charge *charge = STAILQ_FIRST(&queue->starts)->charge;
        if (!admission_has_capacity(queue->admission, charge->load)) {
            return;
        }
        admission_set_charge(queue->admission, charge,
                             (struct load_charge){LOAD_STARTING, charge->load});
        write_queue_add_request(queue->write_queue, pop_request(queue));
    }
}

void start_queue_add(struct start_queue *queue, struct queued_request *request,
                     struct load_charge *charge, int64_t now_ns)
{
    struct waiting_start *start = xcalloc(sizeof *start);

    *start =
        (struct waiting_start){.request = request,
                               .charge = charge,
                               .deadline_ns = now_ns - queue->storage_wait_ns + MAX_START_DELAY_NS};
    STAILQ_INSERT_TAIL(&queue->starts, start, list_entry);
    admit_starts(queue);
}

void start_queue_update(struct start_queue *queue, int64_t now_ns)
{
    const bool is_storage_healthy = write_queue_is_healthy(queue->write_queue);

    admit_starts(queue);
    if (is_storage_healthy && is_storage_backlogged(queue)) {
        queue->storage_wait_ns += FRAME_DURATION_NS;
    }
    while (!STAILQ_EMPTY(&queue->starts) &&
           STAILQ_FIRST(&queue->starts)->deadline_ns + queue->storage_wait_ns <= now_ns) {
        struct queued_request *request = pop_request(queue);
        struct error error = STORAGE_UNAVAILABLE_ERROR;

        if (is_storage_healthy) {
            admission_reject_game(queue->admission, &error);
        }
        request->rejection = &error;
        request->on_complete(request, false);
        admit_starts(queue);
    }
}

void start_queue_clear(struct start_queue *queue)
{
    while (!STAILQ_EMPTY(&queue->starts)) {
        struct queued_request *request = pop_request(queue);
        request->on_complete(request, false);
    }
}
