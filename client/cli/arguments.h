/* Parses the command line of `paku` into a command, its options and its operand. */
#ifndef PAKU_CLIENT_CLI_ARGUMENTS_H
#define PAKU_CLIENT_CLI_ARGUMENTS_H

#include "common/base/error.h"
#include "common/platform/option_parser.h"

/* In the order of the help text. */
enum option {
    OPTION_SERVER,
    OPTION_NAME,
    OPTION_ROM,
    OPTION_RULESET,
    OPTION_LEVEL,
    OPTION_LIVES,
    OPTION_BONUS,
    OPTION_HARD,
    OPTION_PLAYERS,
    OPTION_GHOST_NAMES,
    OPTION_RACK_TEST,
    OPTION_SKIP_256,
    OPTION_MODE,
    OPTION_CODE,
    OPTION_SECONDS,
    OPTION_LEVELS,
    OPTION_START_WITH,
    OPTION_ADD_BOTS,
    OPTION_LISTED,
    OPTION_SPECTATE,
    OPTION_TOURNAMENT,
    OPTION_ENTRY_CODE,
    OPTION_TITLE,
    OPTION_START,
    OPTION_END,
    OPTION_OVERTIME,
    OPTION_ATTEMPTS,
    OPTION_PAUSES,
    OPTION_ENTRY,
    OPTION_ALLOW_BOTS,
    OPTION_PUBLIC,
    OPTION_BRACKET,
    OPTION_BEST_OF,
    OPTION_ALL,
    OPTION_ROUTE,
    OPTION_PATTERN,
    OPTION_LESSON,
    OPTION_BOT,
    OPTION_STRENGTH,
    OPTION_SEED,
    OPTION_EXEC,
    OPTION_STARTUP_TIMEOUT,
    OPTION_ALL_POINTS,
    OPTION_PERFECT,
    OPTION_PLAYABLE,
    OPTION_WIDTH,
    OPTION_TRIES,
    OPTION_THIN,
    OPTION_RACE,
    OPTION_FOLLOW,
    OPTION_WALL,
    OPTION_XRAY,
    OPTION_SAME_SERVER,
    OPTION_RECOVERY,
    OPTION_AT,
    OPTION_PERIOD,
    OPTION_SINCE,
    OPTION_UNTIL,
    OPTION_BOTS,
    OPTION_FASTEST,
    OPTION_AROUND,
    OPTION_ME,
    OPTION_PLAYER,
    OPTION_PAGE,
    OPTION_LIMIT,
    OPTION_CSV,
    OPTION_OUTPUT,
    OPTION_FROM,
    OPTION_TO,
    OPTION_SCALE,
    OPTION_HEADLESS,
    OPTION_FRAMES,
    OPTION_TRACE,
    OPTION_JSON,
    OPTION_VERSION,
    OPTION_HELP,
    OPTION_COUNT,
};

typedef unsigned _BitInt(128) option_mask_t;
static_assert(OPTION_COUNT <= 128);

/* An option's bit in an option mask, as in OPTION_BIT(JSON). */
#define OPTION_BIT(name) ((option_mask_t)1 << OPTION_##name)

enum { MAX_EXTRA_OPERANDS = 2 };

struct cli_context;

struct command {
    const char *name; /* empty for the default command; two words for a subcommand */
    /* As in the help text: a word for each operand, in brackets if it is optional. With a `|`, it
     * is one operand. */
    const char *operand;
    const char *help;
    option_mask_t option_mask; /* in addition to --server and --help, which every command accepts */
    /* Returns an exit status, and sets context->error unless that is EXIT_SUCCESS. */
    int (*run)(struct cli_context *context);
};

struct arguments {
    const struct command *command;
    char *operand;                            /* null if there is none */
    char *extra_operands[MAX_EXTRA_OPERANDS]; /* after the first; null if absent */
    char *values[OPTION_COUNT];               /* null for a flag, and for an absent option */
    int flags[OPTION_COUNT];
    char **rom_paths; /* null-terminated, or null without --rom */
};

/* `commands` starts with the default command, and ends with a null name. Subcommands directly
 * follow their command. Call arguments_free() afterward, also on failure. */
[[nodiscard]] bool arguments_parse(struct arguments *arguments, const struct command *commands,
                                   int argc, const char **argv, struct error *error);
void arguments_free(struct arguments *arguments);

/* Prints the usage and options of `command`. Also lists its subcommands, or for the default
 * command, all other commands. */
void arguments_print_help(const struct command *commands, const struct command *command);

static inline bool arguments_has_option(const struct arguments *arguments, enum option option)
{
    return arguments->values[option] || arguments->flags[option] ||
           (option == OPTION_ROM && arguments->rom_paths);
}

/* Returns the name without its dashes. */
const char *arguments_get_option_name(enum option option);

/* Leaves *value unchanged if the option is absent. */
[[nodiscard]] bool arguments_get_number(const struct arguments *arguments, enum option option,
                                        uint32_t min_value, uint32_t max_value, uint32_t *value,
                                        struct error *error);

/* Appends a key=value assignment to config_text for each option that selects a ruleset or setting.
 */
void arguments_append_config(const struct arguments *arguments, char *config_text,
                             size_t config_text_size);

#endif
