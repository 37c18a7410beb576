/* Describes what a native client should play, watch, replay or request. Every pointer is borrowed,
 * and must outlive the client. */
#ifndef PAKU_CLIENT_IO_LAUNCH_OPTIONS_H
#define PAKU_CLIENT_IO_LAUNCH_OPTIONS_H

#include "client/core/room/room_request.h"
#include "client/core/session/input_source.h"
#include "client/core/timeline/timeline.h"
#include "client/core/training/training_request.h"
#include "client/io/unsaved_practice.h"
#include "common/platform/url.h"
#include "proto/format/replay.h"
#include "proto/message/message.h"

#include <stdio.h>

enum launch_mode {
    LAUNCH_NONE,
    LAUNCH_PLAY,
    LAUNCH_WATCH,
    LAUNCH_MULTIVIEW, /* for the window only, which opens a LAUNCH_WATCH client for each game */
    LAUNCH_REPLAY,
    LAUNCH_PRACTICE,    /* uses the config and name in `play` */
    LAUNCH_CREATE_CODE, /* requests a code for the name in `play` */
    LAUNCH_REDEEM_CODE, /* requests the name for the code in `target` */
    /* These two are for a native_room_client. */
    LAUNCH_ROOM,  /* carries out `room` with the name in `play`, which may be empty */
    LAUNCH_MATCH, /* plays back the match whose id is `target` */
};

struct launch_options {
    enum launch_mode mode;
    struct server_url server;
    bool is_headless;
    bool should_print_trace;
    bool show_ai_overlay;
    struct timeline *opponent; /* the run to race; may be null */
    uint32_t max_frame_count;  /* to watch or replay; 0 for no limit */

    struct play_request play;          /* without a token */
    bool is_rejoin_only;               /* start no new game if the interrupted one has ended */
    bool trust_new_address;            /* a known server may have moved to this address */
    char password[PASSWORD_SIZE];      /* typed for this launch, and stored once accepted */
    bool is_recovery_code;             /* for LAUNCH_CREATE_CODE: the code never expires */
    struct input_source *input_source; /* null for a human player */

    char target[NAME_SIZE]; /* the name or game id to watch; empty for TV mode */
    bool should_follow;     /* also watch that player's later games */
    struct replay *replay;  /* native_client_open() takes ownership of its contents */
    uint32_t first_frame;   /* of the replay; 0 for the file's start_frame */

    struct training_request training; /* for LAUNCH_PRACTICE; zero for free practice */

    struct room_request room;
    FILE *invitation_output; /* receives the room's code and link; may be null */

    struct unsaved_practice *unsaved_practice; /* receives replays that fail to save; may be null */
};

#endif
