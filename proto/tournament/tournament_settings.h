/* Reads and validates what an organizer chooses. See docs/tournament-api.md. */
#ifndef PAKU_PROTO_TOURNAMENT_TOURNAMENT_SETTINGS_H
#define PAKU_PROTO_TOURNAMENT_TOURNAMENT_SETTINGS_H

#include "proto/tournament/tournament.h"

#include <jansson.h>

enum { MAX_OVERTIME_SECONDS = 3600 };

/* Returns settings without a name and without times. */
struct tournament_settings tournament_settings_get_default(void);

/* Changes the settings that object has fields for, and fills in missing times. After a failure,
 * *settings is unspecified. */
[[nodiscard]] bool tournament_settings_apply_json(struct tournament_settings *settings,
                                                  const json_t *object, int64_t now_seconds,
                                                  struct error *error);

/* Compares all but the name and is_listed. */
bool tournament_settings_have_equal_rules(const struct tournament_settings *a,
                                          const struct tournament_settings *b);

#endif
