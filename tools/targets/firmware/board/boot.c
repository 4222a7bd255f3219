// What a real board does after every reset: mount the flash, then run boot.py and main.py.
#include "py/compile.h"
#include "py/runtime.h"
#include "shared/runtime/pyexec.h"

static const char mount_flash[] =
    "import sys, vfs\n"
    "from emulator import flash\n"
    "try:\n"
    "    vfs.mount(flash, '/')\n"
    "except OSError:\n"
    "    vfs.VfsLfs2.mkfs(flash)\n"
    "    vfs.mount(flash, '/')\n"
    "sys.path.append('/lib')\n";

void __real_mp_init(void);

void __wrap_mp_init(void) {
    __real_mp_init();
    mp_obj_dict_t *scope = MP_OBJ_TO_PTR(mp_obj_new_dict(0));
    mp_lexer_t *source = mp_lexer_new_from_str_len(MP_QSTR__boot, mount_flash, sizeof(mount_flash) - 1, 0);
    mp_parse_compile_execute(source, MP_PARSE_FILE_INPUT, scope, scope);

    pyexec_file_if_exists("boot.py");
    if (pyexec_mode_kind == PYEXEC_MODE_FRIENDLY_REPL) {
        pyexec_file_if_exists("main.py");
    }
}
