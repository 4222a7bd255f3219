"""Published test vectors, for the board's cipher and the host's alike."""

from binascii import unhexlify


def check_hkdf(cipher):
    """RFC 5869, test case 1. It is HMAC all through."""
    found = cipher.hkdf(b"\x0b" * 22, bytes(range(13)), bytes(range(0xF0, 0xFA)), 42)
    assert found == unhexlify(
        "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865"
    )


def check_aes(cipher):
    """FIPS 197, appendix C.1."""
    found = cipher.encrypt_block(bytes(range(16)), bytes(range(0, 256, 17)))
    assert found == unhexlify("69c4e0d86a7b0430d8cdb78070b4c55a")


def check_sealing(cipher):
    """RFC 7518, appendix B.1. The tag vouches for the middle of the ciphertext."""
    settings = (
        bytes(range(32)),
        unhexlify("1af38c2dc2b96ffdd86694092341bc04"),
        b"The second principle of Auguste Kerckhoffs",
    )
    message = (
        b"A cipher system must not be required to be secret, and it must be able to fall into "
        b"the hands of the enemy without inconvenience"
    )
    sealed = cipher.seal(settings[0], settings[1], settings[2], message)
    assert sealed[:16] == unhexlify("c80edfa32ddf39d5ef00c0b468834279")
    assert sealed[-16:] == unhexlify("652c3fa36b0a7c5b3219fab3a30bc1c4")
    assert cipher.unseal(settings[0], settings[1], settings[2], sealed) == message
    for case in range(2 * len(sealed)):
        at = case // 2
        changed = sealed[:at]
        if case % 2:
            changed += bytes((sealed[at] ^ 1,)) + sealed[at + 1 :]
        try:
            cipher.unseal(settings[0], settings[1], settings[2], changed)
        except ValueError:
            continue
        raise AssertionError(changed)


CHECKS = (check_hkdf, check_aes, check_sealing)
