paku_add_library(stream
    SOURCES
        client_output.c
        cluster_message.c
        cluster_query.c
        core_context.c
        edge_leases.c
        edge_source.c
        game_lookup.c
        game_order.c
        owner_query.c
        primary_status.c
        remote_subscription.c
        spectator_group.c
        stream_cursor.c
        stream_publisher.c
        stream_replica.c
        upstream.c
    PUBLIC base format match message runtime
    PRIVATE api platform PkgConfig::libsodium
)
