/* A request that needs a player's token, and the storage that a front end provides for it.
 *
 * All callbacks are synchronous and optional. The stored formats belong to the front end. */
#ifndef PAKU_CLIENT_CORE_SESSION_ACCOUNT_REQUEST_H
#define PAKU_CLIENT_CORE_SESSION_ACCOUNT_REQUEST_H

#include "client/core/session/input_source.h"
#include "proto/message/message.h"

enum account_request_type {
    ACCOUNT_REQUEST_PLAY,
    ACCOUNT_REQUEST_ONE_TIME_CODE,
    ACCOUNT_REQUEST_RECOVERY_CODE,
    ACCOUNT_REQUEST_REDEEM_CODE,
};

struct account_request {
    enum account_request_type type;
    /* The subject is the code for ACCOUNT_REQUEST_REDEEM_CODE, and otherwise the player's name.
     * The token is used only if the storage has no load_token callback. */
    struct credentials credentials;

    /* For ACCOUNT_REQUEST_PLAY: */
    struct play_request play;          /* its credentials are ignored */
    struct input_source *input_source; /* null for a human player; must outlive the session */
    bool is_rejoin_only;               /* start no new game if the interrupted one has ended */
};

/* A player's credentials on one server. */
struct account {
    const char *server_id; /* empty before the server's WELCOME */
    struct credentials credentials;
};

enum token_policy {
    TOKEN_POLICY_FIND_OR_CREATE, /* a new token must be saved before the callback returns */
    TOKEN_POLICY_FIND_ONLY,      /* only a registered token can succeed, so nothing is saved */
    TOKEN_POLICY_REDEEM, /* the name is not known yet; fail unless save_name can work later */
};

enum token_result {
    TOKEN_RESULT_READY,
    TOKEN_RESULT_NEEDS_TRUST, /* the user must first answer the question in the error */
    TOKEN_RESULT_FAILED,
};

/* The contents of an input log, valid until the log is closed. */
struct logged_game {
    const char *game_id;
    struct byte_span inputs; /* one direction per frame, starting at frame 2 */
};

struct account_storage {
    void *user_data;

    /* Fills in account->credentials.token. With this callback, the request waits for WELCOME, so
     * that the token can depend on server_id. Without it, the request is sent immediately. */
    enum token_result (*load_token)(void *user_data, struct account *account,
                                    enum token_policy policy, struct error *error);
    /* Called when the server reports that the name belongs to another token. Returns true after
     * replacing account's token with another one to try. */
    bool (*replace_rejected_token)(void *user_data, struct account *account);
    /* Returns true if the token is stored for account's name. Without this callback, a request for
     * a code stores no name. */
    bool (*is_token_stored)(void *user_data, const struct account *account);
    /* Records that the server accepted the token for account's name. former_name differs from that
     * name if the server has renamed the player. */
    bool (*save_name)(void *user_data, const struct account *account, const char *former_name,
                      struct error *error);

    /* Fills in the device id and the password for this server. It is called before each request to
     * play or to take a seat. After PROTOCOL_ERROR_PASSWORD, the front end asks the user for the
     * password, and starts the request again. */
    void (*load_access)(void *user_data, struct access_info *access);

    /* Opens the input log of an interrupted game that matches request, if there is one. */
    bool (*open_input_log)(void *user_data, const struct account *account,
                           const struct play_request *request, struct logged_game *game);
    /* Opens an empty input log for a new game. session_callbacks.persist_input appends to it. */
    bool (*create_input_log)(void *user_data, const struct account *account, const char *game_id,
                             struct error *error);
    /* Closes the open log. should_delete is true once its game has a result or no longer exists. A
     * log that is still open when the session ends is left to the front end. */
    void (*close_input_log)(void *user_data, bool should_delete);
};

#endif
