/* One tournament on the simulated network, whose organizer is Olga. Each player has the token that
 * room_peer_new() gives that name. Fields are the inside of a JSON object, with single quotes. */
#ifndef PAKU_TESTS_SUPPORT_TOURNAMENT_FIXTURES_H
#define PAKU_TESTS_SUPPORT_TOURNAMENT_FIXTURES_H

#include "tests/support/room_peers.h"

/* These wrap room_peers_set_up() and room_peers_tear_down(). The second checks the database. */
void tournament_set_up(const char *fields);
void tournament_tear_down(void);
/* The same, for a simulation that the caller sets up and tears down. */
void create_test_tournament(const char *fields);
void free_test_tournament(void);

/* Both run until the action has completed. The first returns its error message, or else its result
 * as JSON; that is valid until the next call. The second asserts that Olga succeeds. */
PRINTF_LIKE(2) const char *try_action(const char *name, const char *fields_format, ...);
PRINTF_LIKE(1) void execute_organizer_action(const char *fields_format, ...);

/* The result is valid until the next call of this or of the next three functions. */
const struct tournament *read_tournament(void);
/* Returns null unless the player is a visible entrant. */
const struct tournament_entrant *find_entrant(const char *name);
/* Returns the rank, name and score of each ranked entrant, as in "1 Ann 20, 2 Bob 10". */
const char *format_standings(void);
/* Fails the test if the tournament does not reach state within timeout_ns. */
void wait_for_tournament_state(enum tournament_state state, int64_t timeout_ns);

/* Returns a request for a game that ends with a score of 10 * dot_count, for 1 to 7 dots, if the
 * input stays released. With 0, it lasts until the game is over. */
struct play_request make_attempt_request(const char *name, unsigned dot_count);
/* Returns once the server has started or refused the game. */
struct test_client *start_attempt(struct play_request request);
/* Returns once it has its result. */
struct test_client *play_attempt(const char *name, unsigned dot_count);

#endif
