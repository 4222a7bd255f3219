// The `emulator` module: the board's flash, and an exact instruction counter.
#include "py/runtime.h"

#include "board.h"

// Set by QEMU's -icount option. It is over two timer ticks, so rounding gives the exact count.
#define NS_PER_INSTRUCTION 256

extern const mp_obj_base_t emulator_flash;

static uint64_t instructions_since(uint64_t start) {
    return (chip_nanoseconds() - start + NS_PER_INSTRUCTION / 2) / NS_PER_INSTRUCTION;
}

__attribute__((noinline)) static uint64_t count_call(void (*function)(void)) {
    uint64_t start = chip_nanoseconds();
    function();
    return instructions_since(start);
}

static void nothing(void) {
}

static void hundred_instructions(void) {
    __asm volatile (".rept 100\n nop\n .endr");
}

// count_instructions(function, *args): the instructions in one call, and a constant few around it.
static mp_obj_t count_instructions(size_t count, const mp_obj_t *args) {
    if (count_call(hundred_instructions) - count_call(nothing) != 100) {
        mp_raise_msg(&mp_type_RuntimeError, MP_ERROR_TEXT("start the board with count_instructions"));
    }
    uint64_t start = chip_nanoseconds();
    mp_call_function_n_kw(args[0], count - 1, 0, args + 1);
    uint64_t instructions = instructions_since(start);
    return instructions >> 32 ? mp_obj_new_int_from_ull(instructions) : mp_obj_new_int_from_uint(instructions);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR(count_instructions_obj, 1, count_instructions);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR_emulator) },
    { MP_ROM_QSTR(MP_QSTR_count_instructions), MP_ROM_PTR(&count_instructions_obj) },
    { MP_ROM_QSTR(MP_QSTR_flash), MP_ROM_PTR(&emulator_flash) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t emulator_module = {{&mp_type_module}, (mp_obj_dict_t *)&globals};
MP_REGISTER_MODULE(MP_QSTR_emulator, emulator_module);
