#include "client/cli/command_table.h"

#include "client/cli/cmd_account.h"
#include "client/cli/cmd_compare.h"
#include "client/cli/cmd_export.h"
#include "client/cli/cmd_match.h"
#include "client/cli/cmd_play.h"
#include "client/cli/cmd_query.h"
#include "client/cli/cmd_review.h"
#include "client/cli/cmd_room.h"
#include "client/cli/cmd_sim.h"
#include "client/cli/cmd_solve.h"
#include "client/cli/cmd_summary.h"
#include "client/cli/cmd_tournament.h"
#include "client/cli/tournament_entrant.h"

static constexpr option_mask_t GAME_CONFIG_OPTIONS =
    OPTION_BIT(ROM) | OPTION_BIT(RULESET) | OPTION_BIT(LEVEL) | OPTION_BIT(LIVES) |
    OPTION_BIT(BONUS) | OPTION_BIT(HARD) | OPTION_BIT(PLAYERS) | OPTION_BIT(GHOST_NAMES) |
    OPTION_BIT(RACK_TEST) | OPTION_BIT(SKIP_256);
static constexpr option_mask_t INPUT_SOURCE_OPTIONS =
    OPTION_BIT(ROUTE) | OPTION_BIT(BOT) | OPTION_BIT(STRENGTH) | OPTION_BIT(SEED) |
    OPTION_BIT(EXEC) | OPTION_BIT(STARTUP_TIMEOUT);
static constexpr option_mask_t SCRIPTING_OPTIONS =
    OPTION_BIT(HEADLESS) | OPTION_BIT(FRAMES) | OPTION_BIT(TRACE) | OPTION_BIT(JSON);
static constexpr option_mask_t ROOM_PLAYER_OPTIONS = INPUT_SOURCE_OPTIONS |
                                                     (SCRIPTING_OPTIONS & ~OPTION_BIT(FRAMES)) |
                                                     OPTION_BIT(NAME) | OPTION_BIT(SAME_SERVER);
static constexpr option_mask_t LEADERBOARD_OPTIONS =
    OPTION_BIT(RULESET) | OPTION_BIT(PERIOD) | OPTION_BIT(SINCE) | OPTION_BIT(UNTIL) |
    OPTION_BIT(BOTS) | OPTION_BIT(FASTEST) | OPTION_BIT(AROUND) | OPTION_BIT(ME) |
    OPTION_BIT(PLAYER) | OPTION_BIT(PAGE) | OPTION_BIT(LIMIT);
static constexpr option_mask_t ACTION_OPTIONS =
    OPTION_BIT(NAME) | OPTION_BIT(SAME_SERVER) | OPTION_BIT(JSON);
static constexpr option_mask_t TOURNAMENT_SETTING_OPTIONS =
    OPTION_BIT(RULESET) | OPTION_BIT(START) | OPTION_BIT(END) | OPTION_BIT(OVERTIME) |
    OPTION_BIT(ATTEMPTS) | OPTION_BIT(PAUSES) | OPTION_BIT(ENTRY) | OPTION_BIT(ALLOW_BOTS) |
    OPTION_BIT(PUBLIC) | OPTION_BIT(BRACKET) | OPTION_BIT(BEST_OF) | OPTION_BIT(MODE) |
    OPTION_BIT(SECONDS) | OPTION_BIT(LEVELS);

/* clang-format off */
const struct command COMMAND_TABLE[] = {
    {"", "", "open the menu",
     OPTION_BIT(NAME) | OPTION_BIT(ROM) | OPTION_BIT(GHOST_NAMES) | OPTION_BIT(VERSION),
     cmd_menu},
    {"play", "", "play a game on the server",
     GAME_CONFIG_OPTIONS | INPUT_SOURCE_OPTIONS | SCRIPTING_OPTIONS | OPTION_BIT(NAME) |
         OPTION_BIT(THIN) | OPTION_BIT(RACE) | OPTION_BIT(SAME_SERVER) | OPTION_BIT(TOURNAMENT) |
         OPTION_BIT(ENTRY_CODE) | OPTION_BIT(PATTERN),
     cmd_play},
    {"host", "", "create a room for a race or a versus match",
     ROOM_PLAYER_OPTIONS | OPTION_BIT(RULESET) | OPTION_BIT(MODE) | OPTION_BIT(CODE) |
         OPTION_BIT(SECONDS) | OPTION_BIT(LEVELS) | OPTION_BIT(START_WITH) | OPTION_BIT(ADD_BOTS) |
         OPTION_BIT(LISTED),
     cmd_host},
    {"join", "CODE | LINK", "join a room",
     ROOM_PLAYER_OPTIONS | OPTION_BIT(SPECTATE),
     cmd_join},
    {"quick", "", "play a rated match against the next waiting player",
     ROOM_PLAYER_OPTIONS | OPTION_BIT(MODE),
     cmd_quick},
    {"rooms", "", "list the rooms that anyone can join",
     OPTION_BIT(JSON),
     cmd_rooms},
    {"tournament", "COMMAND", "enter or organize a tournament",
     0,
     cmd_tournament},
    {"tournament list", "", "list the server's tournaments",
     OPTION_BIT(PAGE) | OPTION_BIT(LIMIT) | OPTION_BIT(JSON),
     cmd_tournament_list},
    {"tournament show", "ID", "print the settings, standings and bracket",
     OPTION_BIT(CSV) | OPTION_BIT(JSON),
     cmd_tournament_show},
    {"tournament enter", "ID", "enter without playing, or ask for approval",
     ACTION_OPTIONS | OPTION_BIT(ENTRY_CODE),
     cmd_tournament_action},
    {"tournament match", "ID", "wait for your bracket match, and play it",
     ROOM_PLAYER_OPTIONS | OPTION_BIT(ALL),
     cmd_tournament_match},
    {"tournament create", "NAME", "create a tournament, as its organizer",
     ACTION_OPTIONS | TOURNAMENT_SETTING_OPTIONS,
     cmd_tournament_create},
    {"tournament update", "ID", "change its settings",
     ACTION_OPTIONS | TOURNAMENT_SETTING_OPTIONS | OPTION_BIT(TITLE),
     cmd_tournament_action},
    {"tournament open", "ID", "start the qualifier now",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament close", "ID", "end the qualifier now",
     ACTION_OPTIONS | OPTION_BIT(OVERTIME),
     cmd_tournament_action},
    {"tournament approve", "ID [PLAYER]", "admit or reinstate a player, or admit all pending",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament disqualify", "ID PLAYER", "refuse or remove a player",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament annul", "ID RUN", "remove a run, and return its attempt",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament codes", "ID [COUNT]", "issue entry codes, or list the unused ones",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament start", "ID PAIRING", "start a match whose players are present",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament forfeit", "ID PAIRING PLAYER", "make that player lose the pairing",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament correct", "ID PAIRING [WINNER]", "set the winner, or replay the pairing",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament pin", "ID SCENE [PAIRING]", "broadcast standings, bracket, match, podium or auto",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament cancel", "ID", "cancel the tournament for good",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament hide", "ID", "remove it from every page (moderators)",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"tournament unhide", "ID", "restore it (moderators)",
     ACTION_OPTIONS,
     cmd_tournament_action},
    {"watch", "[GAME | NAME]", "watch a live game; by default, the best one",
     SCRIPTING_OPTIONS | OPTION_BIT(ROM) | OPTION_BIT(FOLLOW) | OPTION_BIT(WALL) | OPTION_BIT(XRAY),
     cmd_watch},
    {"replay", "RUN | FILE", "play back a run, or a match by its link",
     SCRIPTING_OPTIONS | OPTION_BIT(ROM) | OPTION_BIT(RACE) | OPTION_BIT(XRAY) | OPTION_BIT(AT),
     cmd_replay},
    {"practice", "", "practice a level, a pattern or a lesson, with rewind",
     GAME_CONFIG_OPTIONS | OPTION_BIT(NAME) | OPTION_BIT(RACE) | OPTION_BIT(XRAY) | OPTION_BIT(JSON) |
         OPTION_BIT(PATTERN) | OPTION_BIT(LESSON),
     cmd_practice},
    {"top", "", "print a leaderboard",
     LEADERBOARD_OPTIONS | OPTION_BIT(CSV) | OPTION_BIT(JSON),
     cmd_top},
    {"ratings", "[race | versus]", "print a mode's rating leaderboard",
     OPTION_BIT(AROUND) | OPTION_BIT(ME) | OPTION_BIT(PAGE) | OPTION_BIT(LIMIT) | OPTION_BIT(CSV) |
         OPTION_BIT(JSON),
     cmd_ratings},
    {"match", "MATCH", "print a match's result",
     OPTION_BIT(JSON),
     cmd_match},
    {"games", "", "list the live games",
     OPTION_BIT(CSV) | OPTION_BIT(JSON),
     cmd_games},
    {"verify", "RUN | FILE", "check that a run's inputs reproduce its result",
     OPTION_BIT(ROM) | OPTION_BIT(JSON),
     cmd_verify},
    {"summary", "RUN | FILE", "print a run's time and points for each level",
     OPTION_BIT(RACE) | OPTION_BIT(JSON),
     cmd_summary},
    {"review", "RUN | FILE", "explain a run's deaths, and show the last escapes",
     OPTION_BIT(RACE) | OPTION_BIT(JSON),
     cmd_review},
    {"export", "RUN | FILE", "save a run as a replay, route, pattern, image, audio or video",
     OPTION_BIT(ROM) | OPTION_BIT(LEVEL) | OPTION_BIT(XRAY) | OPTION_BIT(OUTPUT) | OPTION_BIT(FROM) |
         OPTION_BIT(TO) | OPTION_BIT(SCALE) | OPTION_BIT(JSON),
     cmd_export},
    {"sim", "", "simulate a game at full speed, without a server",
     GAME_CONFIG_OPTIONS | INPUT_SOURCE_OPTIONS | SCRIPTING_OPTIONS | OPTION_BIT(OUTPUT) |
         OPTION_BIT(PATTERN),
     cmd_sim},
    {"solve", "", "find a fast route through a level, or the perfect game",
     OPTION_BIT(LEVEL) | OPTION_BIT(HARD) | OPTION_BIT(ALL_POINTS) | OPTION_BIT(PERFECT) |
         OPTION_BIT(WIDTH) | OPTION_BIT(TRIES) | OPTION_BIT(OUTPUT) | OPTION_BIT(JSON) |
         OPTION_BIT(PLAYABLE) | OPTION_BIT(LEVELS),
     cmd_solve},
    {"compare", "", "compare paku's emulator with MAME on a ROM set",
     OPTION_BIT(ROM) | OPTION_BIT(RULESET) | OPTION_BIT(FRAMES),
     cmd_compare},
    {"names", "", "list the player names saved on this computer",
     OPTION_BIT(JSON),
     cmd_names},
    {"code", "", "get a code for using your name on another device",
     OPTION_BIT(NAME) | OPTION_BIT(SAME_SERVER) | OPTION_BIT(RECOVERY) | OPTION_BIT(JSON),
     cmd_code},
    {"redeem", "CODE", "add the name for a code to this computer",
     OPTION_BIT(JSON),
     cmd_redeem},
    {},
};
/* clang-format on */
