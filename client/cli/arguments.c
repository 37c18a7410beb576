#include "client/cli/arguments.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "common/platform/url.h"

#include <stdlib.h>
#include <string.h>

static constexpr option_mask_t GLOBAL_OPTION_MASK = OPTION_BIT(SERVER) | OPTION_BIT(HELP);

struct option_spec {
    const char *name;
    const char *value_name; /* null for a flag */
    const char *help;
    const char *config_prefix; /* for a game setting: its assignment, up to the option's value */
    char short_name;
};

/* clang-format off */
static const struct option_spec OPTION_SPECS[OPTION_COUNT] = {
    [OPTION_SERVER]      = {"server", "URL", .help = "default: $PAKU_SERVER, the last used, or " DEFAULT_ENDPOINT},
    [OPTION_NAME]        = {"name", "NAME", .help = "default: the name last used"},
    [OPTION_ROM]         = {"rom", "ZIP", .help = "load the ROM sets in a zip file or directory; may be repeated"},
    [OPTION_RULESET]     = {"ruleset", "NAME", .help = "arcade (default), marathon, hard, ninth-key or a ROM set", .config_prefix = "ruleset="},
    [OPTION_LEVEL]       = {"level", "N", .help = "the level to start on, 1 to 256", .config_prefix = "level="},
    [OPTION_LIVES]       = {"lives", "N", .help = "1 to 5", .config_prefix = "lives="},
    [OPTION_BONUS]       = {"bonus", "SCORE", .help = "bonus life at 10000, 15000, 20000 or none", .config_prefix = "bonus="},
    [OPTION_HARD]        = {"hard", .help = "use the arcade's hard difficulty", .config_prefix = "difficulty=hard"},
    [OPTION_PLAYERS]     = {"players", "N", .help = "1, or 2 taking turns", .config_prefix = "players="},
    [OPTION_GHOST_NAMES] = {"ghost-names", "SET", .help = "midway, japanese or alternate", .config_prefix = "ghost-names="},
    [OPTION_RACK_TEST]   = {"rack-test", .help = "skip each level as it starts", .config_prefix = "rack-test=on"},
    [OPTION_SKIP_256]    = {"skip-256", .help = "use the rack test on level 256 only", .config_prefix = "rack-test=256"},
    [OPTION_MODE]        = {"mode", "MODE", .help = "race (default) or versus"},
    [OPTION_CODE]        = {"code", "CODE", .help = "the room's code; by default, the server chooses one"},
    [OPTION_SECONDS]     = {"seconds", "N", .help = "the length of a race (default 120) or a versus round (90)"},
    [OPTION_LEVELS]      = {"levels", "N", .help = "race to clear this many levels, instead of for score"},
    [OPTION_START_WITH]  = {"start-with", "COUNT", .help = "wait for this many players, bots included (default 2)"},
    [OPTION_ADD_BOTS]    = {"add-bots", "COUNT", .help = "fill this many seats with the server's bots"},
    [OPTION_LISTED]      = {"listed", .help = "show the room in the server's list, so that anyone can join"},
    [OPTION_SPECTATE]    = {"spectate", .help = "watch without taking a seat"},
    [OPTION_TOURNAMENT]  = {"tournament", "ID", .help = "play an attempt in this tournament; also takes its link"},
    [OPTION_ENTRY_CODE]  = {"entry-code", "CODE", .help = "for a tournament that needs one"},
    [OPTION_TITLE]       = {"title", "NAME", .help = "the tournament's new name"},
    [OPTION_START]       = {"start", "TIME", .help = "of the qualifier: 19:30, 7pm, 2027-01-04 19:30, +10m (default now)"},
    [OPTION_END]         = {"end", "TIME", .help = "of the qualifier; +90m counts from its start (default +1h)"},
    [OPTION_OVERTIME]    = {"overtime", "SECONDS", .help = "for games in progress at the end, up to 3600 (default 600)"},
    [OPTION_ATTEMPTS]    = {"attempts", "N", .help = "for each player, 1 to 1000 or unlimited (default)"},
    [OPTION_PAUSES]      = {"pauses", "N", .help = "in each attempt, 0 to 3 or unlimited (default)"},
    [OPTION_ENTRY]       = {"entry", "POLICY", .help = "open (default), code or approval"},
    [OPTION_ALLOW_BOTS]  = {"allow-bots", "yes|no", .help = "whether runs of bots and routes count (default yes)"},
    [OPTION_PUBLIC]      = {"public", "yes|no", .help = "whether the server lists the tournament (default yes)"},
    [OPTION_BRACKET]     = {"bracket", "COUNT", .help = "players who go on to a bracket, 2 to 256 (default 0: none)"},
    [OPTION_BEST_OF]     = {"best-of", "N", .help = "matches in a pairing: 1 (default), 3, 5, 7 or 9"},
    [OPTION_ALL]         = {"all", .help = "keep playing matches until you are out or have won"},
    [OPTION_ROUTE]       = {"route", "FILE", .help = "read the joystick input from a route file"},
    [OPTION_PATTERN]     = {"pattern", "FILE|NAME", .help = "a pattern file, or level-1, levels-2-4, level-5, ninth-key or goodrich"},
    [OPTION_LESSON]      = {"lesson", "NAME", .help = "blinky, pinky, inky, clyde, scatter or safe-spot"},
    [OPTION_BOT]         = {"bot", .help = "let the built-in bot play"},
    [OPTION_STRENGTH]    = {"strength", "N", .help = "the bot's strength, 1 to 5 (default 5)"},
    [OPTION_SEED]        = {"seed", "N", .help = "the bot's random seed"},
    [OPTION_EXEC]        = {"exec", "CMD", .help = "let an external program play"},
    [OPTION_STARTUP_TIMEOUT] = {"startup-timeout", "SECONDS", .help = "for the first answer of --exec, 1 to 3600 (default 120)"},
    [OPTION_ALL_POINTS]  = {"all-points", .help = "eat both fruit, and four ghosts at each energizer"},
    [OPTION_PERFECT]     = {"perfect", .help = "score every point of a marathon game; takes minutes"},
    [OPTION_PLAYABLE]    = {"playable", .help = "find a pattern that a person can play"},
    [OPTION_WIDTH]       = {"width", "N", .help = "the search's beam width, 50 to 100000 (default 1500)"},
    [OPTION_TRIES]       = {"tries", "N", .help = "searches per level, 1 to 1000 (default 6; with --perfect 24)"},
    [OPTION_THIN]        = {"thin", .help = "run the game on the server only; input lags by the ping"},
    [OPTION_RACE]        = {"race", "RUN", .help = "race a run, a link, a file, a player or your \"best\""},
    [OPTION_FOLLOW]      = {"follow", .help = "wait for the player's next game, as the window does"},
    [OPTION_WALL]        = {"wall", .help = "watch up to 16 games at once"},
    [OPTION_XRAY]        = {"xray", .help = "overlay the ghosts' targets, paths and timers"},
    [OPTION_SAME_SERVER] = {"same-server", .help = "trust that a known server has moved to this address"},
    [OPTION_RECOVERY]    = {"recovery", .help = "a reusable code that never expires; replaces the previous one"},
    [OPTION_AT]          = {"at", "FRAME", .help = "start at this frame"},
    [OPTION_PERIOD]      = {"period", "SPAN", .help = "day, week or all (default)"},
    [OPTION_SINCE]       = {"since", "TIME", .help = "start of a time range: 19:30, 2027-01-04, or both"},
    [OPTION_UNTIL]       = {"until", "TIME", .help = "end of a time range; a date includes its whole day"},
    [OPTION_BOTS]        = {"bots", .help = "the bots' leaderboard"},
    [OPTION_FASTEST]     = {"fastest", "LEVEL", .help = "fastest clears of a level, or each level's record with \"all\""},
    [OPTION_AROUND]      = {"around", "NAME", .help = "the rows around this player"},
    [OPTION_ME]          = {"me", .help = "the rows around the name last used"},
    [OPTION_PLAYER]      = {"player", "NAME", .help = "all of this player's runs, newest first"},
    [OPTION_PAGE]        = {"page", "N", .help = "default 1"},
    [OPTION_LIMIT]       = {"limit", "N", .help = "rows per page, up to 1000 (default 100)"},
    [OPTION_CSV]         = {"csv", .help = "print the list as CSV"},
    [OPTION_OUTPUT]      = {"output", "FILE", .help = "a .paku, .route, .pattern, .png, .gif, .wav or .mp4 to write", .short_name = 'o'},
    [OPTION_FROM]        = {"from", "FRAME", .help = "the first frame, or the frame for a .png"},
    [OPTION_TO]          = {"to", "FRAME", .help = "the last frame"},
    [OPTION_SCALE]       = {"scale", "N", .help = "multiplies 224 by 288 pixels, 1 to 8 (default 2)"},
    [OPTION_HEADLESS]    = {"headless", .help = "do not open a window"},
    [OPTION_FRAMES]      = {"frames", "N", .help = "stop after this many frames"},
    [OPTION_TRACE]       = {"trace", .help = "print a line of JSON for each frame"},
    [OPTION_JSON]        = {"json", .help = "print the result as JSON"},
    [OPTION_VERSION]     = {"version", .help = "print the version"},
    [OPTION_HELP]        = {"help", .help = "print this help", .short_name = 'h'},
};

/* Replaces an option's help text for a command in which it has another meaning. */
static const struct help_override {
    const char *command_name;
    enum option option;
    const char *help;
} HELP_OVERRIDES[] = {
    {"host",   OPTION_RULESET, "arcade (default), marathon, hard or ninth-key"},
    {"export", OPTION_LEVEL,   "the level to export, 1 to 256"},
    {"solve",  OPTION_LEVEL,   "the level to solve, 1 to 256"},
    {"solve",  OPTION_LEVELS,  "the levels to clear with one --playable pattern"},
};
/* clang-format on */

static bool is_option_accepted(const struct command *command, enum option option)
{
    return (command->option_mask | GLOBAL_OPTION_MASK) >> option & 1U;
}

/* `command` may be null. */
static const char *get_option_help(const struct command *command, enum option option)
{
    for (size_t i = 0; command && i < COUNT_OF(HELP_OVERRIDES); i++) {
        if (HELP_OVERRIDES[i].option == option &&
            strcmp(HELP_OVERRIDES[i].command_name, command->name) == 0) {
            return HELP_OVERRIDES[i].help;
        }
    }
    return OPTION_SPECS[option].help;
}

static struct poptOption make_popt_option(const struct command *command, enum option option,
                                          struct arguments *destination)
{
    const struct option_spec *spec = &OPTION_SPECS[option];
    struct poptOption entry = {.longName = spec->name,
                               .shortName = spec->short_name,
                               .descrip = get_option_help(command, option),
                               .argDescrip = spec->value_name};

    if (option == OPTION_ROM) {
        entry.argInfo = POPT_ARG_ARGV;
        entry.arg = (void *)&destination->rom_paths;
    } else if (spec->value_name) {
        entry.argInfo = POPT_ARG_STRING;
        entry.arg = (void *)&destination->values[option];
    } else {
        entry.argInfo = POPT_ARG_NONE;
        entry.arg = &destination->flags[option];
    }
    return entry;
}

/* Includes the options that `command` accepts, or all options if it is null. */
static void build_popt_table(struct poptOption table[OPTION_COUNT + 1],
                             const struct command *command, struct arguments *destination)
{
    size_t entry_count = 0;

    for (enum option option = OPTION_SERVER; option < OPTION_COUNT; option++) {
        if (!command || is_option_accepted(command, option)) {
            table[entry_count++] = make_popt_option(command, option, destination);
        }
    }
    table[entry_count] = (struct poptOption)POPT_TABLEEND;
}

static const struct command *find_command(const struct command *commands, const char *name)
{
    for (const struct command *command = commands; command->name; command++) {
        if (strcmp(command->name, name) == 0) {
            return command;
        }
    }
    return nullptr;
}

static bool has_subcommands(const struct command *command)
{
    const char *next_name = command[1].name;
    const size_t length = strlen(command->name);

    return next_name && strncmp(next_name, command->name, length) == 0 && next_name[length] == ' ';
}

[[nodiscard]] static bool parse_command(poptContext popt, const struct command *commands,
                                        struct arguments *arguments, struct error *error)
{
    const char *name = poptPeekArg(popt) ? poptGetArg(popt) : "";
    char subcommand_name[64];

    STRING_FORMAT(subcommand_name, "%s %s", name, poptPeekArg(popt) ? poptPeekArg(popt) : "");
    arguments->command = find_command(commands, subcommand_name);
    if (arguments->command) {
        poptGetArg(popt);
        return true;
    }
    arguments->command = find_command(commands, name);
    if (!arguments->command) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "unknown command \"%.100s\"; see paku --help",
                    name);
    }
    if (has_subcommands(arguments->command) && poptPeekArg(popt)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "unknown command \"%s\"; see paku %s --help",
                    subcommand_name, name);
    }
    return true;
}

[[nodiscard]] static bool parse_operands(poptContext popt, struct arguments *arguments,
                                         struct error *error)
{
    const struct command *command = arguments->command;
    const char *word = command->operand;

    for (size_t i = 0; *word && i <= MAX_EXTRA_OPERANDS; i++) {
        const size_t length = strchr(word, '|') ? strlen(word) : strcspn(word, " ");

        if (poptPeekArg(popt)) {
            *(i == 0 ? &arguments->operand : &arguments->extra_operands[i - 1]) =
                xstrdup(poptGetArg(popt));
        } else if (word[0] != '[' && !has_subcommands(command) &&
                   !arguments_has_option(arguments, OPTION_HELP)) {
            return FAIL(error, ERROR_INVALID_ARGUMENT, "%s needs %s %.*s", command->name,
                        word[0] == 'I' ? "an" : "a", (int)length, word);
        }
        word += length + (word[length] == ' ');
    }
    return true;
}

[[nodiscard]] static bool validate_options(const struct arguments *arguments, struct error *error)
{
    const struct command *command = arguments->command;

    for (enum option option = OPTION_SERVER; option < OPTION_COUNT; option++) {
        const char *name = OPTION_SPECS[option].name;

        if (arguments->values[option] && !arguments->values[option][0]) {
            return FAIL(error, ERROR_INVALID_ARGUMENT, "--%s is empty", name);
        }
        if (arguments_has_option(arguments, option) && !is_option_accepted(command, option)) {
            return FAIL(error, ERROR_INVALID_ARGUMENT,
                        "--%s cannot be used with %s; see paku --help", name,
                        command->name[0] ? command->name : "the menu");
        }
    }
    return true;
}

[[nodiscard]] static bool parse_command_line(poptContext popt, const struct command *commands,
                                             struct arguments *arguments, struct error *error)
{
    if (!option_parser_read_all(popt, error)) {
        return false;
    }
    if (!parse_command(popt, commands, arguments, error) ||
        !parse_operands(popt, arguments, error)) {
        return false;
    }
    if (!option_parser_check_finished(popt, error)) {
        return false;
    }
    return validate_options(arguments, error);
}

bool arguments_parse(struct arguments *arguments, const struct command *commands, int argc,
                     const char **argv, struct error *error)
{
    struct poptOption table[OPTION_COUNT + 1];

    *arguments = (struct arguments){};
    build_popt_table(table, nullptr, arguments);
    poptContext popt = poptGetContext("paku", argc, argv, table, 0);
    const bool is_valid = parse_command_line(popt, commands, arguments, error);
    poptFreeContext(popt);
    return is_valid;
}

void arguments_free(struct arguments *arguments)
{
    free(arguments->operand);
    for (int i = 0; i < MAX_EXTRA_OPERANDS; i++) {
        free(arguments->extra_operands[i]);
    }
    option_list_free(arguments->rom_paths);
    for (int i = 0; i < OPTION_COUNT; i++) {
        free(arguments->values[i]);
    }
}

/* Lists the commands whose name is `prefix` and at most one more word. */
static void print_command_list(const struct command *commands, const char *prefix)
{
    const char *heading = "\nCommands, each with its own --help:\n";

    for (const struct command *command = commands; command->name; command++) {
        if (strncmp(command->name, prefix, strlen(prefix)) != 0) {
            continue;
        }
        const char *word = command->name + strlen(prefix);
        if (!strchr(word, ' ')) {
            printf("%s  paku %s%-10s %-*s %s\n", heading, prefix, word, prefix[0] ? 19 : 15,
                   command->operand, command->help);
            heading = "";
        }
    }
}

void arguments_print_help(const struct command *commands, const struct command *command)
{
    const bool is_default_command = !command->name[0];
    struct poptOption table[OPTION_COUNT + 1];
    struct arguments unused_destination;
    char usage[128];
    char prefix[32];

    build_popt_table(table, command, &unused_destination);
    poptContext popt = poptGetContext("paku", 1, (const char *[]){"paku", nullptr}, table, 0);
    STRING_FORMAT(usage, "%s [OPTION...] %s", is_default_command ? "[COMMAND]" : command->name,
                  command->operand);
    poptSetOtherOptionHelp(popt, usage);
    poptPrintHelp(popt, stdout, 0);
    poptFreeContext(popt);
    STRING_FORMAT(prefix, "%s%s", command->name, is_default_command ? "" : " ");
    print_command_list(commands, prefix);
}

const char *arguments_get_option_name(enum option option)
{
    return OPTION_SPECS[option].name;
}

bool arguments_get_number(const struct arguments *arguments, enum option option, uint32_t min_value,
                          uint32_t max_value, uint32_t *value, struct error *error)
{
    char name[32];

    STRING_FORMAT(name, "--%s", OPTION_SPECS[option].name);
    return option_parse_number(name, arguments->values[option], min_value, max_value, value, error);
}

void arguments_append_config(const struct arguments *arguments, char *config_text,
                             size_t config_text_size)
{
    for (enum option option = OPTION_SERVER; option < OPTION_COUNT; option++) {
        const struct option_spec *spec = &OPTION_SPECS[option];

        if (spec->config_prefix && arguments_has_option(arguments, option)) {
            string_append(config_text, config_text_size, " %s%.40s", spec->config_prefix,
                          spec->value_name ? arguments->values[option] : "");
        }
    }
}
