"""HKDF and AES_128_CBC_HMAC_SHA_256 (RFC 7518), from the `cryptography` package's parts."""

import struct

from cryptography.hazmat.primitives import constant_time, hashes, hmac, padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

_TAG_BYTES = 16


def hkdf(key: bytes, salt: bytes, info: bytes, size: int) -> bytes:
    return HKDF(hashes.SHA256(), size, salt, info).derive(key)


def encrypt_block(key: bytes, block: bytes) -> bytes:
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(block)


def seal(key: bytes, iv: bytes, associated: bytes, message: bytes) -> bytes:
    padder = padding.PKCS7(128).padder()
    hidden = _cbc(key, iv).encryptor().update(padder.update(message) + padder.finalize())
    return hidden + _tag(key, iv, associated, hidden)


def unseal(key: bytes, iv: bytes, associated: bytes, sealed: bytes) -> bytes:
    hidden, tag = sealed[:-_TAG_BYTES], sealed[-_TAG_BYTES:]
    if not constant_time.bytes_eq(tag, _tag(key, iv, associated, hidden)):
        raise ValueError("not authentic")
    unpadder = padding.PKCS7(128).unpadder()
    return unpadder.update(_cbc(key, iv).decryptor().update(hidden)) + unpadder.finalize()


def _cbc(key: bytes, iv: bytes) -> Cipher[modes.CBC]:
    return Cipher(algorithms.AES(key[16:]), modes.CBC(iv))


def _tag(key: bytes, iv: bytes, associated: bytes, hidden: bytes) -> bytes:
    signer = hmac.HMAC(key[:16], hashes.SHA256())
    signer.update(associated + iv + hidden + struct.pack(">Q", 8 * len(associated)))
    return signer.finalize()[:_TAG_BYTES]
