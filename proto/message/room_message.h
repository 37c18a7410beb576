/* The messages of rooms and matches. They follow HELLO on the same connection as those of
 * message.h, and a client receives them only after ROOM_JOIN or ROOM_WATCH. docs/protocol.md
 * specifies them. */
#ifndef PAKU_PROTO_MESSAGE_ROOM_MESSAGE_H
#define PAKU_PROTO_MESSAGE_ROOM_MESSAGE_H

#include "common/frame/machine_input.h"
#include "proto/match/room_settings.h"
#include "proto/message/message.h"

enum {
    CHAT_TEXT_SIZE = 501, /* including the terminator */
    MAX_ROOM_BOT_STRENGTH = 4,
    RACE_REPORT_FRAMES = 6, /* between a racer's reports */
};

constexpr int64_t MATCH_COUNTDOWN_NS = 3 * NANOSECONDS_PER_SECOND;

enum room_message_type {
    MESSAGE_ROOM_JOIN = 32,
    MESSAGE_ROOM_WATCH,
    MESSAGE_ROOM_LEAVE,
    MESSAGE_ROOM_READY,
    MESSAGE_ROOM_CHAT,
    MESSAGE_ROOM_CONFIGURE, /* this and the next three are the host's */
    MESSAGE_ROOM_START,
    MESSAGE_ROOM_ADD_BOT,
    MESSAGE_ROOM_REMOVE_SEAT,
    MESSAGE_RACE_REPORT,
    MESSAGE_VERSUS_INPUT,
    MESSAGE_CLOCK_REQUEST,

    /* The same for everyone in a room: */
    MESSAGE_ROOM_STATE = 96,
    MESSAGE_CHAT_LINE,
    MESSAGE_MATCH_STATE,
    MESSAGE_MATCH_INPUTS,
    /* For one client: */
    MESSAGE_ROOM_ENTERED,
    MESSAGE_ROOM_EXITED,
    MESSAGE_CLOCK,
};

enum join_intent {
    JOIN_EXISTING,
    JOIN_CREATE,      /* with code, or with a random one if it is empty */
    JOIN_OR_RECREATE, /* for a returning player, whose room a restart may have lost */
    JOIN_QUICK_MATCH, /* only settings.rules.mode is used */
};

struct join_request {
    enum join_intent intent;
    struct credentials credentials; /* the subject is the player's name */
    bool is_bot;
    char code[NAME_SIZE];          /* as typed */
    struct room_settings settings; /* of a new room */
};

enum room_stage {
    ROOM_WAITING,   /* for ready flags; the previous match, if any, has its result */
    ROOM_STARTING,  /* for the server to have capacity */
    ROOM_PLAYING,   /* from the start of the countdown */
    ROOM_FINISHING, /* for the result to be stored */
};

enum room_type {
    ROOM_HOSTED,
    /* These have no host, and fixed rules. */
    ROOM_QUICK_MATCH, /* a player who is alone and ready is waiting for an opponent */
    ROOM_RESERVED,    /* for players whom the server has chosen */
};

enum seat_status { SEAT_CONNECTED, SEAT_DISCONNECTED, SEAT_SERVER_BOT };

struct seat_state {
    uint32_t seat_id; /* from 1, and never reused within a room */
    char name[NAME_SIZE];
    enum seat_status status;
    bool is_bot, is_ready;
    uint32_t win_count;
    uint32_t player_number; /* 1 + its index in the latest match; 0 if it is not in that match */
    int32_t rating;         /* in the room's mode; 0 for a bot */
};

struct room_state {
    char code[ROOM_CODE_SIZE];
    enum room_type type;
    enum room_stage stage;
    struct room_settings settings;
    bool is_bot_offered;   /* in a quick match, whose player may then send ROOM_ADD_BOT */
    uint32_t host_seat_id; /* 0 for none */
    uint32_t spectator_count;
    uint32_t finished_match_count;
    uint32_t seat_count;
    struct seat_state seats[MAX_MATCH_PLAYERS];
};

struct chat_line {
    uint32_t line_id; /* from 1, and increasing within a room */
    uint32_t seat_id;
    char name[NAME_SIZE];
    char text[CHAT_TEXT_SIZE];
};

/* A game's frame 1 has run, with every input released, when its clock is 0. Frame n is due at
 * (n - 1) * FRAME_DURATION_NS. The games of a race share one clock. */
struct match_clock {
    uint32_t round_index; /* the current game of a versus match; 0 in a race */
    int64_t time_ns;      /* when the message was sent; negative during a countdown */
};

struct match_status {
    uint32_t match_number; /* from 1 within a room */
    char driver_version[DRIVER_VERSION_SIZE];
    struct match_clock clock;
    struct match match;
};

/* From `frame` on, one role of one game has this input. A role's changes are in frame order. */
struct input_change {
    uint32_t game_index;
    uint32_t role; /* as match_get_versus_role(); 0 in a race */
    uint32_t frame;
    uint32_t input; /* an enum direction, or CONTROL_AI */
};

enum { INPUT_CHANGE_SIZE = 4 };

void input_change_write(struct buffer *out, struct input_change change);
/* Returns false at the end of the changes, or after setting reader->has_failed. */
bool input_change_read(struct byte_reader *reader, struct input_change *change);

/* All of a game's changes up to frame_count have been sent, in this message or an earlier one. */
struct game_confirmation {
    uint32_t game_index;
    uint32_t frame_count;
    uint32_t state_hash; /* after frame_count frames */
    bool has_ended;
};

struct match_inputs {
    uint32_t match_number;
    uint32_t first_change_index; /* the number of the match's changes that precede these */
    uint32_t confirmation_count;
    struct game_confirmation confirmations[MAX_MATCH_PLAYERS];
    struct byte_span changes;
};

struct versus_input {
    uint32_t match_number, round_index;
    struct timed_input input;
};

enum exit_reason {
    EXIT_LEFT,     /* the response to ROOM_LEAVE */
    EXIT_REMOVED,  /* by the host or the operator */
    EXIT_REPLACED, /* another connection of the same player has the seat */
    EXIT_CLOSED,   /* the room no longer exists */
};

/* A tagged union. The byte spans of a parsed message point into the input of room_message_read().
 */
struct room_message {
    enum room_message_type type;
    union {
        struct join_request join;
        char code[NAME_SIZE]; /* ROOM_WATCH, as typed */
        bool is_ready;
        char chat_text[CHAT_TEXT_SIZE];
        struct room_settings settings; /* ROOM_CONFIGURE */
        uint32_t bot_strength;         /* from 1; 0 for the default */
        uint32_t seat_id;              /* ROOM_REMOVE_SEAT, and ROOM_ENTERED: 0 for a spectator */
        struct race_report {
            uint32_t match_number;
            uint32_t round_trip_ms;
            struct input_report report; /* its state_hash is not sent */
        } race_report;
        struct versus_input versus_input;

        struct room_state room;
        struct chat_line chat_line;
        struct match_status match_status;
        struct match_inputs match_inputs;
        enum exit_reason exit_reason;
        struct {
            uint32_t request_id;   /* any value; the only field of CLOCK_REQUEST */
            uint32_t match_number; /* 0 if no match is running */
            struct match_clock clock;
        } clock;
    };
};

/* Returns true if bytes is for room_message_read() rather than message_read(). */
static inline bool is_room_message(struct byte_span bytes)
{
    return bytes.size > 0 && (bytes.data[0] & MESSAGE_ROOM_JOIN);
}

void room_message_write(struct buffer *out, const struct room_message *message);

/* Fails with ERROR_PROTOCOL unless bytes is exactly one valid message. Rules and text are not
 * validated. */
[[nodiscard]] bool room_message_read(struct byte_span bytes, struct room_message *message,
                                     struct error *error);

#endif
