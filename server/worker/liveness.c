#include "server/worker/liveness.h"

#include "common/base/memory.h"
#include "common/base/string.h"

static constexpr int64_t REQUEST_INTERVAL_NS = 500 * NANOSECONDS_PER_MILLISECOND;

/* A worker is down after this many checks in a row without its key. After JetStream has failed,
 * every key may have expired, so workers get more time to reconnect. */
enum { MAX_MISSED_CHECKS = 6, GRACE_CHECKS = 10 };

struct liveness {
    struct write_queue *write_queue;
    struct core_context *context;
    struct jetstream_request request;
    bool is_request_outstanding;
    int64_t next_request_ns;
    struct error last_error; /* its code is ERROR_NONE after a success */

    /* On the primary. A round checks each worker once. */
    struct checked_worker {
        char id[ID_SIZE];
        unsigned miss_count;
    } workers[MAX_WORKERS];
    uint32_t worker_count, next_index;
    unsigned remaining_grace_count;
};

struct down_request {
    struct queued_request queued;
    struct worker_request parameters;
    struct core_context *context;
};

struct liveness *liveness_new(struct write_queue *write_queue)
{
    struct liveness *liveness = xcalloc(sizeof *liveness);

    liveness->write_queue = write_queue;
    liveness->context = write_queue->context;
    liveness->remaining_grace_count = GRACE_CHECKS;
    return liveness;
}

void liveness_free(struct liveness *liveness)
{
    free(liveness);
}

static void submit_request(struct liveness *liveness, enum jetstream_operation operation,
                           const char *worker_id,
                           void (*on_complete)(struct jetstream_request *request))
{
    const struct core_callbacks *callbacks = &liveness->context->callbacks;

    liveness->request = (struct jetstream_request){
        .operation = operation, .bucket = BUCKET_WORKERS, .on_complete = on_complete};
    STRING_COPY(liveness->request.key, worker_id);
    STRING_COPY(liveness->request.value, worker_id);
    liveness->is_request_outstanding = true;
    callbacks->submit_request(callbacks->user_data, &liveness->request);
}

static void record_outcome(struct jetstream_request *request)
{
    struct liveness *liveness = CONTAINER_OF(request, struct liveness, request);
    const struct error error =
        request->status == JETSTREAM_FAILED ? request->error : (struct error){};

    if (strcmp(error.message, liveness->last_error.message) != 0) {
        core_context_log(liveness->context, "%s",
                         error.message[0] ? error.message : "JetStream is available");
    }
    liveness->last_error = error;
    liveness->is_request_outstanding = false;
}

/* Returns false if no request or round is due. */
static bool begin_interval(struct liveness *liveness)
{
    const int64_t now_ns = liveness->context->now.monotonic_ns;

    if (liveness->is_request_outstanding || now_ns < liveness->next_request_ns) {
        return false;
    }
    liveness->next_request_ns = now_ns + REQUEST_INTERVAL_NS;
    return true;
}

void liveness_renew_key(struct liveness *liveness)
{
    if (begin_interval(liveness)) {
        submit_request(liveness, JETSTREAM_PUT_KEY, liveness->context->node_id, record_outcome);
    }
}

void liveness_handle_heartbeat(struct liveness *liveness, const char *worker_id)
{
    if (liveness->context->workers.worker_count == 0 && begin_interval(liveness)) {
        submit_request(liveness, JETSTREAM_GET_KEY, worker_id, record_outcome);
    }
}

void liveness_record_worker(struct core_context *context, const struct worker_entry *worker)
{
    static const char *const state_names[] = {
        [WORKER_ACTIVE] = "up", [WORKER_DRAINING] = "draining", [WORKER_DOWN] = "down"};
    const struct worker_entry *previous = worker_list_find(&context->workers, worker->id);

    if (worker->state != (previous ? previous->state : WORKER_DOWN)) {
        core_context_log(context, "worker %s is %s", worker->id, state_names[worker->state]);
    }
    worker_list_update(&context->workers, worker);
}

static void on_marked_down(struct queued_request *queued, bool is_committed)
{
    struct down_request *request = CONTAINER_OF(queued, struct down_request, queued);

    if (is_committed) {
        liveness_record_worker(request->context, &request->parameters.worker);
    }
    free(request);
}

static void mark_worker_down(const struct liveness *liveness, const char *worker_id)
{
    struct down_request *request = xcalloc(sizeof *request);

    *request = (struct down_request){.queued = {.request = {.type = REQUEST_MARK_WORKER_DOWN,
                                                            .worker_request = &request->parameters},
                                                .on_complete = on_marked_down},
                                     .context = liveness->context};
    STRING_COPY(request->parameters.worker.id, worker_id);
    write_queue_add_request(liveness->write_queue, &request->queued);
}

static void on_worker_checked(struct jetstream_request *request)
{
    struct liveness *liveness = CONTAINER_OF(request, struct liveness, request);
    struct checked_worker *worker = &liveness->workers[liveness->next_index++];

    record_outcome(request);
    if (request->status == JETSTREAM_FAILED) {
        liveness->remaining_grace_count = GRACE_CHECKS;
        return;
    }
    worker->miss_count = request->status == JETSTREAM_OK ? 0 : worker->miss_count + 1;
    if (worker->miss_count >= MAX_MISSED_CHECKS && liveness->remaining_grace_count == 0 &&
        write_queue_is_healthy(liveness->write_queue)) {
        worker->miss_count = 0;
        mark_worker_down(liveness, worker->id);
    }
    if (liveness->next_index < liveness->worker_count) {
        submit_request(liveness, JETSTREAM_GET_KEY, liveness->workers[liveness->next_index].id,
                       on_worker_checked);
    }
}

/* Copies the list, which may change during the round. */
static void begin_round(struct liveness *liveness)
{
    const struct worker_list *list = &liveness->context->workers;
    struct checked_worker workers[MAX_WORKERS] = {};

    for (uint32_t i = 0; i < list->worker_count; i++) {
        STRING_COPY(workers[i].id, list->workers[i].id);
        for (uint32_t j = 0; j < liveness->worker_count; j++) {
            if (strcmp(liveness->workers[j].id, workers[i].id) == 0) {
                workers[i].miss_count = liveness->workers[j].miss_count;
            }
        }
    }
    memcpy(liveness->workers, workers, sizeof workers);
    liveness->worker_count = list->worker_count;
    liveness->next_index = 0;
    liveness->remaining_grace_count -= liveness->remaining_grace_count > 0;
}

void liveness_check_workers(struct liveness *liveness)
{
    if (liveness->context->workers.worker_count > 0 && begin_interval(liveness)) {
        begin_round(liveness);
        submit_request(liveness, JETSTREAM_GET_KEY, liveness->workers[0].id, on_worker_checked);
    }
}

const char *liveness_get_problem(const struct liveness *liveness)
{
    return liveness->last_error.message[0] ? liveness->last_error.message : nullptr;
}
