#include "client/cli/file_output.h"

#include "client/cli/interrupt.h"
#include "client/cli/progress_output.h"
#include "client/io/export/export.h"
#include "common/base/memory.h"
#include "common/base/string.h"

static bool on_progress(uint32_t completed_count, uint32_t total_count)
{
    char label[64];

    STRING_FORMAT(label, "frame %u of %u", completed_count, total_count);
    progress_draw(label, completed_count, total_count);
    return !interrupt_is_requested();
}

[[nodiscard]] static bool select_level_frames(const struct arguments *arguments,
                                              struct export_source *source, struct error *error)
{
    const struct timeline *timeline = source->timeline;
    uint32_t level = 0;

    if (!arguments_get_number(arguments, OPTION_LEVEL, 1, LAST_LEVEL, &level, error)) {
        return false;
    }
    if (!game_history_find_level(&timeline->history, level, &source->first_frame,
                                 &source->last_frame)) {
        return FAIL(error, ERROR_NOT_FOUND, "the run has no level %u; it ended on level %u", level,
                    timeline->metadata.level);
    }
    return true;
}

[[nodiscard]] static bool select_frames(const struct arguments *arguments, bool is_level_selected,
                                        const struct export_format *format,
                                        struct export_source *source, struct error *error)
{
    const uint32_t frame_count = source->timeline->last_frame;

    source->first_frame = (uint32_t)max_i64(source->timeline->replay.start_frame, 1);
    source->last_frame = frame_count;
    if (is_level_selected && !select_level_frames(arguments, source, error)) {
        return false;
    }
    if (!arguments_get_number(arguments, OPTION_FROM, 1, frame_count, &source->first_frame,
                              error)) {
        return false;
    }
    if (!arguments_get_number(arguments, OPTION_TO, 1, frame_count, &source->last_frame, error)) {
        return false;
    }
    const bool is_start_explicit =
        is_level_selected || arguments_has_option(arguments, OPTION_FROM);
    if (format->is_still_image) {
        source->first_frame = is_start_explicit ? source->first_frame : source->last_frame;
        source->last_frame = source->first_frame;
    } else if (source->first_frame > source->last_frame) {
        if (is_start_explicit) {
            return FAIL(error, ERROR_INVALID_ARGUMENT,
                        "the first frame, %u, comes after the last, %u", source->first_frame,
                        source->last_frame);
        }
        source->first_frame = 1; /* --to precedes the replay's start_frame */
    }
    return true;
}

static const struct export_format *select_format(const char *path)
{
    struct error error;
    const struct export_format *format = export_find_format(path, &error);

    return format ? format : export_get_default_format();
}

[[nodiscard]] static int write_source(struct arguments *arguments, bool is_level_selected,
                                      struct export_source *source, struct error *error)
{
    char **output_path = &arguments->values[OPTION_OUTPUT];
    const struct export_format *format = select_format(*output_path);
    struct export_result result;

    if (!select_frames(arguments, is_level_selected, format, source, error)) {
        return EXIT_USAGE;
    }
    if (!arguments_get_number(arguments, OPTION_SCALE, 1, MAX_EXPORT_SCALE, &source->scale,
                              error)) {
        return EXIT_USAGE;
    }
    interrupt_install_handlers();
    const bool is_written = export_write_file(source, format, *output_path, &result, error);
    progress_clear();
    if (is_written && result.fallback_notice[0]) {
        fprintf(stderr, "%s.\n", result.fallback_notice);
        free(*output_path);
        *output_path = xstrdup(result.path);
    }
    return exit_status_from_bool(is_written);
}

int file_output_write(struct cli_context *context, bool is_level_selected,
                      struct frame_range *range)
{
    struct export_source source = {
        .driver = context->builtin_driver,
        .timeline = timeline_from_replay(&context->replay, &context->error),
        .scale = DEFAULT_EXPORT_SCALE,
        .show_ai_overlay = arguments_has_option(&context->arguments, OPTION_XRAY),
        .on_progress = on_progress};

    if (!source.timeline) {
        return EXIT_FAILURE;
    }
    const int status =
        write_source(&context->arguments, is_level_selected, &source, &context->error);
    if (range) {
        *range = (struct frame_range){source.first_frame, source.last_frame};
    }
    timeline_free(source.timeline);
    return status;
}
