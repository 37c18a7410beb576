paku_add_library(session
    SOURCES
        authentication.c
        client_request.c
        client_session.c
        client_state.c
        cluster_node.c
        game_rejoin.c
        join_call.c
        owner_search.c
        relay_front.c
        relay_host.c
        relay_link.c
        room_join.c
        room_session.c
        server_core.c
    PUBLIC api lobby message runtime stream worker
    PRIVATE base game PkgConfig::libsodium
)
