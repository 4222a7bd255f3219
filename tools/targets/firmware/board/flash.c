// A block device on spare RAM. It is C, as on real boards, so that reading a file does not allocate.
#include <string.h>

#include "extmod/vfs.h"
#include "py/mperrno.h"
#include "py/runtime.h"

#include "board.h"

#define BLOCK_BYTES 4096
#define BLOCKS 512

// Both calls take (self, block, buffer[, offset]).
static mp_obj_t transfer(size_t count, const mp_obj_t *args, bool reading) {
    mp_buffer_info_t buffer;
    mp_get_buffer_raise(args[2], &buffer, reading ? MP_BUFFER_WRITE : MP_BUFFER_READ);
    uint32_t start = mp_obj_get_int(args[1]) * BLOCK_BYTES + (count > 3 ? mp_obj_get_int(args[3]) : 0);
    if ((uint64_t)start + buffer.len > BLOCKS * BLOCK_BYTES) {
        return MP_OBJ_NEW_SMALL_INT(-MP_EIO);
    }
    uint8_t *stored = chip_spare_ram + start;
    memcpy(reading ? buffer.buf : stored, reading ? stored : buffer.buf, buffer.len);
    return MP_OBJ_NEW_SMALL_INT(0);
}

static mp_obj_t readblocks(size_t count, const mp_obj_t *args) {
    return transfer(count, args, true);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(readblocks_obj, 3, 4, readblocks);

static mp_obj_t writeblocks(size_t count, const mp_obj_t *args) {
    return transfer(count, args, false);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(writeblocks_obj, 3, 4, writeblocks);

static mp_obj_t ioctl(mp_obj_t self, mp_obj_t operation, mp_obj_t argument) {
    switch (mp_obj_get_int(operation)) {
        case MP_BLOCKDEV_IOCTL_BLOCK_COUNT:
            return MP_OBJ_NEW_SMALL_INT(BLOCKS);
        case MP_BLOCKDEV_IOCTL_BLOCK_SIZE:
            return MP_OBJ_NEW_SMALL_INT(BLOCK_BYTES);
        default:
            return MP_OBJ_NEW_SMALL_INT(0);
    }
}
static MP_DEFINE_CONST_FUN_OBJ_3(ioctl_obj, ioctl);

static const mp_rom_map_elem_t methods_table[] = {
    { MP_ROM_QSTR(MP_QSTR_readblocks), MP_ROM_PTR(&readblocks_obj) },
    { MP_ROM_QSTR(MP_QSTR_writeblocks), MP_ROM_PTR(&writeblocks_obj) },
    { MP_ROM_QSTR(MP_QSTR_ioctl), MP_ROM_PTR(&ioctl_obj) },
};
static MP_DEFINE_CONST_DICT(methods, methods_table);
static MP_DEFINE_CONST_OBJ_TYPE(flash_type, MP_QSTR_Flash, MP_TYPE_FLAG_NONE, locals_dict, &methods);

const mp_obj_base_t emulator_flash = {&flash_type};
