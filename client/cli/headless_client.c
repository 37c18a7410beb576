#include "client/cli/headless_client.h"

#include "client/cli/interrupt.h"
#include "client/cli/password_prompt.h"
#include "client/core/playback/game_ending.h"
#include "client/io/monotonic_clock.h"
#include "client/io/native_room_client.h"
#include "common/base/memory.h"
#include "common/base/string.h"
#include "common/platform/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static constexpr unsigned MAX_POLL_TIMEOUT_MS = 50;

enum attempt_result {
    ATTEMPT_SUCCEEDED,
    ATTEMPT_NEEDS_TRUST,
    ATTEMPT_NEEDS_PASSWORD,
    ATTEMPT_FAILED,
};

static enum attempt_result classify_failure(bool needs_trust, bool needs_password)
{
    if (needs_trust) {
        return ATTEMPT_NEEDS_TRUST;
    }
    return needs_password ? ATTEMPT_NEEDS_PASSWORD : ATTEMPT_FAILED;
}

static void run_main_loop(struct native_client *client, struct net_context *net)
{
    bool is_idle = false;

    for (;;) {
        const struct playback_status status = playback_controller_get_status(client->controller);
        const bool should_stop = interrupt_is_requested() || ferror(stdout);

        if (status.state != PLAYBACK_RUNNING || (should_stop && !status.player.is_attached)) {
            return;
        }
        if (should_stop && !status.player.is_quitting) {
            playback_controller_quit_game(client->controller);
        }
        if (is_idle) {
            net_poll(net, native_client_get_poll_timeout_ms(client, MAX_POLL_TIMEOUT_MS));
        }
        /* The status cannot end the loop while frames are displayed, and building it is slow. */
        do {
            is_idle = !native_client_advance(client, get_monotonic_ns());
        } while (!is_idle && !interrupt_is_requested() && !ferror(stdout));
    }
}

[[nodiscard]] static enum attempt_result
get_attempt_result(const struct playback_controller *controller, struct error *error)
{
    const struct playback_status status = playback_controller_get_status(controller);

    if (status.state == PLAYBACK_FAILED) {
        *error = *status.error;
        return classify_failure(status.account.needs_trust,
                                status.connection.server_error_code == PROTOCOL_ERROR_PASSWORD);
    }
    if (playback_get_game_ending(controller) == GAME_ENDING_UNKNOWN) {
        *error = playback_describe_unknown_ending(controller);
        return ATTEMPT_FAILED;
    }
    return ATTEMPT_SUCCEEDED;
}

/* A headless client stays for one match. */
static bool is_room_finished(const struct room_status *status)
{
    if (status->phase == ROOM_PHASE_PLAYBACK) {
        return status->playback.is_paused;
    }
    return status->phase == ROOM_PHASE_RESULT || status->phase == ROOM_PHASE_LEFT ||
           status->phase == ROOM_PHASE_FAILED;
}

/* A tournament's room closes as soon as its pairing is decided. */
static bool has_closed_after_match(const struct room_status *status)
{
    return status->error->code == ERROR_NOT_FOUND && status->match &&
           status->match->state == MATCH_FINISHED;
}

static const struct room_status *run_room_loop(struct native_room_client *client,
                                               struct net_context *net)
{
    struct room_client *core = native_room_client_get_core(client);
    struct error printed_notice = {};

    for (;;) {
        while (native_room_client_advance(client, get_monotonic_ns())) {
        }
        if (interrupt_is_requested() || ferror(stdout)) {
            room_client_execute_action(core, ROOM_ACTION_LEAVE);
        }
        const struct room_status *status = room_client_get_status(core);

        if (is_room_finished(status)) {
            return status;
        }
        if (status->notice[0] && strcmp(status->notice, printed_notice.message) != 0) {
            STRING_COPY(printed_notice.message, status->notice);
            error_print("paku", printed_notice);
        }
        net_poll(net, native_room_client_get_poll_timeout_ms(client, MAX_POLL_TIMEOUT_MS));
    }
}

[[nodiscard]] static enum attempt_result run_room_attempt(const struct builtin_driver *driver,
                                                          struct net_context *net,
                                                          const struct launch_options *options,
                                                          struct client_result *result,
                                                          struct error *error)
{
    struct native_room_client *client = native_room_client_open(net, driver, options);
    const struct room_status *status = run_room_loop(client, net);
    enum attempt_result attempt_result = ATTEMPT_FAILED;

    *result = (struct client_result){.match = status->match ? *status->match : (struct match){}};
    if (status->phase == ROOM_PHASE_FAILED && !has_closed_after_match(status)) {
        *error = *status->error;
        attempt_result = classify_failure(status->needs_trust, status->needs_password);
    } else if (status->phase == ROOM_PHASE_LEFT) {
        error_set(error, ERROR_UNAVAILABLE, "left the room before a match had finished");
    } else {
        attempt_result = ATTEMPT_SUCCEEDED;
    }
    native_room_client_close(client);
    return attempt_result;
}

[[nodiscard]] static enum attempt_result
run_attempt(const struct builtin_driver *driver, struct net_context *net,
            const struct launch_options *options, struct client_result *result, struct error *error)
{
    if (options->mode == LAUNCH_ROOM || options->mode == LAUNCH_MATCH) {
        return run_room_attempt(driver, net, options, result, error);
    }
    struct native_client *client = xcalloc(sizeof *client);

    native_client_open(client, net, driver, options);
    run_main_loop(client, net);
    const enum attempt_result attempt_result = get_attempt_result(client->controller, error);
    *result = native_client_close(client);
    free(client);
    return attempt_result;
}

/* Returns false without asking if there is no terminal. */
static bool prompt_for_trust(struct error warning)
{
    char response[16] = "";

    if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO)) {
        return false;
    }
    utf8_sanitize(warning.message);
    fprintf(stderr, "%s.\nDo you trust it? [y/N] ", warning.message);
    return fgets(response, sizeof response, stdin) && (response[0] == 'y' || response[0] == 'Y');
}

bool headless_client_confirm_trust(struct error *error)
{
    const struct error warning = *error;

    return prompt_for_trust(warning) ||
           FAIL(error, ERROR_PERMISSION_DENIED, "%.300s. If you trust it, add --same-server",
                warning.message);
}

/* Prompts for the missing password or trust, and adds it to *options. *error is the attempt's. */
[[nodiscard]] static bool prepare_retry(enum attempt_result attempt_result,
                                        struct launch_options *options, struct error *error)
{
    if (attempt_result == ATTEMPT_NEEDS_PASSWORD) {
        return password_prompt_read(error, options->password);
    }
    options->trust_new_address = headless_client_confirm_trust(error);
    return options->trust_new_address;
}

bool headless_client_run(const struct builtin_driver *driver, struct net_context *net,
                         const struct launch_options *options, struct client_result *result,
                         struct error *error)
{
    struct launch_options attempt_options = *options;

    for (;;) {
        const enum attempt_result attempt_result =
            run_attempt(driver, net, &attempt_options, result, error);

        if (attempt_result == ATTEMPT_SUCCEEDED || attempt_result == ATTEMPT_FAILED) {
            return attempt_result == ATTEMPT_SUCCEEDED;
        }
        if (!prepare_retry(attempt_result, &attempt_options, error)) {
            return false;
        }
    }
}
