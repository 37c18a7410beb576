/* The responses to queries that list or describe rooms. See cluster_query.h. */
#ifndef PAKU_SERVER_LOBBY_ROOM_LISTING_H
#define PAKU_SERVER_LOBBY_ROOM_LISTING_H

#include "server/lobby/room_moderation.h"

enum { MAX_LISTED_ROOMS = 100 };

/* The responses to the next three queries are for room_listing_read_page(). */

/* QUERY_ROOM_LIST has no arguments. The response has the summaries from lobby_list_rooms(). */
void room_listing_respond_with_list(const struct lobby *lobby, struct buffer *response);

/* QUERY_ROOM_DETAILS: the argument is a canonical code, as a string. */
void room_listing_respond_with_details(const struct lobby *lobby, struct byte_reader *arguments,
                                       struct buffer *response);

/* QUERY_ROOM_SEARCH: the response has the matching rooms up to the end of the query's page, the
 * newest first. */
void room_listing_write_search(struct buffer *arguments, const struct moderation_query *query);
void room_listing_respond_to_search(const struct lobby *lobby, struct byte_reader *arguments,
                                    struct buffer *response);

/* Merges the concatenated responses of any number of servers, whatever their order. Writes up to
 * limit rooms after the first offset, and returns their number. */
size_t room_listing_read_page(struct byte_span responses, size_t offset, size_t limit,
                              struct room_details *rooms);

/* QUERY_CHAT_LINE: the arguments are a canonical code, as a string, and a line id, as a varint. */
void room_listing_respond_with_chat_line(const struct lobby *lobby, struct byte_reader *arguments,
                                         struct buffer *response);
/* Sets the name and the text. Returns false unless response has a line. */
[[nodiscard]] bool room_listing_read_chat_line(struct byte_span response, struct chat_line *line);

#endif
