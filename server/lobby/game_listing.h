/* The responses to queries that list live games or copy one. See cluster_query.h. */
#ifndef PAKU_SERVER_LOBBY_GAME_LISTING_H
#define PAKU_SERVER_LOBBY_GAME_LISTING_H

#include "proto/format/replay.h"
#include "server/game/game_registry.h"

/* A list that covers several servers has at most this many games, the best ones. */
enum { MAX_CLUSTER_LISTED_GAMES = 2000 };

/* QUERY_GAME_LIST: the argument is a count up to MAX_CLUSTER_LISTED_GAMES, as a varint. The
 * response has the entries of that many of the best games, and may have fewer than that many
 * others.
 */
void game_listing_respond_with_list(const struct game_registry *registry,
                                    struct byte_reader *arguments, struct buffer *response);

void game_listing_write_entries(struct buffer *out, const struct game_list_entry *entries,
                                size_t entry_count);
/* entry->metadata will point to metadata. Returns false at the end, and for invalid data. */
[[nodiscard]] bool game_listing_read_entry(struct byte_reader *reader,
                                           struct game_metadata *metadata,
                                           struct game_list_entry *entry);

/* QUERY_GAME_INPUTS: the argument is a game id, as a string. The response is empty unless
 * game_listing_copy_inputs() succeeds. */
void game_listing_respond_with_inputs(const struct game_registry *registry,
                                      struct byte_reader *arguments, struct buffer *response);
/* Fills the metadata and inputs of an empty replay. Returns false unless response is valid. */
[[nodiscard]] bool game_listing_read_inputs(struct byte_span response, struct replay *replay);

/* Copies the metadata, inputs and events of a game whose result is not stored yet into an empty
 * replay. Returns false if there is no such game, or if its frames are stored. */
[[nodiscard]] bool game_listing_copy_inputs(const struct game_registry *registry,
                                            const char *game_id, struct replay *replay);

#endif
