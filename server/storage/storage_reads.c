/* The read transactions of storage.h. The SQL is in the other modules. */
#include "common/base/string.h"
#include "server/storage/accounts.h"
#include "server/storage/actions.h"
#include "server/storage/leaderboard.h"
#include "server/storage/match_queries.h"
#include "server/storage/ratings.h"
#include "server/storage/run_queries.h"
#include "server/storage/storage.h"
#include "server/storage/storage_connections.h"
#include "server/storage/tournament_queries.h"

static struct database *begin_read(struct storage *storage)
{
    return connection_pool_begin_read(storage_get_connections(storage));
}

[[nodiscard]] static bool end_read(struct storage *storage, struct database *db,
                                   struct error *error)
{
    return connection_pool_end_read(storage_get_connections(storage), db, error);
}

void storage_execute_read_action(struct storage *storage, struct action_call *call)
{
    struct database *db = begin_read(storage);

    actions_execute_read(db, call);
    (void)end_read(storage, db, &call->error);
}

bool storage_read_leaderboard(struct storage *storage, const struct leaderboard_query *query,
                              int64_t now_seconds, struct run_list *list, struct error *error)
{
    struct database *db = begin_read(storage);

    *list = leaderboard_read(db, query, now_seconds);
    return end_read(storage, db, error);
}

bool storage_read_latest_runs(struct storage *storage, const struct leaderboard_query *query,
                              struct run_list *list, struct error *error)
{
    struct database *db = begin_read(storage);

    *list = run_queries_read_latest(db, query);
    return end_read(storage, db, error);
}

bool storage_read_latest_matches(struct storage *storage, const struct leaderboard_query *query,
                                 struct match_list *list, struct error *error)
{
    struct database *db = begin_read(storage);

    *list = match_queries_read_latest(db, accounts_find_visible_player(db, &query->player), query);
    return end_read(storage, db, error);
}

bool storage_read_ratings(struct storage *storage, enum match_mode mode,
                          const struct leaderboard_query *query, int64_t now_seconds,
                          struct rating_list *list, struct error *error)
{
    struct database *db = begin_read(storage);

    *list = ratings_read_leaderboard(db, mode, query, now_seconds);
    return end_read(storage, db, error);
}

bool storage_read_token_names(struct storage *storage, const struct digest *token,
                              struct buffer *names, struct error *error)
{
    struct database *db = begin_read(storage);

    accounts_read_token_names(db, token, names);
    return end_read(storage, db, error);
}

bool storage_read_run(struct storage *storage, const char *id, struct game_metadata *run,
                      struct error *error)
{
    struct database *db = begin_read(storage);
    const bool is_found = run_queries_find_run(db, id, run);

    if (!end_read(storage, db, error)) {
        return false;
    }
    if (!is_found) {
        return FAIL(error, ERROR_NOT_FOUND, "there is no run \"%s\"", id);
    }
    return true;
}

bool storage_read_replay(struct storage *storage, const char *id, struct replay *replay,
                         struct error *error)
{
    struct database *db = begin_read(storage);
    const bool is_found = run_queries_find_run(db, id, &replay->metadata);
    const bool is_complete = is_found && run_queries_read_replay_data(db, replay);

    if (!end_read(storage, db, error)) {
        return false;
    }
    if (!is_found) {
        return FAIL(error, ERROR_NOT_FOUND, "there is no run \"%s\"", id);
    }
    if (!is_complete) {
        return FAIL(error, ERROR_DATABASE,
                    "run \"%s\" is damaged: the stored data of its %u frames is incomplete", id,
                    replay->metadata.frame_count);
    }
    return true;
}

bool storage_read_player_statistics(struct storage *storage, const struct player_name *name,
                                    struct player_statistics *statistics, struct error *error)
{
    struct database *db = begin_read(storage);
    const bool is_found = leaderboard_read_player_statistics(db, name, statistics);

    if (!end_read(storage, db, error)) {
        return false;
    }
    if (!is_found) {
        return FAIL(error, ERROR_NOT_FOUND, "there is no player \"%s\"", name->text);
    }
    return true;
}

bool storage_read_rating_histories(struct storage *storage, const struct player_name *name,
                                   int64_t now_seconds,
                                   struct rating_history histories[MATCH_MODE_COUNT],
                                   struct error *error)
{
    struct database *db = begin_read(storage);
    const int64_t player_id = accounts_find_visible_player(db, name);

    for (enum match_mode mode = MATCH_RACE; mode < MATCH_MODE_COUNT; mode++) {
        ratings_read_history(db, player_id, mode, now_seconds, &histories[mode]);
    }
    if (!end_read(storage, db, error)) {
        return false;
    }
    if (!player_id) {
        return FAIL(error, ERROR_NOT_FOUND, "there is no player \"%s\"", name->text);
    }
    return true;
}

bool storage_read_match(struct storage *storage, const char *id, struct match *match,
                        struct error *error)
{
    struct database *db = begin_read(storage);
    const bool is_found = match_queries_find_match(db, id, match);

    if (!end_read(storage, db, error)) {
        return false;
    }
    if (!is_found) {
        return FAIL(error, ERROR_NOT_FOUND, "there is no match \"%s\"", id);
    }
    return true;
}

bool storage_read_match_id(struct storage *storage, const char *run_id, char match_id[ID_SIZE],
                           struct error *error)
{
    struct database *db = begin_read(storage);

    string_format(match_id, ID_SIZE, "%s", match_queries_find_seat(db, run_id).match_id);
    return end_read(storage, db, error);
}

bool storage_read_tournament(struct storage *storage, const char *typed_id, int64_t now_seconds,
                             struct tournament *tournament, struct error *error)
{
    struct database *db = begin_read(storage);
    const bool is_found = tournament_queries_read(db, typed_id, now_seconds, tournament, error);

    return end_read(storage, db, error) && is_found;
}

bool storage_read_tournament_list(struct storage *storage, const struct leaderboard_query *query,
                                  int64_t now_seconds, struct tournament_list *list,
                                  struct error *error)
{
    struct database *db = begin_read(storage);

    *list = tournament_queries_read_list(db, query, now_seconds);
    return end_read(storage, db, error);
}

bool storage_read_tournament_runs(struct storage *storage, const char *typed_id,
                                  const struct leaderboard_query *query, struct run_list *list,
                                  struct error *error)
{
    struct database *db = begin_read(storage);
    const bool is_found = tournament_queries_read_runs(db, typed_id, query, list, error);

    return end_read(storage, db, error) && is_found;
}

bool storage_read_assets(struct storage *storage, const char *id, struct buffer *compressed,
                         struct error *error)
{
    struct database *db = begin_read(storage);
    const bool is_found = run_queries_read_assets(db, id, compressed);

    if (!end_read(storage, db, error)) {
        return false;
    }
    if (!is_found) {
        return FAIL(error, ERROR_NOT_FOUND, "there is no game \"%s\"", id);
    }
    return true;
}

bool storage_read_frame_data(struct storage *storage, const char *id, uint32_t chunk_index,
                             struct buffer *compressed, struct error *error)
{
    struct database *db = begin_read(storage);
    const bool is_found = run_queries_read_frame_data(db, id, chunk_index, compressed);

    if (!end_read(storage, db, error)) {
        return false;
    }
    if (!is_found) {
        return FAIL(error, ERROR_NOT_FOUND, "game \"%s\" has no finished chunk %u", id,
                    chunk_index);
    }
    return true;
}
