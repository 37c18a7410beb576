/* A line of editable text, and an on-screen keyboard for the mouse and gamepads. */
#ifndef PAKU_CLIENT_SDL_UI_TEXT_FIELD_H
#define PAKU_CLIENT_SDL_UI_TEXT_FIELD_H

#include "client/sdl/ui/widgets.h"

enum { TEXT_FIELD_HEIGHT = 32, SCREEN_KEYBOARD_HEIGHT = 5 * 28 };

/* A zero-initialized field is empty. */
struct text_field {
    char text[INPUT_TEXT_SIZE];
    size_t caret_offset;
    bool is_all_selected; /* typing or erasing replaces all of the text */
    bool is_uppercase;    /* the on-screen keyboard's letters */
    bool is_masked;       /* each character is displayed as an asterisk */
};

/* Also selects the text. */
void text_field_set_text(struct text_field *field, const char *text);

/* Returns the field as it is displayed, which differs only if it is masked. */
struct text_field text_field_apply_mask(const struct text_field *field);

/* Takes typed and pasted text, and the physical keyboard's editing keys. It needs INPUT_MODE_TEXT.
 * Returns true for the Enter key. */
bool ui_add_text_field(struct ui *ui, struct rect area, struct text_field *field);

/* Returns true for its OK button. */
bool ui_add_screen_keyboard(struct ui *ui, struct rect area, struct text_field *field);

#endif
