/* The server's logic, composed of a stream source and, except on an edge, a game manager and a
 * lobby.
 *
 * It performs no I/O: messages and the time come in as arguments, and everything else goes out
 * through struct core_callbacks. Clients connect through client_session.h. */
#ifndef PAKU_SERVER_SESSION_SERVER_CORE_H
#define PAKU_SERVER_SESSION_SERVER_CORE_H

#include "server/lobby/lobby.h"
#include "server/lobby/room_replica.h"
#include "server/runtime/server_password.h"
#include "server/stream/cluster_query.h"
#include "server/stream/stream_source.h"
#include "server/worker/ownership.h"

enum server_role {
    SERVER_PRIMARY, /* has the database; a server without a cluster is one too */
    SERVER_WORKER,  /* hosts games, and has no database */
    SERVER_EDGE,    /* has only spectators */
};

/* driver must outlive the core. server_id identifies the server under any of its addresses. */
struct server_core *server_core_new(const struct builtin_driver *driver,
                                    const struct core_callbacks *callbacks, const char *server_id,
                                    unsigned bot_count);
/* For these two, call server_core_join_cluster() next. A worker also needs a cluster node. */
struct server_core *server_core_new_worker(const struct builtin_driver *driver,
                                           const struct core_callbacks *callbacks);
struct server_core *server_core_new_edge(const struct core_callbacks *callbacks);
/* All sessions must be freed and all work items completed. Drops whatever is not stored yet. */
void server_core_free(struct server_core *core);

enum server_role server_core_get_role(const struct server_core *core);

/* For the primary; a worker gets its password. A new core requires none. */
void server_core_set_password(struct server_core *core, const struct server_password *password);
const struct server_password *server_core_get_password(const struct server_core *core);

/* Joins the primary to a cluster. Edges send players to public_url. */
void server_core_start_publisher(struct server_core *core, const char *public_url);
/* Joins a worker or an edge. node_id must be unique in the cluster. */
void server_core_join_cluster(struct server_core *core, const char *node_id);

/* It ignores the types that are for a cluster node. */
void server_core_handle_cluster_message(struct server_core *core,
                                        const struct cluster_message *message);
/* The same, for a core without a cluster node. */
void server_core_receive_cluster_message(struct server_core *core, struct byte_span bytes,
                                         struct timestamp now);
/* Returns false on a worker or an edge that has not heard from the primary recently. */
bool server_core_is_upstream_reachable(const struct server_core *core);
/* Returns false on an edge that has never heard from the primary, and on a worker that the primary
 * has never registered. */
bool server_core_is_ready(const struct server_core *core);

/* As game_manager_restore_game(). */
bool server_core_restore_game(struct server_core *core, const struct interrupted_game *interrupted,
                              struct timestamp now);

/* Each call into the core begins with server_core_set_time(). One that may have queued a checkpoint
 * or a request ends with server_core_flush_writes(). */
void server_core_set_time(struct server_core *core, struct timestamp now);
void server_core_flush_writes(struct server_core *core);

/* Returns when to call server_core_run_tick(), or INT64_MAX. Any call into the core may change it.
 */
int64_t server_core_get_next_deadline(const struct server_core *core);
/* Runs one tick slot. */
void server_core_run_tick(struct server_core *core, struct timestamp now);
/* Serves a few spectators, and returns true if more are pending. Call it whenever no tick is due.
 */
bool server_core_flush_spectators(struct server_core *core, struct timestamp now);
/* As admission_set_utilization(). */
void server_core_set_utilization(struct server_core *core, unsigned utilization_permille);

/* Call it when storage has finished with a batch, successfully or not. */
void server_core_on_commit(struct server_core *core, struct timestamp now);
/* Looks for admin commands and missing database files, if that is due. Returns the next deadline.
 */
int64_t server_core_poll_storage(struct server_core *core, struct timestamp now);
/* Returns false while writes fail or are slow. No game starts meanwhile. */
bool server_core_is_storage_healthy(const struct server_core *core);
bool server_core_is_storage_drained(const struct server_core *core);

/* Voids running matches, and checkpoints all other games. Afterwards, the core ignores messages and
 * runs no frames. */
void server_core_shut_down(struct server_core *core, struct timestamp now);

/* For the sessions of its clients. An edge has no manager and no lobby. */
struct core_context *server_core_get_context(struct server_core *core);
struct timestamp server_core_get_time(const struct server_core *core);
struct stream_source *server_core_get_source(const struct server_core *core);
struct game_manager *server_core_get_manager(const struct server_core *core);
struct lobby *server_core_get_lobby(const struct server_core *core);
struct room_replicas *server_core_get_room_replicas(struct server_core *core);
struct upstream *server_core_get_upstream(struct server_core *core);
struct query_table *server_core_get_queries(struct server_core *core);
/* A cluster node sets it. It is zeroed without one. */
struct call_routing {
    struct ownership *ownership;
    struct relay_front *relay_front;
    bool is_draining;
};
struct call_routing *server_core_get_routing(struct server_core *core);
bool server_core_is_shut_down(const struct server_core *core);
/* Fails while the current spectators wait too long for their batches. */
[[nodiscard]] bool server_core_admit_spectator(struct server_core *core, struct error *error);

struct server_stats {
    size_t game_count, paused_game_count, published_game_count;
    size_t spectator_count, edge_spectator_count;
    size_t pending_checkpoint_count;
    uint64_t tick_count, stall_count, capacity_rejection_count;
    struct lobby_stats lobby;
};
struct server_stats server_core_get_stats(const struct server_core *core);

/* As game_listing_copy_inputs(). It fails on an edge. */
[[nodiscard]] bool server_core_copy_game_inputs(const struct server_core *core, const char *game_id,
                                                struct replay *replay);

/* As game_registry_read_next_page(). Not for an edge. */
[[nodiscard]] bool server_core_read_next_game_page(const struct server_core *core,
                                                   struct game_page *page);

#endif
