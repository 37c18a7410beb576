#include "server/cluster/nats_connector.h"

#include "common/base/memory.h"
#include "common/base/time.h"
#include "common/platform/files.h"
#include "server/cluster/connect_watchdog.h"
#include "server/cluster/nats_url.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static constexpr int CONNECT_TIMEOUT_MS = 2000;
static constexpr int WRITE_TIMEOUT_MS = 2000;
/* A worker must leave a frozen NATS server before the primary marks it as down. */
static constexpr int PING_INTERVAL_MS = 1000;
static constexpr int MAX_OUTSTANDING_PINGS = 2;
static constexpr size_t MAX_CREDENTIALS_SIZE = 1 << 20;

struct nats_server {
    struct nats_url url;
    struct error last_error; /* empty after a successful attempt */
};

struct nats_connector {
    natsOptions *library_options;
    uint32_t server_count, server_index;
    struct nats_server servers[];
};

const char *nats_get_error_message(natsStatus status)
{
    /* The library's message starts with its source location. */
    const char *message = nats_GetLastError(nullptr);
    const char *separator = message ? strstr(message, "): ") : nullptr;

    return separator ? separator + strlen("): ") : natsStatus_GetText(status);
}

/* context starts the error message: a configuration key or a server address. */
[[nodiscard]] static bool check_status(natsStatus status, const char *context, struct error *error)
{
    if (status != NATS_OK) {
        return FAIL(error, ERROR_NETWORK, "%s: %.300s", context, nats_get_error_message(status));
    }
    return true;
}

[[nodiscard]] static bool load_credentials(natsOptions *library_options, const char *path,
                                           struct error *error)
{
    struct buffer contents = {};

    if (!file_read(path, MAX_CREDENTIALS_SIZE, &contents, error)) {
        buffer_free(&contents);
        return false;
    }
    const bool has_carriage_return =
        contents.size > 0 && memchr(contents.data, '\r', contents.size);
    buffer_free(&contents);
    /* libnats would accept the file, and then fail each connection with a base32 error. */
    if (has_carriage_return) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "nats-credentials: %.200s has Windows line endings, which libnats cannot parse",
                    path);
    }
    return check_status(natsOptions_SetUserCredentialsFromFiles(library_options, path, nullptr),
                        "nats-credentials", error);
}

[[nodiscard]] static bool configure_tls(natsOptions *library_options,
                                        const struct nats_connector_options *options,
                                        bool has_tls_url, struct error *error)
{
    const char *key_path = options->key_path[0] ? options->key_path : options->certificate_path;
    const bool requires_tls = has_tls_url || options->ca_path[0] || options->certificate_path[0];

    if (!check_status(natsOptions_SetSecure(library_options, requires_tls), "nats", error)) {
        return false;
    }
    if (options->ca_path[0] &&
        !check_status(natsOptions_LoadCATrustedCertificates(library_options, options->ca_path),
                      "nats-ca", error)) {
        return false;
    }
    if (!key_path[0]) {
        return true;
    }
    return check_status(
        natsOptions_LoadCertificatesChain(library_options, options->certificate_path, key_path),
        "nats-cert", error);
}

[[nodiscard]] static bool configure_connector(struct nats_connector *connector,
                                              const struct nats_connector_options *options,
                                              struct error *error)
{
    bool has_tls_url = false;

    for (uint32_t i = 0; i < connector->server_count; i++) {
        if (!nats_url_parse(options->urls[i], &connector->servers[i].url, error)) {
            return false;
        }
        has_tls_url |= connector->servers[i].url.requires_tls;
    }
    if (!check_status(natsOptions_Create(&connector->library_options), "nats", error)) {
        return false;
    }
    natsOptions *library_options = connector->library_options;
    natsOptions_SetName(library_options, "pakud");
    natsOptions_SetAllowReconnect(library_options, false);
    natsOptions_SetTimeout(library_options, CONNECT_TIMEOUT_MS);
    natsOptions_SetWriteDeadline(library_options, WRITE_TIMEOUT_MS);
    natsOptions_SetPingInterval(library_options, PING_INTERVAL_MS);
    natsOptions_SetMaxPingsOut(library_options, MAX_OUTSTANDING_PINGS);
    /* One delivery thread for all subscriptions preserves the order of messages. */
    natsOptions_UseGlobalMessageDelivery(library_options, true);
    if (!configure_tls(library_options, options, has_tls_url, error)) {
        return false;
    }
    if (!options->credentials_path[0]) {
        return true;
    }
    return load_credentials(library_options, options->credentials_path, error);
}

struct nats_connector *nats_connector_new(const struct nats_connector_options *options,
                                          natsErrHandler on_error, void *user_data,
                                          struct error *error)
{
    uint32_t server_count = 0;

    while (options->urls[server_count]) {
        server_count++;
    }
    struct nats_connector *connector =
        xcalloc(sizeof *connector + server_count * sizeof connector->servers[0]);
    connector->server_count = server_count;
    /* A random first server spreads the connections over a NATS cluster. */
    connector->server_index = randombytes_uniform(server_count);
    if (!configure_connector(connector, options, error)) {
        nats_connector_free(connector);
        return nullptr;
    }
    natsOptions_SetErrorHandler(connector->library_options, on_error, user_data);
    return connector;
}

void nats_connector_free(struct nats_connector *connector)
{
    natsOptions_Destroy(connector->library_options);
    nats_CloseAndWait(0);
    free(connector);
}

[[nodiscard]] static bool connect_to_server(natsOptions *library_options,
                                            const struct nats_url *url, natsConnection **connection,
                                            struct error *error)
{
    const struct endpoint_string address = endpoint_format(&url->endpoint);
    struct buffer formatted_url = {};

    nats_url_format(url, &formatted_url);
    natsStatus status = natsOptions_SetURL(library_options, (const char *)formatted_url.data);
    buffer_free(&formatted_url);
    if (!check_status(status, address.string, error)) {
        return false;
    }
    struct connect_watchdog *watchdog = connect_watchdog_start(
        url->endpoint.port, CONNECT_TIMEOUT_MS * NANOSECONDS_PER_MILLISECOND);
    if (!watchdog) {
        return FAIL(error, ERROR_UNAVAILABLE, "cannot create the watchdog thread");
    }
    status = natsConnection_Connect(connection, library_options);
    const bool has_timed_out = connect_watchdog_stop(watchdog);
    if (status != NATS_OK && (has_timed_out || status == NATS_TIMEOUT)) {
        return FAIL(error, ERROR_TIMEOUT, "%s: the handshake timed out after %d ms", address.string,
                    CONNECT_TIMEOUT_MS);
    }
    return check_status(status, address.string, error);
}

natsConnection *nats_connector_connect(struct nats_connector *connector, bool *is_repeated_error,
                                       struct error *error)
{
    natsConnection *connection = nullptr;

    connector->server_index = (connector->server_index + 1) % connector->server_count;
    struct nats_server *server = &connector->servers[connector->server_index];
    if (!connect_to_server(connector->library_options, &server->url, &connection, error)) {
        *is_repeated_error = strcmp(error->message, server->last_error.message) == 0;
        server->last_error = *error;
        return nullptr;
    }
    server->last_error = (struct error){};
    return connection;
}
