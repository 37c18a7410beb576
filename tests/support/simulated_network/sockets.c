/* Connections between clients and server cores. */
#include "common/base/error.h"
#include "common/base/memory.h"
#include "server/session/client_session.h"
#include "tests/support/simulated_network/internal.h"

static void enqueue_client_packet(const struct test_client *client, struct simulated_link *link,
                                  struct byte_span message)
{
    simulated_link_enqueue(
        link,
        client->delay_ns + (link == &client->uplink ? client->extra_uplink_delay_ns : 0) +
            get_random_below(&simulation.random_state, (uint32_t)client->jitter_ns + 1),
        message);
}

/* Returns null if the connection has been abandoned. */
static struct test_client *get_socket_client(void *connection)
{
    return ((struct simulated_socket *)connection)->client;
}

void send_to_client(void *connection, struct byte_span message)
{
    struct test_client *client = get_socket_client(connection);

    if (client) {
        enqueue_client_packet(client, &client->downlink, message);
    }
}

void send_to_server(void *connection, struct byte_span message)
{
    struct test_client *client = connection;

    if (client->server_session) {
        enqueue_client_packet(client, &client->uplink, message);
    }
}

bool is_writable(void *connection)
{
    const struct test_client *client = get_socket_client(connection);

    return !client || !client->is_send_buffer_full;
}

void send_ping(void *connection)
{
    send_to_client(connection, (struct byte_span){});
}

void close_connection(void *connection)
{
    struct test_client *client = get_socket_client(connection);

    if (client) {
        client->is_closed_by_server = true;
    }
}

static void close_socket(struct simulated_socket *socket)
{
    client_session_free(socket->session, get_simulated_time());
    rate_limit_entry_unref(socket->rate_limit_entry);
    free(socket);
}

static void abandon_socket(struct test_client *client)
{
    client->socket->client = nullptr;
    client->socket->next = simulation.abandoned_sockets;
    simulation.abandoned_sockets = client->socket;
    client->socket = nullptr;
}

static void close_abandoned_sockets(const struct server_core *core, bool includes_half_open)
{
    for (struct simulated_socket **link = &simulation.abandoned_sockets; *link;) {
        struct simulated_socket *socket = *link;

        if (socket->core == core && (includes_half_open || socket->is_close_pending)) {
            *link = socket->next;
            close_socket(socket);
        } else {
            link = &socket->next;
        }
    }
}

static bool is_connected_to(const struct test_client *client, const struct server_core *core)
{
    return client->socket && client->socket->core == core;
}

/* Without a topology, the clients that would connect to the server notice its absence too. */
void simulation_drop_connections(const struct server_core *core)
{
    for (size_t i = 0; i < simulation.client_count; i++) {
        struct test_client *client = simulation.clients[i];

        if (simulation.topology ? is_connected_to(client, core)
                                : client->uses_edge == (core == simulation.edge)) {
            test_client_drop_connection(client);
        }
    }
    close_abandoned_sockets(core, true);
}

static void deliver_client_messages(struct test_client *client)
{
    struct byte_span message;

    while (!client->is_closed_by_server && simulated_link_dequeue(&client->uplink, &message)) {
        if (message.size > 0) {
            client_session_receive_message(client->server_session, message, get_simulated_time());
        } else {
            client_session_record_activity(client->server_session, get_simulated_time());
        }
    }
}

void simulation_deliver_client_messages(const struct server_core *core)
{
    close_abandoned_sockets(core, false);
    for (size_t i = 0; i < simulation.client_count; i++) {
        if (is_connected_to(simulation.clients[i], core)) {
            deliver_client_messages(simulation.clients[i]);
        }
    }
}

void test_client_connect(struct test_client *client)
{
    struct rate_limiter *rate_limiter = &simulation.rate_limiter;
    struct server_core *core = client->uses_edge ? simulation.edge : simulation.server;

    if (simulation.topology) {
        core = simulation.topology->select_server(client, &rate_limiter);
    }
    if (!core || !server_core_is_ready(core)) {
        return;
    }
    client->socket = xcalloc(sizeof *client->socket);
    *client->socket =
        (struct simulated_socket){.client = client,
                                  .core = core,
                                  .rate_limit_entry = rate_limiter_get_entry(
                                      rate_limiter, client->rate_limit_entry->address)};
    client->server_session = client->socket->session = client_session_new(
        core, client->socket, client->socket->rate_limit_entry, get_simulated_time());
    client->is_closed_by_server = false;
    if (client->room) {
        room_client_connect(client->room, client->local_index, get_client_time(client));
    } else if (client->controller) {
        playback_controller_connect(client->controller, get_client_time(client));
    } else {
        session_connect(&client->session, get_client_time(client));
    }
}

void test_client_disconnect(struct test_client *client)
{
    if (client->socket && simulation.topology &&
        simulation.topology->is_frozen(client->socket->core)) {
        client->socket->is_close_pending = true;
        abandon_socket(client);
    } else if (client->socket) {
        close_socket(client->socket);
    }
    client->socket = nullptr;
    client->server_session = nullptr;
    if (client->room) {
        room_client_disconnect(client->room, client->local_index);
    } else if (client->controller) {
        playback_controller_disconnect(client->controller);
    } else {
        session_disconnect(&client->session);
    }
    simulated_link_reset(&client->uplink);
    simulated_link_reset(&client->downlink);
}

void test_client_drop_connection(struct test_client *client)
{
    static const struct error reason = {ERROR_NETWORK, "the connection was dropped"};

    test_client_disconnect(client);
    if (client->room) {
        room_client_on_connection_lost(client->room, client->local_index, &reason,
                                       get_client_time(client));
    } else if (client->controller) {
        playback_controller_on_connection_lost(client->controller, &reason,
                                               get_client_time(client));
    } else {
        session_on_connection_lost(&client->session, &reason, get_client_time(client));
    }
}

void test_client_abandon_connection(struct test_client *client)
{
    if (client->socket) {
        abandon_socket(client);
    }
    test_client_drop_connection(client);
}

bool test_client_should_reconnect(const struct test_client *client)
{
    if (client->room) {
        return room_client_should_connect(client->room, client->local_index,
                                          get_client_time(client));
    }
    if (client->controller) {
        return playback_controller_should_reconnect(client->controller, get_client_time(client));
    }
    return session_should_reconnect(&client->session, get_client_time(client));
}

void test_client_send_message(struct test_client *client, struct message message)
{
    struct buffer encoded = {};

    message_write(&encoded, &message);
    send_to_server(client, buffer_get_span(&encoded));
    buffer_free(&encoded);
}
