#include "tests/support/simulated_network.h"

#include "tests/support/processes.h"
#include "tests/support/simulated_network/internal.h"

#include <sodium.h>
#include <sqlite3.h>
#include <stdio.h>

struct simulation simulation;

struct timestamp get_simulated_time(void)
{
    enum { START_UNIX_SECONDS = 1798977600 };
    return (struct timestamp){simulation.now_ns, START_UNIX_SECONDS +
                                                     simulation.wall_clock_offset_seconds +
                                                     simulation.now_ns / NANOSECONDS_PER_SECOND};
}

int64_t get_client_time(const struct test_client *client)
{
    return simulation.now_ns + client->clock_offset_ns +
           simulation.now_ns / 1000 * client->clock_skew_permille;
}

/* Replaces libsodium's generator, so that ids and server bots are the same in every test run. */
static uint32_t secret_random_state;

static uint32_t get_seeded_random(void)
{
    return get_random_below(&secret_random_state, 0x10000) << 16 |
           get_random_below(&secret_random_state, 0x10000);
}

void simulation_set_up(unsigned server_bot_count)
{
    simulation_set_up_with_driver(get_builtin_driver(), server_bot_count);
}

void simulation_set_up_with_driver(const struct builtin_driver *driver, unsigned server_bot_count)
{
    simulation_init(driver, server_bot_count, secret_random_state);
    simulation_start_server();
}

void simulation_init(const struct builtin_driver *driver, unsigned server_bot_count, uint32_t seed)
{
    static randombytes_implementation seeded_generator = {.random = get_seeded_random};

    secret_random_state = seed;
    randombytes_set_implementation(&seeded_generator);
    sqlite3_auto_extension((void (*)(void))configure_connection);
    enter_temp_directory();
    remove(SIMULATION_DATABASE_PATH);
    remove(SIMULATION_DATABASE_PATH "-wal");
    simulation = (struct simulation){.driver = driver,
                                     .server_bot_count = server_bot_count,
                                     .rate_limiter = {.log = on_server_log},
                                     .now_ns = SECONDS(1),
                                     .max_flush_count = UINT_MAX,
                                     .step_ns = FRAME_DURATION_NS / 3};
    for (enum limit_type limit = 0; limit < LIMIT_COUNT; limit++) {
        simulation.rate_limiter.limits[limit] = LIMIT_SPECS[limit].default_value;
    }
}

void simulation_tear_down(void)
{
    simulation_stop_server(true);
    if (simulation.edge) {
        simulation_stop_edge();
    }
    simulation_free();
}

void simulation_free(void)
{
    for (size_t i = 0; i < simulation.client_count; i++) {
        assert_int_equal(simulation.clients[i]->rate_limit_entry->usage[LIMIT_GAMES], 0);
        rate_limit_entry_unref(simulation.clients[i]->rate_limit_entry);
        playback_controller_free(simulation.clients[i]->controller);
        if (simulation.clients[i]->local_index == 0) {
            room_client_free(simulation.clients[i]->room);
        }
        buffer_free(&simulation.clients[i]->race_log);
        session_free(&simulation.clients[i]->session);
        buffer_free(&simulation.clients[i]->user_data);
        free(simulation.clients[i]);
    }
    replay_free(&simulation.loaded_replay);
    rate_limiter_expire_entries(&simulation.rate_limiter, INT64_MAX);
    assert_int_equal(simulation.rate_limiter.entry_count, 0);
}

void simulation_advance_time(int64_t duration_ns)
{
    for (const int64_t deadline_ns = simulation.now_ns + duration_ns;
         simulation.now_ns < deadline_ns;) {
        simulation.now_ns += simulation.step_ns;
        if (simulation.topology) {
            simulation.topology->run_step();
        } else if (simulation.server && simulation.now_ns >= simulation.stalled_until_ns) {
            run_server_core(simulation.server);
        }
        if (simulation.edge) {
            run_server_core(simulation.edge);
        }
        for (size_t i = 0; i < simulation.client_count; i++) {
            if (simulation.now_ns >= simulation.clients[i]->frozen_until_ns) {
                run_client(simulation.clients[i]);
            }
        }
    }
}
