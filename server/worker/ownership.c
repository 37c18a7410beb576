#include "server/worker/ownership.h"

#include "common/base/memory.h"
#include "common/base/string.h"

#include <stdlib.h>

/* A burst of claims must not delay the batches and the liveness key, which share their queue. */
enum { MAX_OUTSTANDING_CLAIMS = 16, MAX_CONFLICTS = 3 };

/* Half of a key's lifetime, which leaves a margin for the clocks of two machines. */
static constexpr int64_t CLAIM_VALIDITY_NS = OWNER_KEY_TTL_SECONDS * NANOSECONDS_PER_SECOND / 2;

struct key_claim {
    struct jetstream_request request;
    struct ownership *ownership;
    enum owner_key key;
    bool is_waiting;
    unsigned conflict_count;
    int64_t submitted_at_ns;
    claim_cb *on_result; /* null once it has been canceled */
    void *user_data;
    TAILQ_ENTRY(key_claim) list_entry;
};

void ownership_init(struct ownership *ownership, struct core_context *context)
{
    *ownership = (struct ownership){.context = context};
    TAILQ_INIT(&ownership->waiting_claims);
}

static void submit_request(struct key_claim *claim, enum jetstream_operation operation)
{
    const struct core_context *context = claim->ownership->context;

    claim->request.operation = operation;
    STRING_COPY(claim->request.value, context->node_id);
    claim->submitted_at_ns = context->now.monotonic_ns;
    context->callbacks.submit_request(context->callbacks.user_data, &claim->request);
}

static void start_waiting_claims(struct ownership *ownership)
{
    for (struct key_claim *claim; ownership->outstanding_count < MAX_OUTSTANDING_CLAIMS &&
                                  (claim = TAILQ_FIRST(&ownership->waiting_claims));) {
        TAILQ_REMOVE(&ownership->waiting_claims, claim, list_entry);
        claim->is_waiting = false;
        ownership->outstanding_count++;
        submit_request(claim, JETSTREAM_GET_KEY);
    }
}

/* Frees the claim. */
static void finish_claim(struct key_claim *claim, struct claim_result result)
{
    struct ownership *ownership = claim->ownership;
    claim_cb *on_result = claim->on_result;
    void *user_data = claim->user_data;

    STRING_COPY(result.holder_id, claim->request.value);
    result.revision = claim->request.revision;
    result.valid_until_ns = claim->submitted_at_ns + CLAIM_VALIDITY_NS;
    free(claim);
    ownership->outstanding_count--;
    start_waiting_claims(ownership);
    if (on_result) {
        on_result(user_data, &result);
    }
}

static void handle_current_value(struct key_claim *claim)
{
    const struct core_context *context = claim->ownership->context;
    const char *holder_id = claim->request.value;
    const bool is_own = strcmp(holder_id, context->node_id) == 0;

    if (is_own && claim->key == KEY_QUICK_MATCH) {
        finish_claim(claim, (struct claim_result){.status = CLAIM_GRANTED});
    } else if (!is_own && worker_list_is_active_node(&context->workers, holder_id)) {
        finish_claim(claim, (struct claim_result){.status = CLAIM_HELD_BY_OTHER});
    } else {
        submit_request(claim, JETSTREAM_SWAP_KEY);
    }
}

static void on_request_complete(struct jetstream_request *request)
{
    struct key_claim *claim = CONTAINER_OF(request, struct key_claim, request);

    claim->conflict_count += request->status == JETSTREAM_CONFLICT;
    if (!claim->on_result || request->status == JETSTREAM_FAILED ||
        claim->conflict_count > MAX_CONFLICTS) {
        finish_claim(claim, (struct claim_result){.status = CLAIM_FAILED});
    } else if (request->status == JETSTREAM_CONFLICT) {
        submit_request(claim, JETSTREAM_GET_KEY);
    } else if (request->status == JETSTREAM_NOT_FOUND) {
        request->revision = 0;
        submit_request(claim, JETSTREAM_SWAP_KEY);
    } else if (request->operation == JETSTREAM_GET_KEY) {
        handle_current_value(claim);
    } else {
        finish_claim(claim, (struct claim_result){.status = CLAIM_GRANTED});
    }
}

struct key_claim *ownership_claim_key(struct ownership *ownership, enum owner_key key,
                                      const char *id, claim_cb *on_result, void *user_data)
{
    static const char *const prefixes[] = {
        [KEY_GAME] = "game.", [KEY_ROOM] = "room.", [KEY_QUICK_MATCH] = "quick-match"};
    struct key_claim *claim = xcalloc(sizeof *claim);

    *claim =
        (struct key_claim){.request = {.bucket = BUCKET_OWNERS, .on_complete = on_request_complete},
                           .ownership = ownership,
                           .key = key,
                           .is_waiting = true,
                           .on_result = on_result,
                           .user_data = user_data};
    STRING_FORMAT(claim->request.key, "%s%s", prefixes[key], id);
    TAILQ_INSERT_TAIL(&ownership->waiting_claims, claim, list_entry);
    start_waiting_claims(ownership);
    return claim;
}

void key_claim_cancel(struct key_claim *claim)
{
    claim->on_result = nullptr;
    if (claim->is_waiting) {
        TAILQ_REMOVE(&claim->ownership->waiting_claims, claim, list_entry);
        free(claim);
    }
}
