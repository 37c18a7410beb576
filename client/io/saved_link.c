#include "client/io/saved_link.h"

#include "common/base/string.h"
#include "common/platform/files.h"
#include "common/platform/utf8.h"
#include "common/platform/xdg.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void saved_link_write(const char *file_name, const char *link)
{
    const struct byte_span contents = {(const uint8_t *)link, strlen(link)};
    char path[PATH_SIZE];
    struct error error;

    if (!xdg_get_data_path(file_name, path, &error) || !file_write_secret(path, contents, &error)) {
        error_print("paku", error);
    }
}

void saved_link_delete(const char *file_name)
{
    char path[PATH_SIZE];

    if (xdg_get_data_path(file_name, path, &(struct error){})) {
        unlink(path);
    }
}

bool saved_link_read(const char *file_name, int max_age_seconds, char link[MAX_LINK_SIZE])
{
    struct buffer contents = {};
    char path[PATH_SIZE];
    struct stat file_status;
    struct error error;
    const bool is_read = xdg_get_data_path(file_name, path, &error) &&
                         stat(path, &file_status) == 0 &&
                         time(nullptr) - file_status.st_mtime < max_age_seconds &&
                         file_read(path, MAX_LINK_SIZE - 1, &contents, &error) && contents.size > 0;

    if (is_read) {
        string_format(link, MAX_LINK_SIZE, "%.*s", (int)contents.size, (const char *)contents.data);
    }
    buffer_free(&contents);
    return is_read;
}
