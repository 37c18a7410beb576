/* `paku tournament` and `paku play --tournament` against a real server. */
#include "tests/support/processes.h"

#include <signal.h>
#include <string.h>

#define ATTEMPT "paku play --tournament $CUP --headless "
#define ORGANIZE "paku tournament --name Ada "

static json_t *create_tournament(const char *options)
{
    json_t *tournament =
        parse_stdout_json(run_command(ORGANIZE "create 'Friday Cup' --json %s", options));

    setenv("CUP", get_json_string(tournament, "tournament"), true);
    return tournament;
}

TEST(tournament_runs_from_creation_to_podium)
{
    struct process *server = start_server("--db cup.db");

    create_tournament(
        "--ruleset hard --attempts 2 --bracket 4 --seconds 1 --best-of 3 --mode versus");
    struct process *ann = spawn_process(ATTEMPT "--name Ann --bot --frames 300 --json");
    struct process *bob = spawn_process(ATTEMPT "--name Bob --frames 5");
    assert_contains(get_stdout(run_command("paku tournament enter $CUP --name Cy")),
                    "You have no score yet. 2 attempts left.");
    assert_contains(get_stdout(wait_for_exit(bob)), "1 attempt left.");
    const json_t *run = parse_stdout_json(wait_for_exit(ann));
    assert_string_equal(get_json_string(run, "ruleset"), "hard");
    assert_int_equal(get_json_integer(json_object_get(run, "tournament"), "rank"), 1);
    assert_int_equal(get_json_integer(json_object_get(run, "tournament"), "attempts_left"), 1);
    assert_contains(get_stdout(run_command(ATTEMPT "--name Bob --frames 5")),
                    "You are 2nd of 2. Best score 0. No attempts left.");
    assert_fails(run_command(ATTEMPT "--name Bob"), 1, "attempt");
    assert_fails(run_command(ATTEMPT "--name Ann --ruleset arcade"), 2, "ruleset is hard");

    ann = spawn_process("paku tournament match $CUP --all --headless --json --name Ann --bot");
    bob = spawn_process("paku tournament match $CUP --headless --json --name Bob");
    assert_fails(run_command("paku tournament close $CUP --name Bob"), 1, "organizer");
    get_stdout(run_command(ORGANIZE "close $CUP --json"));
    poll_command_output("paku tournament show $CUP", "2  Bob vs Cy");
    assert_contains(get_stdout(run_command(ORGANIZE "forfeit $CUP 2 Cy")), "Bob wins by forfeit");
    assert_string_equal(get_json_string(parse_stdout_json(wait_for_exit(bob)), "mode"), "versus");
    assert_contains(get_stdout(run_command(ORGANIZE "correct $CUP 3 Ann")), "1st        Ann");
    assert_contains(get_stdout(wait_for_exit(ann)), "\"versus\"");
    assert_contains(ann->stderr_text, "You won the tournament!");
    assert_fails(run_command("paku tournament match $CUP --headless --name Cy"), 1,
                 "You finished 3rd");
    assert_contains(get_stdout(run_command("paku tournament list")), "finished");
    get_stdout(
        run_command("paku tournament show $PAKU_SERVER/tournament/$CUP --csv > cup.csv && " GET
                    "/api/tournaments/$CUP.csv | cmp - cup.csv"));
    kill_process(server, SIGTERM);
}

TEST(options_reach_settings_and_entry_code_admits_once)
{
    struct process *server = start_server("--db codes.db");
    const json_t *tournament = create_tournament(
        "--start +1d --end 90m --entry code --pauses 0 --public no --allow-bots no");

    assert_string_equal(get_json_string(tournament, "state"), "scheduled");
    assert_int_equal(get_json_integer(tournament, "pauses"), 0);
    assert_true(json_is_false(json_object_get(tournament, "listed")));
    assert_true(json_is_false(json_object_get(tournament, "bots")));
    assert_contains(get_stdout(run_command(ORGANIZE "update $CUP --title Final --start now "
                                                    "--end +3d --pauses unlimited")),
                    "Final, by Ada");
    get_stdout(run_command(ORGANIZE "codes $CUP 1 | cut -d ' ' -f 3 > link"));
    assert_fails(run_command(ATTEMPT "--name Ann"), 1, "code");
    assert_contains(get_stdout(run_command(
                        "paku play --tournament $(cat link) --name Ann --headless --frames 5")),
                    "You are 1st of 1");
    assert_fails(run_command("paku tournament enter $(cat link) --name Bob"), 1, "code");
    assert_string_equal(get_stdout(run_command(ORGANIZE "codes $CUP")), "");
    assert_contains(get_stdout(run_command(ORGANIZE "disqualify $CUP Ann")), "disqualified");
    assert_contains(get_stdout(run_command(ORGANIZE "approve $CUP Ann")), "1 entered");
    assert_contains(get_stdout(run_command(ORGANIZE "pin $CUP standings")),
                    "pinned to the standings");
    assert_fails(run_command("paku tournament show zzzzzz"), 1, "tournament");
    kill_process(server, SIGTERM);
}

TEST(invalid_usage_is_explained)
{
    assert_fails(run_command(ORGANIZE "create Cup --end soon"), 2, "--end: \"soon\" is not a time");
    assert_fails(run_command(ORGANIZE "create Cup --public maybe"), 2, "expected yes or no");
    assert_fails(run_command(ORGANIZE "forfeit abcdef 1"), 2, "needs a PLAYER");
    assert_fails(run_command(ORGANIZE "forfeit abcdef Bob 1"), 2, "expected a number");
    assert_fails(run_command("paku tournament remove abcdef"), 2,
                 "unknown command \"tournament remove\"");
    assert_fails(run_command("paku tournament"), 2, "see paku tournament --help");
    assert_null(strstr(get_stdout(run_command("paku host --help")), "ROM"));
    assert_contains(get_stdout(run_command("paku tournament --help")), "paku tournament forfeit");
}

TEST(links_from_loopback_client_have_public_address)
{
    struct process *server = start_server("--db links.db --url https://paku.example");
    struct process *host = spawn_process("exec paku host --headless --name Ada --code LOUNGE");

    wait_for_output(host, "https://paku.example/room/LOUNGE");
    assert_contains(get_stdout(run_command(ORGANIZE "create Cup")),
                    "https://paku.example/tournament/");
    kill_process(host, SIGTERM);
    kill_process(server, SIGTERM);
}
