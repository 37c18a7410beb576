#include "server/storage/storage.h"

#include "common/base/string.h"
#include "tests/support/storage_fixtures.h"
#include "tests/support/test_harness.h"

static enum storage_result submit_request(struct storage *storage, enum storage_request_type type,
                                          const char *token, const char *code, int64_t now_seconds)
{
    struct storage_request request = {.type = type,
                                      .unix_seconds = now_seconds,
                                      .name = {"Kiwi", "kiwi"},
                                      .token_digest = hash_secret(token),
                                      .code_digest = hash_secret(code),
                                      .can_add_name = true};
    struct write_batch batch = {};

    write_batch_init(&batch);
    STAILQ_INSERT_TAIL(&batch.requests, &request, list_entry);
    storage_write_batch(storage, &batch);
    return request.result;
}

TEST(code_is_redeemable_once_within_ten_minutes)
{
    struct storage *storage = open_test_storage("codes.db");

    assert_int_equal(submit_request(storage, REQUEST_AUTHENTICATE, "first", "", 0), RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_CREATE_CODE, "unauthorized", "denied", 0),
                     RESULT_DENIED);
    assert_int_equal(submit_request(storage, REQUEST_REDEEM_CODE, "unauthorized", "denied", 0),
                     RESULT_DENIED);
    assert_int_equal(submit_request(storage, REQUEST_CREATE_CODE, "first", "old", 0), RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_REDEEM_CODE, "second", "old", 600),
                     RESULT_DENIED);
    assert_int_equal(submit_request(storage, REQUEST_CREATE_CODE, "first", "new", 600), RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_REDEEM_CODE, "second", "new", 1199),
                     RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_REDEEM_CODE, "unauthorized", "new", 1199),
                     RESULT_DENIED);
    assert_int_equal(submit_request(storage, REQUEST_AUTHENTICATE, "first", "", 0), RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_AUTHENTICATE, "second", "", 0), RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_AUTHENTICATE, "unauthorized", "", 0),
                     RESULT_DENIED);
    storage_close(storage);
}

TEST(code_for_unplayed_name_does_not_register_it)
{
    struct storage *storage = open_test_storage("unregistered.db");

    assert_int_equal(submit_request(storage, REQUEST_CREATE_CODE, "requester", "code", 0),
                     RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_CREATE_RECOVERY_CODE, "requester", "long", 0),
                     RESULT_UNKNOWN_NAME);
    assert_int_equal(submit_request(storage, REQUEST_AUTHENTICATE, "player", "", 0), RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_REDEEM_CODE, "other", "code", 0),
                     RESULT_DENIED);
    assert_int_equal(submit_request(storage, REQUEST_AUTHENTICATE, "requester", "", 0),
                     RESULT_DENIED);
    storage_close(storage);
}

TEST(first_game_registers_shared_name_for_both_devices)
{
    struct storage *storage = open_test_storage("shared.db");

    assert_int_equal(submit_request(storage, REQUEST_CREATE_CODE, "phone", "code", 0), RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_REDEEM_CODE, "laptop", "code", 0), RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_AUTHENTICATE, "laptop", "", 0), RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_AUTHENTICATE, "unauthorized", "", 0),
                     RESULT_DENIED);
    assert_int_equal(submit_request(storage, REQUEST_AUTHENTICATE, "phone", "", 0), RESULT_OK);
    storage_close(storage);
}

TEST(recovery_code_works_until_replaced_or_reset)
{
    struct storage *storage = open_test_storage("recovery.db");

    assert_int_equal(submit_request(storage, REQUEST_AUTHENTICATE, "first", "", 0), RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_CREATE_RECOVERY_CODE, "unauthorized", "x", 0),
                     RESULT_DENIED);
    assert_int_equal(submit_request(storage, REQUEST_CREATE_RECOVERY_CODE, "first", "old", 0),
                     RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_REDEEM_CODE, "second", "old", SUNDAY),
                     RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_REDEEM_CODE, "third", "old", SUNDAY),
                     RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_CREATE_RECOVERY_CODE, "third", "new", 0),
                     RESULT_OK);
    assert_int_equal(submit_request(storage, REQUEST_REDEEM_CODE, "fourth", "old", 0),
                     RESULT_DENIED);
    execute_admin_command(storage, ADMIN_RESET, "Kiwi");
    assert_int_equal(submit_request(storage, REQUEST_REDEEM_CODE, "fourth", "new", 0),
                     RESULT_DENIED);
    storage_close(storage);
}
