/* Writes a run, or a range of its frames, in the format that a file name's extension selects. */
#ifndef PAKU_CLIENT_IO_EXPORT_EXPORT_H
#define PAKU_CLIENT_IO_EXPORT_EXPORT_H

#include "client/io/export/export_source.h"
#include "common/platform/path.h"

struct export_format {
    const char *extension;
    /* The format that can hold a run for which `write` fails with ERROR_UNSUPPORTED, or null. */
    const char *fallback_extension;
    bool has_video, is_still_image;
    bool is_single_level; /* holds only the first level of the range */
    bool (*write)(const struct export_source *source, FILE *output, struct error *error);
};

struct export_result {
    char path[PATH_SIZE]; /* of the file that was written */
    /* For the user, without a trailing period. Empty unless the fallback format was written. */
    char fallback_notice[sizeof((struct error){}.message)];
};

/* The .paku format. */
const struct export_format *export_get_default_format(void);

/* Returns null if path has no known extension. The error then lists the extensions. */
[[nodiscard]] const struct export_format *export_find_format(const char *path, struct error *error);

/* If `format` cannot hold the run and has a fallback format, writes that instead, to `path` with
 * its extension replaced. The user did not name that file, so it is never overwritten. On failure,
 * any existing file is unchanged. */
[[nodiscard]] bool export_write_file(const struct export_source *source,
                                     const struct export_format *format, const char *path,
                                     struct export_result *result, struct error *error);

#endif
