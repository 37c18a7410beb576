#include "server/http/page_handler.h"

#include "proto/api/json.h"
#include "proto/match/room_settings.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/live_query.h"
#include "server/http/page_templates.h"
#include "server/http/replay_source.h"
#include "server/lobby/room_listing.h"
#include "server/storage/storage.h"

#include <string.h>

static const struct page NOT_FOUND_PAGE = {"not-found", "Page not found"};

static struct page_parameters make_page_parameters(const struct http_request_context *context)
{
    return (struct page_parameters){.site = context->services->site,
                                    .drivers = context->services->drivers,
                                    .request = &context->request,
                                    .page = &context->match.route->page};
}

/* The page works without its preview, so a read error only omits the preview. */
static void render_page_with_preview(struct http_request_context *context, const char *run_id)
{
    struct page_parameters parameters = make_page_parameters(context);
    struct link_preview preview;
    struct game_metadata run;

    if (context->services->storage && is_valid_game_id(run_id) &&
        replay_source_read_metadata(context->services->replay_source, run_id, &run,
                                    &(struct error){})) {
        preview = link_preview_from_run(&run, context->request.parameters[PARAMETER_FRAME]);
        parameters.preview = &preview;
    }
    page_render(&parameters, &context->response);
}

void page_handler_get_page(struct http_request_context *context)
{
    const struct page_parameters parameters = make_page_parameters(context);

    page_render(&parameters, &context->response);
}

void page_handler_get_server_info(struct http_request_context *context)
{
    const struct site_url url = site_get_join_url(context->services->site, &context->request);

    http_response_set_json(&context->response, STATUS_OK,
                           json_pack("{so}", "join_url", json_from_text(url.string)));
}

void page_handler_get_match_page(struct http_request_context *context)
{
    struct page_parameters parameters = make_page_parameters(context);
    struct link_preview preview;
    struct match match;

    if (context->services->storage &&
        storage_read_match(context->services->storage, context->match.captures[0], &match,
                           &(struct error){})) {
        preview = link_preview_from_match(&match);
        parameters.preview = &preview;
    }
    page_render(&parameters, &context->response);
}

/* room is null unless it is listed. */
static void render_room_page(struct http_request_context *context, const struct room_summary *room)
{
    struct page_parameters parameters = make_page_parameters(context);
    char code[ROOM_CODE_SIZE];

    if (!room_code_parse(context->match.captures[0], code, &(struct error){})) {
        page_handler_report_not_found(context);
        return;
    }
    const struct link_preview preview = link_preview_from_room(code, room ? &room->rules : nullptr);
    parameters.preview = &preview;
    parameters.room_code = code;
    page_render(&parameters, &context->response);
}

static void on_room_found(void *user_data, struct buffer *responses, bool)
{
    struct http_request_context *context = user_data;
    struct room_details room;
    const bool is_listed = room_listing_read_page(buffer_get_span(responses), 0, 1, &room) == 1 &&
                           room.is_listed &&
                           match_rules_validate(&room.summary.rules, &(struct error){});

    render_room_page(context, is_listed ? &room.summary : nullptr);
    context->on_complete(context);
}

void page_handler_get_room_page(struct http_request_context *context)
{
    struct buffer arguments = {};
    char code[ROOM_CODE_SIZE];

    if (!room_code_parse(context->match.captures[0], code, &(struct error){})) {
        on_room_found(context, &arguments, true);
        return;
    }
    write_string(&arguments, code);
    live_query_start(context->services->live_queries, QUERY_ROOM_DETAILS, &arguments, on_room_found,
                     context);
}

void page_handler_get_game_page(struct http_request_context *context)
{
    render_page_with_preview(context, context->request.parameters[PARAMETER_GAME]);
}

void page_handler_get_run_page(struct http_request_context *context)
{
    render_page_with_preview(context, context->request.parameters[PARAMETER_RUN]);
}

void page_handler_get_asset(struct http_request_context *context)
{
    if (!static_assets_serve_file(&context->services->site->assets, &context->request,
                                  &context->response)) {
        page_handler_report_not_found(context);
    }
}

void page_handler_get_service_worker(struct http_request_context *context)
{
    const struct page_parameters parameters = make_page_parameters(context);

    if (!page_render_service_worker(&parameters, &context->response)) {
        page_handler_report_not_found(context);
    }
}

void page_handler_report_not_found(struct http_request_context *context)
{
    if (strstr(context->request.path, "/api/")) {
        http_response_set_unknown_path(&context->response, context->request.path);
        return;
    }
    struct page_parameters parameters = make_page_parameters(context);
    parameters.page = &NOT_FOUND_PAGE;
    page_render(&parameters, &context->response);
    context->response.status = STATUS_NOT_FOUND;
}
