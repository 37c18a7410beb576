#include "server/http/routes.h"

#include "common/base/util.h"
#include "server/http/game_list_handler.h"
#include "server/http/leaderboard_handler.h"
#include "server/http/match_handler.h"
#include "server/http/moderation_actions.h"
#include "server/http/monitoring.h"
#include "server/http/page_handler.h"
#include "server/http/room_list_handler.h"
#include "server/http/run_handler.h"
#include "server/http/token_cookie.h"
#include "server/http/tournament_handler.h"

#include <string.h>

enum { READ_METHODS = METHOD_GET | METHOD_HEAD };

// clang-format off
/* The rest of a row for a struct http_action. A row for GET can also have METHOD_POST and a
 * write action. */
#define WRITE_ACTION(definition) nullptr, METHOD_POST, THREAD_ASYNC, CACHE_NO_STORE, .is_local = true, .action = &(definition)
#define READ_ACTION(definition) http_action_serve_read, METHOD_POST, THREAD_STORAGE, CACHE_NO_STORE, .is_local = true, .action = &(definition)

static const struct http_route ROUTES[] = {
    {"/",                       page_handler_get_page,               READ_METHODS, .page = {"home", "Home"}},
    {"/play",                   page_handler_get_page,               READ_METHODS, .page = {"play", "Play"}},
    {"/top",                    page_handler_get_page,               READ_METHODS, .page = {"leaderboard", "Leaderboard"}},
    {"/player",                 page_handler_get_page,               READ_METHODS, .page = {"player", "Player"}},
    {"/tv",                     page_handler_get_page,               READ_METHODS, .page = {"tv", "TV"}},
    {"/watch",                  page_handler_get_game_page,          READ_METHODS, THREAD_STORAGE, .page = {"watch", "Watch"}},
    {"/replay",                 page_handler_get_run_page,           READ_METHODS, THREAD_STORAGE, .page = {"replay", "Replays"}},
    {"/review",                 page_handler_get_page,               READ_METHODS, .page = {"review", "Review"}},
    {"/learn",                  page_handler_get_page,               READ_METHODS, .page = {"learn", "Learn"}},
    {"/rooms",                  page_handler_get_page,               READ_METHODS, .page = {"rooms", "Rooms"}},
    {"/moderation",             page_handler_get_page,               READ_METHODS, .page = {"moderation", "Moderation"}},
    {"/room/{}",                page_handler_get_room_page,          READ_METHODS, THREAD_ASYNC, .page = {"room", "Room"}},
    {"/match/{}",               page_handler_get_match_page,         READ_METHODS, THREAD_STORAGE, .page = {"match", "Match"}},
    {"/tournaments",             page_handler_get_page,               READ_METHODS, .page = {"tournaments", "Tournaments"}},
    {"/tournament/{}",           tournament_handler_get_page,         READ_METHODS, THREAD_STORAGE, .page = {"tournament", "Tournament"}},
    {"/tournament/{}/broadcast", tournament_handler_get_page,         READ_METHODS, THREAD_STORAGE, .page = {"broadcast", "Broadcast"}},
    {"/service-worker.js",      page_handler_get_service_worker,     READ_METHODS, .thread = THREAD_EVENT_LOOP},
    {"/files/{}/*",             page_handler_get_asset,              READ_METHODS, .cache_policy = CACHE_IMMUTABLE},
    {"/api/caller",             READ_ACTION(CALLER_ACTION)},
    {"/api/games",              game_list_handler_get_all,           READ_METHODS, THREAD_ASYNC, .is_live_list = true},
    {"/api/games/best",         game_list_handler_get_best,          READ_METHODS, THREAD_ASYNC, .is_live_list = true},
    {"/api/games/{}/chunks/{}", run_handler_get_chunk,               READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/leaderboard",        leaderboard_handler_get_leaderboard, READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/matches",            match_handler_get_player_matches,    READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/matches/{}",         match_handler_get_match,             READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/moderation/ban",        WRITE_ACTION(COMMAND_ACTIONS[ADMIN_BAN])},
    {"/api/moderation/close-room", WRITE_ACTION(COMMAND_ACTIONS[ADMIN_CLOSE_ROOM])},
    {"/api/moderation/dismiss",    WRITE_ACTION(COMMAND_ACTIONS[ADMIN_DISMISS])},
    {"/api/moderation/hide",       WRITE_ACTION(COMMAND_ACTIONS[ADMIN_HIDE])},
    {"/api/moderation/log",        READ_ACTION(LIST_ACTIONS[MODERATION_LIST_LOG])},
    {"/api/moderation/players",    READ_ACTION(LIST_ACTIONS[MODERATION_LIST_PLAYERS])},
    {"/api/moderation/release",    WRITE_ACTION(COMMAND_ACTIONS[ADMIN_RELEASE])},
    {"/api/moderation/rename",     WRITE_ACTION(COMMAND_ACTIONS[ADMIN_RENAME])},
    {"/api/moderation/reports",    READ_ACTION(LIST_ACTIONS[MODERATION_LIST_REPORTS])},
    {"/api/moderation/reserve",    WRITE_ACTION(COMMAND_ACTIONS[ADMIN_RESERVE])},
    {"/api/moderation/reserved",   READ_ACTION(LIST_ACTIONS[MODERATION_LIST_RESERVED])},
    {"/api/moderation/rooms",      WRITE_ACTION(LIST_ACTIONS[MODERATION_LIST_ROOMS])},
    {"/api/moderation/runs",       READ_ACTION(LIST_ACTIONS[MODERATION_LIST_RUNS])},
    {"/api/moderation/unban",      WRITE_ACTION(COMMAND_ACTIONS[ADMIN_UNBAN])},
    {"/api/moderation/unhide",     WRITE_ACTION(COMMAND_ACTIONS[ADMIN_UNHIDE])},
    {"/api/player",             leaderboard_handler_get_player,      READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/player/ratings",     match_handler_get_player_ratings,    READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/ratings",            match_handler_get_ratings,           READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/reports",            WRITE_ACTION(REPORT_ACTION)},
    {"/api/rooms",              room_list_handler_get_rooms,         READ_METHODS, THREAD_ASYNC, .is_live_list = true},
    {"/api/rulesets",           leaderboard_handler_get_rulesets,    READ_METHODS, .thread = THREAD_EVENT_LOOP},
    {"/api/runs",               leaderboard_handler_get_latest_runs, READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/runs/{}",            run_handler_get_metadata,            READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/runs/{}.paku",       run_handler_get_replay,              READ_METHODS, THREAD_STORAGE, .is_download = true},
    {"/api/runs/{}.png",        run_handler_get_preview_image,       READ_METHODS, THREAD_STORAGE, .is_download = true},
    {"/api/runs/{}.verdict",    run_handler_get_cached_verification, READ_METHODS, THREAD_VERIFIER, .is_download = true, .verify_handler = run_handler_verify_replay},
    {"/api/server",             page_handler_get_server_info,        READ_METHODS, THREAD_EVENT_LOOP, CACHE_NO_STORE, .is_local = true},
    {"/api/token",              token_cookie_serve,                  READ_METHODS | METHOD_PUT, THREAD_STORAGE, CACHE_NO_STORE, .is_local = true},
    {"/api/tournaments",         tournament_handler_get_list,         READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/tournaments/create", WRITE_ACTION(CREATE_TOURNAMENT_ACTION)},
    {"/api/tournaments/{}",      tournament_handler_get_json,         READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/tournaments/{}.csv",  tournament_handler_get_csv,          READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/tournaments/{}/actions", WRITE_ACTION(TOURNAMENT_ACTION)},
    {"/api/tournaments/{}/runs", tournament_handler_get_runs,         READ_METHODS, .thread = THREAD_STORAGE},
    {"/api/tournaments/{}/summary", tournament_handler_get_summary,      READ_METHODS, .thread = THREAD_STORAGE},
    {"/healthz",                monitoring_get_health,               READ_METHODS, THREAD_EVENT_LOOP, CACHE_NO_STORE, .is_local = true},
    {"/metrics",                monitoring_get_metrics,              READ_METHODS, THREAD_EVENT_LOOP, CACHE_NO_STORE, .is_local = true},
    {"/readyz",                 monitoring_get_readiness,            READ_METHODS, THREAD_EVENT_LOOP, CACHE_NO_STORE, .is_local = true},
    {"/ws",                     nullptr,                             METHOD_GET,   THREAD_WEBSOCKET, CACHE_NO_STORE, .is_local = true},
};
// clang-format on

static const struct http_route FALLBACK_ROUTE = {.handler = page_handler_report_not_found,
                                                 .methods = READ_METHODS};

static bool match_pattern(const char *pattern, const char *path, struct route_match *match)
{
    size_t capture_count = 0;

    while (*pattern) {
        if (*pattern != '{' && *pattern != '*') {
            if (*pattern++ != *path++) {
                return false;
            }
            continue;
        }
        const size_t capture_length = *pattern == '*' ? strlen(path) : strcspn(path, "/.");
        if (capture_length == 0 || capture_length >= sizeof match->captures[0]) {
            return false;
        }
        memcpy(match->captures[capture_count++], path, capture_length);
        pattern += *pattern == '*' ? strlen("*") : strlen("{}");
        path += capture_length;
    }
    return *path == '\0';
}

struct route_match routes_match_path(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++) {
        struct route_match match = {.route = &ROUTES[i]};
        if (match_pattern(ROUTES[i].pattern, path, &match)) {
            return match;
        }
    }
    return (struct route_match){.route = &FALLBACK_ROUTE, .is_fallback = true};
}

bool route_needs_credentials(const struct http_route *route)
{
    return route->action || route->handler == token_cookie_serve;
}

const struct http_route *routes_get_route(size_t index)
{
    return index < COUNT_OF(ROUTES) ? &ROUTES[index] : nullptr;
}
