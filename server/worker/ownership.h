/* Decides which server may create a room, adopt a game or pair quick matches, by compare-and-set on
 * a key in BUCKET_OWNERS. A key only has to outlast the change of owner, since the owner then
 * responds to queries. Performs no I/O. */
#ifndef PAKU_SERVER_WORKER_OWNERSHIP_H
#define PAKU_SERVER_WORKER_OWNERSHIP_H

#include "server/stream/core_context.h"

#include <sys/queue.h>

/* Must not be moved. */
struct ownership {
    struct core_context *context;
    TAILQ_HEAD(, key_claim) waiting_claims;
    unsigned outstanding_count;
    /* Set by the cluster node: JetStream and the primary respond, so the keys and the games of a
     * server that does not will be free within seconds. */
    bool is_failover_available;
};

enum owner_key { KEY_GAME, KEY_ROOM, KEY_QUICK_MATCH };

struct claim_result {
    enum { CLAIM_GRANTED, CLAIM_HELD_BY_OTHER, CLAIM_FAILED } status;
    char holder_id[ID_SIZE];
    int64_t revision;
    int64_t valid_until_ns; /* of a granted claim to a game or a room */
};

typedef void claim_cb(void *user_data, const struct claim_result *result);

void ownership_init(struct ownership *ownership, struct core_context *context);

/* A key is free if it is missing, or if its holder is down or draining. id is a game id, a
 * canonical room code or empty. on_result is called later, when the claim no longer exists.
 *
 * KEY_QUICK_MATCH is never renewed, so that it rotates among the servers. */
struct key_claim *ownership_claim_key(struct ownership *ownership, enum owner_key key,
                                      const char *id, claim_cb *on_result, void *user_data);
void key_claim_cancel(struct key_claim *claim);

#endif
