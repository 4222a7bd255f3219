from typing import Any

# Viper's pointers are both casts and annotations that accept any buffer or address. No class can
# say that, and the classes in micropython-stubs refuse an array as an argument.
ptr8: Any
ptr16: Any
ptr32: Any
uint = int
