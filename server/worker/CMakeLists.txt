paku_add_library(worker
    SOURCES
        batch_receiver.c
        batch_sender.c
        liveness.c
        ownership.c
    PUBLIC game stream
    PRIVATE base storage
)
