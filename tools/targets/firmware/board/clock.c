// What the `time` module needs from a port.
#include "py/mphal.h"
#include "py/runtime.h"

#include "board.h"

uint64_t mp_hal_time_ns(void) {
    return chip_nanoseconds();
}

mp_uint_t mp_hal_ticks_cpu(void) {
    return chip_nanoseconds();
}

mp_uint_t mp_hal_ticks_us(void) {
    return chip_nanoseconds() / 1000;
}

mp_uint_t mp_hal_ticks_ms(void) {
    return chip_nanoseconds() / 1000000;
}

static void delay(uint64_t nanoseconds) {
    for (uint64_t end = chip_nanoseconds() + nanoseconds; chip_nanoseconds() < end;) {
        mp_handle_pending(true);
    }
}

void mp_hal_delay_us(mp_uint_t microseconds) {
    delay(microseconds * 1000ull);
}

void mp_hal_delay_ms(mp_uint_t milliseconds) {
    delay(milliseconds * 1000000ull);
}
