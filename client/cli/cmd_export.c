#include "client/cli/cmd_export.h"

#include "client/cli/file_output.h"
#include "client/cli/replay_loader.h"
#include "client/cli/run_output.h"
#include "client/io/export/export.h"
#include "common/base/string.h"
#include "common/platform/files.h"
#include "common/platform/utf8.h"

[[nodiscard]] static bool validate_output_options(const struct arguments *arguments,
                                                  struct error *error)
{
    if (!arguments_has_option(arguments, OPTION_OUTPUT)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "export needs a file to write, as in -o run.gif");
    }
    const struct export_format *format =
        export_find_format(arguments->values[OPTION_OUTPUT], error);
    if (!format) {
        return false;
    }
    if (!format->has_video && (arguments_has_option(arguments, OPTION_XRAY) ||
                               arguments_has_option(arguments, OPTION_SCALE))) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "--scale and --xray apply to images, and a %s has none", format->extension);
    }
    return true;
}

static void print_export_result(const struct arguments *arguments, struct frame_range range)
{
    const struct export_format *format =
        export_find_format(arguments->values[OPTION_OUTPUT], &(struct error){});
    char path[PATH_SIZE];

    STRING_COPY(path, arguments->values[OPTION_OUTPUT]);
    utf8_sanitize(path);
    if (arguments_has_option(arguments, OPTION_JSON)) {
        print_json_and_release(json_pack("{ss sI sI}", "file", path, "from",
                                         (json_int_t)range.first_frame, "to",
                                         (json_int_t)range.last_frame));
    } else if (format->is_single_level) {
        printf("Wrote the turns of one level to %s\n", path);
    } else if (range.first_frame == range.last_frame) {
        printf("Wrote frame %u to %s\n", range.first_frame, path);
    } else {
        printf("Wrote frames %u to %u (%s) to %s\n", range.first_frame, range.last_frame,
               format_duration(range.last_frame - range.first_frame + 1).text, path);
    }
}

int cmd_export(struct cli_context *context)
{
    const struct arguments *arguments = &context->arguments;
    struct frame_range range;

    if (!validate_output_options(arguments, &context->error)) {
        return EXIT_USAGE;
    }
    int status = replay_loader_load_operand(context);
    if (status != EXIT_SUCCESS) {
        return status;
    }
    status = file_output_write(context, arguments_has_option(arguments, OPTION_LEVEL), &range);
    if (status == EXIT_SUCCESS) {
        print_export_result(arguments, range);
    }
    return status;
}
