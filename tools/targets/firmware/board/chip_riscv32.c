// QEMU's "virt" machine with one RV32 core.
#include "board.h"

#define RESET_CONTROL REGISTER(0x00100000)
#define RESET_REQUEST 0x7777

#define UART_INTERRUPT_ENABLE (*(volatile uint8_t *)0x10000001)
#define UART_IRQ 10
#define PLIC_UART_PRIORITY REGISTER(0x0c000000 + 4 * UART_IRQ)
#define PLIC_ENABLE REGISTER(0x0c002000)
#define PLIC_CLAIM REGISTER(0x0c200004)
#define EXTERNAL_INTERRUPTS (1 << 11)
#define ALL_INTERRUPTS (1 << 3)

#define TIME_LOW REGISTER(0x0200bff8)
#define TIME_HIGH REGISTER(0x0200bffc)
#define NS_PER_TICK 100

uint8_t *const chip_spare_ram = (uint8_t *)0x84000000;

// The port's handler for faults: it prints the registers and ends QEMU.
extern void mtvec_exception(void);

__attribute__((interrupt, aligned(4))) static void on_trap(void) {
    int32_t cause;
    __asm volatile ("csrr %0, mcause" : "=r" (cause));
    if (cause >= 0) {
        mtvec_exception();
    }
    uint32_t claimed = PLIC_CLAIM;
    console_receive();
    PLIC_CLAIM = claimed;
}

void chip_start(void) {
    __asm volatile ("csrw mtvec, %0" :: "r" (on_trap));
    PLIC_UART_PRIORITY = 1;
    PLIC_ENABLE = 1 << UART_IRQ;
    UART_INTERRUPT_ENABLE = 1;
    __asm volatile ("csrs mie, %0" :: "r" (EXTERNAL_INTERRUPTS));
    __asm volatile ("csrs mstatus, %0" :: "r" (ALL_INTERRUPTS));
}

void chip_reset(void) {
    RESET_CONTROL = RESET_REQUEST;
}

uint64_t chip_nanoseconds(void) {
    uint32_t high, low;
    do {
        high = TIME_HIGH;
        low = TIME_LOW;
    } while (high != TIME_HIGH);
    return ((uint64_t)high << 32 | low) * NS_PER_TICK;
}

void chip_sleep_unless(bool (*ready)(void)) {
    __asm volatile ("csrc mstatus, %0" :: "r" (ALL_INTERRUPTS) : "memory");
    if (!ready()) {
        __asm volatile ("wfi");
    }
    __asm volatile ("csrs mstatus, %0" :: "r" (ALL_INTERRUPTS) : "memory");
}
