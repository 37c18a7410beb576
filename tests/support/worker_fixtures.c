#include "tests/support/worker_fixtures.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "tests/support/game_fixtures.h"

struct buffer encode_worker_batch(const struct batch_header *header,
                                  const struct write_batch *contents)
{
    struct buffer encoded = {};

    worker_batch_write_header(&encoded, header);
    worker_batch_write_body(&encoded, contents);
    return encoded;
}

static void generate_track(struct buffer *track, uint32_t *random_state)
{
    for (uint32_t size = get_random_below(random_state, 12); track->size < size;) {
        write_u8(track, (uint8_t)get_random_below(random_state, 256));
    }
}

/* The fields are assigned one by one, so that tests can compare whole structs as memory. */
static void generate_game(struct game_metadata *metadata, struct resume_state *resume_state,
                          uint32_t *random_state)
{
    STRING_COPY(metadata->id, "game");
    STRING_COPY(metadata->name, "ann");
    STRING_COPY(metadata->ruleset, "arcade");
    STRING_COPY(metadata->settings, "players=2");
    STRING_COPY(metadata->driver_version, get_driver()->version);
    metadata->started_at = get_random_below(random_state, INT32_MAX);
    metadata->ended_at = metadata->started_at + get_random_below(random_state, 1000);
    metadata->frame_count = 1 + get_random_below(random_state, MAX_FRAMES);
    metadata->score = get_random_below(random_state, UINT32_MAX);
    metadata->level = get_random_below(random_state, 257);
    metadata->pause_count = get_random_below(random_state, 1000);
    metadata->ranking_status = get_random_below(random_state, RANKING_STATUS_COUNT);
    metadata->is_bot = get_random_below(random_state, 2);
    metadata->has_player_scores = true;
    metadata->player_scores[0] = get_random_below(random_state, UINT32_MAX);
    metadata->player_scores[1] = get_random_below(random_state, UINT32_MAX);
    resume_state->token_digest = hash_secret("token");
    resume_state->last_frame = get_random_below(random_state, MAX_FRAMES);
    resume_state->is_client_simulated = get_random_below(random_state, 2);
    resume_state->total_pause_ns = (int64_t)get_random_below(random_state, UINT32_MAX) << 16;
    resume_state->has_pause_limit = get_random_below(random_state, 2);
    resume_state->max_pause_count = get_random_below(random_state, 4);
    resume_state->revision = get_random_below(random_state, 2);
}

static struct checkpoint *generate_checkpoint(enum checkpoint_type type, uint32_t *random_state)
{
    struct checkpoint *checkpoint = xcalloc(sizeof *checkpoint);

    checkpoint->type = type;
    checkpoint->is_first = type == CHECKPOINT_JOURNAL;
    checkpoint->is_server_bot = get_random_below(random_state, 8) == 0;
    checkpoint->has_frames = get_random_below(random_state, 2);
    checkpoint->input_offset = get_random_below(random_state, 2);
    checkpoint->event_offset = get_random_below(random_state, 2);
    checkpoint->opening_digest = UINT64_MAX - get_random_below(random_state, UINT32_MAX);
    generate_game(&checkpoint->metadata, &checkpoint->resume_state, random_state);
    for (int track = 0; track < TRACK_COUNT; track++) {
        generate_track(&checkpoint->chunk.tracks[track], random_state);
    }
    return checkpoint;
}

static void generate_match(struct match *match, uint32_t *random_state)
{
    STRING_COPY(match->id, "match");
    match->rules.mode = get_random_below(random_state, MATCH_MODE_COUNT);
    STRING_COPY(match->rules.ruleset, "arcade");
    match->rules.duration_seconds = 1 + get_random_below(random_state, 600);
    match->state = get_random_below(random_state, MATCH_VOID + 1);
    match->is_rated = get_random_below(random_state, 2);
    match->ended_at = get_random_below(random_state, INT32_MAX);
    match->player_count = MIN_MATCH_PLAYERS + get_random_below(random_state, 2);
    for (uint32_t i = 0; i < match->player_count; i++) {
        STRING_FORMAT(match->players[i].name, "player%u", i);
        STRING_FORMAT(match->game_ids[i], "game%u", i);
        match->players[i].rank = i + 1;
        match->players[i].score = get_random_below(random_state, UINT32_MAX);
        match->players[i].finish_frame = get_random_below(random_state, MAX_MATCH_FRAMES + 1);
        match->players[i].outcome = get_random_below(random_state, OUTCOME_PACE_FAILED + 1);
    }
}

static struct storage_request *generate_request(enum storage_request_type type,
                                                uint32_t *random_state)
{
    struct storage_request *request = xcalloc(sizeof *request);

    request->type = type;
    STRING_COPY(request->name.text, "Ann");
    STRING_COPY(request->name.normalized, "ann");
    STRING_COPY(request->room_code, "ROOM");
    STRING_COPY(request->run.id, "game");
    request->can_add_name = get_random_below(random_state, 4) > 0;
    request->token_digest = hash_secret("token");
    request->code_digest = hash_secret("code");
    request->source.device_digest = hash_secret("device");
    if (type == REQUEST_AUTHENTICATE) {
        request->first_checkpoint = generate_checkpoint(CHECKPOINT_JOURNAL, random_state);
        STRING_COPY(request->first_checkpoint->metadata.id, "started");
    } else if (type == REQUEST_ADOPT_GAME) {
        request->adopted_game = xcalloc(sizeof *request->adopted_game);
        request->adopted_game->resume_state.revision = get_random_below(random_state, UINT32_MAX);
    } else if (type == REQUEST_STORE_MATCH) {
        request->match_write = xcalloc(sizeof *request->match_write);
        generate_match(&request->match_write->match, random_state);
        request->match_write->token_digests[1] = request->token_digest;
    } else if (type == REQUEST_SYNC_TOURNAMENTS) {
        static const struct room_presence presence = {"ROOM", 2};
        static const struct overtime_game game = {"game", true};

        request->tournament_sync = xcalloc(sizeof *request->tournament_sync);
        request->tournament_sync->has_player_changes = get_random_below(random_state, 2);
        write_bytes(&request->tournament_sync->presences,
                    (struct byte_span){(const uint8_t *)&presence, sizeof presence});
        write_bytes(&request->tournament_sync->unknown_games,
                    (struct byte_span){(const uint8_t *)&game, sizeof game});
    }
    return request;
}

void generate_worker_batch(struct worker_batch *batch, uint32_t *random_state)
{
    *batch = (struct worker_batch){.header = {.worker_id = "worker", .sequence = 1}};
    write_batch_init(&batch->contents);
    for (enum checkpoint_type type = 0; type <= CHECKPOINT_OPENING; type++) {
        struct checkpoint *checkpoint = generate_checkpoint(type, random_state);
        STAILQ_INSERT_TAIL(&batch->contents.checkpoints, checkpoint, list_entry);
    }
    for (enum storage_request_type type = 0; type <= REQUEST_SYNC_TOURNAMENTS; type++) {
        struct storage_request *request = generate_request(type, random_state);
        STAILQ_INSERT_TAIL(&batch->contents.requests, request, list_entry);
    }
}

static void generate_request_outcome(struct storage_request *request, uint32_t *random_state)
{
    request->result = get_random_below(random_state, RESULT_GAME_ADOPTED + 1);
    request->has_added_name = get_random_below(random_state, 2);
    request->ratings[MATCH_VERSUS] = (int32_t)get_random_below(random_state, 3000) - 100;
    request->attempt.max_pause_count = get_random_below(random_state, UINT32_MAX);
    error_set(&request->denial, ERROR_DATABASE, "denial %u", get_random_below(random_state, 100));
    generate_game(&request->run, &(struct resume_state){}, random_state);
    if (request->adopted_game) {
        struct interrupted_game *game = request->adopted_game;

        generate_game(&game->metadata, &game->resume_state, random_state);
        generate_track(&game->inputs, random_state);
        generate_track(&game->events, random_state);
    } else if (request->match_write) {
        generate_match(&request->match_write->stored_match, random_state);
    } else if (request->tournament_sync) {
        static const struct open_pairing pairing = {
            {"ROOM", 3}, {MATCH_VERSUS, "arcade", 60, 0}, {{"Ann", "ann"}, {"Bob", "bob"}}, 2};

        request->tournament_sync->revision = get_random_below(random_state, UINT32_MAX);
        write_bytes(&request->tournament_sync->open_pairings,
                    (struct byte_span){(const uint8_t *)&pairing, sizeof pairing});
        write_bytes(&request->tournament_sync->overtime_games,
                    buffer_get_span(&request->tournament_sync->unknown_games));
    }
}

void generate_batch_outcome(struct write_batch *contents, uint32_t *random_state)
{
    struct checkpoint *checkpoint = nullptr;
    struct storage_request *request = nullptr;

    STAILQ_FOREACH(checkpoint, &contents->checkpoints, list_entry)
    {
        if (!checkpoint_has_outcome(checkpoint)) {
            continue;
        }
        STRING_COPY(checkpoint->metadata.name, "renamed");
        STRING_COPY(checkpoint->original_id, "original");
        checkpoint->metadata.is_bot = get_random_below(random_state, 2);
        checkpoint->metadata.ranking_status = get_random_below(random_state, RANKING_STATUS_COUNT);
        checkpoint->intervention = get_random_below(random_state, INTERVENTION_SUPERSEDED + 1);
        if (checkpoint->intervention == INTERVENTION_REMOVED) {
            checkpoint->ban_notice = xcalloc(sizeof *checkpoint->ban_notice);
            error_set(checkpoint->ban_notice, ERROR_PERMISSION_DENIED, "banned");
        }
    }
    STAILQ_FOREACH(request, &contents->requests, list_entry)
    {
        generate_request_outcome(request, random_state);
    }
}
