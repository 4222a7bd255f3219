# Turns MicroPython's minimal qemu port into something like a real board, with no patch to it:
# settings come through MP_CONFIGFILE, and the linker diverts the functions that we replace.
SRC_USERMOD_C += $(addprefix $(USERMOD_DIR)/, boot.c clock.c console.c flash.c modemulator.c)
SRC_USERMOD_LIB_C += $(USERMOD_DIR)/chip_$(QEMU_ARCH).c
SRC_C += shared/timeutils/timeutils.c
CFLAGS_USERMOD += -I$(USERMOD_DIR) -DMP_CONFIGFILE='"board_config.h"'
LDFLAGS_USERMOD += -Wl,--wrap=mp_init,--wrap=mp_hal_stdin_rx_chr,--wrap=mp_hal_stdio_poll
LDFLAGS_USERMOD += -Wl,--wrap=uart_init -Wl,-T,$(USERMOD_DIR)/discard.ld
