#pragma once

#include <stdbool.h>
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

// What each chip_*.c provides.

// RAM that the firmware leaves alone, so that it survives a reset.
extern uint8_t *const chip_spare_ram;
// Start the clock, and call console_receive() from an interrupt when a byte arrives.
void chip_start(void);
void chip_reset(void);
uint64_t chip_nanoseconds(void);
// Sleep until the next interrupt, unless `ready` holds already.
void chip_sleep_unless(bool (*ready)(void));

void console_receive(void);
