/* Implements tournament_from_json() of tournament_json.h. */
#include "common/base/memory.h"
#include "common/base/string.h"
#include "proto/api/json_fields.h"
#include "proto/api/match_json.h"
#include "proto/tournament/tournament_json.h"

static uint32_t read_limit(struct json_reader *reader, const char *key)
{
    return json_field_has_value(reader->object, key)
               ? json_reader_read_integer(reader, key, NO_LIMIT)
               : NO_LIMIT;
}

static void read_settings(struct json_reader *reader, struct tournament_settings *settings)
{
    json_reader_read_text(reader, "name", settings->name, sizeof settings->name);
    match_rules_read_json(reader, &settings->rules);
    settings->starts_at = json_reader_read_time(reader, "start");
    settings->ends_at = json_reader_read_time(reader, "end");
    settings->overtime_seconds = json_reader_read_integer(reader, "overtime", UINT32_MAX);
    settings->max_attempt_count = read_limit(reader, "attempts");
    settings->max_pause_count = read_limit(reader, "pauses");
    settings->entry_policy =
        json_reader_read_enum(reader, "entry", ENTRY_POLICY_NAMES, ENTRY_POLICY_COUNT);
    settings->allows_bots = json_reader_read_bool(reader, "bots");
    settings->is_listed = json_reader_read_bool(reader, "listed");
    settings->bracket_size = json_reader_read_integer(reader, "bracket_size", MAX_BRACKET_SIZE);
    settings->best_of = json_reader_read_integer(reader, "best_of", MAX_BEST_OF);
}

static void read_entrant(struct json_reader *reader, struct tournament_entrant *entrant)
{
    json_reader_read_text(reader, "name", entrant->name, sizeof entrant->name);
    entrant->status =
        json_reader_read_enum(reader, "status", ENTRANT_STATUS_NAMES, ENTRANT_STATUS_COUNT);
    entrant->attempt_count = json_reader_read_integer(reader, "attempts", UINT32_MAX);
    entrant->seed = json_reader_read_integer(reader, "seed", MAX_BRACKET_SIZE);
    json_reader_read_id(reader, "game", entrant->game_id);
    entrant->rank = json_reader_read_integer(reader, "rank", UINT32_MAX);
    entrant->score = json_reader_read_integer(reader, "score", UINT32_MAX);
    entrant->level = json_reader_read_integer(reader, "level", UINT32_MAX);
    json_reader_read_id(reader, "run", entrant->run_id);
    entrant->is_bot = json_reader_read_bool(reader, "bot");
}

static void read_match_ids(struct json_reader *reader, struct tournament_pairing *pairing)
{
    const json_t *ids = json_reader_get_array(reader, "matches", MAX_PAIRING_MATCHES);

    pairing->match_count = (uint32_t)json_array_size(ids);
    for (uint32_t i = 0; i < pairing->match_count; i++) {
        const char *id = json_string_value(json_array_get(ids, i));

        json_reader_require(reader, "matches", id && is_valid_game_id(id));
        STRING_COPY(pairing->match_ids[i], id ? id : "");
    }
}

static void read_pairing(struct json_reader *reader, struct tournament_pairing *pairing)
{
    const json_t *players = json_reader_get_array(reader, "players", COUNT_OF(pairing->players));
    const char *room_code = json_reader_get_string(reader, "room");
    const uint32_t winner_index = json_reader_read_integer(reader, "winner", 1);

    pairing->number = json_reader_read_integer(reader, "pairing", MAX_BRACKET_SIZE);
    pairing->round =
        json_reader_read_integer(reader, "round", bracket_get_round_count(MAX_BRACKET_SIZE));
    pairing->state =
        json_reader_read_enum(reader, "state", PAIRING_STATE_NAMES, PAIRING_STATE_COUNT);
    pairing->is_replay = json_reader_read_bool(reader, "replay");
    if (json_field_has_value(reader->object, "decision")) {
        pairing->decision =
            json_reader_read_enum(reader, "decision", DECISION_NAMES, DECISION_COUNT);
    }
    json_reader_require(reader, "room",
                        !room_code[0] ||
                            room_code_parse(room_code, pairing->room_code, &(struct error){}));
    json_reader_read_id(reader, "match", pairing->running_match_id);
    read_match_ids(reader, pairing);
    for (size_t i = 0; i < COUNT_OF(pairing->players); i++) {
        struct pairing_player *player = &pairing->players[i];

        reader->object = json_array_get(players, i);
        json_reader_read_text(reader, "name", player->name, sizeof player->name);
        player->seed = json_reader_read_integer(reader, "seed", MAX_BRACKET_SIZE);
        player->win_count = json_reader_read_integer(reader, "wins", MAX_BEST_OF);
        player->is_present = json_reader_read_bool(reader, "present");
    }
    if (pairing->decision != DECISION_NONE) {
        pairing->winner_seed = pairing->players[winner_index].seed;
    }
}

static void read_player(struct json_reader *reader, struct entrant_summary *player)
{
    read_entrant(reader, &player->entrant);
    player->remaining_attempt_count = read_limit(reader, "attempts_left");
    if (json_field_has_value(reader->object, "pairing")) {
        reader->object = json_object_get(reader->object, "pairing");
        read_pairing(reader, &player->pairing);
    }
}

static void read_lists(struct json_reader *reader, struct tournament *tournament)
{
    const json_t *entrant_lists[] = {
        json_reader_get_array(reader, "standings", MAX_TOURNAMENT_ENTRANTS),
        json_reader_get_array(reader, "unranked", MAX_TOURNAMENT_ENTRANTS)};
    const json_t *pairings = json_reader_get_array(reader, "bracket", MAX_BRACKET_SIZE - 1);
    const json_t *podium = json_reader_get_array(reader, "podium", MAX_PODIUM_SIZE);
    const size_t entrant_count =
        json_array_size(entrant_lists[0]) + json_array_size(entrant_lists[1]);

    tournament->entrants = xcalloc(entrant_count * sizeof *tournament->entrants);
    for (size_t list_index = 0; list_index < COUNT_OF(entrant_lists); list_index++) {
        for (size_t i = 0; i < json_array_size(entrant_lists[list_index]); i++) {
            reader->object = json_array_get(entrant_lists[list_index], i);
            read_entrant(reader, &tournament->entrants[tournament->entrant_count++]);
        }
    }
    tournament->pairing_count = json_array_size(pairings);
    tournament->pairings = xcalloc(tournament->pairing_count * sizeof *tournament->pairings);
    for (size_t i = 0; i < tournament->pairing_count; i++) {
        reader->object = json_array_get(pairings, i);
        read_pairing(reader, &tournament->pairings[i]);
    }
    tournament->podium_size = json_array_size(podium);
    for (size_t i = 0; i < tournament->podium_size; i++) {
        struct podium_entry *entry = &tournament->podium[i];

        reader->object = json_array_get(podium, i);
        json_reader_read_text(reader, "name", entry->name, sizeof entry->name);
        entry->rank = json_reader_read_integer(reader, "rank", MAX_PODIUM_SIZE);
    }
}

static void read_status(struct json_reader *reader, struct tournament *tournament)
{
    json_reader_read_id(reader, "tournament", tournament->id);
    json_reader_require(reader, "tournament", tournament->id[0]);
    json_reader_read_text(reader, "organizer", tournament->organizer, sizeof tournament->organizer);
    tournament->state =
        json_reader_read_enum(reader, "state", TOURNAMENT_STATE_NAMES, TOURNAMENT_STATE_COUNT);
    if (json_field_has_value(reader->object, "scene")) {
        tournament->scene = json_reader_read_enum(reader, "scene", SCENE_NAMES, SCENE_COUNT);
    }
    tournament->scene_pairing_number =
        json_reader_read_integer(reader, "scene_pairing", MAX_BRACKET_SIZE);
    tournament->server_time = json_reader_read_time(reader, "now");
    tournament->poll_interval_ms = json_reader_read_integer(reader, "poll_ms", UINT32_MAX);
    tournament->entered_count = json_reader_read_integer(reader, "entrant_count", UINT32_MAX);
    tournament->pending_count = json_reader_read_integer(reader, "pending_count", UINT32_MAX);
    tournament->ranked_count = json_reader_read_integer(reader, "ranked_count", UINT32_MAX);
    tournament->playing_count = json_reader_read_integer(reader, "playing_count", UINT32_MAX);
    tournament->round_count =
        json_reader_read_integer(reader, "round_count", bracket_get_round_count(MAX_BRACKET_SIZE));
}

bool tournament_from_json(json_t *object, struct tournament *tournament, struct error *error)
{
    struct json_reader reader = {.object = object};

    *tournament = (struct tournament){};
    read_status(&reader, tournament);
    read_settings(&reader, &tournament->settings);
    tournament->player.remaining_attempt_count = tournament->settings.max_attempt_count;
    if (json_field_has_value(reader.object, "player")) {
        reader.object = json_object_get(object, "player");
        read_player(&reader, &tournament->player);
    }
    reader.object = object;
    read_lists(&reader, tournament);
    if (reader.invalid_key) {
        return FAIL(error, ERROR_INVALID_DATA, "the tournament's JSON has an invalid \"%s\" field",
                    reader.invalid_key);
    }
    return true;
}
