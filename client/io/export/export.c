#include "client/io/export/export.h"

#include "client/io/export/gif.h"
#include "client/io/export/mp4.h"
#include "client/io/export/pattern.h"
#include "client/io/export/png.h"
#include "client/io/export/replay.h"
#include "client/io/export/route.h"
#include "client/io/export/wav.h"
#include "common/base/string.h"
#include "common/platform/atomic_file.h"
#include "common/platform/files.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

static const struct export_format FORMATS[] = {
    {.extension = ".paku", .write = export_write_replay},
    {.extension = ".route", .write = export_write_route},
    {.extension = ".png", .write = export_write_png, .has_video = true, .is_still_image = true},
    {.extension = ".gif", .write = export_write_gif, .has_video = true},
    {.extension = ".wav", .write = export_write_wav},
    {.extension = ".mp4", .write = export_write_mp4, .has_video = true},
    {.extension = ".pattern",
     .write = export_write_pattern,
     .fallback_extension = ".route",
     .is_single_level = true},
};

const struct export_format *export_get_default_format(void)
{
    return &FORMATS[0];
}

const struct export_format *export_find_format(const char *path, struct error *error)
{
    const char *extension = strrchr(path, '.');

    for (size_t i = 0; extension && i < COUNT_OF(FORMATS); i++) {
        if (strcasecmp(extension, FORMATS[i].extension) == 0) {
            return &FORMATS[i];
        }
    }
    error_set(error, ERROR_INVALID_ARGUMENT, "%.200s must end in one of", path);
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        STRING_APPEND(error->message, " %s", FORMATS[i].extension);
    }
    return nullptr;
}

[[nodiscard]] static bool write_file(const struct export_source *source,
                                     const struct export_format *format, const char *path,
                                     struct error *error)
{
    struct atomic_file file;

    if (!atomic_file_open(&file, path, error)) {
        return false;
    }
    const bool is_written = format->write(source, file.stream, error);
    return atomic_file_close(&file, is_written, error);
}

/* On entry, *error is the reason why `format` cannot be written to `path`. */
[[nodiscard]] static bool write_fallback_file(const struct export_source *source,
                                              const struct export_format *format, const char *path,
                                              struct export_result *result, struct error *error)
{
    const struct error reason = *error;

    STRING_FORMAT(result->path, "%.*s%s", (int)(strlen(path) - strlen(format->extension)), path,
                  format->fallback_extension);
    if (access(result->path, F_OK) == 0) {
        return FAIL(
            error, ERROR_ALREADY_EXISTS,
            "cannot write a %s: %.200s; %.100s exists, so export to that name to replace it",
            format->extension, reason.message, result->path);
    }
    STRING_FORMAT(result->fallback_notice, "Wrote a %s instead of a %s: %.300s",
                  format->fallback_extension, format->extension, reason.message);
    return write_file(source, export_find_format(result->path, error), result->path, error);
}

bool export_write_file(const struct export_source *source, const struct export_format *format,
                       const char *path, struct export_result *result, struct error *error)
{
    *result = (struct export_result){};
    STRING_COPY(result->path, path);
    if (write_file(source, format, path, error)) {
        return true;
    }
    return error->code == ERROR_UNSUPPORTED && format->fallback_extension &&
           write_fallback_file(source, format, path, result, error);
}
