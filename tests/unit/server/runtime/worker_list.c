#include "server/runtime/worker_list.h"

#include "common/base/string.h"
#include "tests/support/test_harness.h"

static void update_worker(struct worker_list *list, const char *id, enum worker_state state)
{
    struct worker_entry worker = {.state = state};

    STRING_COPY(worker.id, id);
    worker_list_update(list, &worker);
}

TEST(update_adds_replaces_and_removes_workers)
{
    struct worker_list list = {};

    update_worker(&list, "a", WORKER_ACTIVE);
    update_worker(&list, "b", WORKER_ACTIVE);
    update_worker(&list, "b", WORKER_DRAINING);
    update_worker(&list, "unknown", WORKER_DOWN);
    assert_int_equal(list.worker_count, 2);
    assert_true(worker_list_is_active_node(&list, "a"));
    assert_false(worker_list_is_active_node(&list, "b"));
    assert_false(worker_list_is_active_node(&list, "unknown"));
    assert_true(worker_list_is_active_node(&list, PRIMARY_NODE_ID));

    update_worker(&list, "a", WORKER_DOWN);
    assert_int_equal(list.worker_count, 1);
    assert_null(worker_list_find(&list, "a"));
    assert_int_equal(worker_list_find(&list, "b")->state, WORKER_DRAINING);
}

TEST(full_list_gains_no_worker_but_still_updates_its_own)
{
    struct worker_list list = {};
    char id[ID_SIZE];

    for (int i = 0; i <= MAX_WORKERS; i++) {
        STRING_FORMAT(id, "%d", i);
        update_worker(&list, id, WORKER_ACTIVE);
    }
    assert_int_equal(list.worker_count, MAX_WORKERS);
    assert_null(worker_list_find(&list, id));
    update_worker(&list, "0", WORKER_DRAINING);
    assert_int_equal(worker_list_find(&list, "0")->state, WORKER_DRAINING);
}

TEST(selection_skips_draining_and_excluded_workers_and_falls_back_to_primary)
{
    struct worker_list list = {};

    assert_string_equal(worker_list_select_active_node(&list, ""), PRIMARY_NODE_ID);
    update_worker(&list, "a", WORKER_ACTIVE);
    update_worker(&list, "b", WORKER_DRAINING);
    assert_string_equal(worker_list_select_active_node(&list, "a"), PRIMARY_NODE_ID);
    update_worker(&list, "c", WORKER_ACTIVE);
    for (int i = 0; i < 50; i++) {
        assert_string_equal(worker_list_select_active_node(&list, "a"), "c");
    }
}
