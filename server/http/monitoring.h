/* The route handlers for /healthz, /readyz and /metrics. */
#ifndef PAKU_SERVER_HTTP_MONITORING_H
#define PAKU_SERVER_HTTP_MONITORING_H

#include "server/http/request_context.h"

void monitoring_get_health(struct http_request_context *context);
/* For load balancers. It succeeds while the primary or NATS is down, so that players can still
 * reach their games. */
void monitoring_get_readiness(struct http_request_context *context);
void monitoring_get_metrics(struct http_request_context *context);

#endif
