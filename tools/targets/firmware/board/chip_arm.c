// Arm's MPS2 board with the AN385 image: a Cortex-M3.
#include <string.h>

#include "board.h"

#define VECTOR_TABLE REGISTER(0xe000ed08)
#define RESET_CONTROL REGISTER(0xe000ed0c)
#define RESET_REQUEST 0x05fa0004
#define INTERRUPT_ENABLE REGISTER(0xe000e100)
#define SYSTEM_VECTORS 16

#define UART_DATA REGISTER(0x40004000)
#define UART_CONTROL REGISTER(0x40004008)
#define UART_RECEIVE_INTERRUPT_ON (1 << 3)
#define UART_INTERRUPT_CLEAR REGISTER(0x4000400c)
#define UART_RECEIVED (1 << 1)
#define UART_IRQ 0

#define TIMER_CONTROL REGISTER(0x40000000)
#define TIMER_VALUE REGISTER(0x40000004)
#define TIMER_RELOAD REGISTER(0x40000008)
#define CENTISECONDS REGISTER(0x40028014)
#define NS_PER_TICK 40
#define TICKS_PER_CENTISECOND (10000000 / NS_PER_TICK)

uint8_t *const chip_spare_ram = (uint8_t *)0x21800000;

extern const uint32_t isr_vector[];
static uint32_t vectors[SYSTEM_VECTORS + UART_IRQ + 1] __attribute__((aligned(256)));

static void on_uart(void) {
    UART_INTERRUPT_CLEAR = UART_RECEIVED;
    console_receive();
}

void chip_start(void) {
    TIMER_RELOAD = UINT32_MAX;
    TIMER_CONTROL = 1;

    memcpy(vectors, isr_vector, SYSTEM_VECTORS * sizeof(uint32_t));
    vectors[SYSTEM_VECTORS + UART_IRQ] = (uint32_t)on_uart;
    VECTOR_TABLE = (uint32_t)vectors;
    UART_CONTROL |= UART_RECEIVE_INTERRUPT_ON;
    // QEMU offers no input until this register is read, and an unread byte would block the rest.
    (void)UART_DATA;
    INTERRUPT_ENABLE = 1 << UART_IRQ;
}

void chip_reset(void) {
    RESET_CONTROL = RESET_REQUEST;
}

uint64_t chip_nanoseconds(void) {
    // The timer counts down and wraps in three minutes; the slow counter says how often it has.
    uint32_t ticks = ~TIMER_VALUE;
    uint64_t roughly = (uint64_t)CENTISECONDS * TICKS_PER_CENTISECOND;
    return (roughly + (int32_t)(ticks - (uint32_t)roughly)) * NS_PER_TICK;
}

void chip_sleep_unless(bool (*ready)(void)) {
    __asm volatile ("cpsid i" ::: "memory");
    if (!ready()) {
        __asm volatile ("wfi");
    }
    __asm volatile ("cpsie i" ::: "memory");
}
