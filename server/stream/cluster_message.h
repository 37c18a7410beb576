/* The messages between the nodes of a cluster: the primary, workers and edges. */
#ifndef PAKU_SERVER_STREAM_CLUSTER_MESSAGE_H
#define PAKU_SERVER_STREAM_CLUSTER_MESSAGE_H

#include "common/base/time.h"
#include "proto/match/room_settings.h"
#include "server/stream/stream_update.h"

enum { CLUSTER_PROTOCOL_VERSION = 2 };

/* Messages can be lost, so heartbeats, subscriptions and stream state repeat at this interval. */
constexpr int64_t HEARTBEAT_INTERVAL_NS = NANOSECONDS_PER_SECOND;
/* A server repeats an unanswered request after this delay. */
constexpr int64_t CLUSTER_RETRY_DELAY_NS = 250 * NANOSECONDS_PER_MILLISECOND;
/* A spectator waits this long for a silent server, which is asked twice meanwhile. */
constexpr int64_t LOOKUP_QUERY_TIMEOUT_NS = 2 * CLUSTER_RETRY_DELAY_NS;
/* A server keeps an unwatched replica this long, for spectators who are reconnecting. */
constexpr int64_t UNWATCHED_TTL_NS = 2 * NANOSECONDS_PER_SECOND;
/* After this long without a message, the primary or a stream's owner counts as unreachable. */
constexpr int64_t UPSTREAM_TIMEOUT_NS = 5 * HEARTBEAT_INTERVAL_NS / 2;

enum cluster_message_type {
    /* To the primary, which responds with its status: */
    CLUSTER_HEARTBEAT = 1,
    CLUSTER_WORKER_HEARTBEAT,
    CLUSTER_PRIMARY_STATUS, /* its envelope has a struct primary_status */
    /* For the streams of games: */
    CLUSTER_SUBSCRIBE,
    CLUSTER_STREAM_UPDATE,
    CLUSTER_STREAM_END,
    /* These have an envelope: */
    CLUSTER_QUERY, /* see cluster_query.h */
    CLUSTER_QUERY_RESPONSE,
    CLUSTER_BATCH_REPLY,    /* with an enum batch_status, the batch's sequence and its outcome */
    CLUSTER_RELAY_TO_OWNER, /* see server/session/relay_link.h */
    CLUSTER_RELAY_FROM_OWNER,
    /* For rooms. Only the first is from a subscriber. */
    CLUSTER_ROOM_SUBSCRIBE,
    CLUSTER_ROOM_SNAPSHOT,
    CLUSTER_ROOM_UPDATE,
    CLUSTER_ROOM_NOT_FOUND,
};

/* A part of what a room's spectators receive. */
struct room_update {
    char stream_id[ID_SIZE]; /* changes when earlier updates no longer apply */
    /* Each update increments it. A snapshot has that of the last update that it includes. */
    uint32_t sequence;
    struct byte_span messages; /* encoded room messages, as blobs */
};

/* The spans of a parsed message point into its input. */
struct cluster_message {
    enum cluster_message_type type;
    char sender_id[ID_SIZE]; /* set when it is published */
    char game_id[ID_SIZE];   /* for subscriptions and streams */
    union {
        struct {
            uint32_t spectator_count;
            bool needs_snapshot;
        } subscription;
        /* Its contents are encoded by the module that handles the type. */
        struct envelope {
            uint32_t tag;
            int64_t sequence;
            struct byte_span payload;
        } envelope;
        struct stream_update update;
        struct byte_span final_message; /* for spectators; empty if the sender has no such game */
        struct room_update room_update;
    };
    char room_code[ROOM_CODE_SIZE]; /* canonical; empty unless the type is for rooms */
};

static inline bool cluster_message_is_for_room(const struct cluster_message *message)
{
    return message->type >= CLUSTER_ROOM_SUBSCRIBE;
}

void cluster_message_write(struct buffer *out, const struct cluster_message *message);
/* Returns false for a malformed message, or one of another protocol version. */
[[nodiscard]] bool cluster_message_read(struct byte_span bytes, struct cluster_message *message);

/* A NATS subject, without the operator's prefix. */
struct subject {
    char name[32];
};
#define SUBJECT_HOST ((struct subject){"host"})     /* the primary and all workers */
#define SUBJECT_STATUS ((struct subject){"status"}) /* all workers */
/* Returns the subject "category.id". */
struct subject make_subject(const char *category, const char *id);

static inline struct subject make_node_subject(const char *node_id)
{
    return make_subject("node", node_id);
}

#endif
