#include "client/cli/cmd_tournament.h"

#include "client/cli/run_output.h"
#include "client/cli/tournament_options.h"
#include "client/cli/tournament_output.h"
#include "client/cli/tournament_requests.h"
#include "client/io/api_client.h"
#include "client/io/join_url.h"
#include "common/base/string.h"
#include "proto/tournament/tournament_json.h"

#include <string.h>

/* The commands whose action has another name, or has fields. */
static const struct action_spec {
    const char *command, *action;
    const char *operand_keys[MAX_EXTRA_OPERANDS]; /* the field for each operand after the id */
} ACTION_SPECS[] = {
    {"approve", "approve", {"player"}},
    {"disqualify", "disqualify", {"player"}},
    {"annul", "annul", {"run"}},
    {"codes", "issue_codes", {"count"}},
    {"start", "start_match", {"pairing"}},
    {"forfeit", "forfeit", {"pairing", "player"}},
    {"correct", "correct", {"pairing", "player"}},
    {"pin", "pin", {"scene", "pairing"}},
};

int cmd_tournament(struct cli_context *context)
{
    error_set(&context->error, ERROR_INVALID_ARGUMENT,
              "tournament needs a COMMAND; see paku tournament --help");
    return EXIT_USAGE;
}

static struct join_url fetch_join_url(struct cli_context *context)
{
    struct join_url url;

    join_url_start(&url, &context->net, &context->tournament.server);
    if (url.request) {
        cli_context_wait_for_response(context, url.request);
        join_url_poll(&url);
    }
    return url;
}

/* Returns a new reference, or null. */
static json_t *fetch_json(struct cli_context *context, const char *path,
                          json_t *(*parse)(const struct net_connection *, struct error *))
{
    struct net_connection *request =
        net_request_http(&context->net, &context->tournament.server, path);

    cli_context_wait_for_response(context, request);
    json_t *value = parse(request, &context->error);
    net_connection_close(request);
    return value;
}

int cmd_tournament_list(struct cli_context *context)
{
    enum { MAX_PAGE_NUMBER = 1000000 };
    const struct arguments *arguments = &context->arguments;
    uint32_t page_number = 1;
    uint32_t limit = DEFAULT_ROW_LIMIT;
    char path[64];

    if (!arguments_get_number(arguments, OPTION_PAGE, 1, MAX_PAGE_NUMBER, &page_number,
                              &context->error) ||
        !arguments_get_number(arguments, OPTION_LIMIT, 1, MAX_ROW_LIMIT, &limit, &context->error)) {
        return EXIT_USAGE;
    }
    const int status = cli_context_start_network(context, &context->tournament.server);
    if (status != EXIT_SUCCESS) {
        return status;
    }
    STRING_FORMAT(path, "/api/tournaments?offset=%u&limit=%u", (page_number - 1) * limit, limit);
    json_t *list = fetch_json(context, path, api_parse_list);
    if (list && arguments_has_option(arguments, OPTION_JSON)) {
        print_json_and_release(list);
        return EXIT_SUCCESS;
    }
    const bool is_printed = list && print_tournament_list(list, &context->error);
    json_decref(list);
    return exit_status_from_bool(is_printed);
}

static void print_csv(const struct tournament *tournament)
{
    struct buffer text = {};

    tournament_write_csv(&text, tournament);
    fwrite(text.data, 1, text.size, stdout);
    buffer_free(&text);
}

[[nodiscard]] static int show_tournament(struct cli_context *context)
{
    struct tournament tournament = {};
    char path[64];

    STRING_FORMAT(path, "/api/tournaments/%s", context->tournament.id);
    json_t *object = fetch_json(context, path, api_parse_object);
    const bool is_valid = object && tournament_from_json(object, &tournament, &context->error);

    if (is_valid && arguments_has_option(&context->arguments, OPTION_JSON)) {
        print_json_and_release(json_incref(object));
    } else if (is_valid && arguments_has_option(&context->arguments, OPTION_CSV)) {
        print_csv(&tournament);
    } else if (is_valid) {
        print_tournament(&tournament, fetch_join_url(context).base_url);
    }
    tournament_free(&tournament);
    json_decref(object);
    return exit_status_from_bool(is_valid);
}

int cmd_tournament_show(struct cli_context *context)
{
    const struct arguments *arguments = &context->arguments;

    if (arguments_has_option(arguments, OPTION_JSON) &&
        arguments_has_option(arguments, OPTION_CSV)) {
        error_set(&context->error, ERROR_INVALID_ARGUMENT, "choose one of --json and --csv");
        return EXIT_USAGE;
    }
    const int status = tournament_select(context, arguments->operand);
    return status == EXIT_SUCCESS ? show_tournament(context) : status;
}

[[nodiscard]] static int create_tournament(struct cli_context *context, json_t *settings)
{
    json_t *result = nullptr;

    if (!tournament_options_parse(&context->arguments, 0, settings, &context->error)) {
        return EXIT_USAGE;
    }
    int status = cli_context_start_network(context, &context->tournament.server);
    if (status == EXIT_SUCCESS) {
        status = tournament_send_action(context, "/api/tournaments/create", settings, &result);
    }
    if (status != EXIT_SUCCESS) {
        return status;
    }
    const char *id = json_string_value(json_object_get(result, "tournament"));
    tournament_normalize_code(id ? id : "", context->tournament.id, ID_SIZE);
    json_decref(result);
    return show_tournament(context);
}

int cmd_tournament_create(struct cli_context *context)
{
    json_t *settings = json_pack("{so}", "title", json_from_text(context->arguments.operand));
    const int status = create_tournament(context, settings);

    json_decref(settings);
    return status;
}

[[nodiscard]] static bool set_operand_field(json_t *parameters, const char *key, const char *text,
                                            struct error *error)
{
    const bool is_number = strcmp(key, "pairing") == 0 || strcmp(key, "count") == 0;
    uint32_t number = 0;

    if (is_number && !parse_number(text, INT32_MAX, &number)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "the %s is \"%.40s\", expected a number", key,
                    text);
    }
    json_object_set_new(parameters, key, is_number ? json_integer(number) : json_from_text(text));
    return true;
}

[[nodiscard]] static bool parse_action(struct cli_context *context, const char *command,
                                       json_t *parameters)
{
    char *const *operands = context->arguments.extra_operands;
    struct action_spec spec = {.action = command};

    for (size_t i = 0; i < COUNT_OF(ACTION_SPECS); i++) {
        if (strcmp(command, ACTION_SPECS[i].command) == 0) {
            spec = ACTION_SPECS[i];
        }
    }
    if (strcmp(command, "codes") == 0 && !operands[0]) {
        spec.action = "list_codes";
    }
    json_object_set_new(parameters, "action", json_string(spec.action));
    if (strcmp(command, "enter") == 0 && context->link.entry_code[0]) {
        json_object_set_new(parameters, "code", json_from_text(context->link.entry_code));
    }
    for (size_t i = 0; i < MAX_EXTRA_OPERANDS && operands[i] && spec.operand_keys[i]; i++) {
        if (!set_operand_field(parameters, spec.operand_keys[i], operands[i], &context->error)) {
            return false;
        }
    }
    return tournament_options_parse(&context->arguments,
                                    context->tournament.tournament.settings.starts_at, parameters,
                                    &context->error);
}

/* Each line has a code, and a link that carries it. */
static void print_entry_codes(struct cli_context *context, const json_t *codes)
{
    const struct join_url url = fetch_join_url(context);

    for (size_t i = 0; i < json_array_size(codes); i++) {
        const char *text = json_string_value(json_array_get(codes, i));
        char code[CODE_SIZE];

        tournament_normalize_code(text ? text : "", code, sizeof code);
        printf("%s  %s?code=%s\n", code,
               game_link_format_tournament(url.base_url, context->tournament.id).string, code);
    }
}

/* Prints the tournament as the action has left it, or after `enter`, the player's situation. */
[[nodiscard]] static int print_action_effect(struct cli_context *context, bool is_entry)
{
    cli_context_sleep(context, TOURNAMENT_MAX_RESPONSE_AGE_NS);
    if (!is_entry) {
        return show_tournament(context);
    }
    int status = cli_context_require_name(context, context->tournament.player_name);
    if (status == EXIT_SUCCESS) {
        status = tournament_fetch(context);
    }
    if (status == EXIT_SUCCESS) {
        print_entrant_view(&context->tournament.tournament);
    }
    return status;
}

[[nodiscard]] static int send_action(struct cli_context *context, const char *command,
                                     json_t *parameters)
{
    json_t *result = nullptr;
    char path[64];

    if (!parse_action(context, command, parameters)) {
        return EXIT_USAGE;
    }
    STRING_FORMAT(path, "/api/tournaments/%s/actions", context->tournament.id);
    int status = tournament_send_action(context, path, parameters, &result);
    if (status != EXIT_SUCCESS) {
        return status;
    }
    if (arguments_has_option(&context->arguments, OPTION_JSON)) {
        print_json_and_release(json_incref(result));
    } else if (strcmp(command, "codes") == 0) {
        print_entry_codes(context, json_object_get(result, "codes"));
    } else if (strcmp(command, "hide") != 0) {
        status = print_action_effect(context, strcmp(command, "enter") == 0);
    }
    json_decref(result);
    return status;
}

int cmd_tournament_action(struct cli_context *context)
{
    const struct arguments *arguments = &context->arguments;
    int status = tournament_select(context, arguments->operand);

    /* --end may be relative to the stored start. */
    if (status == EXIT_SUCCESS && arguments_has_option(arguments, OPTION_END)) {
        status = tournament_fetch(context);
    }
    if (status != EXIT_SUCCESS) {
        return status;
    }
    json_t *parameters = json_object();
    status = send_action(context, arguments->command->name + strlen("tournament "), parameters);
    json_decref(parameters);
    return status;
}
