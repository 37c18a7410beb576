#include "proto/tournament/tournament_settings.h"

#include "common/base/string.h"
#include "common/platform/utf8.h"
#include "proto/api/json_fields.h"
#include "proto/api/leaderboard_query.h"

#include <string.h>

enum {
    DEFAULT_DURATION_SECONDS = 3600,
    DEFAULT_OVERTIME_SECONDS = 600,
    MAX_DURATION_DAYS = 90,
    MAX_LEAD_DAYS = 366,
    MAX_ATTEMPT_LIMIT = 1000,
    MAX_PAUSE_LIMIT = 3, /* what any ranked game is allowed */
};

static constexpr int64_t DAY_SECONDS = 86400;

/* The key `action` is not a setting, but accompanies them. */
static const char *const KEYS[] = {
    "action", "title", "ruleset", "start", "end",     "overtime", "attempts", "pauses",
    "entry",  "bots",  "listed",  "mode",  "seconds", "best_of",  "levels",   "bracket_size"};

struct tournament_settings tournament_settings_get_default(void)
{
    return (struct tournament_settings){.rules = match_rules_get_default(MATCH_RACE),
                                        .overtime_seconds = DEFAULT_OVERTIME_SECONDS,
                                        .max_attempt_count = NO_LIMIT,
                                        .max_pause_count = NO_LIMIT,
                                        .allows_bots = true,
                                        .is_listed = true,
                                        .best_of = 1};
}

/* A misspelled limit must not be ignored. */
[[nodiscard]] static bool check_keys(const json_t *object, struct error *error)
{
    json_t *unknown = json_copy((json_t *)object);

    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        json_object_del(unknown, KEYS[i]);
    }
    const char *key = json_object_iter_key(json_object_iter(unknown));
    const bool is_valid =
        !key || FAIL(error, ERROR_INVALID_ARGUMENT, "\"%.40s\" is not a setting", key);
    json_decref(unknown);
    return is_valid;
}

[[nodiscard]] static bool read_name(struct tournament_settings *settings, const json_t *object,
                                    struct error *error)
{
    size_t character_count = 0;

    if (!json_field_read_text(object, "title", settings->name, sizeof settings->name, error)) {
        return false;
    }
    for (const char *byte = settings->name; *byte; byte++) {
        character_count += !utf8_is_continuation_byte(*byte);
    }
    if (!settings->name[strspn(settings->name, " ")] ||
        character_count > MAX_TOURNAMENT_NAME_LENGTH) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "a tournament's title has 1 to %d characters",
                    MAX_TOURNAMENT_NAME_LENGTH);
    }
    return true;
}

[[nodiscard]] static bool read_time(const json_t *object, const char *key, int64_t now_seconds,
                                    int64_t *seconds, struct error *error)
{
    char text[64] = "";

    return json_field_read_text(object, key, text, sizeof text, error) &&
           (!text[0] || leaderboard_parse_time(text, now_seconds, false, seconds, error));
}

[[nodiscard]] static bool read_times(struct tournament_settings *settings, const json_t *object,
                                     int64_t now_seconds, struct error *error)
{
    const struct tournament_settings previous = *settings;

    if (!read_time(object, "start", now_seconds, &settings->starts_at, error) ||
        !read_time(object, "end", now_seconds, &settings->ends_at, error)) {
        return false;
    }
    settings->starts_at = settings->starts_at ? settings->starts_at : now_seconds;
    if (!settings->ends_at) {
        settings->ends_at = max_i64(settings->starts_at, now_seconds) + DEFAULT_DURATION_SECONDS;
    }
    if (settings->starts_at == previous.starts_at && settings->ends_at == previous.ends_at) {
        return true;
    }
    if (settings->ends_at <= max_i64(settings->starts_at, now_seconds)) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "the qualifier's end must be in the future, and after its start");
    }
    if (settings->starts_at > now_seconds + MAX_LEAD_DAYS * DAY_SECONDS ||
        settings->ends_at > settings->starts_at + MAX_DURATION_DAYS * DAY_SECONDS) {
        return FAIL(error, ERROR_INVALID_ARGUMENT,
                    "a qualifier must start within %d days, and lasts at most %d days",
                    MAX_LEAD_DAYS, MAX_DURATION_DAYS);
    }
    return true;
}

/* null removes the limit. */
[[nodiscard]] static bool read_limit(const json_t *object, const char *key, uint32_t min_value,
                                     uint32_t max_value, uint32_t *limit, struct error *error)
{
    if (json_is_null(json_object_get(object, key))) {
        *limit = NO_LIMIT;
    }
    return json_field_read_u32(object, key, min_value, max_value, limit, error);
}

[[nodiscard]] static bool read_ruleset(struct match_rules *rules, const json_t *object,
                                       struct error *error)
{
    if (!json_field_read_text(object, "ruleset", rules->ruleset, sizeof rules->ruleset, error)) {
        return false;
    }
    const struct ruleset *ruleset = ruleset_find_by_name(rules->ruleset, error);
    if (!ruleset) {
        return false;
    }
    STRING_COPY(rules->ruleset, ruleset->name);
    return game_config_is_ranked(&(struct game_config){ruleset, ruleset->settings}) ||
           FAIL(error, ERROR_INVALID_ARGUMENT, "the ruleset %s has no ranked runs", ruleset->name);
}

[[nodiscard]] static bool read_match_rules(struct match_rules *rules, const json_t *object,
                                           struct error *error)
{
    unsigned mode = rules->mode;
    uint32_t duration_seconds = 0;
    uint32_t level_count = 0;

    if (!json_field_read_choice(object, "mode", MATCH_MODE_NAMES, MATCH_MODE_COUNT, &mode, error) ||
        !json_field_read_u32(object, "seconds", 1, MAX_MATCH_SECONDS, &duration_seconds, error) ||
        !json_field_read_u32(object, "levels", 1, MAX_RACE_LEVELS, &level_count, error)) {
        return false;
    }
    if (!duration_seconds && !level_count && mode != rules->mode) {
        duration_seconds = match_rules_get_default(mode).duration_seconds;
    }
    if (duration_seconds || level_count) {
        rules->duration_seconds = duration_seconds;
        rules->level_count = level_count;
    }
    rules->mode = mode;
    return true;
}

[[nodiscard]] static bool read_bracket(struct tournament_settings *settings, const json_t *object,
                                       struct error *error)
{
    if (!read_match_rules(&settings->rules, object, error) ||
        !json_field_read_u32(object, "bracket_size", 0, MAX_BRACKET_SIZE, &settings->bracket_size,
                             error) ||
        !json_field_read_u32(object, "best_of", 1, MAX_BEST_OF, &settings->best_of, error)) {
        return false;
    }
    if (settings->bracket_size == 1) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "a bracket has %d to %d players, not 1",
                    MIN_BRACKET_SIZE, MAX_BRACKET_SIZE);
    }
    if (settings->best_of % 2 == 0) {
        return FAIL(error, ERROR_INVALID_ARGUMENT, "\"best_of\" must be odd, not %u",
                    settings->best_of);
    }
    return settings->bracket_size == 0 || match_rules_validate(&settings->rules, error);
}

bool tournament_settings_apply_json(struct tournament_settings *settings, const json_t *object,
                                    int64_t now_seconds, struct error *error)
{
    unsigned entry_policy = settings->entry_policy;
    const bool is_valid =
        check_keys(object, error) && read_name(settings, object, error) &&
        read_times(settings, object, now_seconds, error) &&
        read_ruleset(&settings->rules, object, error) && read_bracket(settings, object, error) &&
        json_field_read_u32(object, "overtime", 0, MAX_OVERTIME_SECONDS,
                            &settings->overtime_seconds, error) &&
        read_limit(object, "attempts", 1, MAX_ATTEMPT_LIMIT, &settings->max_attempt_count, error) &&
        read_limit(object, "pauses", 0, MAX_PAUSE_LIMIT, &settings->max_pause_count, error) &&
        json_field_read_choice(object, "entry", ENTRY_POLICY_NAMES, ENTRY_POLICY_COUNT,
                               &entry_policy, error) &&
        json_field_read_bool(object, "bots", &settings->allows_bots, error) &&
        json_field_read_bool(object, "listed", &settings->is_listed, error);

    settings->entry_policy = entry_policy;
    return is_valid;
}

bool tournament_settings_have_equal_rules(const struct tournament_settings *a,
                                          const struct tournament_settings *b)
{
    return match_rules_are_equal(&a->rules, &b->rules) && a->starts_at == b->starts_at &&
           a->ends_at == b->ends_at && a->overtime_seconds == b->overtime_seconds &&
           a->max_attempt_count == b->max_attempt_count &&
           a->max_pause_count == b->max_pause_count && a->entry_policy == b->entry_policy &&
           a->allows_bots == b->allows_bots && a->bracket_size == b->bracket_size &&
           a->best_of == b->best_of;
}
