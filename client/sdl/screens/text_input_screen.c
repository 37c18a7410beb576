/* Prompts for one line of text, which can be typed, pasted or entered on the screen. */
#include "client/sdl/screen.h"
#include "client/sdl/screens/page.h"
#include "client/sdl/ui/text_field.h"
#include "common/base/string.h"
#include "common/platform/utf8.h"

#include <string.h>

struct text_input_screen {
    struct text_prompt prompt;
    enum screen_id return_screen;
    struct text_field field;
    struct error error; /* from the latest submission */
};

static void enter_screen(void *state, struct app *app, struct navigation *request)
{
    struct text_input_screen *screen = state;

    screen->prompt = request->prompt;
    screen->return_screen = request->return_screen;
    text_field_set_text(&screen->field, request->prompt.initial_text);
    screen->field.is_masked = request->prompt.is_masked;
    input_set_mode(&app->input, INPUT_MODE_TEXT);
}

static void leave_screen(void *, struct app *app)
{
    input_set_mode(&app->input, INPUT_MODE_NORMAL);
}

static void submit_text(struct text_input_screen *screen, struct app *app)
{
    char text[sizeof screen->field.text];

    STRING_COPY(text, screen->field.text + strspn(screen->field.text, " "));
    for (size_t size = strlen(text); size > 0 && text[size - 1] == ' '; size--) {
        text[size - 1] = '\0';
    }
    if (screen->prompt.on_submit(app, text, &screen->error)) {
        screen->error = (struct error){};
    }
    utf8_sanitize(screen->error.message);
}

static void build_screen(void *state, struct app *app)
{
    static constexpr int MAX_HEIGHT = 320;
    struct text_input_screen *screen = state;
    struct ui *ui = &app->ui;
    struct rect area = page_begin_form(app, screen->prompt.title, screen->return_screen);

    area = ui_draw_card(ui, rect_cut_top(&area, MAX_HEIGHT), nullptr);
    const struct rect keyboard_area = rect_cut_bottom(&area, SCREEN_KEYBOARD_HEIGHT);
    const struct rect instructions_area = rect_cut_top(&area, 2 * LINE_HEIGHT + GAP / 2);
    ui_draw_placeholder(ui, instructions_area, COLOR_WHITE, screen->prompt.instructions);
    const bool is_entered =
        ui_take_hotkey(ui, hotkey_from_action(ACTION_PAUSE)) ||
        ui_add_text_field(ui, rect_cut_top(&area, TEXT_FIELD_HEIGHT), &screen->field);
    ui_draw_placeholder(ui, area, COLOR_RED, screen->error.message);
    if (ui_add_screen_keyboard(ui, keyboard_area, &screen->field) || is_entered) {
        submit_text(screen, app);
    }
}

const struct screen_type TEXT_INPUT_SCREEN = {
    .title = "Type",
    .state_size = sizeof(struct text_input_screen),
    .enter = enter_screen,
    .leave = leave_screen,
    .build = build_screen,
};
