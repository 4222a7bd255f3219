"""HMAC (RFC 2104), HKDF (RFC 5869) and AES_128_CBC_HMAC_SHA_256 (RFC 7518), on what boards have."""

import struct
from hashlib import sha256

from cryptolib import aes
from micropython import const

_ECB = const(1)
_CBC = const(2)
_BLOCK = const(16)
_TAG_BYTES = const(16)


def hmac(key: bytes, *parts: bytes) -> bytes:
    """For a key of at most 64 bytes."""
    padded = bytearray(b"\x36" * 64)
    for at, byte in enumerate(key):
        padded[at] ^= byte
    inner = sha256(padded)
    for part in parts:
        inner.update(part)
    for at in range(64):
        padded[at] ^= 0x36 ^ 0x5C
    return sha256(padded + inner.digest()).digest()


def hkdf(key: bytes, salt: bytes, info: bytes, size: int) -> bytes:
    secret, block, output = hmac(salt, key), b"", b""
    while len(output) < size:
        block = hmac(secret, block, info, bytes((len(output) // 32 + 1,)))
        output += block
    return output[:size]


def encrypt_block(key: bytes, block: bytes) -> bytes:
    return aes(key, _ECB).encrypt(block)


def seal(key: bytes, iv: bytes, associated: bytes, message: bytes) -> bytes:
    padding = _BLOCK - len(message) % _BLOCK
    hidden = aes(key[16:], _CBC, iv).encrypt(message + bytes((padding,)) * padding)
    return hidden + _tag(key, iv, associated, hidden)


def unseal(key: bytes, iv: bytes, associated: bytes, sealed: bytes) -> bytes:
    """Nothing is decrypted until the tag has been checked."""
    hidden, tag = sealed[:-_TAG_BYTES], sealed[-_TAG_BYTES:]
    if not hidden or len(hidden) % _BLOCK:
        raise ValueError("not authentic")
    expected, difference = _tag(key, iv, associated, hidden), 0
    for at in range(_TAG_BYTES):  # every byte, so that time says nothing of where they differ
        difference |= tag[at] ^ expected[at]
    if difference:
        raise ValueError("not authentic")
    padded = aes(key[16:], _CBC, iv).decrypt(hidden)
    return padded[: -padded[-1]]


def _tag(key: bytes, iv: bytes, associated: bytes, hidden: bytes) -> bytes:
    bits = struct.pack(">Q", 8 * len(associated))
    return hmac(key[:16], associated, iv, hidden, bits)[:_TAG_BYTES]
