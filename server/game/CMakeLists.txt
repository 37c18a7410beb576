paku_add_library(game
    SOURCES
        admission.c
        game_broadcast.c
        game_checkpoint.c
        game_manager.c
        game_recording.c
        game_registry.c
        game_router.c
        game_tick.c
        hosted_source.c
        live_game.c
        pace_monitor.c
        restore_queue.c
        scheduler.c
        server_bots.c
        start_queue.c
        status_publisher.c
        timer_wheel.c
        write_queue.c
    PUBLIC api base format machine message recording runtime storage stream
    PRIVATE bot frame match PkgConfig::libsodium
)
