#include "tests/support/tournament_fixtures.h"

#include "common/base/string.h"
#include "server/storage/tournament_actions.h"
#include "tests/support/test_harness.h"

#include <stdio.h>

static char tournament_id[ID_SIZE];
static struct tournament tournament;

struct test_action {
    struct queued_request authentication, execution;
    struct action_call call;
    bool is_complete;
};

static void ignore_completion(struct queued_request *, bool)
{
}

static void on_action_complete(struct queued_request *queued, bool is_committed)
{
    struct test_action *action = CONTAINER_OF(queued, struct test_action, execution);

    assert_true(is_committed);
    action->is_complete = true;
}

static json_t *parse_fields(const char *fields)
{
    char text[512];

    STRING_FORMAT(text, "{%s}", fields);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    json_t *object = json_loads(text, 0, nullptr);
    assert_non_null(object);
    return object;
}

/* Creates the tournament if there is none. */
static const char *run_action(const char *name, const char *fields)
{
    static char outcome[1024];
    struct write_queue *queue = &server_core_get_manager(simulation.server)->write_queue;
    struct test_action action = {
        .authentication = {.request = {.type = REQUEST_AUTHENTICATE_CALLER,
                                       .action_call = &action.call},
                           .on_complete = ignore_completion},
        .execution = {.request = {.type = REQUEST_EXECUTE_ACTION, .action_call = &action.call},
                      .on_complete = on_action_complete},
        .call = {
            .caller = {.name = player_name_from_string(name),
                       .token_digest = hash_secret(make_attempt_request(name, 0).credentials.token),
                       .can_add_name = true},
            .unix_seconds = get_simulated_time().unix_seconds,
            .parameters = parse_fields(fields),
            .execute = tournament_id[0] ? tournament_actions_execute : tournament_actions_create}};

    STRING_COPY(action.call.path_id, tournament_id);
    write_queue_add_request(queue, &action.authentication);
    write_queue_add_request(queue, &action.execution);
    while (!action.is_complete) {
        room_peers_advance_time(1);
    }
    STRING_COPY(outcome, action.call.error.message);
    if (action.call.error.code == ERROR_NONE) {
        STRING_COPY(tournament_id,
                    json_string_value(json_object_get(action.call.result, "tournament")));
        outcome[json_dumpb(action.call.result, outcome, sizeof outcome - 1, 0)] = '\0';
    }
    json_decref(action.call.parameters);
    json_decref(action.call.result);
    return outcome;
}

const char *try_action(const char *name, const char *fields_format, ...)
{
    char fields[256];
    va_list arguments;

    va_start(arguments, fields_format);
    vsnprintf(fields, sizeof fields, fields_format, arguments);
    va_end(arguments);
    return run_action(name, fields);
}

void execute_organizer_action(const char *fields_format, ...)
{
    char fields[256];
    va_list arguments;

    va_start(arguments, fields_format);
    vsnprintf(fields, sizeof fields, fields_format, arguments);
    va_end(arguments);
    assert_contains(run_action("Olga", fields), "{\"tournament\": ");
}

void tournament_set_up(const char *fields)
{
    room_peers_set_up();
    create_test_tournament(fields);
}

void free_test_tournament(void)
{
    tournament_free(&tournament);
}

void create_test_tournament(const char *fields)
{
    tournament_id[0] = '\0';
    execute_organizer_action("'title': 'Cup', %s", fields);
}

void tournament_tear_down(void)
{
    free_test_tournament();
    simulation_check_database();
    room_peers_tear_down();
}

const struct tournament *read_tournament(void)
{
    tournament_free(&tournament);
    assert_true(storage_read_tournament(simulation.storage, tournament_id,
                                        get_simulated_time().unix_seconds, &tournament,
                                        &(struct error){}));
    return &tournament;
}

const struct tournament_entrant *find_entrant(const char *name)
{
    read_tournament();
    for (size_t i = 0; i < tournament.entrant_count; i++) {
        if (strcmp(tournament.entrants[i].name, name) == 0) {
            return &tournament.entrants[i];
        }
    }
    return nullptr;
}

const char *format_standings(void)
{
    static char text[512];

    read_tournament();
    text[0] = '\0';
    for (size_t i = 0; i < tournament.ranked_count; i++) {
        const struct tournament_entrant *entrant = &tournament.entrants[i];
        STRING_APPEND(text, "%s%u %s %u", i > 0 ? ", " : "", entrant->rank, entrant->name,
                      entrant->score);
    }
    return text;
}

void wait_for_tournament_state(enum tournament_state state, int64_t timeout_ns)
{
    for (const int64_t deadline_ns = simulation.now_ns + timeout_ns;
         read_tournament()->state != state && simulation.now_ns < deadline_ns;) {
        room_peers_advance_time(MILLISECONDS(100));
    }
    assert_int_equal(tournament.state, state);
}

struct play_request make_attempt_request(const char *name, unsigned dot_count)
{
    struct play_request request = make_client_simulated_request(name, "");
    struct builtin_state game = create_game_before_play("");

    while (game.progress.score < 10 * dot_count) {
        run_frames_with_input(&game, DIR_NONE, 1);
        request.last_frame = game.frame_number;
    }
    STRING_FORMAT(request.credentials.token, TEST_TOKEN "%s", name);
    STRING_COPY(request.tournament.tournament_id, tournament_id);
    return request;
}

struct test_client *start_attempt(struct play_request request)
{
    struct test_client *client = connect_player(request, nullptr);

    room_peers_advance_time(2 * simulation.step_ns);
    return client;
}

struct test_client *play_attempt(const char *name, unsigned dot_count)
{
    struct test_client *client = start_attempt(make_attempt_request(name, dot_count));

    wait_for_session_state(client, SESSION_ENDED, SECONDS(10));
    return client;
}
