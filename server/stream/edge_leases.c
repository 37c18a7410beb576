#include "server/stream/edge_leases.h"

#include "common/base/memory.h"
#include "common/base/string.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static constexpr int64_t LEASE_DURATION_NS = 3 * NANOSECONDS_PER_SECOND;

struct lease {
    char node_id[ID_SIZE];
    uint32_t spectator_count;
    int64_t expires_at_ns;
    struct lease *next;
};

void edge_leases_renew(struct edge_leases *leases, const struct cluster_message *request,
                       int64_t now_ns)
{
    struct lease *lease = leases->first;

    while (lease && strcmp(lease->node_id, request->sender_id) != 0) {
        lease = lease->next;
    }
    if (!lease) {
        lease = xcalloc(sizeof *lease);
        STRING_COPY(lease->node_id, request->sender_id);
        LL_PREPEND(leases->first, lease);
    }
    leases->spectator_count += request->subscription.spectator_count - lease->spectator_count;
    lease->spectator_count = request->subscription.spectator_count;
    lease->expires_at_ns = now_ns + LEASE_DURATION_NS;
}

void edge_leases_expire(struct edge_leases *leases, int64_t now_ns)
{
    if (now_ns - leases->last_expiry_ns < HEARTBEAT_INTERVAL_NS) {
        return;
    }
    for (struct lease **link = &leases->first; *link;) {
        struct lease *lease = *link;
        if (lease->expires_at_ns < now_ns) {
            leases->spectator_count -= lease->spectator_count;
            *link = lease->next;
            free(lease);
        } else {
            link = &lease->next;
        }
    }
    leases->last_expiry_ns = now_ns;
}
