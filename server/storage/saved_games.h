/* Reads unfinished games as of their last checkpoints, and ends those that are not resumed. */
#ifndef PAKU_SERVER_STORAGE_SAVED_GAMES_H
#define PAKU_SERVER_STORAGE_SAVED_GAMES_H

#include "server/storage/checkpoint_writer.h"

/* Returns the games that statement selects, as journal_index_load_games() takes it, with all that
 * is stored of them outside the rows of `input_journal`. */
[[nodiscard]] struct journal_index saved_games_load(struct database *db, sqlite3_stmt *statement);

/* Returns false if nobody can rejoin the game: it is in a match, hidden or without frames, or it
 * has no token because it belongs to a server bot or the token was revoked. */
bool saved_game_is_resumable(struct database *db, const struct indexed_game *game);

/* Moves the tracks of game into the result. */
[[nodiscard]] struct interrupted_game saved_game_extract(struct database *db,
                                                         struct indexed_game *game);

/* Returns the checkpoint that ends game, and moves its tracks into that. */
[[nodiscard]] struct checkpoint *saved_game_create_result(struct interrupted_game *game);
void saved_game_store_result(struct checkpoint_writer *writer, struct checkpoint *result);

#endif
