# `cryptolib` from the AES of Mbed TLS alone: Debian's MicroPython source comes with no TLS library.
SRC_USERMOD_LIB_C += $(MBEDTLS)/library/aes.c $(MBEDTLS)/library/platform_util.c
CFLAGS_USERMOD += -DMICROPY_PY_CRYPTOLIB=1
CFLAGS_USERMOD += -I$(MBEDTLS)/include -I$(USERMOD_DIR) -DMBEDTLS_CONFIG_FILE='"aes_only.h"'
# For this one file, or hashlib would look for its SHA-256 in Mbed TLS too.
$(BUILD)/extmod/modcryptolib.o: CFLAGS += -DMICROPY_SSL_MBEDTLS=1
