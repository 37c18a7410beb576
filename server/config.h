/* The server's configuration, from its settings file and its command line. */
#ifndef PAKU_SERVER_CONFIG_H
#define PAKU_SERVER_CONFIG_H

#include "common/base/error.h"
#include "common/platform/path.h"
#include "common/platform/url.h"
#include "server/runtime/ip_address.h"
#include "server/runtime/rate_limiter.h"
#include "server/runtime/server_password.h"
#include "server/storage/storage_types.h"

/* The maximum number of values of rom, allow-origin and nats. */
enum { MAX_LIST_LENGTH = 64 };

enum { SUBJECT_PREFIX_SIZE = 32 };
enum nats_file { NATS_CREDENTIALS, NATS_CA, NATS_CERTIFICATE, NATS_KEY, NATS_FILE_COUNT };

struct nats_config {
    char *urls[MAX_LIST_LENGTH + 1];          /* empty for a standalone server */
    char subject_prefix[SUBJECT_PREFIX_SIZE]; /* the first token of every subject */
    uint32_t replica_count;                   /* in JetStream */
    char files[NATS_FILE_COUNT][PATH_SIZE];
};

/* Each list of strings is null-terminated, and owns its strings. */
struct server_config {
    struct endpoint listen;
    char database_path[PATH_SIZE]; /* empty for the default path */
    uint32_t server_bot_count;
    char *rom_paths[MAX_LIST_LENGTH + 1], *allowed_origins[MAX_LIST_LENGTH + 1];
    char public_url[URL_SIZE];
    struct ip_address_list trusted_proxy_list;
    struct ip_address_list metrics_allowlist; /* may read /metrics, in addition to loopback */
    struct ip_address_list venues;
    char time_zone[64];            /* an IANA name; empty if not configured */
    char password_path[PATH_SIZE]; /* empty if playing needs no password */
    uint32_t limits[LIMIT_COUNT];
    struct retention_policy retention;
    bool is_edge, is_worker;
    uint32_t drain_timeout_seconds;
    struct nats_config nats;
};

/* The keys of the [server] section, which are also command-line options. */
enum { CONFIG_OPTION_COUNT = 21 };
extern const struct config_option {
    const char *name;
    const char *argument_name; /* for --help; null for a flag, whose value is "on" */
    const char *help;
} CONFIG_OPTIONS[CONFIG_OPTION_COUNT];

/* Sets every field to its default. */
void server_config_init(struct server_config *config);
void server_config_free(struct server_config *config);

/* Relative paths in the file are resolved from the file's directory. */
[[nodiscard]] bool server_config_read_file(struct server_config *config, const char *path,
                                           struct error *error);

/* Checks the settings that depend on each other. */
[[nodiscard]] bool server_config_validate(const struct server_config *config, struct error *error);

/* Reads the first line of config->password_path, if that is set. */
[[nodiscard]] bool server_config_read_password(const struct server_config *config,
                                               struct server_password *password,
                                               struct error *error);

/* Sets a key of the [server] section. The value of a repeatable key is appended to its list. */
[[nodiscard]] bool server_config_set_option(struct server_config *config, const char *key,
                                            const char *value, struct error *error);

#endif
