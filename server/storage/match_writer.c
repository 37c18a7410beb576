#include "server/storage/match_writer.h"

#include "server/storage/accounts.h"
#include "server/storage/match_queries.h"
#include "server/storage/ratings.h"
#include "server/storage/retention.h"
#include "server/storage/tournament_bracket.h"

#include <string.h>

static_assert(MATCH_RUNNING == 0, "the queries and the partial indexes contain this value");

/* From retention. The column has_person stores it. */
static bool is_exempt(const struct match_write *write)
{
    const struct match *match = &write->match;

    for (uint32_t i = 0; i < match->player_count; i++) {
        if (!match->players[i].is_bot) {
            return true;
        }
    }
    return write->room_code[0];
}

/* Returns 0 if an admin has deleted the player, or revoked the token, since its authentication. */
static int64_t find_seat_player(struct database *db, const struct match_write *write,
                                uint32_t seat_index)
{
    const struct match_player *player = &write->match.players[seat_index];
    const struct digest *token = &write->token_digests[seat_index];
    const struct player_name name = player_name_from_string(player->name);

    if (player->is_bot && memcmp(token, &(struct digest){}, sizeof *token) == 0) {
        return accounts_find_or_add_player(db, &name);
    }
    return accounts_find_player_with_token(db, &name, token);
}

static void insert_match(struct database *db, const struct match_write *write,
                         int64_t worker_row_id)
{
    const struct match *match = &write->match;
    const struct match_rules *rules = &match->rules;
    const int64_t match_row_id = database_read_int64(
        db,
        QUERY(db,
              "INSERT INTO matches (id, mode, ruleset, seconds, levels, rated, has_person, started,"
              "  room, worker) VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?) "
              "ON CONFLICT DO NOTHING RETURNING key",
              SQL_TEXT(match->id), SQL_INT(rules->mode), SQL_TEXT(rules->ruleset),
              SQL_INT(rules->duration_seconds), SQL_INT(rules->level_count),
              SQL_INT(match->is_rated), SQL_INT(is_exempt(write)), SQL_INT(match->started_at),
              SQL_TEXT(write->room_code), SQL_INT(worker_row_id)));

    for (uint32_t i = 0; match_row_id && i < match->player_count; i++) {
        const int64_t player_id = find_seat_player(db, write, i);

        EXECUTE(db,
                "INSERT INTO match_players (match_key, seat, mode, player, bot) "
                "VALUES (?, ?, ?, nullif(?, 0), ?)",
                SQL_INT(match_row_id), SQL_INT(i), SQL_INT(rules->mode), SQL_INT(player_id),
                SQL_INT(match->players[i].is_bot));
    }
}

/* Returns 0 if the match has ended. */
static int64_t find_running_match(struct database *db, const char *id)
{
    return database_read_int64(
        db, QUERY(db, "SELECT key FROM matches WHERE id = ? AND state = 0", SQL_TEXT(id)));
}

void match_writer_register_match(struct database *db, const struct match_write *write,
                                 int64_t worker_row_id)
{
    const struct match *match = &write->match;

    insert_match(db, write, worker_row_id);
    const int64_t match_row_id = find_running_match(db, match->id);
    for (uint32_t i = 0; i < match->player_count; i++) {
        if (match->game_ids[i][0]) {
            EXECUTE(db,
                    "UPDATE match_players SET game_id = ? "
                    "WHERE match_key = ? AND seat = ? AND game_id IS NULL",
                    SQL_TEXT(match->game_ids[i]), SQL_INT(match_row_id), SQL_INT(i));
        }
    }
}

static void store_standings(struct database *db, int64_t match_row_id, const struct match *result)
{
    struct match match = *result;
    int64_t player_ids[MAX_MATCH_PLAYERS] = {};

    for (uint32_t i = 0; i < match.player_count; i++) {
        match.players[i].old_rating = match.players[i].new_rating = 0;
        player_ids[i] = database_read_int64(
            db, QUERY(db, "SELECT player FROM match_players WHERE match_key = ? AND seat = ?",
                      SQL_INT(match_row_id), SQL_INT(i)));
    }
    if (match.is_rated) {
        ratings_apply_match(db, &match, player_ids);
    }
    for (uint32_t i = 0; i < match.player_count; i++) {
        const struct match_player *player = &match.players[i];

        EXECUTE(
            db,
            "UPDATE match_players SET (rank, score, finish_frame, progress, outcome, old_rating,"
            "  new_rating) = (?, ?, ?, ?, ?, ?, ?) WHERE match_key = ? AND seat = ?",
            SQL_INT(player->rank), SQL_INT(player->score), SQL_INT(player->finish_frame),
            SQL_INT(player->progress), SQL_INT(player->outcome), SQL_INT(player->old_rating),
            SQL_INT(player->new_rating), SQL_INT(match_row_id), SQL_INT(i));
    }
}

void match_writer_store_result(struct database *db, const struct retention_policy *policy,
                               struct match_write *write)
{
    const struct match *match = &write->match;
    const int64_t match_row_id =
        match->state == MATCH_RUNNING ? 0 : find_running_match(db, match->id);

    if (match_row_id) {
        EXECUTE(db, "UPDATE matches SET (state, ended) = (?, ?) WHERE key = ?",
                SQL_INT(match->state), SQL_INT(match->ended_at), SQL_INT(match_row_id));
        if (match->state == MATCH_FINISHED) {
            store_standings(db, match_row_id, match);
            tournament_bracket_record_match(db, match_row_id, match->ended_at);
        }
        if (!is_exempt(write)) {
            retention_prune_bot_matches(db, policy, match_row_id);
        }
    }
    match_queries_find_match(db, match->id, &write->stored_match);
}

void match_writer_void_running_matches(struct database *db, int64_t worker_row_id)
{
    EXECUTE(db, "UPDATE matches SET state = ?, ended = started WHERE state = 0 AND worker = ?",
            SQL_INT(MATCH_VOID), SQL_INT(worker_row_id));
}
