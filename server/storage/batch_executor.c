#include "server/storage/batch_executor.h"

#include "common/base/string.h"
#include "server/storage/accounts.h"
#include "server/storage/actions.h"
#include "server/storage/match_writer.h"
#include "server/storage/orphaned_games.h"
#include "server/storage/ratings.h"
#include "server/storage/run_queries.h"
#include "server/storage/tournament_entrants.h"
#include "server/storage/tournament_sync.h"

static void start_game(struct checkpoint_writer *writer, int64_t player_id,
                       struct storage_request *request)
{
    struct game_metadata *game = &request->first_checkpoint->metadata;

    /* The run would be stored with another machine's assets, and could not be verified. */
    if (writer->worker_row_id && !checkpoint_writer_has_driver(writer, game->driver_version)) {
        request->result = RESULT_GAME_REFUSED;
        error_set(&request->denial, ERROR_UNSUPPORTED,
                  "the primary server does not have the machine %s", game->driver_version);
        return;
    }
    if (tournament_admit_attempt(writer->db, player_id, request)) {
        STRING_COPY(game->name, request->name.text);
        checkpoint_writer_write(writer, request->first_checkpoint);
        tournament_register_attempt(writer->db, request);
    }
}

static void execute_account_request(struct checkpoint_writer *writer,
                                    struct storage_request *request)
{
    const int64_t player_id = accounts_execute_request(writer->db, request);

    if (player_id && request->type == REQUEST_AUTHENTICATE) {
        for (enum match_mode mode = MATCH_RACE; mode < MATCH_MODE_COUNT; mode++) {
            request->ratings[mode] = ratings_read_rating(writer->db, player_id, mode);
        }
    }
    if (request->result == RESULT_OK && request->first_checkpoint) {
        start_game(writer, player_id, request);
    }
}

static void execute_request(struct checkpoint_writer *writer, struct storage_request *request)
{
    struct database *db = writer->db;

    switch (request->type) {
    case REQUEST_AUTHENTICATE:
    case REQUEST_CREATE_CODE:
    case REQUEST_CREATE_RECOVERY_CODE:
    case REQUEST_REDEEM_CODE:
        execute_account_request(writer, request);
        break;
    case REQUEST_FIND_RUN:
    case REQUEST_ADOPT_GAME:
        request->result = RESULT_OK;
        if (!run_queries_find_run(db, request->run.id, &request->run)) {
            orphaned_games_execute_request(writer, request);
        }
        break;
    case REQUEST_STORE_MATCH:
        match_writer_store_result(db, &writer->retention, request->match_write);
        request->result = RESULT_OK;
        break;
    case REQUEST_SYNC_TOURNAMENTS:
        if (!writer->worker_row_id) {
            orphaned_games_end_overtime(writer, request->unix_seconds);
        }
        tournament_execute_sync(db, request->tournament_sync, writer->worker_row_id,
                                request->unix_seconds);
        break;
    case REQUEST_AUTHENTICATE_CALLER:
        actions_authenticate_caller(db, request->action_call);
        break;
    case REQUEST_EXECUTE_ACTION:
        actions_execute_write(db, request->action_call);
        break;
    case REQUEST_COMMIT_WORKER_BATCH:
    case REQUEST_MARK_WORKER_DOWN:
        break;
    }
}

/* A game's first record precedes those in journal_records. Its result follows them, because the
 * result of a deleted game makes the journal accept its records again. */
static void write_checkpoints(struct checkpoint_writer *writer, struct checkpoint_list *checkpoints,
                              struct byte_span journal_records)
{
    struct byte_reader reader = byte_reader_from_span(journal_records);
    struct checkpoint *checkpoint = nullptr;

    STAILQ_FOREACH(checkpoint, checkpoints, list_entry)
    {
        if (checkpoint_is_journal_record(checkpoint)) {
            checkpoint_writer_write(writer, checkpoint);
        }
    }
    for (struct journal_record record; journal_record_read(&reader, &record);) {
        input_journal_append(&writer->journal, writer->db, &record);
    }
    STAILQ_FOREACH(checkpoint, checkpoints, list_entry)
    {
        if (!checkpoint_is_journal_record(checkpoint)) {
            checkpoint_writer_write(writer, checkpoint);
        }
    }
}

void batch_executor_run(struct checkpoint_writer *writer, struct write_batch *batch,
                        struct byte_span journal_records)
{
    struct storage_request *request = nullptr;

    STAILQ_FOREACH(request, &batch->requests, list_entry)
    {
        if (request->type == REQUEST_STORE_MATCH) {
            match_writer_register_match(writer->db, request->match_write, writer->worker_row_id);
        }
    }
    write_checkpoints(writer, &batch->checkpoints, journal_records);
    STAILQ_FOREACH(request, &batch->requests, list_entry)
    {
        execute_request(writer, request);
    }
    input_journal_write_row(&writer->journal, writer->db, writer->worker_row_id);
}
