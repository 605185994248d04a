"""The files that the corpus runs on. Each has one version to train on and another to time on."""

import random
import re
from collections.abc import Callable
from pathlib import Path

from . import debian
from .common import folder, run

TEXT_BYTES = 12 << 20


def _join(root: Path, *patterns: str) -> bytes:
    return b"".join(p.read_bytes() for pattern in patterns for p in sorted(root.glob(pattern)))


def _text(training: bool) -> bytes:
    """SQLite's sources and tests, or LLVM's headers."""
    if training:
        return _join(debian.source("sqlite3"), "src/*.c", "test/*.test")[:TEXT_BYTES]
    headers = Path(run(["llvm-config-22", "--includedir"]).strip())
    return _join(headers, "llvm/**/*.h")[:TEXT_BYTES]


def _words(training: bool) -> bytes:
    """Lines of the text, each after a tab and a key: its first two long words."""
    lines = [line.strip() for line in _text(training).replace(b"\t", b" ").splitlines()]
    keyed = [(b" ".join(re.findall(rb"\w{4,40}", line)[:2]), line) for line in lines]
    return b"".join(b"%s\t%s\n" % (key, line[:100]) for key, line in keyed if key)


def _jpeg(training: bool) -> bytes:
    name = "Blinds.jpg" if training else "RainDrops.jpg"
    return (debian.source("mate-backgrounds") / "nature" / name).read_bytes()


def _photo(training: bool) -> bytes:
    decoded = folder("programs") / "decoded.ppm"
    run(["djpeg", "-outfile", decoded, path("jpeg", training)])
    return decoded.read_bytes()


def _points(training: bool) -> bytes:
    """Samples of the photograph as a landscape in the unit cube: a number, x, y and brightness."""
    _, size, _, pixels = path("photo", training).read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    dice, lines = random.Random(training), []
    for number in range(30_000):
        x, y = dice.random(), dice.random()
        green = pixels[3 * (int(y * height) * width + int(x * width)) + 1]
        lines.append(f"{number} {x:.6f} {y:.6f} {(green + dice.random()) / 256:.6f}\n")
    return "".join(lines).encode()


def _speech(training: bool) -> bytes:
    samples = debian.source("alsa-utils") / "speaker-test" / "samples"
    return _join(samples, *(["Front*.wav"] if training else ["Rear*.wav", "Side*.wav"]))


def _bases(training: bool) -> bytes:
    """One of the first two megabases of E. coli 536."""
    record = (debian.source("bowtie") / "genomes" / "NC_008253.fna").read_bytes()
    return b"".join(record.splitlines()[1:])[0 if training else 1 << 20 :][: 1 << 20]


def _genome(training: bool) -> bytes:
    return b">genome\n" + b"\n".join(re.findall(rb".{1,70}", _bases(training))) + b"\n"


def _reads(count: int, length: int, errors: float) -> Callable[[bool], bytes]:
    """Simulates a sequencer, which changes, drops and adds bases at the given rate."""

    def make(training: bool) -> bytes:
        dice, bases, records = random.Random(training), _bases(training), []
        for number in range(count):
            start = dice.randrange(len(bases) - length)
            read = bytearray(bases[start : start + length])
            for _ in range(int(length * errors)):
                at = dice.randrange(len(read))
                read[at : at + dice.randrange(2)] = dice.choices(b"ACGT", k=dice.randrange(2))
            records.append(b">%d\n%s\n" % (number, read))
        return b"".join(records)

    return make


def _xml(training: bool) -> bytes:
    name = "wordnet_glossary-20010201.rdf" if training else "recset.xml"
    return (debian.source("expat") / "testdata" / "largefiles" / name).read_bytes()


def _yaml(training: bool) -> bytes:
    name = "test_ua.yaml" if training else "test_device.yaml"
    return (debian.source("uap-core") / "tests" / name).read_bytes()


def _markdown(training: bool) -> bytes:
    if training:
        return _join(debian.source("libzstd"), "**/*.md")
    return _join(debian.source("cmark"), "test/spec.txt") + _join(
        debian.source("sqlite3"), "**/*.md"
    )


def _formula(training: bool) -> bytes:
    """A circuit that multiplies two 14-bit numbers to give a prime, which it cannot."""
    bits, prime = 14, 100_000_007 if training else 99_999_989
    false = 2 * bits + 1
    clauses, last = [[-false]], false

    def gate(function: Callable[..., int], *inputs: int) -> int:
        nonlocal last
        last += 1
        for row in range(1 << len(inputs)):
            values = [row >> n & 1 for n in range(len(inputs))]
            others = [-wire if value else wire for wire, value in zip(inputs, values, strict=True)]
            clauses.append([*others, last if function(*values) else -last])
        return last

    total = [false] * (2 * bits)
    for i in range(bits):
        carry = false
        for j in range(bits):
            wires = total[i + j], carry, gate(min, 1 + i, 1 + bits + j)
            total[i + j] = gate(lambda *values: sum(values) % 2, *wires)
            carry = gate(lambda *values: sum(values) // 2, *wires)
        total[i + bits] = carry
    clauses += [[wire if prime >> n & 1 else -wire] for n, wire in enumerate(total)]
    lines = [" ".join(map(str, [*clause, 0])) for clause in clauses]
    return "\n".join([f"p cnf {last} {len(lines)}", *lines, ""]).encode()


INPUTS: dict[str, Callable[[bool], bytes]] = {
    "text": _text,
    "words": _words,
    "jpeg": _jpeg,
    "photo": _photo,
    "points": _points,
    "speech": _speech,
    "genome": _genome,
    "short_reads": _reads(10_000, 150, 0.02),
    "long_reads": _reads(1_500, 8_000, 0.1),
    "xml": _xml,
    "yaml": _yaml,
    "markdown": _markdown,
    "formula": _formula,
}


def path(name: str, training: bool) -> Path:
    """Makes the file on first use."""
    file = folder("programs", "inputs", "training" if training else "timing") / name
    if not file.exists():
        file.write_bytes(INPUTS[name](training))
    return file
