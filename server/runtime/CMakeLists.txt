paku_add_library(runtime
    SOURCES
        ip_address.c
        log.c
        rate_limiter.c
        server_password.c
        tick_loop.c
        work_queue.c
        worker_list.c
    PUBLIC api base format PkgConfig::libuv
    PRIVATE platform PkgConfig::libsodium
)
