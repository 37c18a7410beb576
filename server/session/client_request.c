#include "server/session/client_request.h"

#include "common/base/string.h"
#include "server/game/server_bots.h"

void client_request_send_error(const struct client_state *client, const struct error *error)
{
    enum protocol_error_code code = PROTOCOL_ERROR_REJECTED;

    if (error->code == ERROR_ALREADY_EXISTS) {
        code = PROTOCOL_ERROR_NAME_TAKEN;
    }
    client_output_send_error(client_state_get_output(client), code, error);
}

/* A client that has not sent ACCESS may be too old to know code. */
static void send_access_error(const struct client_state *client, enum protocol_error_code code,
                              const struct error *error)
{
    client_output_send_error(client_state_get_output(client),
                             client->access ? code : PROTOCOL_ERROR_REJECTED, error);
}

bool client_request_check_password(const struct client_state *client)
{
    struct error error;

    if (server_password_check(
            server_core_get_password(client->core), client->access ? client->access->password : "",
            client->rate_limit_entry, server_core_get_time(client->core).monotonic_ns, &error)) {
        return true;
    }
    if (!client->access) {
        STRING_APPEND(error.message,
                      ", and this client cannot send one; upgrade it, or play in a browser");
    }
    send_access_error(client,
                      error.code == ERROR_PERMISSION_DENIED ? PROTOCOL_ERROR_PASSWORD
                                                            : PROTOCOL_ERROR_REJECTED,
                      &error);
    return false;
}

static void set_name_taken_error(const struct player_name *name, struct error *error)
{
    error_set(error, ERROR_ALREADY_EXISTS,
              "the name \"%s\" belongs to someone else here; choose another, or bring it "
              "from your other device with a code",
              name->text);
}

static void send_denial(const struct client_state *client, const struct storage_request *request)
{
    struct error error;

    if (request->type == REQUEST_FIND_RUN || request->type == REQUEST_ADOPT_GAME) {
        client_output_send_error(client_state_get_output(client), PROTOCOL_ERROR_NO_GAME,
                                 &(struct error){ERROR_NOT_FOUND, "the server has no such game"});
        return;
    }
    if (request->result == RESULT_BANNED) {
        send_access_error(client, PROTOCOL_ERROR_BANNED, &request->denial);
        return;
    }
    if (request->result == RESULT_RESERVED_NAME || request->result == RESULT_ROOM_CLOSED) {
        client_output_send_error(client_state_get_output(client),
                                 request->result == RESULT_ROOM_CLOSED ? PROTOCOL_ERROR_NOT_ADMITTED
                                                                       : PROTOCOL_ERROR_NAME_TAKEN,
                                 &request->denial);
        return;
    }
    if (request->result == RESULT_GAME_REFUSED) {
        error = request->denial;
    } else if (request->result == RESULT_UNKNOWN_NAME) {
        error_set(
            &error, ERROR_NOT_FOUND,
            "nobody has played as \"%s\" on this server; check the spelling, or play a game first",
            request->name.text);
    } else if (request->result == RESULT_NAME_LIMIT) {
        (void)rate_limit_reject(client->rate_limit_entry, LIMIT_NAMES,
                                server_core_get_time(client->core).monotonic_ns, &error);
    } else if (request->type == REQUEST_REDEEM_CODE) {
        error_set(&error, ERROR_PERMISSION_DENIED, "that code is wrong, used, or too old");
    } else {
        set_name_taken_error(&request->name, &error);
    }
    client_request_send_error(client, &error);
}

bool client_request_check_result(const struct client_request *request, bool is_committed)
{
    const struct queued_request *queued = &request->queued;
    const bool is_granted = is_committed && queued->request.result == RESULT_OK;

    if (request->client && !is_committed) {
        client_request_send_error(request->client, queued->rejection ? queued->rejection
                                                                     : &STORAGE_UNAVAILABLE_ERROR);
    } else if (request->client && !is_granted) {
        send_denial(request->client, &queued->request);
    }
    return is_granted;
}

static void on_storage_complete(struct queued_request *queued, bool is_committed)
{
    struct client_request *request = CONTAINER_OF(queued, struct client_request, queued);
    struct rate_limit_entry *entry = request->rate_limit_entry;

    if (request->client) {
        request->client->request = nullptr;
        request->client->last_request_ns = server_core_get_time(request->core).monotonic_ns;
    }
    if (queued->request.can_add_name && !(is_committed && queued->request.has_added_name)) {
        rate_limit_release(entry, LIMIT_NAMES, 1);
    }
    request->on_complete(request, is_committed);
    rate_limit_entry_unref(entry);
}

void client_request_submit(struct client_state *client, struct client_request *request,
                           struct hosted_game *pending_game)
{
    const struct timestamp now = server_core_get_time(client->core);
    struct rate_limit_entry *entry = client->rate_limit_entry;
    struct storage_request *parameters = &request->queued.request;

    request->queued.on_complete = on_storage_complete;
    request->core = client->core;
    request->client = client;
    request->rate_limit_entry = rate_limit_entry_ref(entry);
    parameters->unix_seconds = now.unix_seconds;
    memcpy(parameters->source.address, entry->address.bytes, sizeof parameters->source.address);
    if (client->access) {
        parameters->source.device_digest = client->access->device_digest;
    }
    if (parameters->type == REQUEST_AUTHENTICATE || parameters->type == REQUEST_CREATE_CODE) {
        /* Released again if the name turns out to exist. */
        parameters->can_add_name = rate_limit_try_acquire(entry, LIMIT_NAMES, 1, now.monotonic_ns);
    }
    client->request = request;
    if (pending_game) {
        game_manager_request_start(pending_game, &request->queued);
    } else {
        write_queue_add_request(&server_core_get_manager(client->core)->write_queue,
                                &request->queued);
    }
}

bool client_request_hash_token(const struct client_state *client, const char *token,
                               struct digest *digest, struct error *error)
{
    if (!server_core_get_manager(client->core)) {
        return FAIL(error, ERROR_UNSUPPORTED, "this server is only for watching; play at %s",
                    server_core_get_source(client->core)->game_server_url);
    }
    if (strlen(token) < MIN_TOKEN_LENGTH) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "a token must have at least %d characters",
                    MIN_TOKEN_LENGTH);
    }
    *digest = hash_secret(token);
    return true;
}

bool client_request_check_idle(const struct client_state *client, struct error *error)
{
    if (client_state_has_pending_request(client)) {
        return FAIL(error, ERROR_UNAVAILABLE, "the previous request has not been answered yet");
    }
    return true;
}

bool client_request_admit_read(const struct client_state *client, struct error *error)
{
    return client_request_check_idle(client, error) &&
           rate_limit_acquire(client->rate_limit_entry, LIMIT_STARTS, 1,
                              server_core_get_time(client->core).monotonic_ns, error);
}

bool client_request_admit_write(const struct client_state *client, const struct player_name *name,
                                struct error *error)
{
    if (!server_core_is_storage_healthy(client->core)) {
        *error = STORAGE_UNAVAILABLE_ERROR;
        return false;
    }
    if (!client_request_admit_read(client, error)) {
        return false;
    }
    if (name && is_server_bot_name(name)) {
        set_name_taken_error(name, error);
        return false;
    }
    return true;
}
