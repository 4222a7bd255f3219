"""Runs on MicroPython: records the writes of a save, and replays them with the power cut.

Arguments: lfs or fat, the block size, and `safely` or `plainly`. Prints cuts tried, and failed.
"""

import sys

import vfs

import smidgen

KIND = {"lfs": vfs.VfsLfs2, "fat": vfs.VfsFat}[sys.argv[1]]
BLOCK = int(sys.argv[2])
BLOCKS = 64 if BLOCK > 512 else 128
PATH = "/disk/model.smg"
BYSTANDER = b"print('the user wrote this')"
COUNT, SIZE, ERASE = 4, 5, 6


class Disk:
    def __init__(self, image):
        self.image, self.log = bytearray(image), []

    def readblocks(self, block, buffer, offset=0):
        at = block * BLOCK + offset
        buffer[:] = memoryview(self.image)[at : at + len(buffer)]

    def writeblocks(self, block, buffer, offset=0):
        for start in range(0, len(buffer), BLOCK):
            at, data = block * BLOCK + offset + start, bytes(buffer[start : start + BLOCK])
            self.image[at : at + len(data)] = data
            self.log.append((at, data))

    def ioctl(self, operation, block):
        if operation == ERASE:
            self.writeblocks(block, b"\xff" * BLOCK)
        return {COUNT: BLOCKS, SIZE: BLOCK}.get(operation, 0)

    def __enter__(self):
        vfs.mount(KIND(self), "/disk")
        return self

    def __exit__(self, *_):
        vfs.umount("/disk")


def read(path):
    with open(path, "rb") as file:
        return file.read()


def write(path, data):
    with open(path, "wb") as file:
        file.write(data)


def cuts(image, name, tearing):
    """The disk after each write of saving the model `name`, and part-way through each."""
    with Disk(image) as disk:
        if sys.argv[3] == "safely":
            smidgen.load(name).save(PATH)
        else:
            write(PATH, b"")
            write(PATH, read(name))
    image = bytearray(image)
    files_start = bytes(image).find(BYSTANDER)
    for at, data in disk.log:
        changes = [n for n in range(len(data)) if image[at + n] != data[n]] if tearing else []
        for size in changes[1 :: 1 if len(changes) <= 64 else len(changes) // 6]:
            yield image[:at] + data[:size] + image[at + size :], True
        # Flash erases a block before it writes. FAT cannot lose its own tables and survive.
        if changes and KIND is vfs.VfsFat and at > files_start:
            yield image[:at] + data[:9] + b"\xff" * (BLOCK - 9) + image[at + BLOCK :], True
        image[at : at + len(data)] = data
        yield image, False


def survivor(image):
    """The checksum of the model that loads."""
    try:
        with Disk(image):
            assert read("/disk/main.py") == BYSTANDER
            return smidgen.load(PATH).origin[1]
    except (OSError, ValueError):
        return None


def main():
    old, new, newer = (read(name + ".smg")[-4:] for name in ("old", "new", "newer"))
    disk = Disk(b"\xff" * BLOCK * BLOCKS)
    KIND.mkfs(disk)
    with disk:
        write("/disk/main.py", BYSTANDER)
        write(PATH, read("old.smg"))
    outcomes = []
    for image, torn in cuts(disk.image, "new.smg", True):
        first = survivor(image)
        outcomes.append(first in (old, new))
        if first and not torn:  # the power fails again in the next save
            for later, _ in cuts(image, "newer.smg", False):
                second = survivor(later)
                outcomes.append(second in (first, newer))
            assert second == newer
    assert first == new
    print(len(outcomes), outcomes.count(False))


main()
