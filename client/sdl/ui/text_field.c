#include "client/sdl/ui/text_field.h"

#include "common/base/string.h"
#include "common/platform/utf8.h"

#include <string.h>

static constexpr int CARET_BLINK_FRAMES = 30;
static constexpr int KEY_COLUMN_COUNT = 10;
static constexpr int KEY_ROW_COUNT = 4;
static const char KEY_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyz.:-/1234567890";

void text_field_set_text(struct text_field *field, const char *text)
{
    STRING_COPY(field->text, text);
    field->caret_offset = strlen(field->text);
    field->is_all_selected = field->caret_offset > 0;
}

struct text_field text_field_apply_mask(const struct text_field *field)
{
    struct text_field masked = {.is_all_selected = field->is_all_selected};
    size_t character_count = 0;

    if (!field->is_masked) {
        return *field;
    }
    for (size_t offset = 0; field->text[offset]; offset++) {
        if (!utf8_is_continuation_byte(field->text[offset])) {
            masked.text[character_count++] = '*';
            masked.caret_offset += offset < field->caret_offset;
        }
    }
    return masked;
}

/* Returns the offset of the character before the caret if step is -1, or after it if step is 1. */
static size_t find_adjacent_offset(const struct text_field *field, int step)
{
    size_t offset = field->caret_offset;

    if (step < 0 ? offset == 0 : !field->text[offset]) {
        return offset;
    }
    do {
        offset += (size_t)step;
    } while (offset > 0 && utf8_is_continuation_byte(field->text[offset]));
    return offset;
}

/* Replaces the selection, or else the range, by the first line of `text`, unless it is too long. */
static void replace_range(struct text_field *field, size_t start, size_t end, const char *text)
{
    const size_t size = strcspn(text, "\r\n");
    const size_t old_size = strlen(field->text);

    if (field->is_all_selected) {
        start = 0;
        end = old_size;
    }
    if (old_size - (end - start) + size >= sizeof field->text) {
        return;
    }
    memmove(field->text + start + size, field->text + end, old_size - end + 1);
    memcpy(field->text + start, text, size);
    field->caret_offset = start + size;
    field->is_all_selected = false;
}

static void insert_text(struct text_field *field, const char *text)
{
    replace_range(field, field->caret_offset, field->caret_offset, text);
}

static void erase_before_caret(struct text_field *field)
{
    replace_range(field, find_adjacent_offset(field, -1), field->caret_offset, "");
}

static void move_caret(struct text_field *field, size_t offset)
{
    field->caret_offset = offset;
    field->is_all_selected = false;
}

static void handle_editing_key(struct ui *ui, struct text_field *field)
{
    const struct input_event event = ui->event;

    if (ui_take_button(ui, BUTTON_TEXT)) {
        insert_text(field, event.text);
    } else if (ui_take_button(ui, BUTTON_ERASE)) {
        erase_before_caret(field);
    } else if (ui_take_hotkey(ui, hotkey_from_key_name("Delete"))) {
        replace_range(field, field->caret_offset, find_adjacent_offset(field, 1), "");
    } else if (ui_take_hotkey(ui, hotkey_from_key_name("Home"))) {
        move_caret(field, 0);
    } else if (ui_take_hotkey(ui, hotkey_from_key_name("End"))) {
        move_caret(field, strlen(field->text));
    } else if (!event.is_gamepad && input_get_horizontal_step(&event) != 0) {
        move_caret(field, find_adjacent_offset(field, ui_take_horizontal_step(ui)));
    }
}

static int measure_range(const struct text_field *field, size_t start, size_t end)
{
    char text[sizeof field->text];

    STRING_FORMAT(text, "%.*s", (int)(end - start), field->text + start);
    return painter_measure_text(text);
}

bool ui_add_text_field(struct ui *ui, struct rect area, struct text_field *field)
{
    const struct rect line = rect_center(area, area.width - 2 * GAP, LINE_HEIGHT);
    size_t first_offset = 0;

    handle_editing_key(ui, field);
    const struct text_field displayed = text_field_apply_mask(field);
    while (first_offset < displayed.caret_offset &&
           (utf8_is_continuation_byte(displayed.text[first_offset]) ||
            measure_range(&displayed, first_offset, displayed.caret_offset) > line.width - GAP)) {
        first_offset++;
    }
    const char *visible_text = displayed.text + first_offset;
    const int caret_x = measure_range(&displayed, first_offset, displayed.caret_offset);

    if (ui_take_click(ui, area)) {
        const size_t clicked_offset =
            first_offset + (size_t)painter_fit_text(visible_text, ui->pointer.x - line.x);

        move_caret(field, field->is_masked ? strlen(field->text) : clicked_offset);
    }
    painter_fill_box(&ui->painter, area, COLOR_BLACK);
    painter_draw_outline(&ui->painter, area, COLOR_WALL);
    if (field->is_all_selected) {
        painter_fill_rect(&ui->painter, (struct rect){line.x, line.y, caret_x, line.height},
                          COLOR_SELECTION);
    } else if (ui->now_ns / FRAME_DURATION_NS / CARET_BLINK_FRAMES % 2 == 0) {
        painter_fill_rect(&ui->painter, (struct rect){line.x + caret_x, line.y, 2, line.height},
                          COLOR_WHITE);
    }
    painter_draw_text(&ui->painter, line, ANCHOR_LEFT, COLOR_YELLOW, visible_text);
    return !ui->event.is_gamepad && ui_take_button(ui, BUTTON_ACCEPT);
}

bool ui_add_screen_keyboard(struct ui *ui, struct rect area, struct text_field *field)
{
    enum { KEY_SHIFT, KEY_SPACE, KEY_ERASE, KEY_PASTE, KEY_OK, KEY_COUNT };
    static const char *const labels[KEY_COUNT] = {"Shift", "Space", "Erase", "Paste", "OK"};
    const struct rect last_row = rect_cut_bottom(&area, area.height / (KEY_ROW_COUNT + 1));
    int pressed_key = NO_INDEX;

    for (int i = 0; KEY_CHARACTERS[i]; i++) {
        const char text[] = {
            (char)(field->is_uppercase ? SDL_toupper(KEY_CHARACTERS[i]) : KEY_CHARACTERS[i]), '\0'};

        if (ui_add_button(ui,
                          rect_inset(rect_get_cell(area, KEY_COLUMN_COUNT, KEY_ROW_COUNT, i), 2, 2),
                          text)) {
            insert_text(field, text);
        }
    }
    for (int i = 0; i < KEY_COUNT; i++) {
        if (ui_add_button(ui, rect_inset(rect_get_cell(last_row, KEY_COUNT, 1, i), 2, 2),
                          labels[i])) {
            pressed_key = i;
        }
    }
    if (pressed_key == KEY_SHIFT) {
        field->is_uppercase = !field->is_uppercase;
    } else if (pressed_key == KEY_SPACE) {
        insert_text(field, " ");
    } else if (pressed_key == KEY_ERASE) {
        erase_before_caret(field);
    } else if (pressed_key == KEY_PASTE) {
        insert_text(field, input_read_clipboard().text);
    }
    return pressed_key == KEY_OK;
}
