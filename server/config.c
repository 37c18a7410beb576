#include "server/config.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "common/platform/ini_file.h"
#include "common/platform/option_parser.h"
#include "common/platform/utf8.h"
#include "server/cluster/nats_url.h"
#include "server/game/server_bots.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    OPTION_LISTEN,
    OPTION_DATABASE,
    OPTION_BOTS,
    OPTION_ROM,
    OPTION_URL,
    OPTION_ORIGIN,
    OPTION_PROXY,
    OPTION_METRICS_ALLOW,
    OPTION_VENUE,
    OPTION_TIME_ZONE,
    OPTION_PASSWORD_FILE,
    OPTION_EDGE,
    OPTION_WORKER,
    OPTION_DRAIN_TIMEOUT,
    OPTION_NATS,
    OPTION_REPLICAS,
    OPTION_SUBJECT_PREFIX,
    OPTION_NATS_FILES, /* the first of NATS_FILE_COUNT options */
};

enum {
    DEFAULT_DRAIN_TIMEOUT_SECONDS = 3600, /* a versus match can have five rounds of ten minutes */
    MAX_DRAIN_TIMEOUT_SECONDS = 86400,
    MAX_JETSTREAM_REPLICAS = 5,
};

static_assert((size_t)OPTION_NATS_FILES + NATS_FILE_COUNT == CONFIG_OPTION_COUNT);

const struct config_option CONFIG_OPTIONS[CONFIG_OPTION_COUNT] = {
    [OPTION_LISTEN] = {"listen", "HOST:PORT",
                       "the address to listen on (default " DEFAULT_ENDPOINT
                       "); port 0 selects a free port"},
    [OPTION_DATABASE] = {"db", "FILE", "the database file (default ~/.local/share/paku/pakud.db)"},
    [OPTION_BOTS] = {"bots", "N", "the number of server bots to keep playing"},
    [OPTION_ROM] = {"rom", "ZIP", "offer the ROM sets in a zip file or directory; may be repeated"},
    [OPTION_URL] = {"url", "URL", "the public URL, if the server is behind a proxy"},
    [OPTION_ORIGIN] = {"allow-origin", "URL",
                       "also accept connections from pages of this origin; may be repeated"},
    [OPTION_PROXY] = {"proxy", "IP", "trust X-Forwarded-For from this address; may be repeated"},
    [OPTION_METRICS_ALLOW] = {"metrics-allow", "IP",
                              "also allow this address to read /metrics; may be repeated"},
    [OPTION_VENUE] = {"venue", "IP",
                      "raise the limits of this address for 2,000 users; may be repeated"},
    [OPTION_TIME_ZONE] = {"time-zone", "ZONE",
                          "the time zone of daily and weekly leaderboards, such as Europe/Berlin"},
    [OPTION_PASSWORD_FILE] = {"password-file", "FILE", "require the password in this file to play"},
    [OPTION_EDGE] = {"edge", nullptr, "run as an edge, which serves spectators; requires --nats"},
    [OPTION_WORKER] = {"worker", nullptr,
                       "run as a worker, which hosts games for a primary server; requires --nats"},
    [OPTION_DRAIN_TIMEOUT] =
        {"drain-timeout", "SECONDS",
         "how long a worker waits for its matches after SIGTERM (default 3600)"},
    [OPTION_NATS] =
        {"nats", "URL",
         "a NATS server that connects workers and edges to the primary; may be repeated"},
    [OPTION_REPLICAS] = {"nats-replicas", "N",
                         "the number of NATS servers that store the workers' data (default 1)"},
    [OPTION_SUBJECT_PREFIX] = {"nats-hall", "PREFIX",
                               "the NATS subject prefix, to separate deployments (default paku)"},
    [OPTION_NATS_FILES + NATS_CREDENTIALS] = {"nats-credentials", "FILE", "a NATS .creds file"},
    [OPTION_NATS_FILES + NATS_CA] = {"nats-ca", "FILE",
                                     "use TLS with NATS, and trust this CA certificate"},
    [OPTION_NATS_FILES + NATS_CERTIFICATE] = {"nats-cert", "FILE",
                                              "the TLS client certificate for NATS"},
    [OPTION_NATS_FILES + NATS_KEY] = {"nats-key", "FILE", "the private key of --nats-cert"},
};

void server_config_init(struct server_config *config)
{
    *config = (struct server_config){.retention = DEFAULT_RETENTION_POLICY,
                                     .drain_timeout_seconds = DEFAULT_DRAIN_TIMEOUT_SECONDS,
                                     .nats = {.subject_prefix = "paku", .replica_count = 1}};
    /* DEFAULT_ENDPOINT is a valid constant, so this cannot fail. */
    (void)endpoint_parse(DEFAULT_ENDPOINT, DEFAULT_PORT, &config->listen, &(struct error){});
    for (enum limit_type limit = 0; limit < LIMIT_COUNT; limit++) {
        config->limits[limit] = LIMIT_SPECS[limit].default_value;
    }
}

void server_config_free(struct server_config *config)
{
    for (size_t i = 0; i < MAX_LIST_LENGTH; i++) {
        free(config->rom_paths[i]);
        free(config->allowed_origins[i]);
        free(config->nats.urls[i]);
    }
    ip_address_list_free(&config->trusted_proxy_list);
    ip_address_list_free(&config->metrics_allowlist);
    ip_address_list_free(&config->venues);
}

[[nodiscard]] static bool append_to_list(char *list[MAX_LIST_LENGTH + 1], const char *value,
                                         struct error *error)
{
    size_t length = 0;

    while (list[length]) {
        length++;
    }
    if (length == MAX_LIST_LENGTH) {
        return FAIL(error, ERROR_LIMIT_EXCEEDED, "too many values: the maximum is %d",
                    MAX_LIST_LENGTH);
    }
    list[length] = xstrdup(value);
    return true;
}

[[nodiscard]] static bool append_ip_address(struct ip_address_list *list, const char *value,
                                            struct error *error)
{
    struct ip_address address;

    if (!ip_address_parse(value, &address)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "\"%.60s\" is not a single IP address, such as 127.0.0.1 or ::1", value);
    }
    ip_address_list_append(list, address);
    return true;
}

/* The C library silently treats an unknown zone as UTC, so this looks for the zone's file. */
static bool is_time_zone_name(const char *name)
{
    const char *directory = getenv("TZDIR");
    char path[PATH_SIZE];
    char magic[sizeof "TZif"] = "";

    /* The lowercase entries (localtime, posixrules, right/) are not IANA zones. */
    if (!isupper((uint8_t)name[0]) || strchr(name, '.')) {
        return false;
    }
    STRING_FORMAT(path, "%s/%s", directory && directory[0] ? directory : "/usr/share/zoneinfo",
                  name);
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    const bool is_zone_file = fgets(magic, sizeof magic, file) && strcmp(magic, "TZif") == 0;
    fclose(file);
    return is_zone_file;
}

[[nodiscard]] static bool set_time_zone(struct server_config *config, const char *name,
                                        struct error *error)
{
    if (strlen(name) >= sizeof config->time_zone || !is_time_zone_name(name)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "\"%.60s\" is not in the tz database; expected a case-sensitive name such as "
                    "Europe/Berlin or UTC",
                    name);
    }
    STRING_COPY(config->time_zone, name);
    return true;
}

[[nodiscard]] static bool parse_flag(const char *value, bool *flag, struct error *error)
{
    if (!parse_on_or_off(value, flag)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "the value cannot be \"%.40s\"; choose on or off", value);
    }
    return true;
}

[[nodiscard]] static bool add_allowed_origin(struct server_config *config, const char *value,
                                             struct error *error)
{
    char origin[URL_SIZE];

    if (!url_parse_base(value, true, origin, error)) {
        return false;
    }
    return append_to_list(config->allowed_origins, origin, error);
}

[[nodiscard]] static bool add_nats_url(struct nats_config *nats, const char *value,
                                       struct error *error)
{
    if (!nats_url_parse(value, &(struct nats_url){}, error)) {
        return false;
    }
    return append_to_list(nats->urls, value, error);
}

[[nodiscard]] static bool set_subject_prefix(struct nats_config *nats, const char *value,
                                             struct error *error)
{
    const size_t valid_length = strspn(value, "abcdefghijklmnopqrstuvwxyz0123456789-");

    if (valid_length >= SUBJECT_PREFIX_SIZE || value[valid_length]) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "expected up to %d lowercase letters, digits and hyphens",
                    SUBJECT_PREFIX_SIZE - 1);
    }
    STRING_COPY(nats->subject_prefix, value);
    return true;
}

[[nodiscard]] static bool set_nats_file(char file[PATH_SIZE], const char *path, struct error *error)
{
    if (access(path, R_OK) != 0) {
        return FAIL(error, ERROR_IO, "cannot read %.200s: %s", path, strerror(errno));
    }
    string_format(file, PATH_SIZE, "%s", path);
    return true;
}

/* Returns CONFIG_OPTION_COUNT for an unknown key. */
static size_t find_option_index(const char *key)
{
    size_t index = 0;

    while (index < CONFIG_OPTION_COUNT && strcasecmp(key, CONFIG_OPTIONS[index].name) != 0) {
        index++;
    }
    return index;
}

bool server_config_set_option(struct server_config *config, const char *key, const char *value,
                              struct error *error)
{
    const size_t option_index = find_option_index(key);

    if (!value[0]) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "the value is empty");
    }
    switch (option_index) {
    case OPTION_LISTEN:
        return endpoint_parse(value, DEFAULT_PORT, &config->listen, error);
    case OPTION_DATABASE:
        STRING_COPY(config->database_path, value);
        return true;
    case OPTION_BOTS:
        return option_parse_number("the value", value, 0, MAX_SERVER_BOTS,
                                   &config->server_bot_count, error);
    case OPTION_ROM:
        return append_to_list(config->rom_paths, value, error);
    case OPTION_URL:
        return url_parse_base(value, false, config->public_url, error);
    case OPTION_ORIGIN:
        return add_allowed_origin(config, value, error);
    case OPTION_PROXY:
        return append_ip_address(&config->trusted_proxy_list, value, error);
    case OPTION_VENUE:
        return append_ip_address(&config->venues, value, error);
    case OPTION_METRICS_ALLOW:
        return append_ip_address(&config->metrics_allowlist, value, error);
    case OPTION_TIME_ZONE:
        return set_time_zone(config, value, error);
    case OPTION_PASSWORD_FILE:
        STRING_COPY(config->password_path, value);
        return true;
    case OPTION_EDGE:
        return parse_flag(value, &config->is_edge, error);
    case OPTION_WORKER:
        return parse_flag(value, &config->is_worker, error);
    case OPTION_DRAIN_TIMEOUT:
        return option_parse_number("the value", value, 0, MAX_DRAIN_TIMEOUT_SECONDS,
                                   &config->drain_timeout_seconds, error);
    case OPTION_REPLICAS:
        return option_parse_number("the value", value, 1, MAX_JETSTREAM_REPLICAS,
                                   &config->nats.replica_count, error);
    case OPTION_NATS:
        return add_nats_url(&config->nats, value, error);
    case OPTION_SUBJECT_PREFIX:
        return set_subject_prefix(&config->nats, value, error);
    case CONFIG_OPTION_COUNT:
        return FAIL(error, ERROR_INVALID_ARGUMENT, "there is no such setting in [server]");
    default:
        return set_nats_file(config->nats.files[option_index - OPTION_NATS_FILES], value, error);
    }
}

/* Returns the field for a key of [limits] or [keep], or null if there is no such key. */
static uint32_t *find_numeric_option(struct server_config *config, const char *section,
                                     const char *key)
{
    const struct {
        const char *key;
        uint32_t *number;
    } retention_options[] = {{"house-bot-runs", &config->retention.server_bot_run_count},
                             {"practice-runs", &config->retention.practice_run_count},
                             {"practice-hours", &config->retention.practice_hours}};

    for (enum limit_type limit = 0; strcasecmp(section, "limits") == 0 && limit < LIMIT_COUNT;
         limit++) {
        if (strcasecmp(key, LIMIT_SPECS[limit].key) == 0) {
            return &config->limits[limit];
        }
    }
    for (size_t i = 0; strcasecmp(section, "keep") == 0 && i < COUNT_OF(retention_options); i++) {
        if (strcasecmp(key, retention_options[i].key) == 0) {
            return retention_options[i].number;
        }
    }
    return nullptr;
}

struct file_context {
    struct server_config *config;
    const char *path;
};

[[nodiscard]] static bool on_ini_entry(void *user_data, const char *section, const char *key,
                                       const char *value, struct error *error)
{
    const struct file_context *file = user_data;
    const char *slash = strrchr(file->path, '/');
    uint32_t *number = find_numeric_option(file->config, section, key);
    char resolved_value[PATH_SIZE];

    if (number) {
        return option_parse_number(key, value, 1, MAX_LIMIT_VALUE, number, error);
    }
    if (strcasecmp(section, "server") != 0) {
        return FAIL(
            error, ERROR_INVALID_ARGUMENT,
            "there is no \"%.40s\" in [%.40s]; the sections are [server], [limits] and [keep]", key,
            section);
    }
    const size_t option_index = find_option_index(key);
    const bool is_path = option_index == OPTION_DATABASE || option_index == OPTION_ROM ||
                         option_index == OPTION_PASSWORD_FILE || option_index >= OPTION_NATS_FILES;
    if (is_path && value[0] == '~') {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "%s: ~ is not expanded; write the path without ~", key);
    }
    const bool is_relative_path = is_path && value[0] && value[0] != '/';
    const int directory_length = is_relative_path && slash ? (int)(slash + 1 - file->path) : 0;
    STRING_FORMAT(resolved_value, "%.*s%s", directory_length, file->path, value);
    if (!server_config_set_option(file->config, key, resolved_value, error)) {
        error_add_context(error, key);
        return false;
    }
    return true;
}

bool server_config_read_file(struct server_config *config, const char *path, struct error *error)
{
    return ini_file_read(path, on_ini_entry, &(struct file_context){config, path}, error);
}

bool server_config_read_password(const struct server_config *config,
                                 struct server_password *password, struct error *error)
{
    const char *path = config->password_path;
    char line[PASSWORD_SIZE + 2];
    char sanitized_line[sizeof line];

    *password = (struct server_password){};
    if (!path[0]) {
        return true;
    }
    FILE *file = fopen(path, "re");
    if (!file) {
        return FAIL(error, ERROR_IO, "cannot read the password file %.200s: %s", path,
                    strerror(errno));
    }
    if (!fgets(line, sizeof line, file)) {
        line[0] = '\0';
    }
    fclose(file);
    char *line_end = strpbrk(line, "\r\n");
    if (line_end) {
        *line_end = '\0';
    }
    STRING_COPY(sanitized_line, line);
    utf8_sanitize(sanitized_line);
    if (!line[0] || strlen(line) >= PASSWORD_SIZE || strcmp(line, sanitized_line) != 0) {
        return FAIL(
            error, ERROR_INVALID_DATA,
            "the first line of the password file %.200s must have 1 to %d bytes of printable UTF-8",
            path, PASSWORD_SIZE - 1);
    }
    *password = (struct server_password){.is_required = true, .digest = hash_secret(line)};
    return true;
}

bool server_config_validate(const struct server_config *config, struct error *error)
{
    if (config->is_edge && config->is_worker) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "a server cannot be both an edge and a worker");
    }
    if ((config->is_edge || config->is_worker) && !config->nats.urls[0]) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "%s needs --nats",
                    config->is_edge ? "an edge" : "a worker");
    }
    return true;
}
