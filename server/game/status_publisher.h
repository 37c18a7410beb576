/* Sends the primary's status to the other nodes of its cluster. */
#ifndef PAKU_SERVER_GAME_STATUS_PUBLISHER_H
#define PAKU_SERVER_GAME_STATUS_PUBLISHER_H

#include "server/game/write_queue.h"
#include "server/stream/primary_status.h"

/* Set write_queue and the first three fields of status, and zero the rest. */
struct status_publisher {
    const struct write_queue *write_queue;
    struct primary_status status;
    struct buffer last_broadcast;
};

void status_publisher_free(struct status_publisher *publisher);

void status_publisher_answer_heartbeat(struct status_publisher *publisher, const char *node_id);

/* Call it after each commit. It sends the status to all workers if it has changed. */
void status_publisher_update(struct status_publisher *publisher);

#endif
