// Standard input as on an ESP32: an interrupt fills a 260-byte ring, drops what does not fit,
// and turns Ctrl-C into KeyboardInterrupt.
#include "py/mphal.h"
#include "py/ringbuf.h"
#include "py/runtime.h"
#include "py/stream.h"

#include "board.h"
#include "uart.h"

static uint8_t storage[260];
static ringbuf_t received = {storage, sizeof(storage), 0, 0};

void __real_uart_init(void);

void __wrap_uart_init(void) {
    __real_uart_init();
    chip_start();
}

void console_receive(void) {
    for (int byte; (byte = uart_rx_chr()) >= 0;) {
        if (byte == mp_interrupt_char) {
            mp_sched_keyboard_interrupt();
        } else {
            ringbuf_put(&received, byte);
        }
    }
}

static bool has_work(void) {
    return ringbuf_avail(&received) || MP_STATE_THREAD(mp_pending_exception) != MP_OBJ_NULL;
}

int __wrap_mp_hal_stdin_rx_chr(void) {
    int byte;
    while ((byte = ringbuf_get(&received)) < 0) {
        chip_sleep_unless(has_work);
        mp_handle_pending(true);
    }
    return byte;
}

uintptr_t __wrap_mp_hal_stdio_poll(uintptr_t events) {
    return events & (MP_STREAM_POLL_WR | (ringbuf_avail(&received) ? MP_STREAM_POLL_RD : 0));
}
