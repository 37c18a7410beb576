#include "server/session/authentication.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "server/session/client_request.h"

#include <ctype.h>

struct start_request {
    struct client_request base;
    struct hosted_game *game;
};

struct code_request {
    struct client_request base;
    char code[CODE_SIZE];
};

/* The game is in the database by now, so it must become a run even if its player has left. */
static void start_game(const struct client_request *request, struct hosted_game *hosted)
{
    const struct timestamp now = server_core_get_time(request->core);

    live_game_rename(&hosted->game, &request->queued.request.name);
    if (request->client) {
        live_game_set_player_info(&hosted->game, client_state_get_player_info(request->client));
    }
    live_game_start(&hosted->game, now.monotonic_ns);
    if (request->queued.request.attempt.is_attempt) {
        live_game_limit_pauses(&hosted->game, request->queued.request.attempt.max_pause_count);
    }
    if (!request->client || server_core_is_shut_down(request->core)) {
        live_game_abandon(&hosted->game, now);
        return;
    }
    client_state_leave_game(request->client, LEAVE_AND_END);
    game_broadcast_attach_player(&hosted->broadcast, &request->client->player);
    live_game_end_if_finished(&hosted->game, now);
}

static void on_start_complete(struct client_request *base, bool is_committed)
{
    struct start_request *request = CONTAINER_OF(base, struct start_request, base);

    if (client_request_check_result(base, is_committed)) {
        start_game(base, request->game);
    } else {
        game_manager_free_game(request->game);
    }
    checkpoint_free(base->queued.request.first_checkpoint);
    free(request);
}

/* Sets the name and the token digest of parameters. */
[[nodiscard]] static bool admit_player(const struct client_state *client,
                                       const struct credentials *credentials,
                                       struct storage_request *parameters, struct error *error)
{
    return player_name_parse(credentials->subject, &parameters->name, error) &&
           client_request_hash_token(client, credentials->token, &parameters->token_digest,
                                     error) &&
           client_request_admit_write(client, &parameters->name, error);
}

[[nodiscard]] static bool handle_play(struct client_state *client, const struct play_request *play,
                                      struct error *error)
{
    struct storage_request parameters = {.type = REQUEST_AUTHENTICATE, .attempt = client->attempt};

    if (!admit_player(client, &play->credentials, &parameters, error)) {
        return false;
    }
    struct hosted_game *hosted =
        game_manager_admit_game(server_core_get_manager(client->core), play, &parameters.name,
                                client->rate_limit_entry, error);
    if (!hosted) {
        return false;
    }
    parameters.first_checkpoint = live_game_create_checkpoint(&hosted->game, CHECKPOINT_JOURNAL,
                                                              server_core_get_time(client->core));
    struct start_request *request = xcalloc(sizeof *request);
    *request = (struct start_request){
        .base = {.queued.request = parameters, .on_complete = on_start_complete}, .game = hosted};
    client_request_submit(client, &request->base, hosted);
    return true;
}

static void on_code_complete(struct client_request *base, bool is_committed)
{
    struct code_request *request = CONTAINER_OF(base, struct code_request, base);
    const struct storage_request *outcome = &base->queued.request;
    const bool is_redemption = outcome->type == REQUEST_REDEEM_CODE;

    if (client_request_check_result(base, is_committed) && base->client) {
        struct message response = {.type = is_redemption ? MESSAGE_NAME : MESSAGE_CODE};

        STRING_COPY(response.text,
                    is_redemption ? outcome->name.text : format_code(request->code).text);
        client_output_send(client_state_get_output(base->client), &response);
    }
    free(request);
}

static void submit_code(struct client_state *client, const struct storage_request *parameters,
                        const char *code)
{
    struct code_request *request = xcalloc(sizeof *request);

    request->base =
        (struct client_request){.queued.request = *parameters, .on_complete = on_code_complete};
    request->base.queued.request.code_digest = hash_secret(code);
    STRING_COPY(request->code, code);
    client_request_submit(client, &request->base, nullptr);
}

[[nodiscard]] static bool handle_create_code(struct client_state *client,
                                             const struct credentials *credentials,
                                             enum storage_request_type type, struct error *error)
{
    struct storage_request parameters = {.type = type};
    char code[CODE_SIZE];

    if (!admit_player(client, credentials, &parameters, error)) {
        return false;
    }
    generate_random_id(code,
                       (type == REQUEST_CREATE_CODE ? CODE_LENGTH : RECOVERY_CODE_LENGTH) + 1);
    submit_code(client, &parameters, code);
    return true;
}

[[nodiscard]] static bool handle_redeem(struct client_state *client,
                                        const struct credentials *credentials, struct error *error)
{
    struct storage_request parameters = {.type = REQUEST_REDEEM_CODE};
    char code[CODE_SIZE] = "";
    size_t length = 0;

    if (!client_request_hash_token(client, credentials->token, &parameters.token_digest, error) ||
        !client_request_admit_write(client, nullptr, error)) {
        return false;
    }
    for (const char *character = credentials->subject; *character && length + 1 < CODE_SIZE;
         character++) {
        if (isalnum((uint8_t)*character)) {
            code[length++] = (char)tolower((uint8_t)*character);
        }
    }
    submit_code(client, &parameters, code);
    return true;
}

[[nodiscard]] static bool dispatch_message(struct client_state *client,
                                           const struct message *message, struct error *error)
{
    switch (message->type) {
    case MESSAGE_PLAY:
        return handle_play(client, &message->play, error);
    case MESSAGE_CREATE_CODE:
        return handle_create_code(client, &message->credentials, REQUEST_CREATE_CODE, error);
    case MESSAGE_RECOVERY_CODE:
        return handle_create_code(client, &message->credentials, REQUEST_CREATE_RECOVERY_CODE,
                                  error);
    default:
        return handle_redeem(client, &message->credentials, error);
    }
}

void authentication_handle_message(struct client_state *client, const struct message *message)
{
    struct error error;

    if (message->type == MESSAGE_PLAY && !client_request_check_password(client)) {
        return;
    }
    if (!dispatch_message(client, message, &error)) {
        client_request_send_error(client, &error);
    }
}
