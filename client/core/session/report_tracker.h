/* Tracks which input reports the server has acknowledged, measures their round trips, and decides
 * when the next one is due. A zero-initialized tracker has sent none. */
#ifndef PAKU_CLIENT_CORE_SESSION_REPORT_TRACKER_H
#define PAKU_CLIENT_CORE_SESSION_REPORT_TRACKER_H

#include "proto/message/message.h"

enum { MAX_PENDING_REPORTS = 16 };

struct report_tracker {
    struct pending_report {
        uint32_t frame_count; /* after the report */
        int64_t sent_at_ns;
    } pending[MAX_PENDING_REPORTS]; /* the oldest first */
    unsigned pending_count;
    int64_t last_sent_ns;
    int64_t round_trip_ns;        /* of the latest acknowledged report */
    int64_t backoff_deadline_ns;  /* not 0 if the latest acknowledged report was late or slow */
    uint32_t on_time_frame_count; /* the server has confirmed the pace up to this frame */
};

/* Discards the reports of the previous connection. */
void report_tracker_reset(struct report_tracker *tracker);
/* The game's clock has started at frame_count. */
void report_tracker_on_clock_start(struct report_tracker *tracker, uint32_t frame_count);

void report_tracker_on_sent(struct report_tracker *tracker, uint32_t frame_count, int64_t now_ns);
/* Returns true if progress acknowledges a pending report, and so has updated round_trip_ns. */
bool report_tracker_on_progress(struct report_tracker *tracker,
                                const struct game_progress *progress, int64_t now_ns);

/* Returns the round trip to state in a report. An unacknowledged report gives a lower bound. */
uint32_t report_tracker_get_round_trip_ms(const struct report_tracker *tracker, int64_t now_ns);
/* Returns true if a report has been unacknowledged for longer than any excusable round trip. */
bool report_tracker_is_stalled(const struct report_tracker *tracker, int64_t now_ns);
/* A steady stream of late reports looks like slow play. So this returns false while the network is
 * too slow, and the frames accumulate as they do in an outage. */
bool report_tracker_can_send(const struct report_tracker *tracker, int64_t now_ns);

#endif
