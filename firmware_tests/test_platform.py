"""Facts about MicroPython that the device code and these tests rely on."""

import binascii
import hashlib
from array import array

import cryptolib
import micropython
import target


@micropython.viper
def shifted_left(value: int, bits: int) -> int:
    return (value << bits) >> bits


@micropython.viper
def high_half(words, index: int) -> int:
    return int(ptr16(words)[2 * index + 1])


def allocates(function, first, second):
    micropython.heap_lock()
    try:
        function(first, second)
        return False
    except MemoryError:
        return True
    finally:
        micropython.heap_unlock()


def test_only_viper_on_32_bits_wraps():
    wraps = target.NATIVE and target.BITS == 32
    assert shifted_left(0x1234, 24) == (0x34 if wraps else 0x1234)


def test_small_ints_have_31_bits_on_32_bit_targets():
    assert not allocates(lambda a, b: a + b, 2**30 - 2, 1)
    assert allocates(lambda a, b: a + b, 2**30 - 1, 1) == (target.BITS == 32)


def test_floats_are_single_precision_on_32_bit_targets():
    assert (float(2**24) + 1 == 2**24) == (target.BITS == 32)


def test_viper_reads_float_bits_without_allocating():
    if not target.NATIVE:
        target.skip("bytecode has no pointers")
    row = array("f", [0.0, -1.0])
    assert high_half(row, 1) == 0xBF80
    assert not allocates(high_half, row, 1)
    assert allocates(lambda values, index: values[index], row, 1)


def test_files_are_read_without_allocating():
    with open("rows", "wb") as file:
        file.write(bytes(range(256)) * 40)
    buffer = bytearray(10_000)
    with open("rows", "rb") as file:
        assert not allocates(lambda source, into: source.readinto(into), file, buffer)
    assert buffer[-1] == 9_999 % 256


def test_checksums_match_their_published_vectors():
    assert binascii.crc32(b"123456789") == 0xCBF43926
    assert binascii.hexlify(hashlib.sha256(b"abc").digest()).startswith(b"ba7816bf8f01cfea")


def test_aes_matches_its_published_vector():
    block = cryptolib.aes(bytes(range(16)), 1).encrypt(bytes(range(0, 256, 17)))
    assert binascii.hexlify(block) == b"69c4e0d86a7b0430d8cdb78070b4c55a"
