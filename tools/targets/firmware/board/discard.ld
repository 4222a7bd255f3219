/* The port's script has no place for libgcc's unwinding tables, which would overlap its data. */
SECTIONS { /DISCARD/ : { *(.ARM.exidx*) } }
