/* The workers of a cluster that are not down, as the primary knows them. */
#ifndef PAKU_SERVER_RUNTIME_WORKER_LIST_H
#define PAKU_SERVER_RUNTIME_WORKER_LIST_H

#include "proto/format/game_metadata.h"

enum { MAX_WORKERS = 256 };

/* Every other node has a random id for each process. */
#define PRIMARY_NODE_ID "primary"

/* The values are stored and sent. */
enum worker_state {
    WORKER_ACTIVE,
    WORKER_DRAINING, /* it takes no new rooms, and adopts no games */
    WORKER_DOWN,     /* its games may be adopted; its next batch brings it back */
};

struct worker_entry {
    char id[ID_SIZE];
    enum worker_state state;
    uint32_t failure_count; /* how often it has been marked as down */
};

/* A zero-initialized list is valid and empty. */
struct worker_list {
    uint32_t worker_count;
    struct worker_entry workers[MAX_WORKERS];
};

/* Returns null if the worker is down or unknown. */
const struct worker_entry *worker_list_find(const struct worker_list *list, const char *id);

/* Adds, replaces or, if it is down, removes the worker. A full list gains none. */
void worker_list_update(struct worker_list *list, const struct worker_entry *worker);

/* Returns true for the primary and for a worker in WORKER_ACTIVE. */
bool worker_list_is_active_node(const struct worker_list *list, const char *id);

/* Returns the id of a random active worker or, if there is none, of the primary. */
const char *worker_list_select_active_node(const struct worker_list *list, const char *excluded_id);

#endif
