/* Responds to queries about the games and rooms of this server. */
#ifndef PAKU_SERVER_LOBBY_QUERY_RESPONDER_H
#define PAKU_SERVER_LOBBY_QUERY_RESPONDER_H

#include "server/lobby/lobby.h"
#include "server/stream/cluster_query.h"

/* Appends nothing for a query of an unknown type. */
void query_responder_write_response(const struct lobby *lobby, enum query_type type,
                                    struct byte_reader *arguments, struct buffer *response);

/* request has the type CLUSTER_QUERY. */
void query_responder_handle_request(const struct lobby *lobby,
                                    const struct cluster_message *request);

#endif
