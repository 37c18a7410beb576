#include "server/http/run_handler.h"

#include "common/base/memory.h"
#include "common/base/string.h"
#include "common/platform/option_parser.h"
#include "proto/api/json.h"
#include "proto/format/chunk_decoder.h"
#include "proto/format/compress.h"
#include "proto/recording/verify.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/preview_image.h"
#include "server/http/replay_source.h"
#include "server/http/verification_cache.h"
#include "server/runtime/clock.h"
#include "server/storage/storage.h"

#include <string.h>

#define CONTENT_TYPE_BINARY "application/octet-stream"

/* From the player's final death to the end of the run. */
static constexpr uint32_t GAME_OVER_FRAME_COUNT = 360;

/* This function and the next return false after setting an error response. */
[[nodiscard]] static bool read_metadata(struct http_request_context *context,
                                        struct game_metadata *metadata)
{
    struct error error;

    if (!replay_source_read_metadata(context->services->replay_source, context->match.captures[0],
                                     metadata, &error)) {
        http_response_set_read_error(&context->response, &error);
        return false;
    }
    return true;
}

/* The caller frees replay, even on failure. */
[[nodiscard]] static bool read_replay(struct http_request_context *context, struct replay *replay)
{
    struct error error;

    if (!replay_source_read_replay(context->services->replay_source, context->match.captures[0],
                                   replay, &error)) {
        http_response_set_read_error(&context->response, &error);
        return false;
    }
    return true;
}

void run_handler_get_metadata(struct http_request_context *context)
{
    struct game_metadata metadata;
    char match_id[ID_SIZE];
    struct error error;

    if (!read_metadata(context, &metadata)) {
        return;
    }
    if (!storage_read_match_id(context->services->storage, metadata.id, match_id, &error)) {
        http_response_set_read_error(&context->response, &error);
        return;
    }
    http_response_set_json(&context->response, STATUS_OK, json_from_match_run(&metadata, match_id));
}

/* Returns true if the result is available. If it is pending, the response gets no status. */
[[nodiscard]] static bool check_encode_status(struct http_request_context *context,
                                              enum encode_status status, const struct error *error)
{
    if (status == ENCODE_FAILED) {
        http_response_set_read_error(&context->response, error);
    }
    return status == ENCODE_DONE;
}

static void respond_with_replay(struct http_response *response, const struct replay *replay)
{
    *response = (struct http_response){.status = STATUS_OK, .content_type = CONTENT_TYPE_BINARY};
    replay_write(&response->body, replay);
}

static void encode_replay(struct http_request_context *context)
{
    struct replay replay = {};
    struct error error;
    const enum encode_status status = replay_source_encode_replay(
        context->services->replay_source, context->match.captures[0], &replay, &error);

    if (check_encode_status(context, status, &error)) {
        respond_with_replay(&context->response, &replay);
    }
    replay_free(&replay);
}

void run_handler_get_replay(struct http_request_context *context)
{
    const char *client_driver_version = context->request.parameters[PARAMETER_MACHINE];
    struct replay replay = {};

    if (!read_replay(context, &replay)) {
        replay_free(&replay);
        return;
    }
    if (replay_has_frames(&replay) ||
        strcmp(client_driver_version, replay.metadata.driver_version) == 0) {
        respond_with_replay(&context->response, &replay);
    } else {
        context->encode_handler = encode_replay;
    }
    replay_free(&replay);
}

/* Writes a chunk's compressed frame data to the empty output. Returns false after setting an error
 * response, or after arranging that handler, which is the caller, runs on the encoder thread. */
[[nodiscard]] static bool load_chunk(struct http_request_context *context, route_handler *handler,
                                     uint32_t chunk_index, struct buffer *output)
{
    struct replay_source *source = context->services->replay_source;
    const char *game_id = context->match.captures[0];
    struct error error;

    if (context->encode_handler) {
        const enum encode_status status = replay_source_encode_chunk(
            source, game_id, context->live_game, chunk_index, output, &error);
        return check_encode_status(context, status, &error);
    }
    if (replay_source_read_chunk(source, game_id, chunk_index, output, &error)) {
        return true;
    }
    if (error.code == ERROR_NOT_FOUND) {
        context->encode_handler = handler;
        context->needs_live_game =
            !replay_source_read_metadata(source, game_id, &(struct game_metadata){}, &error);
    } else {
        http_response_set_read_error(&context->response, &error);
    }
    return false;
}

[[nodiscard]] static bool load_assets(struct replay_source *source, const char *run_id,
                                      struct assets *assets, struct error *error)
{
    struct buffer compressed_assets = {};
    bool has_succeeded = replay_source_read_assets(source, run_id, &compressed_assets, error);

    if (has_succeeded && !decompress_assets(assets, buffer_get_span(&compressed_assets))) {
        has_succeeded =
            FAIL(error, ERROR_INVALID_DATA, "cannot decode the assets of run \"%s\"", run_id);
    }
    buffer_free(&compressed_assets);
    return has_succeeded;
}

[[nodiscard]] static bool decode_frame(struct byte_span chunk, const char *run_id,
                                       uint32_t frame_number, struct frame *frame,
                                       struct error *error)
{
    if (!chunk_decode_frame(chunk, frame_number, frame)) {
        return FAIL(error, ERROR_INVALID_DATA, "cannot decode frame %u of run \"%s\"", frame_number,
                    run_id);
    }
    return true;
}

static void respond_with_preview_image(struct http_request_context *context,
                                       const struct game_metadata *run, struct byte_span chunk,
                                       uint32_t frame_number)
{
    const struct http_services *services = context->services;
    struct http_response *response = &context->response;
    struct assets *assets = xcalloc(sizeof *assets);
    struct frame frame;
    struct error error;

    if (decode_frame(chunk, run->id, frame_number, &frame, &error) &&
        load_assets(services->replay_source, run->id, assets, &error)) {
        *response = (struct http_response){.status = STATUS_OK, .content_type = "image/png"};
        preview_image_write(&response->body, run, &frame, assets, &services->drivers->assets);
    } else {
        http_response_set_error(response, STATUS_INTERNAL_SERVER_ERROR, error.message);
    }
    free(assets);
}

void run_handler_get_preview_image(struct http_request_context *context)
{
    const char *frame_parameter = context->request.parameters[PARAMETER_FRAME];
    struct http_response *response = &context->response;
    struct game_metadata run;
    struct buffer chunk = {};
    struct error error;

    if (!read_metadata(context, &run)) {
        return;
    }
    uint32_t frame_number = run.frame_count > 2 * GAME_OVER_FRAME_COUNT
                                ? run.frame_count - GAME_OVER_FRAME_COUNT
                                : run.frame_count;
    if (!option_parse_number("frame", frame_parameter[0] ? frame_parameter : nullptr, 1,
                             run.frame_count, &frame_number, &error)) {
        http_response_set_error(response, STATUS_BAD_REQUEST, error.message);
        return;
    }
    if (load_chunk(context, run_handler_get_preview_image, chunk_index_from_frame(frame_number),
                   &chunk)) {
        respond_with_preview_image(context, &run, buffer_get_span(&chunk), frame_number);
    }
    buffer_free(&chunk);
}

void run_handler_get_chunk(struct http_request_context *context)
{
    struct http_response *response = &context->response;
    uint32_t chunk_index = 0;

    if (!parse_number(context->match.captures[1], UINT32_MAX, &chunk_index)) {
        http_response_set_unknown_path(response, context->request.path);
        return;
    }
    if (!load_chunk(context, run_handler_get_chunk, chunk_index, &response->body)) {
        return;
    }
    response->status = STATUS_OK;
    STRING_COPY(response->content_type, CONTENT_TYPE_BINARY);
}

void run_handler_get_cached_verification(struct http_request_context *context)
{
    struct game_metadata run;
    struct verification_result result;

    /* The run is read first, so that a cached result never reveals a hidden run. */
    if (!read_metadata(context, &run)) {
        return;
    }
    if (verification_cache_get(context->services->verification_cache, run.id,
                               clock_get_monotonic_ns(), &result)) {
        http_response_set_json(
            &context->response, STATUS_OK,
            json_pack("{sb so*}", "verified", result.is_verified, "cause",
                      result.is_verified ? nullptr : json_from_text(result.error.message)));
    }
}

void run_handler_verify_replay(struct http_request_context *context)
{
    const struct http_services *services = context->services;
    struct replay replay = {};
    struct verification_result result = {};

    /* An earlier request in the queue may have verified the same run. */
    run_handler_get_cached_verification(context);
    if (context->response.status != 0) {
        return;
    }
    if (read_replay(context, &replay)) {
        result.is_verified = verify_replay(services->drivers, &replay, &result.error);
        verification_cache_put(services->verification_cache, replay.metadata.id,
                               clock_get_monotonic_ns(), &result);
        /* This reads the run again, because it may have been hidden during verification. */
        run_handler_get_cached_verification(context);
    }
    replay_free(&replay);
}
