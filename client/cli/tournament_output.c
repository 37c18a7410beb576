#include "client/cli/tournament_output.h"

#include "client/core/input/game_link.h"
#include "client/core/tournament/entrant_view.h"
#include "common/base/string.h"
#include "common/platform/utf8.h"
#include "proto/api/match_text.h"
#include "proto/tournament/tournament_json.h"

#include <stdio.h>
#include <time.h>

struct time_text {
    char text[48];
};

static struct time_text format_local_time(time_t seconds)
{
    struct time_text result = {};
    struct tm parts;

    if (!localtime_r(&seconds, &parts) ||
        strftime(result.text, sizeof result.text, "%Y-%m-%d %H:%M %Z", &parts) == 0) {
        STRING_COPY(result.text, "-");
    }
    return result;
}

static void print_padded(const char *text, int width)
{
    printf("%s%*s", text, width - utf8_get_display_width(text), "");
}

static void print_entrant(const struct tournament_entrant *entrant, int name_width)
{
    char rank[16] = "-";

    if (entrant->rank) {
        STRING_FORMAT(rank, "%u", entrant->rank);
    }
    printf("%4s  ", rank);
    print_padded(entrant->name, name_width);
    printf("  %7u  %8u  %s%s%s", entrant->score, entrant->attempt_count,
           entrant->run_id[0] ? entrant->run_id : "-", entrant->is_bot ? "  bot" : "",
           entrant->game_id[0] ? "  playing" : "");
    if (entrant->status != ENTRANT_ENTERED) {
        printf("  %s", ENTRANT_STATUS_NAMES[entrant->status]);
    }
    putchar('\n');
}

static void print_standings(const struct tournament *tournament)
{
    int name_width = utf8_get_display_width("name");

    if (tournament->entrant_count == 0) {
        return;
    }
    for (size_t i = 0; i < tournament->entrant_count; i++) {
        name_width = (int)max_i64(name_width, utf8_get_display_width(tournament->entrants[i].name));
    }
    printf("\nrank  %-*s    score  attempts  run\n", name_width, "name");
    for (size_t i = 0; i < tournament->entrant_count; i++) {
        print_entrant(&tournament->entrants[i], name_width);
    }
}

static void print_pairing(const struct tournament_pairing *pairing)
{
    printf("%4u  %s vs %s", pairing->number, tournament_get_side_label(pairing, 0),
           tournament_get_side_label(pairing, 1));
    if (pairing->match_count > 0) {
        printf(", %u-%u", pairing->players[0].win_count, pairing->players[1].win_count);
    }
    printf(": %s", tournament_format_pairing_state(pairing).text);
    if (pairing->room_code[0]) {
        printf(", room %s", pairing->room_code);
    }
    for (uint32_t i = 0; i < pairing->match_count; i++) {
        printf(", match %s", pairing->match_ids[i]);
    }
    putchar('\n');
}

static void print_bracket(const struct tournament *tournament)
{
    for (size_t i = 0; i < tournament->pairing_count; i++) {
        const struct tournament_pairing *pairing = &tournament->pairings[i];

        if (i == 0 || pairing->round != tournament->pairings[i - 1].round) {
            printf("\n%s\n", tournament_format_round(pairing->round, tournament->round_count).text);
        }
        print_pairing(pairing);
    }
}

static void print_pinned_scene(const struct tournament *tournament)
{
    if (tournament->scene == SCENE_MATCH && tournament->scene_pairing_number) {
        printf("Broadcast  pinned to pairing %u\n", tournament->scene_pairing_number);
    } else if (tournament->scene != SCENE_AUTO) {
        printf("Broadcast  pinned to the %s\n", SCENE_NAMES[tournament->scene]);
    }
}

void print_tournament(const struct tournament *tournament, const char *base_url)
{
    const struct tournament_settings *settings = &tournament->settings;
    const struct tournament_text countdown =
        tournament_format_countdown(tournament, tournament->server_time);

    printf("Tournament %s: %s, by %s\n", tournament->id, settings->name, tournament->organizer);
    puts(game_link_format_tournament(base_url, tournament->id).string);
    printf("State      %s%s%s\n", tournament_get_state_label(tournament->state),
           countdown.text[0] ? ". " : "", countdown.text);
    printf("Qualifier  %s to %s; overtime %u s\n", format_local_time(settings->starts_at).text,
           format_local_time(settings->ends_at).text, settings->overtime_seconds);
    printf("Rules      %s\n", tournament_format_rules(settings).text);
    if (settings->bracket_size) {
        printf("Matches    %s\n", match_rules_format(&settings->rules).text);
    }
    printf("Entry      %s; %u entered, %u pending\n", ENTRY_POLICY_NAMES[settings->entry_policy],
           tournament->entered_count, tournament->pending_count);
    print_pinned_scene(tournament);
    for (size_t i = 0; i < tournament->podium_size; i++) {
        printf("%-9s  %s\n", tournament_format_rank(tournament->podium[i].rank).text,
               tournament->podium[i].name);
    }
    print_standings(tournament);
    print_bracket(tournament);
}

void print_entrant_view(const struct tournament *tournament)
{
    printf("%s: %s\n", tournament->settings.name, entrant_format_summary(tournament).text);
    fflush(stdout);
}

bool print_tournament_list(const json_t *list, struct error *error)
{
    if (json_array_size(list) == 0) {
        puts("No tournament is listed. Create one with paku tournament create NAME.");
        return true;
    }
    printf("%-6s  %-10s  %8s  %-22s  %s\n", "id", "state", "entrants", "start", "name");
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct tournament tournament;
        const bool is_valid = tournament_from_json(json_array_get(list, i), &tournament, error);

        if (is_valid) {
            printf("%-6s  %-10s  %8u  %-22s  %s\n", tournament.id,
                   TOURNAMENT_STATE_NAMES[tournament.state], tournament.entered_count,
                   format_local_time(tournament.settings.starts_at).text, tournament.settings.name);
        }
        tournament_free(&tournament);
        if (!is_valid) {
            return false;
        }
    }
    return true;
}
