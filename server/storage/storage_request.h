/* What storage executes within a batch, apart from checkpoints. */
#ifndef PAKU_SERVER_STORAGE_STORAGE_REQUEST_H
#define PAKU_SERVER_STORAGE_STORAGE_REQUEST_H

#include "proto/api/player_name.h"
#include "proto/match/room_settings.h"
#include "proto/message/message.h"
#include "server/runtime/worker_list.h"
#include "server/storage/action_call.h"
#include "server/storage/checkpoint.h"
#include "server/storage/tournament_requests.h"

enum storage_request_type {
    REQUEST_AUTHENTICATE,         /* registers name if it is free, and otherwise checks the token */
    REQUEST_CREATE_CODE,          /* stores code for name, without registering a free name */
    REQUEST_CREATE_RECOVERY_CODE, /* stores a code that does not expire, for a registered name */
    REQUEST_REDEEM_CODE,          /* adds the token to the name that code belongs to */
    REQUEST_FIND_RUN,             /* reads the metadata of the run or live game with run.id */
    REQUEST_ADOPT_GAME,           /* the same, and makes the requester the owner of an orphan */
    REQUEST_STORE_MATCH,          /* stores match_write; its result is always RESULT_OK */
    REQUEST_SYNC_TOURNAMENTS,     /* executes tournament_sync */
    /* A worker cannot make the others. */
    REQUEST_AUTHENTICATE_CALLER, /* the stages of action_call, which also has their outcome */
    REQUEST_EXECUTE_ACTION,
    REQUEST_COMMIT_WORKER_BATCH, /* these two use worker_request */
    REQUEST_MARK_WORKER_DOWN,
};

struct worker_request {
    struct worker_entry worker; /* storage sets all but its id */
    struct byte_span batch;     /* as in worker_batch.h */

    /* Set by storage for a batch: */
    enum batch_status {
        BATCH_COMMITTED,    /* now or earlier */
        BATCH_OUT_OF_ORDER, /* an earlier one is missing */
        BATCH_MALFORMED,    /* or it violates a constraint of the database */
    } status;
    struct buffer outcome; /* for worker_batch_read_outcome() */
};

/* Store a match when it starts, whenever it gains a game id, and with its result, which must not be
 * queued before the results of its games. A game id must not be queued after the game's first
 * checkpoint has been flushed. Writes may be repeated and reordered: only the first result counts.
 */
struct match_write {
    struct match match;
    char room_code[ROOM_CODE_SIZE]; /* of a tournament's room; otherwise empty */
    /* With which each seat's name was authenticated; zero for a server bot. */
    struct digest token_digests[MAX_MATCH_PLAYERS];
    /* Set by storage: the match as storage_read_match() returns it, with its rating changes. */
    struct match stored_match;
};

enum storage_result {
    RESULT_OK,
    RESULT_DENIED,
    RESULT_BANNED, /* these four come with a denial */
    RESULT_RESERVED_NAME,
    RESULT_ROOM_CLOSED,
    RESULT_GAME_REFUSED,
    RESULT_NAME_LIMIT,
    RESULT_UNKNOWN_NAME,
    /* For a live game in a cluster: */
    RESULT_WRONG_TOKEN,
    RESULT_GAME_HOSTED,   /* its owner is not down */
    RESULT_GAME_ORPHANED, /* it can be adopted */
    RESULT_GAME_ADOPTED,
};

struct storage_request {
    enum storage_request_type type;
    int64_t unix_seconds;
    struct player_name name; /* on success, storage sets its text to the current name */
    bool can_add_name;
    struct digest token_digest;
    struct request_source source;
    char room_code[ROOM_CODE_SIZE]; /* for REQUEST_AUTHENTICATE: the player's room, or empty */
    struct digest code_digest;
    struct game_metadata run;
    /* Stored in the same transaction as a successful authentication, so that every game that
     * starts can be restored. May be null. */
    struct checkpoint *first_checkpoint;
    struct match_write *match_write;         /* for REQUEST_STORE_MATCH; not owned */
    struct action_call *action_call;         /* not owned */
    struct tournament_sync *tournament_sync; /* not owned */
    struct worker_request *worker_request;   /* not owned */
    /* For REQUEST_ADOPT_GAME; not owned. It has the claimed revision, and storage fills it. */
    struct interrupted_game *adopted_game;
    struct attempt_request attempt; /* with first_checkpoint */

    /* Set by storage: */
    enum storage_result result;
    struct error denial; /* the message for the player */
    bool has_added_name;
    int32_t ratings[MATCH_MODE_COUNT]; /* after a successful REQUEST_AUTHENTICATE */

    STAILQ_ENTRY(storage_request) list_entry;
};

#endif
