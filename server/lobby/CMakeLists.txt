paku_add_library(lobby
    SOURCES
        game_listing.c
        live_match.c
        lobby.c
        match_runner.c
        match_start.c
        matchmaking.c
        query_responder.c
        race_match.c
        room.c
        room_commands.c
        room_entry.c
        room_eviction.c
        room_listing.c
        room_moderation.c
        room_publisher.c
        room_replica.c
        room_stream.c
        room_transfer.c
        seat_check.c
        tournament_director.c
        versus_match.c
    PUBLIC format game match message storage stream
    PRIVATE api base bot machine platform PkgConfig::libsodium
)
