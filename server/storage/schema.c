#include "server/storage/schema.h"

#include "common/base/string.h"
#include "server/storage/copy_detection.h"
#include "server/storage/entry_blocks.h"
#include "server/storage/retention.h"
#include "server/storage/tournament_rows.h"

enum { APPLICATION_ID = 0x50414B55 /* "PAKU" */ };

/* The body of a trigger on `entries` that marks the row's block as stale. */
#define INVALIDATE_BLOCK(row)                                                                      \
    "BEGIN UPDATE entry_blocks SET (best, packed) = (NULL, NULL) WHERE best IS NOT NULL AND key "  \
    "= ("                                                                                          \
    "  SELECT key FROM entry_blocks WHERE ruleset = " row ".ruleset AND bot = " row ".bot"         \
    "  AND level = " row ".level AND until > " row ".ended ORDER BY until LIMIT 1); END;"

/* MIGRATIONS[n] upgrades a database from version n to version n + 1. */
static const char *const MIGRATIONS[SCHEMA_VERSION] = {
    "CREATE TABLE arts (key INTEGER PRIMARY KEY, packed BLOB NOT NULL UNIQUE);"

    "CREATE TABLE server (id TEXT NOT NULL);"

    "CREATE TABLE players (key INTEGER PRIMARY KEY, folded TEXT NOT NULL UNIQUE, name TEXT NOT "
    "NULL);"
    "CREATE TABLE tokens ("
    "  player INTEGER NOT NULL REFERENCES players, digest BLOB NOT NULL,"
    "  PRIMARY KEY (player, digest)) WITHOUT ROWID;"
    "CREATE TABLE codes ("
    "  player INTEGER PRIMARY KEY REFERENCES players, digest BLOB NOT NULL UNIQUE,"
    "  expires INTEGER NOT NULL);"

    "CREATE TABLE games ("
    "  key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, bot INTEGER NOT NULL,"
    "  ruleset TEXT NOT NULL, settings TEXT NOT NULL, machine TEXT NOT NULL,"
    "  art INTEGER NOT NULL REFERENCES arts, started INTEGER NOT NULL, saved INTEGER NOT NULL,"
    "  finished INTEGER NOT NULL, frames INTEGER NOT NULL, score INTEGER NOT NULL,"
    "  level INTEGER NOT NULL, holds INTEGER NOT NULL, standing INTEGER NOT NULL,"
    "  player INTEGER NOT NULL REFERENCES players);"
    "CREATE INDEX games_by_player ON games (player, finished, saved);"
    "CREATE INDEX games_by_time ON games (finished, saved);"

    "CREATE TABLE chunks ("
    "  game INTEGER NOT NULL REFERENCES games, number INTEGER NOT NULL,"
    "  inputs BLOB NOT NULL, events BLOB NOT NULL, packed_film BLOB NOT NULL,"
    "  PRIMARY KEY (game, number));"

    "CREATE TABLE journal ("
    "  game INTEGER NOT NULL REFERENCES games, last_frame INTEGER NOT NULL,"
    "  inputs BLOB NOT NULL, events BLOB NOT NULL, film BLOB NOT NULL,"
    "  PRIMARY KEY (game, last_frame)) WITHOUT ROWID;"

    "CREATE TABLE entries ("
    "  ruleset TEXT NOT NULL, bot INTEGER NOT NULL, level INTEGER NOT NULL, ended INTEGER NOT NULL,"
    "  game INTEGER NOT NULL REFERENCES games, player INTEGER NOT NULL, cost INTEGER NOT NULL,"
    "  first_frame INTEGER NOT NULL, PRIMARY KEY (ruleset, bot, level, ended, game)) WITHOUT ROWID;"

    "CREATE TABLE bests ("
    "  ruleset TEXT NOT NULL, bot INTEGER NOT NULL, level INTEGER NOT NULL, period TEXT NOT NULL,"
    "  player INTEGER NOT NULL, cost INTEGER NOT NULL, ended INTEGER NOT NULL,"
    "  game INTEGER NOT NULL REFERENCES games, first_frame INTEGER NOT NULL,"
    "  PRIMARY KEY (ruleset, bot, level, period, player)) WITHOUT ROWID;"
    "CREATE INDEX bests_by_rank ON bests (ruleset, bot, level, period, cost, ended, game, "
    "first_frame);",

    /* Version 2 adds the state for resuming a live game after a restart. `token` is a digest. */
    "ALTER TABLE games ADD token BLOB NOT NULL DEFAULT x'';"
    "ALTER TABLE games ADD last_frame INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE games ADD is_local INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE games ADD time_held INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE games ADD hidden INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE players ADD banned INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE server ADD probes INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE chunks ADD checksum INTEGER NOT NULL DEFAULT 0;"
    "UPDATE chunks SET checksum = checksum_of(inputs, events, packed_film);"
    "CREATE INDEX entries_by_game ON entries (game);"
    "CREATE INDEX bests_by_game ON bests (game);"
    "CREATE INDEX practice ON games (player, frames, finished, standing) WHERE finished = 1 AND "
    "standing <> 1;",

    /* Version 3. The scores are null in a one-player game, and in an older run until recovery has
     * resimulated it. `moderation_count` signals to a running server that an admin command has
     * changed a player. A player is not `registered` while the name has only been used for a
     * code. */
    "ALTER TABLE games ADD score_1 INTEGER;"
    "ALTER TABLE games ADD score_2 INTEGER;"
    "CREATE INDEX games_without_scores ON games (finished) WHERE " WITHOUT_PLAYER_SCORES ";"
    "ALTER TABLE server ADD time_zone TEXT;"
    "ALTER TABLE server ADD utc_offset INTEGER;"
    "ALTER TABLE server ADD moderation_count INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE players ADD registered INTEGER NOT NULL DEFAULT 1;"
    "CREATE TABLE recovery_codes ("
    "  player INTEGER PRIMARY KEY REFERENCES players, digest BLOB NOT NULL UNIQUE);"
    "CREATE TABLE former_names ("
    "  folded TEXT NOT NULL, player INTEGER NOT NULL REFERENCES players,"
    "  PRIMARY KEY (folded, player)) WITHOUT ROWID;"
    "CREATE INDEX tokens_by_digest ON tokens (digest);"
    "CREATE INDEX entries_by_player ON entries (player, ruleset, bot, level, cost, ended, game,"
    "  first_frame);"
    "CREATE INDEX visible_runs ON games (saved) WHERE finished = 1 AND NOT hidden;"

    /* A game without stored frames is in `input_journal` and `input_segments` while it is live, and
     * in `tracks` afterwards. The progress in its row of `games` is written only with its result.
     * `deleted_games` has the deleted live games whose server has not ended them yet. */
    "CREATE TABLE input_journal ("
    "  key INTEGER PRIMARY KEY, worker INTEGER NOT NULL DEFAULT 0, checksum INTEGER NOT NULL,"
    "  records BLOB NOT NULL);"
    "CREATE TABLE input_segments ("
    "  game INTEGER NOT NULL REFERENCES games, number INTEGER NOT NULL,"
    "  checksum INTEGER NOT NULL, record BLOB NOT NULL, PRIMARY KEY (game, number)) WITHOUT ROWID;"
    "CREATE TABLE tracks ("
    "  game INTEGER PRIMARY KEY REFERENCES games, checksum INTEGER NOT NULL,"
    "  inputs BLOB NOT NULL, events BLOB NOT NULL);"
    "CREATE TABLE deleted_games (id TEXT PRIMARY KEY, worker INTEGER NOT NULL) WITHOUT ROWID;"

    "CREATE TABLE openings ("
    "  digest INTEGER PRIMARY KEY, game_id TEXT NOT NULL, player INTEGER NOT NULL,"
    "  bot INTEGER NOT NULL);"

    "CREATE TABLE practice_usage ("
    "  player INTEGER PRIMARY KEY REFERENCES players, frames INTEGER NOT NULL,"
    "  oldest_game INTEGER NOT NULL);"
    "CREATE INDEX practice_usage_by_frames ON practice_usage (frames DESC, oldest_game);"
    "ALTER TABLE server ADD practice_frames INTEGER NOT NULL DEFAULT 0;"

    "CREATE TABLE entry_blocks ("
    "  key INTEGER PRIMARY KEY, ruleset TEXT NOT NULL, bot INTEGER NOT NULL,"
    "  level INTEGER NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL, best BLOB,"
    "  packed BLOB);"
    "CREATE UNIQUE INDEX blocks_by_time ON entry_blocks (ruleset, bot, level, until);"
    "CREATE INDEX stale_blocks ON entry_blocks (until) WHERE best IS NULL;"
    "CREATE TRIGGER entry_inserted AFTER INSERT ON entries " INVALIDATE_BLOCK(
        "NEW") "CREATE TRIGGER entry_deleted AFTER DELETE ON entries " INVALIDATE_BLOCK("OLD")

        "UPDATE games SET token = x'' WHERE finished = 0 AND NOT EXISTS"
        "  (SELECT * FROM tokens WHERE player = games.player AND digest = games.token);",
};

/* The rest of version 3. A seat's `player` is null after the player's deletion, and its `hidden` is
 * set while an admin hides its run. A rating's `hidden` copies the player's ban. A run is `exempt`
 * from retention if a person played in its match. */
static const char MATCH_MIGRATION[] =
    "CREATE TABLE matches ("
    "  key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, mode INTEGER NOT NULL,"
    "  ruleset TEXT NOT NULL, seconds INTEGER NOT NULL, levels INTEGER NOT NULL,"
    "  rated INTEGER NOT NULL, has_person INTEGER NOT NULL, started INTEGER NOT NULL,"
    "  state INTEGER NOT NULL DEFAULT 0, ended INTEGER NOT NULL DEFAULT 0);"
    "CREATE INDEX running_matches ON matches (state) WHERE state = 0;"
    "CREATE INDEX bot_matches ON matches (ended) WHERE NOT has_person AND state <> 0;"
    "CREATE TABLE match_players ("
    "  match_key INTEGER NOT NULL REFERENCES matches, seat INTEGER NOT NULL, mode INTEGER NOT NULL,"
    "  player INTEGER REFERENCES players, bot INTEGER NOT NULL, game_id TEXT,"
    "  hidden INTEGER NOT NULL DEFAULT 0, rank INTEGER NOT NULL DEFAULT 0,"
    "  score INTEGER NOT NULL DEFAULT 0, finish_frame INTEGER NOT NULL DEFAULT 0,"
    "  progress INTEGER NOT NULL DEFAULT 0, outcome INTEGER NOT NULL DEFAULT 0,"
    "  old_rating INTEGER NOT NULL DEFAULT 0, new_rating INTEGER NOT NULL DEFAULT 0,"
    "  PRIMARY KEY (match_key, seat)) WITHOUT ROWID;"
    "CREATE INDEX seats_by_game ON match_players (game_id) WHERE game_id IS NOT NULL;"
    "CREATE INDEX seats_by_player ON match_players (player, match_key, rank, hidden);"
    "CREATE INDEX rating_changes ON match_players (player, mode, match_key) WHERE new_rating <> 0;"
    "CREATE TABLE ratings ("
    "  player INTEGER NOT NULL REFERENCES players, mode INTEGER NOT NULL, rating REAL NOT NULL,"
    "  deviation REAL NOT NULL, volatility REAL NOT NULL, updated INTEGER NOT NULL,"
    "  match_count INTEGER NOT NULL, win_count INTEGER NOT NULL, hidden INTEGER NOT NULL,"
    "  PRIMARY KEY (player, mode)) WITHOUT ROWID;"
    "CREATE INDEX ratings_by_rank ON ratings (mode, hidden, rating DESC, player);"
    "ALTER TABLE games ADD exempt INTEGER NOT NULL DEFAULT 0;"
    "DROP INDEX practice;"
    "CREATE INDEX practice ON games (player, frames, finished, standing, exempt) "
    "WHERE " PRACTICE_RUN ";"
    "CREATE INDEX bot_runs ON games (player, saved) WHERE " PRUNABLE_BOT_RUN ";";

/* Moderation in version 3. `sources` has the digests of a player's latest devices and address, and
 * `blocks` those that a ban covers. An `until` of 0 means no end. `stale_players` lists the players
 * whose name or ban has not been copied to all their runs yet. */
static const char MODERATION_MIGRATION[] =
    "ALTER TABLE players ADD moderator INTEGER NOT NULL DEFAULT 0;"
    "CREATE TABLE bans ("
    "  player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE, since INTEGER NOT NULL,"
    "  until INTEGER NOT NULL, reason TEXT NOT NULL);"
    "CREATE INDEX bans_by_end ON bans (until) WHERE until <> 0;"
    "CREATE TABLE sources ("
    "  player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE, type INTEGER NOT NULL,"
    "  digest BLOB NOT NULL, seen INTEGER NOT NULL,"
    "  PRIMARY KEY (player, type, digest)) WITHOUT ROWID;"
    "CREATE INDEX sources_by_digest ON sources (digest);"
    "CREATE INDEX addresses_by_time ON sources (seen) WHERE type = 1;"
    "CREATE TABLE blocks ("
    "  player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE, type INTEGER NOT NULL,"
    "  digest BLOB NOT NULL, until INTEGER NOT NULL,"
    "  PRIMARY KEY (player, type, digest)) WITHOUT ROWID;"
    "CREATE INDEX blocks_by_digest ON blocks (digest);"
    "CREATE INDEX address_blocks ON blocks (until) WHERE type = 1;"
    "CREATE TABLE stale_players ("
    "  key INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  player INTEGER NOT NULL UNIQUE REFERENCES players ON DELETE CASCADE);"
    "CREATE TABLE reserved_names (folded TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE closed_rooms (code TEXT PRIMARY KEY, until INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE reports ("
    "  key INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE, type TEXT NOT NULL,"
    "  subject TEXT NOT NULL, text TEXT NOT NULL, state TEXT NOT NULL, time INTEGER NOT NULL,"
    "  UNIQUE (player, type, subject, text));"
    "CREATE INDEX reports_by_time ON reports (time);"
    "CREATE TABLE reporters ("
    "  report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,"
    "  player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE, time INTEGER NOT NULL,"
    "  comment TEXT NOT NULL, PRIMARY KEY (report, player)) WITHOUT ROWID;"
    "CREATE INDEX reporters_by_player ON reporters (player, time);"
    "CREATE TABLE audit_log ("
    "  key INTEGER PRIMARY KEY, time INTEGER NOT NULL, role TEXT NOT NULL, actor TEXT NOT NULL,"
    "  action TEXT NOT NULL, target TEXT NOT NULL, details TEXT NOT NULL);";

/* Workers in version 3. The `worker` of a live game, a match or a journal row is 0 for the server
 * that has the database. `sequence` is that of the worker's latest batch, and `expires` is when the
 * games of a worker that is down end. A game's `revision` grows with each adoption. */
static const char WORKER_MIGRATION[] =
    "CREATE TABLE workers ("
    "  key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,"
    "  state INTEGER NOT NULL DEFAULT 0, sequence INTEGER NOT NULL DEFAULT 0,"
    "  failure_count INTEGER NOT NULL DEFAULT 0, down_since INTEGER, expires INTEGER);"
    "CREATE INDEX workers_by_expiry ON workers (expires) WHERE expires IS NOT NULL;"
    "CREATE TABLE batch_outcomes ("
    "  worker INTEGER NOT NULL REFERENCES workers ON DELETE CASCADE, sequence INTEGER NOT NULL,"
    "  outcome BLOB NOT NULL, PRIMARY KEY (worker, sequence));"
    "ALTER TABLE games ADD worker INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE games ADD revision INTEGER NOT NULL DEFAULT 0;"
    "CREATE INDEX worker_games ON games (worker) WHERE worker <> 0;"
    "ALTER TABLE matches ADD worker INTEGER NOT NULL DEFAULT 0;";

bool schema_read_version(struct database *db, bool allow_empty, int64_t *version,
                         struct error *error)
{
    const int64_t application_id =
        database_read_int64(db, QUERY(db, "PRAGMA application_id", NO_PARAMETERS));
    const int64_t object_count =
        database_read_int64(db, QUERY(db, "SELECT count(*) FROM sqlite_master", NO_PARAMETERS));

    *version = database_read_int64(db, QUERY(db, "PRAGMA user_version", NO_PARAMETERS));
    if (!database_pop_error(db, error)) {
        return false;
    }
    if (application_id != APPLICATION_ID && (object_count > 0 || *version != 0)) {
        return FAIL(error, ERROR_INVALID_DATA, "it belongs to another program");
    }
    if (*version < 0 || *version > SCHEMA_VERSION) {
        return FAIL(error, ERROR_UNSUPPORTED,
                    "it has version %lld, but this pakud supports versions up to %d",
                    (long long)*version, SCHEMA_VERSION);
    }
    if (*version == 0 && !allow_empty) {
        return FAIL(error, ERROR_INVALID_DATA, "it is empty");
    }
    return true;
}

static void complete_version_3(struct database *db)
{
    database_exec_script(db, MATCH_MIGRATION);
    database_exec_script(db, MODERATION_MIGRATION);
    database_exec_script(db, TOURNAMENT_MIGRATION);
    database_exec_script(db, WORKER_MIGRATION);
    copy_detection_register_existing_games(db);
    retention_compute_usage(db);
    entry_blocks_create_all(db);
}

void schema_migrate(struct database *db)
{
    char pragmas[96];

    for (int64_t version = database_read_int64(db, QUERY(db, "PRAGMA user_version", NO_PARAMETERS));
         version < SCHEMA_VERSION; version++) {
        database_exec_script(db, MIGRATIONS[version]);
        if (version + 1 == 3) {
            complete_version_3(db);
        }
    }
    STRING_FORMAT(pragmas, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                  SCHEMA_VERSION);
    database_exec_script(db, pragmas);
}
