#include "client/sdl/screens/export_dialog.h"

#include "common/base/string.h"
#include "common/platform/xdg.h"

#include <stdatomic.h>
#include <time.h>

static constexpr uint32_t ANIMATION_FRAME_COUNT = 10 * NANOSECONDS_PER_SECOND / FRAME_DURATION_NS;

enum {
    FORMAT_REPLAY,
    FORMAT_VIDEO,
    FORMAT_ANIMATION,
    FORMAT_PICTURE,
    FORMAT_ROUTE,
    FORMAT_PATTERN,
    ITEM_CANCEL,
    ITEM_COUNT
};

/* A format's value is its file name extension. */
static const struct menu_item ITEMS[ITEM_COUNT] = {
    [FORMAT_REPLAY] = {"Replay file", .value = ".paku"},
    [FORMAT_VIDEO] = {"Video", .value = ".mp4"},
    [FORMAT_ANIMATION] = {"The last 10 seconds", .value = ".gif"},
    [FORMAT_PICTURE] = {"This frame", .value = ".png"},
    [FORMAT_ROUTE] = {"Inputs", .value = ".route"},
    [FORMAT_PATTERN] = {"This level's turns", .value = ".pattern"},
    [ITEM_CANCEL] = {.label = "Cancel"},
};

/* Shared with the thread. The progress callback has no context argument. */
static atomic_uint progress_percent;
static atomic_bool is_canceled;
static atomic_bool is_thread_finished;

static bool on_progress(uint32_t completed_count, uint32_t total_count)
{
    progress_percent = (unsigned)(100ULL * completed_count / total_count);
    return !is_canceled;
}

/* Returns 1 on success. */
static int run_export_thread(void *user_data)
{
    struct export_dialog *dialog = user_data;
    const struct export_format *format = export_find_format(dialog->requested_path, &dialog->error);
    const bool is_written =
        format && export_write_file(&dialog->source, format, dialog->requested_path,
                                    &dialog->result, &dialog->error);

    is_thread_finished = true;
    return is_written;
}

static void close_with_error(struct export_dialog *dialog, struct app *app)
{
    app_show_toast(app, COLOR_ORANGE, dialog->error.message);
    export_dialog_close(dialog);
}

void export_dialog_open_run(struct export_dialog *dialog, struct app *app,
                            const struct server_url *server, const char *run_id,
                            uint32_t frame_number)
{
    if (is_valid_game_id(run_id)) {
        *dialog = (struct export_dialog){.state = EXPORT_DIALOG_DOWNLOADING,
                                         .frame_number = frame_number};
        download_start_run(&dialog->download, app->net, server, run_id);
    }
}

void export_dialog_open_replay(struct export_dialog *dialog, struct app *app, struct replay *replay,
                               uint32_t frame_number)
{
    *dialog = (struct export_dialog){.state = EXPORT_DIALOG_CHOOSING, .frame_number = frame_number};
    dialog->source =
        (struct export_source){.driver = app->driver,
                               .timeline = timeline_from_replay(replay, &dialog->error),
                               .scale = DEFAULT_EXPORT_SCALE,
                               .on_progress = on_progress};
    if (!dialog->source.timeline) {
        close_with_error(dialog, app);
    }
}

void export_dialog_close(struct export_dialog *dialog)
{
    is_canceled = true;
    SDL_WaitThread(dialog->thread, nullptr);
    download_cancel(&dialog->download);
    timeline_free(dialog->source.timeline);
    *dialog = (struct export_dialog){};
}

bool export_dialog_is_open(const struct export_dialog *dialog)
{
    return dialog->state != EXPORT_DIALOG_CLOSED;
}

static void start_export(struct export_dialog *dialog, struct app *app, int format)
{
    struct export_source *source = &dialog->source;
    const char *run_id = source->timeline->metadata.id;
    const uint32_t frame_number =
        (uint32_t)clamp_int((int)dialog->frame_number, 1, (int)source->timeline->last_frame);
    struct tm local_time;
    char timestamp[32];
    char name[96];

    source->first_frame = 1;
    source->last_frame = source->timeline->last_frame;
    if (format == FORMAT_ANIMATION || format == FORMAT_PICTURE) {
        const int64_t frame_count = format == FORMAT_PICTURE ? 1 : ANIMATION_FRAME_COUNT;

        source->first_frame = (uint32_t)max_i64(frame_number - frame_count + 1, 1);
        source->last_frame = frame_number;
    } else if (format == FORMAT_PATTERN) {
        const struct game_history *history = &source->timeline->history;
        const size_t started_count = game_history_count_started_splits(history, frame_number);

        source->first_frame =
            started_count > 0 ? game_history_get_split(history, started_count - 1).first_frame : 1;
    }
    strftime(timestamp, sizeof timestamp, "%F-%H%M%S",
             localtime_r(&(time_t){time(nullptr)}, &local_time));
    STRING_FORMAT(name, "exports/%s-%s%s", timestamp, is_valid_game_id(run_id) ? run_id : "local",
                  ITEMS[format].value);
    if (!xdg_get_data_path(name, dialog->requested_path, &dialog->error)) {
        close_with_error(dialog, app);
        return;
    }
    progress_percent = 0;
    is_canceled = false;
    is_thread_finished = false;
    dialog->state = EXPORT_DIALOG_WRITING;
    dialog->thread = SDL_CreateThreadWithStackSize(run_export_thread, "export", 8 << 20, dialog);
    if (!dialog->thread) {
        error_set(&dialog->error, ERROR_IO, "cannot start the export: %s", SDL_GetError());
        close_with_error(dialog, app);
    }
}

void export_dialog_update(struct export_dialog *dialog, struct app *app)
{
    struct replay replay = {};
    int is_written = 0;

    if (dialog->state == EXPORT_DIALOG_DOWNLOADING && download_poll(&dialog->download)) {
        if (download_finish(&dialog->download, &replay, &dialog->error)) {
            export_dialog_open_replay(dialog, app, &replay, dialog->frame_number);
        } else {
            close_with_error(dialog, app);
        }
    } else if (dialog->state == EXPORT_DIALOG_WRITING && is_thread_finished) {
        SDL_WaitThread(dialog->thread, &is_written);
        dialog->thread = nullptr;
        dialog->state = EXPORT_DIALOG_FINISHED;
        dialog->menu = (struct list_state){};
        if (!is_written) {
            close_with_error(dialog, app);
        } else if (dialog->result.fallback_notice[0]) {
            app_show_toast(app, COLOR_ORANGE, dialog->result.fallback_notice);
        }
    }
}

void export_dialog_build(struct export_dialog *dialog, struct app *app)
{
    static const struct menu_item finished_items[] = {{.label = "Close"},
                                                      {.label = "Copy the path"}};
    const enum export_dialog_state state = dialog->state;
    struct dialog_content content = {.title = "Export", .items = ITEMS, .item_count = ITEM_COUNT};
    struct ui *ui = &app->ui;

    if (state == EXPORT_DIALOG_FINISHED) {
        content = (struct dialog_content){.title = "Saved",
                                          .text = dialog->result.path,
                                          .items = finished_items,
                                          .item_count = COUNT_OF(finished_items)};
    } else if (state != EXPORT_DIALOG_CHOOSING) {
        content = (struct dialog_content){.title = "Export",
                                          .custom_height = ROW_HEIGHT,
                                          .items = &ITEMS[ITEM_CANCEL],
                                          .item_count = 1};
    }
    const struct dialog_response response =
        ui_add_dialog(ui, ui->painter.bounds, &dialog->menu, &content);
    if (content.custom_height > 0) {
        ui_draw_progress_bar(ui, rect_inset(response.custom_area, 0, GAP),
                             state == EXPORT_DIALOG_WRITING ? progress_percent : 0);
    }
    if (state == EXPORT_DIALOG_CHOOSING && response.index != NO_INDEX &&
        response.index != ITEM_CANCEL) {
        start_export(dialog, app, response.index);
    } else if (state == EXPORT_DIALOG_FINISHED && response.index == 1) {
        app_copy_text(app, dialog->result.path);
    } else if (response.index != NO_INDEX || ui_take_button(ui, BUTTON_BACK)) {
        export_dialog_close(dialog);
    }
}
