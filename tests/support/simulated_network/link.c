/* One direction of a simulated connection. */
#include "tests/support/simulated_network/internal.h"

void simulated_link_enqueue(struct simulated_link *link, int64_t delay_ns, struct byte_span message)
{
    link->last_arrival_ns = max_i64(link->last_arrival_ns, simulation.now_ns + delay_ns);
    write_varint(&link->queue, (uint64_t)link->last_arrival_ns);
    write_blob(&link->queue, message);
}

bool simulated_link_dequeue(struct simulated_link *link, struct byte_span *message)
{
    struct byte_reader reader =
        byte_reader_from_span(buffer_get_tail(&link->queue, link->delivered_size));

    if (reader.remaining_size == 0) {
        link->queue.size = link->delivered_size = 0;
        return false;
    }
    if (simulation.now_ns < link->stalled_until_ns ||
        (int64_t)read_varint(&reader, INT64_MAX) > simulation.now_ns) {
        return false;
    }
    *message = read_blob(&reader);
    link->delivered_size = link->queue.size - reader.remaining_size;
    return true;
}

void simulated_link_reset(struct simulated_link *link)
{
    buffer_free(&link->queue);
    *link = (struct simulated_link){};
}
