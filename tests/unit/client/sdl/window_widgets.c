/* Tests the widgets' input and the game's layout, without a display. */
#include "client/sdl/screens/game_view.h"
#include "client/sdl/screens/match_layout.h"
#include "client/sdl/ui/list.h"
#include "client/sdl/ui/text_field.h"
#include "common/base/string.h"
#include "tests/support/test_harness.h"

static constexpr int ROW_COUNT = 100;
static constexpr int VISIBLE_ROW_COUNT = 10;
static const struct rect LIST_AREA = {0, 0, 200, VISIBLE_ROW_COUNT *ROW_HEIGHT};

static struct list_view send_to_list(struct ui *ui, struct list_state *state,
                                     struct input_event event)
{
    static struct ui_focus focus;

    event.action = ACTION_UNBOUND;
    ui_begin_pass(ui, &focus, &event, 1);
    const struct list_view view =
        ui_add_list(ui, LIST_AREA, state, ROW_COUNT, ROW_HEIGHT, LIST_CLICK_SELECTS);
    ui_end_pass(ui);
    return view;
}

TEST(list_scrolls_with_wheel_and_scroll_bar_and_second_click_activates)
{
    const struct input_event click = {BUTTON_CLICK, .point = {50, 2 * ROW_HEIGHT}};
    struct list_state state = {};
    struct ui ui = {};

    send_to_list(&ui, &state,
                 (struct input_event){BUTTON_WHEEL, .point = {50, 5}, .wheel_steps = -2});
    assert_int_equal(state.first_visible_index, 6);
    assert_false(send_to_list(&ui, &state, click).is_activated);
    assert_int_equal(state.selected_index, 8);
    assert_true(send_to_list(&ui, &state, click).is_activated);

    send_to_list(&ui, &state, (struct input_event){BUTTON_CLICK, .point = {195, 5}});
    send_to_list(&ui, &state, (struct input_event){BUTTON_DRAG, .point = {20, 999}});
    assert_int_equal(state.first_visible_index, ROW_COUNT - VISIBLE_ROW_COUNT);
}

TEST(list_selection_stays_visible_for_any_input)
{
    struct list_state state = {};
    struct ui ui = {};
    uint32_t seed = 1;

    for (int i = 0; i < 5000; i++) {
        const struct input_event event = {
            get_random_below(&seed, BUTTON_WHEEL + 1),
            .point = {(int)get_random_below(&seed, 240), (int)get_random_below(&seed, 300) - 20},
            .wheel_steps = (int)get_random_below(&seed, 21) - 10};
        const struct list_view view = send_to_list(&ui, &state, event);

        assert_in_range(view.first_index, 0, ROW_COUNT - VISIBLE_ROW_COUNT);
        assert_in_range(state.selected_index, view.first_index, view.end_index - 1);
    }
}

static void send_to_field(struct text_field *field, enum button button, const char *text)
{
    struct input_event event = {button, .action = ACTION_UNBOUND};
    struct ui_focus focus = {};
    struct ui ui = {};

    STRING_COPY(event.text, text);
    ui_begin_pass(&ui, &focus, &event, 1);
    ui_add_text_field(&ui, (struct rect){0, 0, 200, TEXT_FIELD_HEIGHT}, field);
}

TEST(text_field_edits_whole_characters_and_pastes_one_line)
{
    struct text_field field = {};

    text_field_set_text(&field, "old");
    send_to_field(&field, BUTTON_TEXT, "Jo山é\nsecond line");
    assert_string_equal(field.text, "Jo山é");
    send_to_field(&field, BUTTON_LEFT, "");
    send_to_field(&field, BUTTON_ERASE, "");
    send_to_field(&field, BUTTON_TEXT, "s");
    assert_string_equal(field.text, "José");
}

TEST(masked_text_field_displays_one_asterisk_per_character)
{
    struct text_field field = {.is_masked = true};

    send_to_field(&field, BUTTON_TEXT, "a山é!");
    send_to_field(&field, BUTTON_LEFT, "");
    const struct text_field displayed = text_field_apply_mask(&field);

    assert_string_equal(displayed.text, "****");
    assert_int_equal(displayed.caret_offset, 3);
    assert_string_equal(field.text, "a山é!");
}

static SDL_Rect convert_rect(struct rect area)
{
    return (SDL_Rect){area.x, area.y, area.width, area.height};
}

static void assert_parts_fit(const struct painter *painter, const struct rect *parts,
                             size_t part_count)
{
    for (size_t i = 0; i < part_count; i++) {
        const SDL_Rect part = convert_rect(parts[i]);

        assert_true(part.x >= 0 && part.x + part.w <= painter->bounds.width);
        assert_true(part.y >= 0 && part.y + part.h <= painter->bounds.height);
        for (size_t j = 0; j < i; j++) {
            const SDL_Rect other_part = convert_rect(parts[j]);
            assert_false(SDL_HasIntersection(&part, &other_part));
        }
    }
}

static void assert_layout_is_valid(const struct painter *painter, const struct game_layout *layout)
{
    const struct rect parts[] = {layout->picture, layout->panels[0], layout->panels[1],
                                 layout->status_line, layout->toolbar};

    assert_parts_fit(painter, parts, COUNT_OF(parts));
}

TEST(match_layout_fits_any_window_and_player_count_without_overlap)
{
    uint32_t seed = 1;

    for (int i = 0; i < 5000; i++) {
        const int player_count = 2 + (int)get_random_below(&seed, MAX_MATCH_PLAYERS - 1);
        const int large_count = i % 3 == 0 ? player_count : i % 3;
        struct painter painter = {};

        painter_set_output_size(&painter, 360 + (int)get_random_below(&seed, 2200),
                                360 + (int)get_random_below(&seed, 1200), 1);
        const struct match_layout layout = match_layout_compute(
            &painter, painter.bounds,
            (struct match_layout_counts){large_count, player_count - large_count, player_count});
        const struct rect parts[] = {layout.large_mazes, layout.small_mazes, layout.standings,
                                     layout.chat};

        assert_parts_fit(&painter, parts, COUNT_OF(parts));
        assert_true(layout.large_mazes.width >= SCREEN_WIDTH);
    }
}

TEST(game_layout_fits_any_window_without_overlap)
{
    uint32_t seed = 1;

    for (int i = 0; i < 5000; i++) {
        struct painter painter = {};
        const int pixels_per_point = 1 + i / 2 % 2;

        painter_set_output_size(
            &painter, (360 + (int)get_random_below(&seed, 3500)) * pixels_per_point,
            (360 + (int)get_random_below(&seed, 3500)) * pixels_per_point, pixels_per_point);
        const struct game_layout layout = game_view_compute_layout(&painter, i % 2);
        assert_layout_is_valid(&painter, &layout);
    }
}

TEST(game_layout_has_two_panels_on_common_monitors)
{
    static const SDL_Point sizes[] = {
        {1280, 720}, {1366, 768}, {1920, 1080}, {3840, 2160}, {1080, 1920}};

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct painter painter = {};

        painter_set_output_size(&painter, sizes[i].x, sizes[i].y, 1);
        assert_true(game_view_compute_layout(&painter, false).panels[1].width > 0);
    }
}
