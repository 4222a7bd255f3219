"""The board's cipher against published test vectors."""

from binascii import unhexlify

from vectors import CHECKS

from smidgen.sealed import cipher


def test_hmac_matches_rfc_4231():
    assert cipher.hmac(b"Jefe", b"what do ya want ", b"for nothing?") == unhexlify(
        "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
    )


def test_the_rest_matches_its_vectors():
    for check in CHECKS:
        check(cipher)
