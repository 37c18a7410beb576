/* Decides which game a spectator requests next: the same player's next game, or in TV mode the best
 * one. A zero-initialized follower requests nothing. */
#ifndef PAKU_CLIENT_CORE_PLAYBACK_GAME_FOLLOWER_H
#define PAKU_CLIENT_CORE_PLAYBACK_GAME_FOLLOWER_H

#include "client/core/session/session.h"

struct game_follower {
    char target[NAME_SIZE]; /* a name or game id; empty for TV mode */
    bool is_following;      /* another game is requested when this one ends */
    unsigned retry_count;   /* WATCH messages sent since the last game was joined */
    int64_t retry_at_ns;
};

/* Sends the first WATCH. TV mode always follows. */
void game_follower_start(struct game_follower *follower, struct session *session,
                         const char *target, bool should_follow);

/* Call it when the session has a new timeline. A target that is a game id is not followed. */
void game_follower_on_game_joined(struct game_follower *follower, const char *game_id);
/* Call it after each message, since the followed player may have been renamed. */
void game_follower_update_target(struct game_follower *follower, const struct session *session);

bool game_follower_is_following_player(const struct game_follower *follower);
/* Switches between following player_name and TV mode. */
void game_follower_toggle_player(struct game_follower *follower, const char *player_name);

/* True if the session has no current game, and the follower is going to request another. */
bool game_follower_should_wait(const struct game_follower *follower, const struct session *session);
/* Sends WATCH if it is due. Returns false once a headless client must stop waiting. */
[[nodiscard]] bool game_follower_request_game(struct game_follower *follower,
                                              struct session *session, int64_t now_ns);
/* In TV mode, periodically requests a better game than the current one. */
void game_follower_poll_better_game(struct game_follower *follower, struct session *session,
                                    int64_t now_ns);

#endif
