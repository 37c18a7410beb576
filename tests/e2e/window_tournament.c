/* A player enters a tournament in the real window, and plays an attempt and a bracket match. */
#include "common/base/string.h"
#include "tests/support/xvfb.h"

#include <signal.h>

/* The window ignores the key until it has the server's latest summary. */
static void send_key_until_screen(const char *key, const char *title)
{
    char command[256];

    STRING_FORMAT(command,
                  "xdotool search --name '^paku' getwindowname | grep '%s' || "
                  "{ xdotool search --name '^paku' windowfocus --sync key %s; sleep 0.5; }",
                  title, key);
    poll_command_output(command, title);
}

TEST(entrant_plays_attempt_and_is_called_to_match)
{
    struct process *display = xvfb_start();
    struct process *server = start_server("--db cup.db");
    const json_t *tournament = parse_stdout_json(run_command(
        "paku tournament create Cup --name Ada --entry approval --bracket 2 --seconds 1 --json"));

    setenv("CUP", get_json_string(tournament, "tournament"), true);
    struct process *window = spawn_process("exec paku play --tournament $CUP --name Ann");
    wait_for_screen("Tournament");
    poll_command_output("xdotool search --name '^paku' windowfocus --sync key Return; sleep 0.5; "
                        "paku tournament show $CUP",
                        "1 pending");
    get_stdout(run_command("paku tournament enter $CUP --name Bob --json && "
                           "paku tournament approve $CUP --name Ada --json"));
    kill_process(window, SIGTERM);
    poll_command_output("paku tournament show $CUP", "2 entered");

    window = spawn_process("exec paku play --tournament $CUP --name Ann");
    poll_command_output("paku tournament show $CUP", "playing");
    get_stdout(run_command("paku tournament close $CUP --overtime 0 --name Ada --json"));
    wait_for_screen("Result");
    struct process *opponent = spawn_process("paku tournament match $CUP --headless --name Bob");
    send_key_until_screen("j", "Room");
    send_keys("Return");
    assert_contains(get_stdout(wait_for_exit(opponent)), "Ann");
    get_stdout(run_command("paku tournament correct $CUP 1 Ann --name Ada --json"));
    wait_for_screen("Tournament");
    poll_command_output("paku tournament show $CUP", "Finished");
    assert_contains(get_stdout(kill_process(window, SIGTERM)), "You won the tournament!");
    kill_process(server, SIGTERM);
    kill_process(display, SIGTERM);
}

TEST(restarted_window_follows_last_opened_tournament)
{
    struct process *display = xvfb_start();
    struct process *server = start_server("--db restart.db");
    const json_t *tournament = parse_stdout_json(
        run_command("paku tournament create Cup --name Ada --start +1h --bracket 2 --json"));

    setenv("CUP", get_json_string(tournament, "tournament"), true);
    struct process *window = spawn_process("exec paku play --tournament $CUP --name Ann");
    wait_for_screen("Tournament");
    kill_process(window, SIGTERM);
    get_stdout(run_command("paku tournament enter $CUP --name Ann --json && "
                           "paku tournament enter $CUP --name Bob --json && "
                           "paku tournament open $CUP --name Ada --json && "
                           "paku tournament close $CUP --name Ada --json"));

    window = spawn_process("exec paku --name Ann");
    send_key_until_screen("j", "Room");
    get_stdout(kill_process(window, SIGTERM));
    kill_process(server, SIGTERM);
    kill_process(display, SIGTERM);
}
