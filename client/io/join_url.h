/* Finds the base URL for links that other people open. A client on the server's own computer uses a
 * loopback address, so it queries the server for its public or LAN address. */
#ifndef PAKU_CLIENT_IO_JOIN_URL_H
#define PAKU_CLIENT_IO_JOIN_URL_H

#include "client/io/net.h"

struct join_url {
    char base_url[BASE_URL_SIZE]; /* the client's own address until the server has given another */
    struct net_connection *request; /* null once base_url is final */
};

/* Overwrites *url. */
void join_url_start(struct join_url *url, struct net_context *net, const struct server_url *server);

/* Call it after each net_poll(). Returns true once, when the request has just ended. */
bool join_url_poll(struct join_url *url);

void join_url_cancel(struct join_url *url);

#endif
