#include "proto/message/match_fields.h"

#define FIELD_STRUCT struct match_player
const struct field MATCH_PLAYER_FIELDS[] = {STRING(name),
                                            BOOL(is_bot),
                                            BOUNDED(rank, MAX_MATCH_PLAYERS),
                                            UNSIGNED(score),
                                            BOUNDED(finish_frame, MAX_MATCH_FRAMES),
                                            UNSIGNED(progress),
                                            BOUNDED(outcome, OUTCOME_PACE_FAILED),
                                            SIGNED(old_rating),
                                            SIGNED(new_rating),
                                            {}};
#undef FIELD_STRUCT

const struct field GAME_ID_FIELDS[] = {{.type = FIELD_STRING, .limit = ID_SIZE}, {}};
