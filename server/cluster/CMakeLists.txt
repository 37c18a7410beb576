paku_add_library(cluster
    SOURCES
        batch_consumer.c
        blocking_queue.c
        cluster.c
        connect_watchdog.c
        fragment.c
        jetstream_client.c
        jetstream_session.c
        message_bus.c
        nats_connector.c
        nats_url.c
    PUBLIC base platform runtime session stream PkgConfig::libnats PkgConfig::libuv
    PRIVATE api PkgConfig::libsodium
)
