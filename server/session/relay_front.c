#include "server/session/relay_front.h"

#include "common/base/hash_table.h"
#include "common/base/memory.h"
#include "server/session/relay_link.h"

#include <sodium.h>

static constexpr int64_t UNUSED_LINK_TIMEOUT_NS = 5 * NANOSECONDS_PER_SECOND;

struct front_session {
    uint32_t id;
    struct front_link *link;
    struct relay_client *client;
    enum attachment attachment;
    uint32_t call_count;
    struct join_call *pending_call; /* owned; null once the owner has completed it */
    bool is_blocked;
    LIST_ENTRY(front_session) blocked_entry;
    UT_hash_handle hh;
};

struct front_link {
    struct relay_link link;
    struct relay_front *front;
    struct front_session *sessions; /* by id */
    LIST_HEAD(, front_session) blocked_sessions;
    uint32_t last_session_id;
    int64_t last_used_ns;
    LIST_ENTRY(front_link) list_entry;
};

static void add_frame(const struct front_session *session, enum relay_frame_type type,
                      uint32_t value, struct byte_span body)
{
    relay_link_add_frame(&session->link->link,
                         (struct relay_frame){type, session->id, value, body});
}

static struct front_link *find_or_add_link(struct relay_front *front, const char *owner_id)
{
    struct front_link *link = LIST_FIRST(&front->links);

    while (link && strcmp(link->link.peer_id, owner_id) != 0) {
        link = LIST_NEXT(link, list_entry);
    }
    if (!link) {
        link = xcalloc(sizeof *link);
        link->front = front;
        relay_link_init(&link->link, front->context, CLUSTER_RELAY_TO_OWNER, owner_id,
                        randombytes_random());
        LIST_INSERT_HEAD(&front->links, link, list_entry);
    }
    return link;
}

static void set_blocked(struct front_session *session, bool is_blocked)
{
    if (session->is_blocked == is_blocked) {
        return;
    }
    session->is_blocked = is_blocked;
    if (is_blocked) {
        LIST_INSERT_HEAD(&session->link->blocked_sessions, session, blocked_entry);
    } else {
        LIST_REMOVE(session, blocked_entry);
    }
    add_frame(session, RELAY_BLOCKED, is_blocked, (struct byte_span){});
}

/* session may be null. */
static void end_session(struct front_session *session, bool is_final)
{
    if (!session) {
        return;
    }
    struct front_link *link = session->link;
    struct relay_client *client = session->client;

    set_blocked(session, false);
    add_frame(session, RELAY_CLOSE, is_final, (struct byte_span){});
    *(client->current == session ? &client->current : &client->pending) = nullptr;
    client->detached_at_ns = link->last_used_ns = link->front->context->now.monotonic_ns;
    link->front->session_count--;
    /* NOLINTNEXTLINE(clang-analyzer-*): it misses uthash's list invariant. */
    HASH_DEL(link->sessions, session);
    free(session->pending_call);
    free(session);
}

/* A second session with the same owner would look like another device of the same player. */
void relay_front_send_call(struct relay_front *front, struct relay_client *client,
                           const struct relayed_call *relayed)
{
    struct front_link *link = find_or_add_link(front, relayed->owner_id);
    struct front_session *session = client->current;
    struct buffer encoded = {};

    if (!session || session->link != link) {
        session = xcalloc(sizeof *session);
        *session =
            (struct front_session){.id = ++link->last_session_id, .link = link, .client = client};
        HASH_ADD(hh, link->sessions, id, sizeof session->id, session);
        front->session_count++;
        client->pending = session;
    }
    session->call_count++;
    session->pending_call = xrealloc(session->pending_call, sizeof relayed->call);
    *session->pending_call = relayed->call;
    relayed_call_write(&encoded, relayed);
    add_frame(session, RELAY_CALL, 0, buffer_get_span(&encoded));
    buffer_free(&encoded);
}

bool relay_client_has_pending_call(const struct relay_client *client)
{
    return client->pending || (client->current && client->current->pending_call);
}

void relay_client_forward_message(const struct relay_client *client, struct byte_span message)
{
    add_frame(client->current, RELAY_MESSAGE, 0, message);
}

void relay_client_forward_pong(const struct relay_client *client)
{
    add_frame(client->current, RELAY_PING, 0, (struct byte_span){});
}

void relay_client_cancel_call(struct relay_client *client)
{
    end_session(client->pending, false);
}

void relay_client_leave_owner(struct relay_client *client, bool is_final)
{
    end_session(client->current, is_final);
}

static void disconnect_client(struct front_session *session)
{
    const struct client_output *output = session->client->output;

    end_session(session, false);
    client_output_close(output);
}

static void fail_session(struct front_session *session)
{
    struct relay_client *client = session->client;
    const struct relay_front_callbacks *callbacks = session->link->front->callbacks;

    if (session == client->current) {
        disconnect_client(session);
        return;
    }
    const struct join_call call = *session->pending_call;

    end_session(session, false);
    callbacks->on_call_failed(client, &call);
}

/* The callbacks cannot find the link any more, so they add no session to it. */
static void close_link(struct front_link *link)
{
    LIST_REMOVE(link, list_entry);
    while (link->sessions) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
        fail_session(link->sessions);
    }
    relay_link_close(&link->link);
    free(link);
}

static bool is_latest_status(const struct front_session *session, const struct relay_frame *frame)
{
    return frame->type == RELAY_STATUS && frame->value == session->call_count &&
           frame->body.size == 1 && frame->body.data[0] <= ATTACHMENT_PINNED;
}

static void apply_attachment(struct front_session *session, const struct relay_frame *frame)
{
    struct relay_client *client = session->client;

    if (!is_latest_status(session, frame) || frame->body.data[0] == ATTACHMENT_NONE) {
        return;
    }
    session->attachment = frame->body.data[0];
    free(session->pending_call);
    session->pending_call = nullptr;
    if (session == client->pending) {
        end_session(client->current, true);
        client->current = session;
        client->pending = nullptr;
        session->link->front->callbacks->on_attached(client);
    }
}

static void redirect_call(struct front_session *session, struct byte_span encoded)
{
    struct relay_client *client = session->client;
    const struct relay_front_callbacks *callbacks = session->link->front->callbacks;
    struct relayed_call relayed;

    if (!relayed_call_read(encoded, &relayed)) {
        fail_session(session);
        return;
    }
    end_session(client->pending, false);
    if (client->current) {
        free(client->current->pending_call);
        client->current->pending_call = nullptr;
    }
    callbacks->on_redirect(client, &relayed);
}

static void apply_output(struct front_session *session, const struct relay_frame *frame)
{
    const struct client_output *output = session->client->output;

    if (frame->type == RELAY_MESSAGE) {
        output->context->callbacks.send(output->connection, frame->body);
        set_blocked(session, !client_output_is_writable(output));
    } else if (frame->type == RELAY_PING) {
        client_output_ping(output);
    } else if (frame->type == RELAY_CLOSE) {
        disconnect_client(session);
    } else if (frame->type == RELAY_CALL) {
        redirect_call(session, frame->body);
    } else if (is_latest_status(session, frame) && frame->body.data[0] == ATTACHMENT_NONE) {
        end_session(session, false);
    }
}

static void apply_frames(struct front_link *link, struct byte_span payload,
                         void (*apply)(struct front_session *session,
                                       const struct relay_frame *frame))
{
    struct byte_reader reader = byte_reader_from_span(payload);

    for (struct relay_frame frame; relay_frame_read(&reader, &frame);) {
        struct front_session *session = nullptr;

        /* NOLINTNEXTLINE(clang-analyzer-*): it misses uthash's list invariant. */
        HASH_FIND(hh, link->sessions, &frame.session_id, sizeof frame.session_id, session);
        if (session) {
            apply(session, &frame);
        }
    }
}

void relay_front_handle_message(struct relay_front *front, const struct cluster_message *message)
{
    struct front_link *link = LIST_FIRST(&front->links);

    while (link && !relay_link_matches_message(&link->link, message)) {
        link = LIST_NEXT(link, list_entry);
    }
    if (!link) {
        relay_link_reject_message(front->context, message);
        return;
    }
    const enum link_receipt receipt = relay_link_accept_message(&link->link, message);
    if (receipt == LINK_FAILED) {
        close_link(link);
    } else if (receipt == LINK_ACCEPTED) {
        /* A client leaves its previous game before it receives the first message of the next. */
        apply_frames(link, message->envelope.payload, apply_attachment);
        apply_frames(link, message->envelope.payload, apply_output);
    }
}

static void update_link(struct front_link *link)
{
    const int64_t now_ns = link->front->context->now.monotonic_ns;

    if (relay_link_has_timed_out(&link->link) ||
        (!link->sessions && now_ns - link->last_used_ns > UNUSED_LINK_TIMEOUT_NS)) {
        close_link(link);
        return;
    }
    for (struct front_session *session = LIST_FIRST(&link->blocked_sessions), *next = nullptr;
         session; session = next) {
        next = LIST_NEXT(session, blocked_entry);
        set_blocked(session, !client_output_is_writable(session->client->output));
    }
    relay_link_flush(&link->link);
}

void relay_front_update(struct relay_front *front)
{
    for (struct front_link *link = LIST_FIRST(&front->links), *next = nullptr; link; link = next) {
        next = LIST_NEXT(link, list_entry);
        update_link(link);
    }
}

void relay_front_disconnect_movable_clients(struct relay_front *front)
{
    for (const struct front_link *link = LIST_FIRST(&front->links); link;
         link = LIST_NEXT(link, list_entry)) {
        for (struct front_session *session = link->sessions, *next = nullptr; session;
             session = next) {
            next = session->hh.next;
            if (session->attachment == ATTACHMENT_MOVABLE && !session->pending_call) {
                disconnect_client(session);
            }
        }
    }
}

void relay_front_close_links(struct relay_front *front)
{
    while (!LIST_EMPTY(&front->links)) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses LIST_REMOVE. */
        close_link(LIST_FIRST(&front->links));
    }
}
