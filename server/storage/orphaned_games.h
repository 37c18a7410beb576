/* The live games of workers that are down. Such a game is on no server until its player rejoins,
 * and the server that receives the player adopts it. Call the functions within a write transaction.
 */
#ifndef PAKU_SERVER_STORAGE_ORPHANED_GAMES_H
#define PAKU_SERVER_STORAGE_ORPHANED_GAMES_H

#include "server/storage/checkpoint_writer.h"
#include "server/storage/storage_request.h"

/* Call it when the worker is marked as down. It ends the games that nobody can rejoin, and moves
 * the journal records of each other game into one segment, so that an adoption scans no journal. */
void orphaned_games_prepare(struct checkpoint_writer *writer, int64_t worker_row_id);

/* Executes REQUEST_FIND_RUN or REQUEST_ADOPT_GAME, for an id that no visible run has. */
void orphaned_games_execute_request(struct checkpoint_writer *writer,
                                    struct storage_request *request);

/* Makes this server the owner of every orphan, so that it restores them. */
void orphaned_games_adopt_all(struct database *db);

/* These store orphans as runs that end at their last checkpoints: those of one worker, and the
 * attempts that a tournament has waited too long for. */
void orphaned_games_end_all(struct checkpoint_writer *writer, int64_t worker_row_id);
void orphaned_games_end_overtime(struct checkpoint_writer *writer, int64_t now_seconds);

#endif
