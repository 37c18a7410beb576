/* Downloads the replay of a game that has ended, when the protocol has not given the client the
 * complete result: a spectator missed the end, or a two-player result lacks one score. Performs no
 * I/O. A zero-initialized struct is idle. */
#ifndef PAKU_CLIENT_CORE_PLAYBACK_RESULT_DOWNLOAD_H
#define PAKU_CLIENT_CORE_PLAYBACK_RESULT_DOWNLOAD_H

#include "common/machine/builtin/builtin.h"
#include "proto/format/replay.h"

/* Formats a run id as the path of its replay, in the short form if the built-in machine can
 * simulate it. A server that does not support the parameter sends the whole file. */
#define REPLAY_PATH_FORMAT "/api/runs/%s.paku?machine=" BUILTIN_DRIVER_VERSION

struct result_download {
    enum {
        RESULT_DOWNLOAD_IDLE,
        RESULT_DOWNLOAD_REQUESTED,
        RESULT_DOWNLOAD_IN_FLIGHT,
        RESULT_DOWNLOAD_FINISHED, /* successfully, or after its last attempt */
    } state;
    char run_id[ID_SIZE];
    char path[64];
    unsigned slot_index;
    unsigned attempt_count;
    int64_t retry_at_ns;
};

/* Requests the download unless it has been requested before. Returns true until it has finished. */
bool result_download_request(struct result_download *download, const char *run_id);

/* Returns the path to GET in an idle slot, or null. */
const char *result_download_get_next_path(struct result_download *download, unsigned slot_index,
                                          int64_t now_ns);

bool result_download_uses_slot(const struct result_download *download, unsigned slot_index);

/* Handles the response, whose body is empty after a failure. On success, fills the empty replay. */
[[nodiscard]] bool result_download_handle_response(struct result_download *download,
                                                   struct byte_span body, int64_t now_ns,
                                                   struct replay *replay);

#endif
