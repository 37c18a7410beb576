#include "server/lobby/game_listing.h"

#include <stdlib.h>

void game_listing_respond_with_list(const struct game_registry *registry,
                                    struct byte_reader *arguments, struct buffer *response)
{
    const size_t max_count = read_varint(arguments, MAX_CLUSTER_LISTED_GAMES);
    size_t entry_count = 0;

    if (max_count > 0) {
        struct game_list_entry *entries = game_registry_list(registry, max_count, &entry_count);

        game_listing_write_entries(response, entries, entry_count);
        free(entries);
    }
}

void game_listing_write_entries(struct buffer *out, const struct game_list_entry *entries,
                                size_t entry_count)
{
    for (size_t i = 0; i < entry_count; i++) {
        game_metadata_write(out, entries[i].metadata);
        write_varint(out, entries[i].spectator_count);
        write_varint(out, entries[i].is_paused);
    }
}

bool game_listing_read_entry(struct byte_reader *reader, struct game_metadata *metadata,
                             struct game_list_entry *entry)
{
    game_metadata_read(reader, metadata);
    entry->metadata = metadata;
    entry->spectator_count = (unsigned)read_varint(reader, UINT32_MAX);
    entry->is_paused = read_varint(reader, 1);
    return !reader->has_failed;
}

void game_listing_respond_with_inputs(const struct game_registry *registry,
                                      struct byte_reader *arguments, struct buffer *response)
{
    char game_id[ID_SIZE] = "";
    struct replay replay = {};

    read_string(arguments, game_id, sizeof game_id);
    if (game_listing_copy_inputs(registry, game_id, &replay)) {
        game_metadata_write(response, &replay.metadata);
        write_blob(response, buffer_get_span(&replay.inputs));
    }
    replay_free(&replay);
}

bool game_listing_read_inputs(struct byte_span response, struct replay *replay)
{
    struct byte_reader reader = byte_reader_from_span(response);

    game_metadata_read(&reader, &replay->metadata);
    const struct byte_span inputs = read_blob(&reader);
    if (reader.has_failed) {
        return false;
    }
    write_bytes(&replay->inputs, inputs);
    return true;
}

bool game_listing_copy_inputs(const struct game_registry *registry, const char *game_id,
                              struct replay *replay)
{
    const struct hosted_game *hosted = game_registry_find(registry, game_id);

    if (!hosted || hosted->is_superseded || hosted->game.state == GAME_REMOVED ||
        game_recording_stores_frames(hosted->game.recording)) {
        return false;
    }
    game_recording_copy_inputs(hosted->game.recording, replay);
    return true;
}
