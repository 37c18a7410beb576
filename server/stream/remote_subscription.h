/* A replica's subscription to a game or a room of another server. It finds the owner with a query,
 * at first and whenever the owner is silent or no longer has the stream. Performs no I/O. */
#ifndef PAKU_SERVER_STREAM_REMOTE_SUBSCRIPTION_H
#define PAKU_SERVER_STREAM_REMOTE_SUBSCRIPTION_H

#include "server/stream/owner_query.h"

enum stream_type { STREAM_GAME, STREAM_ROOM };

/* Must not be moved. */
struct remote_subscription {
    struct query_table *queries;
    enum stream_type type;
    const char *stream_name;     /* the game's id, or the room's code; not owned */
    char owner_id[ID_SIZE];      /* empty while it is unknown */
    struct owner_query *query;   /* may be null */
    enum search_failure failure; /* until remote_subscription_update() returns it */
    int64_t next_query_ns, last_sent_ns;
    int64_t last_contact_ns; /* with an owner, or when the subscription was opened */
};

/* owner_id is empty if it is unknown. */
void remote_subscription_open(struct remote_subscription *subscription, struct query_table *queries,
                              enum stream_type type, const char *stream_name, const char *owner_id);
void remote_subscription_close(struct remote_subscription *subscription);

/* Returns true if the owner is unknown or silent. */
bool remote_subscription_is_interrupted(const struct remote_subscription *subscription);

/* Call it for each message with a part of the stream. Returns false if it must be ignored, because
 * it is from a former owner. During an interruption, the sender becomes the owner. */
[[nodiscard]] bool remote_subscription_accept_sender(struct remote_subscription *subscription,
                                                     const char *sender_id);
/* Call it when a server reports that it does not have the stream. */
void remote_subscription_clear_owner(struct remote_subscription *subscription,
                                     const char *sender_id);

/* Renews the subscription at once, if the owner is known. */
void remote_subscription_renew(struct remote_subscription *subscription, unsigned spectator_count,
                               bool needs_snapshot);

/* Renews the subscription and searches for the owner, if either is due. Returns each failure of a
 * search once. */
[[nodiscard]] enum search_failure
remote_subscription_update(struct remote_subscription *subscription, unsigned spectator_count,
                           bool needs_snapshot);

#endif
