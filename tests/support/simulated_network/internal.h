/* What the files of the simulated network share. */
#ifndef PAKU_TESTS_SUPPORT_SIMULATED_NETWORK_INTERNAL_H
#define PAKU_TESTS_SUPPORT_SIMULATED_NETWORK_INTERNAL_H

#include "tests/support/simulated_network.h"
#include "tests/support/test_harness.h"

#include <sqlite3.h>

/* In simulated_network.c: */

int64_t get_client_time(const struct test_client *client);

/* In sockets.c: */

void send_to_client(void *connection, struct byte_span message);
void send_to_server(void *connection, struct byte_span message);
bool is_writable(void *connection);
/* On a simulated link, an empty message represents a WebSocket ping or pong. */
void send_ping(void *connection);
void close_connection(void *connection);

/* In clients.c: */

void run_client(struct test_client *client);
struct session_callbacks make_client_callbacks(struct test_client *client);
/* The client is not connected yet. */
struct test_client *create_client(bool uses_edge);

/* In servers.c: */

void on_server_log(void *, const char *line);
void run_server_core(struct server_core *core);

/* In database.c: */

/* Runs for every new SQLite connection, as an automatic extension. */
int configure_connection(sqlite3 *db, char **, const struct sqlite3_api_routines *);
/* Responds to a GET as the HTTP API does. The body stays empty if there is nothing to return. */
void serve_fetch(const char *path, struct buffer *body);

/* In room_clients.c: */

void run_room(struct test_client *client);

#endif
