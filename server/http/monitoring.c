#include "server/http/monitoring.h"

#include "server/cluster/cluster.h"
#include "server/http/http_response.h"
#include "server/http/http_services.h"
#include "server/http/metrics.h"
#include "server/session/server_core.h"

static constexpr char DRAINING_MESSAGE[] = "this worker is draining";

/* Returns a zeroed status on an edge, and without NATS. */
static struct cluster_node_status get_node_status(const struct http_services *services)
{
    const struct cluster_node *node = services->cluster->options.node;

    return node ? cluster_node_get_status(node) : (struct cluster_node_status){};
}

/* problem is null if there is none. */
static void respond_with_problem(struct http_response *response, const char *problem)
{
    http_response_set_text(response, problem ? STATUS_SERVICE_UNAVAILABLE : STATUS_OK,
                           problem ? problem : "ok");
    write_u8(&response->body, '\n');
}

static const char *find_health_problem(const struct http_services *services)
{
    const struct cluster_node_status status = get_node_status(services);
    const enum server_role role = server_core_get_role(services->core);

    if (role == SERVER_EDGE) {
        return server_core_is_upstream_reachable(services->core) ? nullptr
                                                                 : UPSTREAM_UNREACHABLE_MESSAGE;
    }
    if (role == SERVER_PRIMARY && !server_core_is_storage_healthy(services->core)) {
        return "the database cannot be written";
    }
    if (status.problem) {
        return status.problem;
    }
    if (!server_core_is_storage_healthy(services->core)) {
        return "this worker cannot save games";
    }
    return status.is_draining ? DRAINING_MESSAGE : nullptr;
}

void monitoring_get_health(struct http_request_context *context)
{
    respond_with_problem(&context->response, find_health_problem(context->services));
}

static const char *find_readiness_problem(const struct http_services *services)
{
    if (!server_core_is_ready(services->core)) {
        return "this server has not joined its cluster yet";
    }
    if (server_core_is_shut_down(services->core)) {
        return "this server is stopping";
    }
    return get_node_status(services).is_draining ? DRAINING_MESSAGE : nullptr;
}

void monitoring_get_readiness(struct http_request_context *context)
{
    respond_with_problem(&context->response, find_readiness_problem(context->services));
}

void monitoring_get_metrics(struct http_request_context *context)
{
    const struct http_services *services = context->services;
    const struct ip_address *address = &context->request.client_address;
    const bool is_direct_loopback = !context->is_proxied && ip_address_is_loopback(address);

    if (!is_direct_loopback && !ip_address_list_contains(services->metrics_allowlist, address)) {
        http_response_set_error(
            &context->response, STATUS_FORBIDDEN,
            "metrics are only for direct loopback clients and addresses in metrics-allow");
        return;
    }
    const struct server_metrics metrics =
        services->metrics_source.collect(services->metrics_source.user_data);
    http_response_set_text(&context->response, STATUS_OK, "");
    metrics_write(&context->response.body, &metrics);
    if (services->cluster->options.node) {
        const struct cluster_node_status status = get_node_status(services);
        metrics_write_node_status(&context->response.body, &status);
    }
}
