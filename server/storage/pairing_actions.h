/* The actions on the pairings of a tournament's bracket. See docs/tournament-api.md. */
#ifndef PAKU_SERVER_STORAGE_PAIRING_ACTIONS_H
#define PAKU_SERVER_STORAGE_PAIRING_ACTIONS_H

#include "server/storage/action_context.h"

[[nodiscard]] bool pairing_actions_start_match(struct action_context *context, struct error *error);
[[nodiscard]] bool pairing_actions_forfeit_player(struct action_context *context,
                                                  struct error *error);
[[nodiscard]] bool pairing_actions_correct_result(struct action_context *context,
                                                  struct error *error);
[[nodiscard]] bool pairing_actions_pin_scene(struct action_context *context, struct error *error);

#endif
