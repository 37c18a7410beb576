#include "server/storage/integrity_check.h"

#include "common/base/util.h"
#include "server/storage/entry_blocks.h"
#include "server/storage/run_queries.h"
#include "server/storage/schema.h"

static_assert(HIDDEN_BY_ADMIN == 1 && HIDDEN_BY_BAN == 2 && RANKING_RANKED == 1 &&
                  MATCH_FINISHED == 1,
              "PROBLEM_QUERIES contains these values");

/* Each query returns one row per problem: its subject and its description. */
static const char *const PROBLEM_QUERIES[] = {
    "SELECT 'the file', integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'",

    "SELECT \"table\", 'a row refers to a row that is missing in ' || parent "
    "FROM pragma_foreign_key_check",

    "SELECT id, 'chunk ' || number || ' does not match its checksum' "
    "FROM chunks JOIN games ON game = key "
    "WHERE checksum <> checksum_of(inputs, events, packed_film)",

    "SELECT id, 'its inputs and events do not match their checksum' "
    "FROM tracks JOIN games ON game = key WHERE checksum <> checksum_of(inputs, events)",

    "SELECT id, 'journal segment ' || number || ' does not match its checksum' "
    "FROM input_segments JOIN games ON game = key WHERE checksum <> checksum_of(record)",

    "SELECT 'input_journal', 'row ' || key || ' does not match its checksum' "
    "FROM input_journal WHERE checksum <> checksum_of(records)",

    "SELECT id, 'it belongs to a worker that can no longer host it' FROM games g "
    "WHERE worker <> 0 AND (finished OR NOT EXISTS (SELECT * FROM workers WHERE key = g.worker"
    "  AND (down_since IS NULL OR expires IS NOT NULL)))",

    "SELECT id, 'its presence on the leaderboard does not match its ranking status' FROM games "
    "WHERE (finished AND standing = 1 AND NOT hidden) <> "
    "  (SELECT count(*) FROM entries WHERE game = key AND level = 0)",

    "SELECT id, 'it is the player''s best run, but is not recorded as such' "
    "FROM entries e JOIN games ON game = key "
    "WHERE NOT EXISTS (SELECT * FROM bests b "
    "  WHERE (b.ruleset, b.bot, b.level, b.period, b.player) = "
    "    (e.ruleset, e.bot, e.level, 'all', e.player) AND b.cost <= e.cost)",

    "SELECT DISTINCT id, 'its daily or weekly leaderboard does not match the time zone ' || "
    "  (SELECT time_zone FROM server) FROM bests JOIN games ON game = key "
    "WHERE (SELECT time_zone FROM server) IS NOT NULL AND NOT is_in_period(period, ended)",

    "SELECT DISTINCT p.name, 'an admin command on this player was interrupted; run it again' "
    "FROM players p JOIN games g ON g.player = p.key "
    "WHERE g.name <> p.name OR (g.hidden & 2 <> 0) <> p.banned",

    "SELECT id, 'the match''s players do not agree with its state' FROM matches m WHERE NOT ("
    "  SELECT count(*) >= 2 AND count(*) = max(seat) + 1 AND min((rank > 0) = (state = 1))"
    "    AND min(new_rating = 0 OR (rated AND state = 1 AND NOT bot))"
    "  FROM match_players WHERE match_key = m.key)",

    "SELECT g.id, 'it does not agree with its seat in match ' || m.id FROM match_players s "
    "JOIN matches m ON m.key = match_key JOIN games g ON g.id = game_id "
    "WHERE g.player <> s.player OR g.hidden & 1 <> s.hidden OR (finished AND exempt <> has_person)",

    /* The rounded changes add up exactly, because each starts where the previous one ended. */
    "SELECT name, 'the player''s rating does not match the rated matches' FROM ("
    "  SELECT player, mode, count(*) AS match_count, sum(new_rating - old_rating) AS change"
    "  FROM match_players WHERE new_rating <> 0 AND player GROUP BY player, mode"
    "  UNION ALL SELECT player, mode, -match_count, 1500 - round(rating) FROM ratings) "
    "JOIN players ON key = player GROUP BY player, mode HAVING sum(match_count) OR sum(change)",

    "SELECT name, 'the visibility of the player''s rating does not match the ban' "
    "FROM ratings JOIN players ON key = player WHERE hidden <> banned",
};

static void report_problems(struct database *db, const char *sql,
                            const struct check_callbacks *callbacks)
{
    sqlite3_stmt *statement = QUERY(db, sql, NO_PARAMETERS);

    while (database_step_row(db, statement)) {
        callbacks->on_problem(callbacks->user_data, get_column_text(statement, 0),
                              get_column_text(statement, 1));
    }
}

/* Uses one transaction per run, so that a running server can still checkpoint its WAL. */
static void check_run(struct database *db, int64_t game_row_id,
                      const struct check_callbacks *callbacks)
{
    struct replay replay = {};

    database_exec_script(db, "BEGIN");
    const bool is_run = run_queries_read_metadata(db, game_row_id, ANY_RUN, &replay.metadata);
    const bool is_complete = is_run && run_queries_read_replay_data(db, &replay);
    database_exec_script(db, "COMMIT");
    if (is_run && !db->has_failed) {
        if (is_complete) {
            callbacks->on_run(callbacks->user_data, &replay);
        } else {
            callbacks->on_problem(callbacks->user_data, replay.metadata.id,
                                  "its chunks do not match its frame count");
        }
    }
    replay_free(&replay);
}

static void check_entry_blocks(struct database *db, const struct check_callbacks *callbacks)
{
    database_exec_script(db, "BEGIN");
    if (!entry_blocks_match_entries(db) && !db->has_failed) {
        callbacks->on_problem(callbacks->user_data, "entry_blocks",
                              "a block does not match the leaderboard entries of its time range");
    }
    database_exec_script(db, "COMMIT");
}

bool integrity_check_run(struct database *db, const struct check_callbacks *callbacks,
                         struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(PROBLEM_QUERIES); i++) {
        report_problems(db, PROBLEM_QUERIES[i], callbacks);
    }
    check_entry_blocks(db, callbacks);

    struct row_id_list games =
        database_read_row_ids(db, QUERY(db, "SELECT key FROM games", NO_PARAMETERS));
    for (size_t i = 0; i < row_id_list_get_length(&games); i++) {
        check_run(db, row_id_list_get(&games, i), callbacks);
    }
    row_id_list_free(&games);
    return database_pop_error(db, error);
}
