/* One end of the link that carries all the sessions that a front server, which has the clients'
 * connections, relays to an owner, which has their games and rooms. Performs no I/O.
 *
 * A link's messages are numbered, and never retransmitted. After a gap or a timeout the link fails,
 * its clients are disconnected, and they rejoin as they do after any outage. */
#ifndef PAKU_SERVER_SESSION_RELAY_LINK_H
#define PAKU_SERVER_SESSION_RELAY_LINK_H

#include "server/stream/core_context.h"

/* The values are sent. */
enum relay_frame_type {
    /* In both directions: */
    RELAY_MESSAGE, /* its body is a protocol message */
    RELAY_PING,    /* a WebSocket ping or, from the front, a pong */
    /* Its body is a struct relayed_call. From the owner, it redirects the call to owner_id. */
    RELAY_CALL,
    /* From the front, it ends the session, and its value is true if the client has left for good.
     * From the owner, it closes the client's connection. */
    RELAY_CLOSE,
    /* From the front. Its value is true while the client's socket is full. */
    RELAY_BLOCKED,
    /* From the owner. Its value is the number of calls that it has completed, and its body is one
     * byte with an enum attachment. */
    RELAY_STATUS,
};

enum attachment {
    ATTACHMENT_NONE,
    ATTACHMENT_MOVABLE, /* a game or a room, in which a reconnect would interrupt nothing */
    ATTACHMENT_PINNED,
};

struct relay_frame {
    enum relay_frame_type type;
    uint32_t session_id, value;
    struct byte_span body;
};

/* Initialize it with relay_link_init(). */
struct relay_link {
    struct core_context *context;
    enum cluster_message_type message_type; /* of what this end sends */
    char peer_id[ID_SIZE];
    uint32_t link_id; /* random */
    int64_t sent_count, received_count;
    int64_t last_sent_ns, last_received_ns;
    struct buffer frames; /* to be sent */
};

void relay_link_init(struct relay_link *link, struct core_context *context,
                     enum cluster_message_type message_type, const char *peer_id, uint32_t link_id);
/* Tells the peer that the link has failed, and releases it. */
void relay_link_close(struct relay_link *link);

void relay_link_add_frame(struct relay_link *link, struct relay_frame frame);
/* Sends the added frames, or a keepalive if one is due. */
void relay_link_flush(struct relay_link *link);
bool relay_link_has_timed_out(const struct relay_link *link);

bool relay_link_matches_message(const struct relay_link *link,
                                const struct cluster_message *message);
enum link_receipt { LINK_ACCEPTED, LINK_DUPLICATE, LINK_FAILED };
enum link_receipt relay_link_accept_message(struct relay_link *link,
                                            const struct cluster_message *message);
/* Responds to a message of an unknown link, so that its sender need not wait for the timeout. */
void relay_link_reject_message(struct core_context *context, const struct cluster_message *message);

/* Reads from the payload of an accepted message. Returns false at its end, or if it is malformed.
 */
[[nodiscard]] bool relay_frame_read(struct byte_reader *reader, struct relay_frame *frame);

#endif
