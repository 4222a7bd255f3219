# Viper's pointers are both casts and annotations that accept any buffer or address. No class can
# say that, and those in micropython-stubs refuse an array as an argument. A name from a module
# that does not exist has an unknown type, which is allowed in both places.
from _viper import ptr8 as ptr8
from _viper import ptr16 as ptr16
from _viper import ptr32 as ptr32

uint = int
