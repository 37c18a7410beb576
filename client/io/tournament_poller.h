/* Keeps a tournament current, by requesting it at the interval that the server specifies. */
#ifndef PAKU_CLIENT_IO_TOURNAMENT_POLLER_H
#define PAKU_CLIENT_IO_TOURNAMENT_POLLER_H

#include "client/io/net.h"
#include "proto/tournament/tournament.h"

/* An earlier response may lack the effect of an action or a match. */
static constexpr int64_t TOURNAMENT_MAX_RESPONSE_AGE_NS = 600'000'000;

/* Set the first four fields, and zero-initialize the rest. Times are monotonic nanoseconds. */
struct tournament_poller {
    struct server_url server;
    char id[ID_SIZE];            /* must satisfy is_valid_game_id() */
    char player_name[NAME_SIZE]; /* for tournament.player; may be empty */
    uint32_t max_row_count; /* of the standings; 0 for a summary, which has no bracket either */

    struct tournament tournament; /* the latest valid response; its id is empty until then */
    int64_t received_ns;
    struct error error; /* of the latest request; its message is empty if that succeeded */
    struct net_connection *request;
    int64_t next_request_ns;
};

/* Call it after each net_poll(). Returns true when a request has just succeeded or failed. */
bool tournament_poller_update(struct tournament_poller *poller, struct net_context *net,
                              int64_t now_ns);

/* Cancels any request, and makes the next update start one. */
void tournament_poller_refresh(struct tournament_poller *poller);

/* Also frees the tournament. The next update starts again. */
void tournament_poller_clear(struct tournament_poller *poller);

/* Returns the server's current time in Unix seconds. */
int64_t tournament_poller_get_server_time(const struct tournament_poller *poller, int64_t now_ns);

#endif
