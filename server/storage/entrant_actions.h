/* The actions on a tournament's entrants, attempts and entry codes. See docs/tournament-api.md. */
#ifndef PAKU_SERVER_STORAGE_ENTRANT_ACTIONS_H
#define PAKU_SERVER_STORAGE_ENTRANT_ACTIONS_H

#include "server/storage/action_context.h"

[[nodiscard]] bool entrant_actions_enter_player(struct action_context *context,
                                                struct error *error);
[[nodiscard]] bool entrant_actions_approve_entrants(struct action_context *context,
                                                    struct error *error);
[[nodiscard]] bool entrant_actions_disqualify_entrant(struct action_context *context,
                                                      struct error *error);
[[nodiscard]] bool entrant_actions_annul_run(struct action_context *context, struct error *error);
[[nodiscard]] bool entrant_actions_issue_codes(struct action_context *context, struct error *error);
[[nodiscard]] bool entrant_actions_list_codes(struct action_context *context, struct error *error);

#endif
