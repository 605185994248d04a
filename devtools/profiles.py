"""Fills a profile with random counts, to show that no profile breaks a program.

python3 -m devtools.profiles INPUT OUTPUT SEED
"""

import random
import struct
import sys
from pathlib import Path

FILE_HEADER = struct.Struct("<4Q")
UNIT_HEADER = struct.Struct("<2Q2I")
COUNTERS = struct.Struct("<6Q")
WORD = (1 << 64) - 1


def checksum(body: bytes) -> int:
    total = 0
    for (word,) in struct.iter_unpack("<Q", body):
        total = ((total << 23 | total >> 41) + word) * 0x9E3779B97F4A7C15 & WORD
    return total


def _counters(dice: random.Random) -> list[int]:
    count = 10**6
    return dice.choices(
        [
            [count, count, 0, count, 0, 0],
            [count, 0, count, count, 0, 0],
            [count, count - count // 100, 0, count, 9, 9],
            [count, count // 2, 0, count, count // 2, count // 2],
            [dice.choice([0, WORD, dice.getrandbits(40)]) for _ in range(6)],
        ],
        weights=[4, 2, 2, 1, 1],
    )[0]


def randomize(profile: bytes, seed: int) -> bytes:
    dice = random.Random(seed)
    body = bytearray(profile[FILE_HEADER.size :])
    at = 0
    while at < len(body):
        *_, sites, description = UNIT_HEADER.unpack_from(body, at)
        at += UNIT_HEADER.size + description
        for _ in range(sites):
            COUNTERS.pack_into(body, at, *_counters(dice))
            at += COUNTERS.size
    header = FILE_HEADER.unpack_from(profile)[:3]
    return FILE_HEADER.pack(*header, checksum(bytes(body))) + body


if __name__ == "__main__":
    source, target, number = sys.argv[1:]
    Path(target).write_bytes(randomize(Path(source).read_bytes(), int(number)))
