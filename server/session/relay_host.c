#include "server/session/relay_host.h"

#include "common/base/memory.h"
#include "server/session/client_session.h"
#include "server/session/client_state.h"
#include "server/session/relay_link.h"

struct host_session {
    uint32_t id;
    struct host_link *link;
    struct client_session *session;
    struct rate_limit_entry *rate_limit_entry;
    bool is_blocked, is_closed, is_dirty;
    uint32_t call_count, reported_call_count;
    enum attachment reported_attachment;
    LIST_ENTRY(host_session) dirty_entry;
    UT_hash_handle hh;
};

struct host_link {
    struct relay_link link;
    struct relay_host *host;
    struct host_session *sessions; /* by id */
    /* Those whose status may have changed. Every such change comes with a call or with output. */
    LIST_HEAD(, host_session) dirty_sessions;
    LIST_ENTRY(host_link) list_entry;
};

struct relay_host {
    struct server_core *core;
    struct rate_limiter *rate_limiter;
    struct core_context output_context; /* its callbacks write to the links */
    LIST_HEAD(, host_link) links;
    size_t session_count;
};

static void mark_dirty(struct host_session *session)
{
    if (!session->is_dirty) {
        session->is_dirty = true;
        LIST_INSERT_HEAD(&session->link->dirty_sessions, session, dirty_entry);
    }
}

static void add_frame(struct host_session *session, enum relay_frame_type type,
                      struct byte_span body)
{
    relay_link_add_frame(&session->link->link, (struct relay_frame){type, session->id, 0, body});
    mark_dirty(session);
}

static void send_message(void *session, struct byte_span message)
{
    add_frame(session, RELAY_MESSAGE, message);
}

static bool is_writable(void *connection)
{
    const struct host_session *session = connection;

    return !session->is_blocked;
}

static void send_ping(void *session)
{
    add_frame(session, RELAY_PING, (struct byte_span){});
}

static void close_connection(void *connection)
{
    struct host_session *session = connection;

    session->is_closed = true;
    add_frame(session, RELAY_CLOSE, (struct byte_span){});
}

static void redirect_call(void *session, const struct relayed_call *relayed)
{
    struct buffer encoded = {};

    relayed_call_write(&encoded, relayed);
    add_frame(session, RELAY_CALL, buffer_get_span(&encoded));
    buffer_free(&encoded);
}

struct relay_host *relay_host_new(struct server_core *core, struct rate_limiter *rate_limiter)
{
    struct relay_host *host = xcalloc(sizeof *host);

    host->core = core;
    host->rate_limiter = rate_limiter;
    host->output_context.callbacks = (struct core_callbacks){.send = send_message,
                                                             .is_writable = is_writable,
                                                             .ping = send_ping,
                                                             .close = close_connection};
    return host;
}

void relay_host_free(struct relay_host *host)
{
    buffer_free(&host->output_context.encode_buffer);
    free(host);
}

static struct host_session *add_session(struct host_link *link, uint32_t id,
                                        const struct relayed_call *relayed)
{
    struct relay_host *host = link->host;
    struct host_session *session = xcalloc(sizeof *session);
    const int64_t reference_ns = relayed->owner_time_ns
                                     ? relayed->owner_time_ns
                                     : server_core_get_time(host->core).monotonic_ns;

    session->id = id;
    session->link = link;
    session->rate_limit_entry = rate_limiter_get_entry(host->rate_limiter, relayed->address);
    session->session = client_session_new_relayed(
        host->core, (struct client_output){.context = &host->output_context, .connection = session},
        session->rate_limit_entry, reference_ns - relayed->connection_age_ns, redirect_call);
    HASH_ADD(hh, link->sessions, id, sizeof session->id, session);
    host->session_count++;
    return session;
}

static void remove_session(struct host_session *session, bool is_final)
{
    struct host_link *link = session->link;

    if (is_final) {
        client_state_leave_game(client_session_get_state(session->session), LEAVE_AND_END);
    }
    client_session_free(session->session, server_core_get_time(link->host->core));
    rate_limit_entry_unref(session->rate_limit_entry);
    if (session->is_dirty) {
        LIST_REMOVE(session, dirty_entry);
    }
    /* NOLINTNEXTLINE(clang-analyzer-*): it misses uthash's list invariant. */
    HASH_DEL(link->sessions, session);
    link->host->session_count--;
    free(session);
}

static void close_link(struct host_link *link)
{
    while (link->sessions) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses uthash's list invariant. */
        remove_session(link->sessions, false);
    }
    relay_link_close(&link->link);
    LIST_REMOVE(link, list_entry);
    free(link);
}

/* session may be null. */
static void handle_call(struct host_link *link, struct host_session *session,
                        const struct relay_frame *frame)
{
    struct relayed_call relayed;

    if (!relayed_call_read(frame->body, &relayed)) {
        relay_link_add_frame(&link->link, (struct relay_frame){.type = RELAY_CLOSE,
                                                               .session_id = frame->session_id});
        return;
    }
    session = session ? session : add_session(link, frame->session_id, &relayed);
    session->call_count++;
    mark_dirty(session);
    if (!session->is_closed) {
        client_session_receive_call(session->session, &relayed);
    }
}

static void handle_frame(struct host_link *link, const struct relay_frame *frame)
{
    const struct timestamp now = server_core_get_time(link->host->core);
    struct host_session *session = nullptr;

    /* NOLINTNEXTLINE(clang-analyzer-*): it misses uthash's list invariant. */
    HASH_FIND(hh, link->sessions, &frame->session_id, sizeof frame->session_id, session);
    if (frame->type == RELAY_CALL) {
        handle_call(link, session, frame);
    } else if (session && frame->type == RELAY_CLOSE) {
        remove_session(session, frame->value);
    } else if (!session || session->is_closed) {
        return;
    } else if (frame->type == RELAY_MESSAGE) {
        client_session_receive_message(session->session, frame->body, now);
    } else if (frame->type == RELAY_PING) {
        client_session_record_activity(session->session, now);
    } else if (frame->type == RELAY_BLOCKED) {
        session->is_blocked = frame->value;
    }
}

/* Returns null if the message neither belongs to a link nor begins one. */
static struct host_link *find_or_add_link(struct relay_host *host,
                                          const struct cluster_message *message)
{
    struct host_link *link = LIST_FIRST(&host->links);

    while (link && !relay_link_matches_message(&link->link, message)) {
        link = LIST_NEXT(link, list_entry);
    }
    if (!link && message->envelope.sequence == 1 && !server_core_is_shut_down(host->core)) {
        link = xcalloc(sizeof *link);
        link->host = host;
        relay_link_init(&link->link, server_core_get_context(host->core), CLUSTER_RELAY_FROM_OWNER,
                        message->sender_id, message->envelope.tag);
        LIST_INSERT_HEAD(&host->links, link, list_entry);
    }
    return link;
}

void relay_host_handle_message(struct relay_host *host, const struct cluster_message *message)
{
    struct host_link *link = find_or_add_link(host, message);
    struct byte_reader reader = byte_reader_from_span(message->envelope.payload);

    if (!link) {
        relay_link_reject_message(server_core_get_context(host->core), message);
        return;
    }
    const enum link_receipt receipt = relay_link_accept_message(&link->link, message);
    if (receipt == LINK_FAILED) {
        close_link(link);
    }
    for (struct relay_frame frame; receipt == LINK_ACCEPTED && relay_frame_read(&reader, &frame);) {
        handle_frame(link, &frame);
    }
}

static enum attachment get_attachment(const struct client_state *client)
{
    const struct live_game *game = client_state_get_game(client);
    const struct seat *seat = client->occupant.seat;

    if (game) {
        return live_game_can_move(game) ? ATTACHMENT_MOVABLE : ATTACHMENT_PINNED;
    }
    if (seat) {
        return seat_is_in_running_match(seat) ? ATTACHMENT_PINNED : ATTACHMENT_MOVABLE;
    }
    return ATTACHMENT_NONE;
}

static void report_status(struct host_session *session)
{
    const struct client_state *client = client_session_get_state(session->session);
    const enum attachment attachment = get_attachment(client);

    if (client_state_has_pending_request(client) ||
        (session->reported_call_count == session->call_count &&
         session->reported_attachment == attachment)) {
        return;
    }
    session->reported_call_count = session->call_count;
    session->reported_attachment = attachment;
    relay_link_add_frame(
        &session->link->link,
        (struct relay_frame){
            RELAY_STATUS, session->id, session->call_count, {&(uint8_t){(uint8_t)attachment}, 1}});
}

static void flush_link(struct host_link *link)
{
    for (struct host_session *session; (session = LIST_FIRST(&link->dirty_sessions));) {
        LIST_REMOVE(session, dirty_entry);
        session->is_dirty = false;
        report_status(session);
    }
    relay_link_flush(&link->link);
}

void relay_host_update(struct relay_host *host)
{
    for (struct host_link *link = LIST_FIRST(&host->links), *next = nullptr; link; link = next) {
        next = LIST_NEXT(link, list_entry);
        if (relay_link_has_timed_out(&link->link)) {
            close_link(link);
        } else {
            flush_link(link);
        }
    }
}

void relay_host_close_links(struct relay_host *host)
{
    while (!LIST_EMPTY(&host->links)) {
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses LIST_REMOVE. */
        close_link(LIST_FIRST(&host->links));
    }
}

bool relay_host_has_links(const struct relay_host *host)
{
    return !LIST_EMPTY(&host->links);
}

size_t relay_host_get_session_count(const struct relay_host *host)
{
    return host->session_count;
}
