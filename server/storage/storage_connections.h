/* For the files that implement storage.h. */
#ifndef PAKU_SERVER_STORAGE_STORAGE_CONNECTIONS_H
#define PAKU_SERVER_STORAGE_STORAGE_CONNECTIONS_H

#include "server/storage/connection_pool.h"

struct storage;

struct connection_pool *storage_get_connections(struct storage *storage);

#endif
