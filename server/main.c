/* The entry point of pakud: parses the command line, then runs the server or a command. */
#include "common/base/error.h"
#include "common/base/string.h"
#include "common/machine/builtin/builtin.h"
#include "common/platform/option_parser.h"
#include "common/platform/rom_loader.h"
#include "common/platform/utf8.h"
#include "common/platform/xdg.h"
#include "server/admin/admin_commands.h"
#include "server/config.h"
#include "server/server.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

struct command_line {
    char **values[CONFIG_OPTION_COUNT]; /* each is null, or a null-terminated list */
    int switches[CONFIG_OPTION_COUNT];
    char *config_path;
    int show_version, show_help;
    struct admin_options admin;
};

[[nodiscard]] static bool apply_options(const struct command_line *options,
                                        struct server_config *config, struct error *error)
{
    char option_name[32];

    for (size_t index = 0; index < CONFIG_OPTION_COUNT; index++) {
        char *switch_values[] = {"on", nullptr};
        for (char **value = options->switches[index] ? switch_values : options->values[index];
             value && *value; value++) {
            if (!server_config_set_option(config, CONFIG_OPTIONS[index].name, *value, error)) {
                STRING_FORMAT(option_name, "--%s", CONFIG_OPTIONS[index].name);
                error_add_context(error, option_name);
                return false;
            }
        }
    }
    return true;
}

/* Must be called before any thread starts. The database records the process's time zone. */
[[nodiscard]] static bool apply_time_zone(const char *time_zone, struct error *error)
{
    if (time_zone[0] && setenv("TZ", time_zone, true) != 0) {
        return FAIL(error, ERROR_UNAVAILABLE, "cannot set TZ to %s: %s", time_zone,
                    strerror(errno));
    }
    tzset();
    return true;
}

[[nodiscard]] static bool resolve_database_path(struct server_config *config, struct error *error)
{
    if (config->database_path[0]) {
        return true;
    }
    return xdg_get_data_path("pakud.db", config->database_path, error);
}

[[nodiscard]] static bool load_rom_sets(struct builtin_driver *driver, struct server_config *config,
                                        struct error *error)
{
    struct error warning = {};
    const bool ok = rom_loader_load_sets(driver, config->rom_paths, &warning, error);

    if (warning.message[0]) {
        error_print("pakud", warning);
    }
    return ok;
}

static int run_server(struct server_config *config, struct builtin_driver *driver,
                      struct error *error)
{
    const bool has_database = !config->is_edge && !config->is_worker;

    if (!server_config_validate(config, error) ||
        (has_database && !resolve_database_path(config, error)) ||
        (!config->is_edge && !load_rom_sets(driver, config, error))) {
        return EXIT_FAILURE;
    }
    return server_run(config, driver, error) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_admin_command(const char *const *arguments, const struct admin_options *options,
                             struct server_config *config, struct builtin_driver *driver,
                             struct error *error)
{
    if (!resolve_database_path(config, error)) {
        return EXIT_FAILURE;
    }
    if (strcmp(arguments[0], "check") == 0 && !load_rom_sets(driver, config, error)) {
        return EXIT_FAILURE;
    }
    return admin_run_command(arguments, options, config->database_path, &driver->base, error);
}

/* arguments is null if the command line has only options. Returns the exit status. */
static int run_command(const char *const *arguments, const struct admin_options *options,
                       struct server_config *config, struct error *error)
{
    struct builtin_driver *driver = builtin_driver_new();
    const int status = arguments ? run_admin_command(arguments, options, config, driver, error)
                                 : run_server(config, driver, error);

    builtin_driver_free(driver);
    return status;
}

static int parse_and_run(poptContext context, const struct command_line *options,
                         struct server_config *config, struct error *error)
{
    if (!option_parser_read_all(context, error)) {
        return EXIT_USAGE;
    }
    if (options->show_help) {
        poptSetOtherOptionHelp(context, "[COMMAND] [OPTION...]");
        poptPrintHelp(context, stdout, 0);
        admin_print_help();
        return EXIT_SUCCESS;
    }
    if (options->show_version) {
        puts("pakud " PAKU_VERSION);
        return EXIT_SUCCESS;
    }
    if (options->config_path && !server_config_read_file(config, options->config_path, error)) {
        return EXIT_FAILURE;
    }
    if (!apply_options(options, config, error)) {
        return EXIT_USAGE;
    }
    if (!apply_time_zone(config->time_zone, error)) {
        return EXIT_FAILURE;
    }
    const char *const *arguments = poptGetArgs(context);
    const bool is_admin_command = arguments && strcmp(arguments[0], "admin") == 0 && arguments[1];
    if (!admin_options_validate(&options->admin, is_admin_command ? arguments[1] : "", error)) {
        return EXIT_USAGE;
    }
    return run_command(arguments, &options->admin, config, error);
}

int main(int argc, char **argv)
{
    enum { FIXED_OPTION_COUNT = 3 };
    struct command_line options = {};
    struct poptOption table[FIXED_OPTION_COUNT + CONFIG_OPTION_COUNT + 2] = {
        {"help", 'h', POPT_ARG_NONE, &options.show_help, 0, "print this help", nullptr},
        {"version", 0, POPT_ARG_NONE, &options.show_version, 0, "print the version", nullptr},
        {"config", 0, POPT_ARG_STRING, &options.config_path, 0,
         "read this settings file; options override it", "FILE"}};
    struct server_config config;
    struct error error;

    for (size_t index = 0; index < CONFIG_OPTION_COUNT; index++) {
        const struct config_option *option = &CONFIG_OPTIONS[index];
        table[FIXED_OPTION_COUNT + index] = (struct poptOption){
            option->name,
            0,
            option->argument_name ? POPT_ARG_ARGV : POPT_ARG_NONE,
            option->argument_name ? (void *)&options.values[index] : &options.switches[index],
            0,
            option->help,
            option->argument_name};
    }
    admin_options_init(&options.admin);
    table[FIXED_OPTION_COUNT + CONFIG_OPTION_COUNT] =
        (struct poptOption){.argInfo = POPT_ARG_INCLUDE_TABLE,
                            .arg = options.admin.table,
                            .descrip = "Options of admin commands:"};
    server_config_init(&config);
    poptContext context = poptGetContext("pakud", argc, (const char **)argv, table, 0);
    const int status = parse_and_run(context, &options, &config, &error);

    if (status != EXIT_SUCCESS) {
        error_print("pakud", error);
    }
    poptFreeContext(context);
    server_config_free(&config);
    free(options.config_path);
    admin_options_free(&options.admin);
    for (size_t index = 0; index < CONFIG_OPTION_COUNT; index++) {
        option_list_free(options.values[index]);
    }
    return status;
}
