// The qemu port's settings, plus what ESP32 and RP2 firmware have.
#include <mpconfigport.h>

#undef MICROPY_PY_SELECT
#undef MICROPY_PY_SYS_STDIO_BUFFER
#undef MICROPY_PY_TIME
#undef MICROPY_PY_MACHINE_INCLUDEFILE
#define MICROPY_PY_MACHINE_INCLUDEFILE "machine_reset.h"

#define MICROPY_FATFS_ENABLE_LFN (1)
#define MICROPY_FATFS_LFN_CODE_PAGE 437
#define MICROPY_FATFS_MAX_SS (4096)
#define MICROPY_FATFS_NORTC (1)
#define MICROPY_FATFS_RPATH (2)
