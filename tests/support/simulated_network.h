/* A server core and its clients, connected by a simulated network and clock. The database is real,
 * but never syncs to disk. Only one simulation exists at a time. */
#ifndef PAKU_TESTS_SUPPORT_SIMULATED_NETWORK_H
#define PAKU_TESTS_SUPPORT_SIMULATED_NETWORK_H

#include "client/core/playback/playback_controller.h"
#include "client/core/room/room_client.h"
#include "client/core/session/session.h"
#include "common/base/time.h"
#include "server/session/server_core.h"
#include "server/storage/storage.h"
#include "tests/support/game_fixtures.h"

#define MILLISECONDS(count) ((int64_t)(count) * NANOSECONDS_PER_MILLISECOND)
#define SECONDS(count) ((int64_t)(count) * NANOSECONDS_PER_SECOND)
#define TEST_TOKEN "0123456789abcdef"
/* In the temporary directory that simulation_set_up() enters. */
#define SIMULATION_DATABASE_PATH "simulation.db"

/* One direction of a connection. Like TCP, it preserves order and loses nothing. */
struct simulated_link {
    struct buffer queue; /* for each message, its arrival time and then its blob */
    size_t delivered_size;
    int64_t last_arrival_ns;
    int64_t stalled_until_ns;
};

void simulated_link_enqueue(struct simulated_link *link, int64_t delay_ns,
                            struct byte_span message);
/* *message is valid until the link is next used. */
bool simulated_link_dequeue(struct simulated_link *link, struct byte_span *message);
void simulated_link_reset(struct simulated_link *link);

struct test_client;

/* The server's end of a connection. */
struct simulated_socket {
    struct test_client *client; /* null once the client has abandoned it */
    struct server_core *core;
    struct client_session *session;
    struct rate_limit_entry *rate_limit_entry;
    struct simulated_socket *next; /* among the abandoned ones */
    bool is_close_pending;         /* the client has closed it, and the server is frozen */
};

/* Takes the place of the one server and its edge. See simulated_cluster.h. */
struct server_topology {
    /* Returns null if no server accepts the connection. */
    struct server_core *(*select_server)(const struct test_client *client,
                                         struct rate_limiter **rate_limiter);
    bool (*is_frozen)(const struct server_core *core);
    /* As server_core_copy_game_inputs(). */
    bool (*copy_game_inputs)(const char *game_id, struct replay *replay);
    void (*run_step)(void);
};

struct test_client {
    /* A playback client has a controller, and leaves `session` idle. Other clients have none. */
    struct session session;
    struct playback_controller *controller;
    /* A room client has `room` instead. It is one local player's connection, and reconnects by
     * itself. The client with local_index 0 owns and runs `room`. */
    struct room_client *room;
    unsigned local_index;
    struct room_local_player room_player;
    struct buffer race_log;
    char race_log_game_id[ID_SIZE];        /* empty if there is no log */
    struct simulated_socket *socket;       /* null while disconnected */
    struct client_session *server_session; /* of `socket` */
    struct rate_limit_entry *rate_limit_entry;
    bool uses_edge;
    struct simulated_server *pinned_server; /* in a cluster: null for the load balancer */
    bool is_closed_by_server;
    struct simulated_link uplink, downlink;
    size_t frame_message_count, log_line_count, fetch_count;

    /* Fault injection: */
    int64_t delay_ns, jitter_ns; /* in each direction */
    int64_t extra_uplink_delay_ns;
    int clock_skew_permille;  /* positive if the client's clock is fast */
    int64_t clock_offset_ns;  /* subtract from it for a sleep that stops the client's clock */
    int64_t frozen_until_ns;  /* the client does not run before this time */
    int64_t offline_until_ns; /* a room client's attempts to connect fail before this time */
    bool is_send_buffer_full; /* the server's socket to this client is not writable */

    /* For the test's own use. The pointers may be null. */
    void (*on_tick)(struct test_client *client);  /* before each tick of `session` or `room` */
    void (*on_frame)(struct test_client *client); /* after each frame that is displayed */
    /* For room_client_options.on_frame. */
    void (*on_room_frame)(struct test_client *client, uint32_t frame_number,
                          const struct frame *frame);
    const char *held_name;    /* for session_callbacks.is_name_held */
    struct buffer *input_log; /* receives the persisted inputs */
    uint32_t random_state;
    struct buffer user_data;
};

struct simulation {
    const struct builtin_driver *driver;
    unsigned server_bot_count;
    int64_t now_ns;
    int64_t step_ns;
    uint32_t random_state;

    const struct server_topology *topology; /* null except in a simulated cluster */
    struct simulated_server *pinned_server; /* new clients get it */

    struct server_core *server; /* null while the server is down */
    struct storage *storage;
    struct rate_limiter rate_limiter;
    struct write_batch *pending_batch; /* not committed yet; may be null */
    struct work_item *work_items[256];
    size_t work_item_count;

    struct server_core *edge; /* may be null; new spectators and playback clients connect to it */
    struct simulated_link edge_link, server_link; /* to the edge, and to the server */
    struct subject edge_subscriptions[64];

    struct test_client *clients[128];
    size_t client_count;
    struct simulated_socket *abandoned_sockets; /* half-open until the server stops */
    struct replay loaded_replay;                /* by the latest load_replay_by_id() */
    size_t committed_result_count, desync_count;
    size_t published_message_count; /* from the server to edges */

    /* Fault injection: */
    int64_t stalled_until_ns; /* the server does not run before this time */
    int64_t wall_clock_offset_seconds;
    unsigned max_flush_count;      /* calls of server_core_flush_spectators() per step */
    uint32_t message_loss_percent; /* between the server and the edge */
    bool delay_commits, fail_commits, delay_bot_work;
};

extern struct simulation simulation;

void simulation_set_up(unsigned server_bot_count);
void simulation_set_up_with_driver(const struct builtin_driver *driver, unsigned server_bot_count);
void simulation_tear_down(void);

void simulation_start_server(void);
/* Stops the server as SIGTERM does, or else as SIGKILL does. Its clients lose their connections. */
void simulation_stop_server(bool is_graceful);
void simulation_start_edge(void);
/* The edge's clients lose their connections. */
void simulation_stop_edge(void);

/* The parts of the above, for a struct server_topology: */

extern const struct core_callbacks SIMULATED_CORE_CALLBACKS; /* they ignore user_data */
/* Starts no server. The seed determines all ids. */
void simulation_init(const struct builtin_driver *driver, unsigned server_bot_count, uint32_t seed);
/* All servers must have stopped. */
void simulation_free(void);
/* Sets simulation.server and simulation.storage. */
void simulation_open_primary(const struct core_callbacks *callbacks);
void simulation_recover_games(void);
/* The server core is not notified of this commit. */
void simulation_commit_pending_batch(void);
void simulation_close_primary(void);
void simulation_deliver_client_messages(const struct server_core *core);
/* Runs the primary's commits, and then the ticks and spectator flushes that are due. */
void simulation_run_due_work(struct server_core *core);
void simulation_drop_connections(const struct server_core *core);

struct timestamp get_simulated_time(void);
/* Runs whole steps until duration_ns has passed, so a duration of 1 runs one step. */
void simulation_advance_time(int64_t duration_ns);
/* Fails the test if client->session does not reach `state` within timeout_ns. */
void wait_for_session_state(const struct test_client *client, enum session_state state,
                            int64_t timeout_ns);

/* Fails the test if the database is inconsistent, or if a run does not verify. Returns the number
 * of runs. */
size_t simulation_check_database(void);

/* Both results are valid until the next call of either. If there is no such run, the first returns
 * a replay with no frames, and the second fails the test. */
const struct replay *load_replay_by_id(const char *run_id);
const struct replay *load_client_replay(const struct test_client *client);

/* Returns a client that is connected with no delay, and has sent no request. */
struct test_client *test_client_new(void);
/* Does nothing if the client's server is down or not ready. */
void test_client_connect(struct test_client *client);
void test_client_disconnect(struct test_client *client);
/* Disconnects, and reports the connection to the client as lost. */
void test_client_drop_connection(struct test_client *client);
/* The same, but the game server does not notice, so its end of the connection stays open. */
void test_client_abandon_connection(struct test_client *client);
bool test_client_should_reconnect(const struct test_client *client);
/* Sends any message, bypassing the session. */
void test_client_send_message(struct test_client *client, struct message message);

struct play_request make_server_simulated_request(const char *name, const char *config);
struct play_request make_client_simulated_request(const char *name, const char *config);

/* These two run one step, in which the server responds. */
struct test_client *connect_player(struct play_request request, struct input_source *source);
struct test_client *connect_spectator(const char *target);

/* Returns a client with a playback controller, like a front end's. It has sent no request. */
struct test_client *connect_playback_client(void);
void test_client_watch_game(struct test_client *client, const char *target, bool should_follow);
struct playback_status get_playback_status(const struct test_client *client);

/* Returns a room client that connects in the next step, to the edge if it spectates and there is
 * one. It is not headless, so its player is not ready. */
struct test_client *connect_room_client(const char *name, struct room_request request,
                                        struct input_source *source);
/* Returns the connection of one more local player of first->room. */
struct test_client *connect_local_player(struct test_client *first, const char *name);
/* Returns a room client that plays the match back. */
struct test_client *connect_match_playback(const struct match *match);
/* Replaces client->room, which has one local player, as reloading a page does. Empty
 * race_log_game_id first to lose the input log. */
void test_client_reload_room(struct test_client *client, struct room_request request);
const struct room_status *get_room_status(const struct test_client *client);
/* Returns a request to join or spectate the room that `client` is in. */
struct room_request make_join_request(const struct test_client *client,
                                      enum room_request_type type);
/* Fails the test if client->room does not reach `phase` within timeout_ns. */
void wait_for_room_phase(const struct test_client *client, enum room_phase phase,
                         int64_t timeout_ns);

/* Returns the timeline of any client's latest game, or null before the first. */
const struct timeline *get_client_timeline(const struct test_client *client);
uint32_t get_last_frame_number(const struct test_client *client);
/* Seeks in client->session's timeline. Fails the test if the frame is unavailable. */
const struct frame *get_client_frame(const struct test_client *client, uint32_t frame_number);

#endif
