paku_add_library(api
    SOURCES
        csv.c
        json.c
        json_fields.c
        leaderboard_period.c
        leaderboard_query.c
        match_json.c
        match_text.c
        player_name.c
        token.c
    PUBLIC base format match recording PkgConfig::jansson
    PRIVATE platform PkgConfig::libsodium PkgConfig::libutf8proc
)
