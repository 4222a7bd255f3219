// Included by the `machine` module. The port's own reset would end QEMU.
#include "board.h"

static void mp_machine_idle(void) {
}

NORETURN static void mp_machine_reset(void) {
    chip_reset();
    for (;;) {
    }
}

static mp_int_t mp_machine_reset_cause(void) {
    return 0;
}
