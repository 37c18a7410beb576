#include "client/core/input/game_link.h"

#include "common/base/string.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char WHITESPACE[] = " \t\r\n";
static const char RUNS_PATH[] = "/api/runs/";

bool game_link_has_scheme(const char *text)
{
    return strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0;
}

/* Terminates text at its first `separator`. Returns what followed that, which may be empty. */
static char *split_at(char *text, char separator)
{
    char *position = strchr(text, separator);

    if (!position) {
        return text + strlen(text);
    }
    *position = '\0';
    return position + 1;
}

static void decode_query_value(char *value)
{
    char *output = value;

    for (; *value; value++) {
        if (*value == '%' && isxdigit((uint8_t)value[1]) && isxdigit((uint8_t)value[2])) {
            *output++ = (char)strtol((char[]){value[1], value[2], '\0'}, nullptr, 16);
            value += 2;
        } else {
            *output++ = (char)(*value == '+' ? ' ' : *value);
        }
    }
    *output = '\0';
}

[[nodiscard]] static bool set_target(struct game_link *link, enum game_link_type type,
                                     const char *target, struct error *error)
{
    static const char *const TARGET_NAMES[] = {
        [GAME_LINK_RUN] = "link or run id", [GAME_LINK_GAME] = "link or run id",
        [GAME_LINK_PLAYER] = "name",        [GAME_LINK_ROOM] = "room code",
        [GAME_LINK_MATCH] = "match id",     [GAME_LINK_TOURNAMENT] = "tournament id"};
    const bool is_id = type != GAME_LINK_PLAYER && type != GAME_LINK_ROOM;

    if (is_id ? !is_valid_game_id(target) : !target[0] || strlen(target) >= NAME_SIZE) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "\"%.40s\" is not a valid %s", target,
                    TARGET_NAMES[type]);
    }
    link->type = type;
    STRING_COPY(link->target, target);
    return true;
}

[[nodiscard]] static bool parse_parameter(struct game_link *link, const char *key,
                                          const char *value, struct error *error)
{
    const bool is_replay = link->type == GAME_LINK_RUN;
    const bool is_frame = strcmp(key, "frame") == 0;

    if (link->type == GAME_LINK_TOURNAMENT) {
        if (strcmp(key, "code") == 0) {
            STRING_COPY(link->entry_code, value);
        }
        return true;
    }
    if (strcmp(key, is_replay ? "run" : "game") == 0) {
        return set_target(link, is_replay ? GAME_LINK_RUN : GAME_LINK_GAME, value, error);
    }
    if (!is_replay && strcmp(key, "player") == 0) {
        return set_target(link, GAME_LINK_PLAYER, value, error);
    }
    if ((is_frame || strcmp(key, "level") == 0) &&
        !parse_number(value, UINT32_MAX, is_frame ? &link->frame : &link->level)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "the link's %s is \"%.40s\", expected a number",
                    key, value);
    }
    link->show_ai_overlay |= strcmp(key, "xray") == 0;
    return true;
}

[[nodiscard]] static bool parse_query(struct game_link *link, char *query, struct error *error)
{
    while (*query) {
        char *key = query;

        query = split_at(key, '&');
        char *value = split_at(key, '=');
        decode_query_value(value);
        if (!parse_parameter(link, key, value, error)) {
            return false;
        }
    }
    return true;
}

/* If url is the server's base URL, `directory` and a last segment, truncates it to the first. */
static bool remove_directory(char *url, char *last_slash, const char *directory)
{
    const size_t size = strlen(directory);
    const char *host = strchr(url, '/') + 2;

    if (last_slash - host <= (ptrdiff_t)size || strncmp(last_slash - size, directory, size) != 0) {
        return false;
    }
    *(last_slash - size) = '\0';
    return true;
}

static void convert_to_lower_case(char *text)
{
    for (; *text; text++) {
        *text = (char)tolower((uint8_t)*text);
    }
}

/* `url` has a scheme and no query. Truncates it to the server's base URL. */
[[nodiscard]] static bool parse_path(struct game_link *link, char *url, struct error *error)
{
    char *runs_path = strstr(url, RUNS_PATH);

    if (runs_path) {
        char *run_id = runs_path + strlen(RUNS_PATH);

        *runs_path = '\0';
        split_at(run_id, '.');
        return set_target(link, GAME_LINK_RUN, run_id, error);
    }
    if (url[strlen(url) - 1] == '/') {
        url[strlen(url) - 1] = '\0';
    }
    char *page = strrchr(url, '/');
    if (strcmp(page, "/broadcast") == 0 && strstr(url, "/tournament/")) {
        *page = '\0';
        page = strrchr(url, '/');
    }
    if (remove_directory(url, page, "/tournament") ||
        remove_directory(url, page, "/api/tournaments")) {
        convert_to_lower_case(page);
        return set_target(link, GAME_LINK_TOURNAMENT, page + 1, error);
    }
    if (remove_directory(url, page, "/room")) {
        return set_target(link, GAME_LINK_ROOM, page + 1, error);
    }
    if (remove_directory(url, page, "/match") || remove_directory(url, page, "/api/matches")) {
        return set_target(link, GAME_LINK_MATCH, page + 1, error);
    }
    if (strcmp(page, "/watch") != 0 && strcmp(page, "/replay") != 0) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "%.80s is not a link to a run or a game", url);
    }
    link->type = strcmp(page, "/watch") == 0 ? GAME_LINK_TV : GAME_LINK_RUN;
    *page = '\0';
    return true;
}

bool game_link_parse(const char *text, struct game_link *link, struct error *error)
{
    char url[MAX_LINK_SIZE];

    *link = (struct game_link){};
    text += strspn(text, WHITESPACE);
    size_t size = strlen(text);
    while (size > 0 && strchr(WHITESPACE, text[size - 1])) {
        size--;
    }
    if (size >= sizeof url) {
        return FAIL(error, ERROR_LIMIT_EXCEEDED, "the link has %zu bytes; the limit is %zu", size,
                    sizeof url - 1);
    }
    STRING_FORMAT(url, "%.*s", (int)size, text);
    if (!game_link_has_scheme(url)) {
        return set_target(link, GAME_LINK_RUN, url, error);
    }
    split_at(url, '#');
    char *query = split_at(url, '?');
    if (!parse_path(link, url, error)) {
        return false;
    }
    const bool has_parameters = link->type != GAME_LINK_ROOM && link->type != GAME_LINK_MATCH;
    if (has_parameters && !parse_query(link, query, error)) {
        return false;
    }
    if (link->type == GAME_LINK_RUN && !link->target[0]) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "the link has no run parameter");
    }
    STRING_COPY(link->base_url, url);
    return true;
}

bool game_link_parse_tournament(const char *text, struct game_link *link, struct error *error)
{
    char id[NAME_SIZE];

    STRING_COPY(id, text + strspn(text, WHITESPACE));
    convert_to_lower_case(id);
    if (!game_link_parse(game_link_has_scheme(id) ? text : id, link, error) ||
        (link->type != GAME_LINK_TOURNAMENT && link->base_url[0])) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "\"%.100s\" is not a tournament's id or link",
                    text);
    }
    link->type = GAME_LINK_TOURNAMENT;
    return true;
}

struct link_string game_link_format_tournament(const char *base_url, const char *tournament_id)
{
    struct link_string link;

    STRING_FORMAT(link.string, "%s/tournament/%s", base_url, tournament_id);
    return link;
}
