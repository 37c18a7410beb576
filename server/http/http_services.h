/* The dependencies of the route handlers. The pointers do not change while the server runs. */
#ifndef PAKU_SERVER_HTTP_HTTP_SERVICES_H
#define PAKU_SERVER_HTTP_HTTP_SERVICES_H

#include "server/http/metrics.h"
#include "server/http/site.h"
#include "server/runtime/ip_address.h"

struct http_services {
    /* Usable on any thread: */
    const struct machine_driver *drivers;
    const struct site *site;
    struct verification_cache *verification_cache;

    /* These block on the disk, so they are for worker threads: */
    struct storage *storage; /* null except on the primary */
    struct replay_source *replay_source;
    struct tournament_cache *tournament_cache;

    /* Event loop thread only: */
    struct server_core *core;
    const struct cluster *cluster;
    struct response_cache *response_cache;
    struct work_queue *game_list_queue;
    struct live_query_list *live_queries;
    const struct ip_address_list *metrics_allowlist;
    struct metrics_source metrics_source;
};

#endif
