#include "server/runtime/worker_list.h"

#include <sodium.h>
#include <string.h>

/* Returns worker_count if there is no such worker. */
static uint32_t find_index(const struct worker_list *list, const char *id)
{
    uint32_t index = 0;

    while (index < list->worker_count && strcmp(list->workers[index].id, id) != 0) {
        index++;
    }
    return index;
}

const struct worker_entry *worker_list_find(const struct worker_list *list, const char *id)
{
    const uint32_t index = find_index(list, id);

    return index < list->worker_count ? &list->workers[index] : nullptr;
}

void worker_list_update(struct worker_list *list, const struct worker_entry *worker)
{
    const uint32_t index = find_index(list, worker->id);

    if (worker->state != WORKER_DOWN && index < MAX_WORKERS) {
        list->workers[index] = *worker;
        list->worker_count += index == list->worker_count;
    } else if (worker->state == WORKER_DOWN && index < list->worker_count) {
        list->workers[index] = list->workers[--list->worker_count];
    }
}

bool worker_list_is_active_node(const struct worker_list *list, const char *id)
{
    const struct worker_entry *worker = worker_list_find(list, id);

    return worker ? worker->state == WORKER_ACTIVE : strcmp(id, PRIMARY_NODE_ID) == 0;
}

const char *worker_list_select_active_node(const struct worker_list *list, const char *excluded_id)
{
    const uint32_t first_index = randombytes_random() % MAX_WORKERS;

    for (uint32_t i = 0; i < list->worker_count; i++) {
        const struct worker_entry *worker = &list->workers[(first_index + i) % list->worker_count];

        if (worker->state == WORKER_ACTIVE && strcmp(worker->id, excluded_id) != 0) {
            return worker->id;
        }
    }
    return PRIMARY_NODE_ID;
}
