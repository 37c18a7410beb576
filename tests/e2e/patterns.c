/* Patterns on the command line: playing, exporting and solving. */
#include "tests/support/game_fixtures.h"
#include "tests/support/processes.h"

#include <signal.h>

TEST(named_pattern_clears_its_level_and_exports_unchanged)
{
    const struct process *process = run_command("paku sim --pattern level-5 -o five.paku --json");

    assert_int_equal(get_json_integer(parse_stdout_json(process), "level"), 6);
    assert_contains(process->stderr_text, "The pattern clears level 5");
    get_stdout(run_command("paku export five.paku --level 5 -o five.pattern && "
                           "paku sim --pattern five.pattern --trace > exported.trace && "
                           "paku sim --pattern level-5 --trace | cmp - exported.trace"));
}

TEST(level_option_overrides_pattern_setting)
{
    assert_contains(run_command("paku sim --pattern levels-2-4 --level 4")->stderr_text,
                    "clears level 4");
    assert_contains(run_command("paku sim --pattern level-1 --level 21")->stderr_text,
                    "Pac-Man is caught in frame");
}

TEST(published_route_exports_as_pattern_with_published_length)
{
    assert_contains(
        get_stdout(run_command("paku export " TEST_DATA "/full-board-b.route -o b.pattern")),
        "one level");
    assert_contains(run_command("paku sim --pattern b.pattern")->stderr_text, "in 3241 frames");
}

TEST(inexact_level_exports_as_route_without_overwriting)
{
    static const char command[] =
        "paku export " TEST_DATA "/full-board-a.route --level 21 -o a.pattern --json";
    const struct process *process = run_command("%s", command);

    assert_string_equal(get_json_string(parse_stdout_json(process), "file"), "a.route");
    assert_contains(process->stderr_text, "Wrote a .route instead of a .pattern: ");
    assert_contains(get_stdout(run_command("test ! -e a.pattern && paku sim --route a.route")),
                    "12600 points");
    assert_fails(run_command("%s", command), 1, "a.route exists");
}

TEST(solved_pattern_clears_each_of_its_levels)
{
    get_stdout(run_command("paku solve --playable --level 7 --levels 2 --width 100 -o s.pattern"));
    assert_contains(run_command("paku sim --pattern s.pattern")->stderr_text, "clears level 7");
    assert_contains(run_command("paku sim --pattern s.pattern --level 8")->stderr_text,
                    "clears level 8");
}

TEST(invalid_pattern_or_options_fail_before_any_window_opens)
{
    get_stdout(run_command("printf 'left, down,\\r\\nleft' > bad.txt"));
    assert_fails(run_command("paku sim --pattern bad.txt"), 1, "bad.txt: line 2, column 1: turn 3");
    assert_fails(run_command("paku practice --pattern bad.txt"), 1, "turn 3");
    assert_fails(run_command("paku sim --pattern cherry"), 1, "level-1 levels-2-4");
    assert_fails(run_command("paku sim --pattern level-1 --bot"), 2, "--pattern cannot");
    assert_fails(run_command("paku host --pattern level-1"), 2, "cannot be used with host");
    assert_fails(run_command("paku join ROOM --lesson inky"), 2, "cannot be used with join");
    assert_fails(run_command("paku play --lesson inky"), 2, "cannot be used with play");
    assert_fails(run_command("paku practice --lesson sue"), 2, "blinky pinky");
    assert_fails(run_command("paku practice --lesson inky --level 3"), 2, "--lesson cannot");
    assert_fails(run_command("paku solve --level 1 --levels 2"), 2, "needs --playable");
    assert_fails(run_command("paku solve --playable --level 255 --levels 2"), 2, "level 256");
}

TEST(pattern_plays_on_server_as_a_bot)
{
    struct process *server = start_server("--db patterns.db");
    const json_t *run = parse_stdout_json(
        run_command("paku play --pattern level-1 --headless --frames 330 --json"));
    const json_t *expected =
        parse_stdout_json(run_command("paku sim --pattern level-1 --frames 330 --json"));

    assert_true(json_is_true(json_object_get(run, "bot")));
    assert_true(get_json_integer(expected, "score") > 70);
    assert_int_equal(get_json_integer(run, "score"), get_json_integer(expected, "score"));
    kill_process(server, SIGTERM);
}
