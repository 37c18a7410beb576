/* A REJOIN or a ROOM_JOIN, in the form in which it is routed to the server that has its game or
 * room. A digest takes the place of its token. */
#ifndef PAKU_SERVER_SESSION_JOIN_CALL_H
#define PAKU_SERVER_SESSION_JOIN_CALL_H

#include "proto/api/token.h"
#include "proto/message/room_message.h"
#include "server/runtime/ip_address.h"

struct join_call {
    enum { CALL_REJOIN, CALL_ROOM_JOIN } type;
    struct rejoin_request rejoin; /* the tokens of these two are ignored, and never encoded */
    struct join_request join;
    struct digest token_digest;
    uint32_t prior_search_ms; /* of a quick match that another server has passed on */
    uint32_t hop_count;       /* how often it has been forwarded */
};

/* A call, with all that its owner needs to know of the client's connection. */
struct relayed_call {
    struct join_call call;
    char owner_id[ID_SIZE];
    struct ip_address address;
    struct digest device_digest;
    bool has_access_info, has_player_info, is_guess_limit_reached;
    struct player_info player_info;
    /* The connection had this age at owner_time_ns on the owner's clock or, if that is 0, when the
     * call arrives. A delayed call then cannot replace a newer connection. */
    int64_t connection_age_ns, owner_time_ns;
};

void relayed_call_write(struct buffer *out, const struct relayed_call *relayed);
[[nodiscard]] bool relayed_call_read(struct byte_span bytes, struct relayed_call *relayed);

#endif
