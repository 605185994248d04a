"""The corpus: real programs from Debian's sources, how to build them and what to run."""

import hashlib
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from . import debian
from .common import CLANG, CLANGXX, ROOT, folder, run

DRIVERS = ROOT / "bench" / "programs"


@dataclass(frozen=True)
class Program:
    package: str
    # Patterns of source files. One that starts with `!` takes files out again.
    sources: str
    # Shell commands, which run in a scratch folder. `$bin` holds the tools, `$src` the sources
    # and `$drivers` bench/programs. `$seed` is 2 in training and else 3. Each of the files of
    # inputs.py is a variable too.
    workloads: dict[str, str]
    flags: str = ""
    # A shell command that is run once, in a copy of the sources.
    configure: str = ""
    # A shell command that makes files for the workloads, with stock clang's tools.
    prepare: str = ""
    # The name of each tool, and the sources that it alone has.
    tools: dict[str, str] = field(default_factory=lambda: {"main": ""})


def _repeat(word: str, times: int) -> str:
    return " ".join([word] * times)


def _loop(command: str, times: int) -> str:
    return f"for n in $(seq {times}); do {command}; done"


CMAKE = "cmake -B made -G 'Unix Makefiles' -DCMAKE_POLICY_VERSION_MINIMUM=3.5"
AUTOTOOLS = "./configure --disable-dependency-tracking"

COMPRESSORS = {
    "zstd": Program(
        "libzstd",
        "lib/common/*.c lib/compress/*.c lib/decompress/*.[cS] programs/*.c"
        " !programs/bench*.c !programs/dibio.c !programs/zstdcli_trace.c",
        {
            "-3": f"$bin/main -3 -c --no-asyncio {_repeat('$text', 4)}",
            "-9": "$bin/main -9 -c --no-asyncio $text",
            "-d": f"$bin/main -t --no-asyncio {_repeat('packed', 16)}",
        },
        "-DZSTD_LEGACY_SUPPORT=0 -DZSTD_NOBENCH -DZSTD_NODICT -DZSTD_NOTRACE",
        prepare="$bin/main -3 -c $text > packed",
    ),
    "lz4": Program(
        "lz4",
        "lib/*.c programs/*.c",
        {
            "-1": f"$bin/main -1 -mc {_repeat('$text', 8)}",
            "-9": "$bin/main -9 -c $text",
            "-d": f"$bin/main -tm {_repeat('packed', 24)}",
        },
        "-Ilib",
        prepare="$bin/main -1 -c $text > packed",
    ),
    "xz": Program(
        "xz-utils",
        "@made/sources",
        {"-2": "head -c 6M $text | $bin/main -2", "-d": "$bin/main -dc packed packed packed"},
        "-DNDEBUG @made/flags",
        f"{CMAKE} && cd made && set -- CMakeFiles/liblzma.dir CMakeFiles/xz.dir"
        """ && grep -rhoP --include=DependInfo.cmake '"\\K/[^"]*\\.c(?=")' "$@" | sort -u > sources"""
        """ && grep -rhoP --include=flags.make '^C_(DEFINES|INCLUDES) =\\K.*' "$@" > flags""",
        "$bin/main -2 -c $text > packed",
    ),
    "zlib": Program(
        "zlib",
        "*.c test/minigzip.c",
        {"deflate": "$bin/main < $text", "inflate": f"cat {_repeat('packed', 8)} | $bin/main -d"},
        "-I. -DHAVE_UNISTD_H",
        prepare="$bin/main < $text > packed",
    ),
    "brotli": Program(
        "brotli",
        "c/*/*.c",
        {"-5": "$bin/main -q 5 -c $text", "-d": f"$bin/main -t {_repeat('packed.br', 12)}"},
        "-Ic/include",
        prepare="$bin/main -q 5 -c $text > packed.br",
    ),
    "bzip2": Program(
        "bzip2",
        "blocksort.c bzip2.c bzlib.c *compress.c *table.c huffman.c",
        {"-9": "head -c 6M $text | $bin/main -z", "-d": "$bin/main -dc packed"},
        prepare="$bin/main -zc $text > packed",
    ),
    "libdeflate": Program(
        "libdeflate",
        "lib/*.c lib/x86/*.c programs/gzip.c programs/prog_util.c programs/tgetopt.c",
        {"-6": "$bin/main -c $text $text $text", "-d": f"$bin/main -t {_repeat('packed.gz', 24)}"},
        "-I.",
        prepare="$bin/main -c $text > packed.gz",
    ),
    "zopfli": Program(
        "zopfli",
        "src/zopfli/*.c",
        {"--i5": "$bin/main --i5 -c part"},
        prepare="head -c 400K $text > part",
    ),
    "ncompress": Program(
        "ncompress",
        "compress42.c",
        {"-c": "$bin/main -c $text $text $text", "-d": f"$bin/main -dc {_repeat('packed.Z', 6)}"},
        "-DUSERMEM=800000 -DDIRENT=1 -DUTIME_H -DLSTAT -std=gnu89",
        prepare="$bin/main -c $text > packed.Z",
    ),
}

CODECS = {
    "libjpeg": Program(
        "libjpeg-turbo",
        "j*.c cdjpeg.c !j*ext.c !j*565.c !jstdhuff.c !jpegtran.c !jcstest.c",
        {
            "cjpeg": _loop("$bin/cjpeg -quality 90 $photo", 8),
            "progressive": _loop("$bin/cjpeg -progressive $photo", 5),
            "djpeg": _loop("$bin/djpeg $jpeg", 6),
        },
        "-I. -Imade -DPPM_SUPPORTED",
        f"{CMAKE} -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF",
        tools={"cjpeg": "cjpeg.c rdppm.c rdswitch.c", "djpeg": "djpeg.c wrppm.c rdcolmap.c"},
    ),
    "libwebp": Program(
        "libwebp",
        "src/*/*.c sharpyuv/*.c imageio/*.c examples/example_util.c !src/mux/*.c",
        {
            "lossy": "$bin/cwebp -quiet $photo -o -",
            "lossless": "$bin/cwebp -quiet -z 1 $photo -o -",
            "dwebp": _loop("$bin/dwebp -quiet packed -ppm -o -", 5),
        },
        "-I. -Isrc -DNDEBUG",
        prepare="$bin/cwebp -quiet -q 95 $photo -o packed",
        tools={"cwebp": "examples/cwebp.c", "dwebp": "examples/dwebp.c"},
    ),
    "gsm": Program(
        "libgsm",
        "src/*.c",
        {"encode": "$bin/main -l < long", "decode": "cat packed packed | $bin/main -d -l"},
        "-Iinc -DSASR -DNeedFunctionPrototypes=1 -std=gnu89",
        prepare=f"cat {_repeat('$speech', 16)} > long && $bin/main -l < long > packed",
    ),
}

DATABASES = {
    "sqlite": Program(
        "sqlite3",
        "sqlite3.c test/speedtest1.c",
        {"speedtest1": "$bin/main --memdb --verify --size ${seed}0 | grep Hash"},
        "-I.",
        "./configure && make sqlite3.c",
    ),
    "lmdb": Program(
        "lmdb",
        f"libraries/liblmdb/mdb.c libraries/liblmdb/midl.c {DRIVERS}/Lmdb.cpp",
        {"index": "rm -f db && $bin/main db < $words"},
        "-Ilibraries/liblmdb",
    ),
    "qdbm": Program(
        "qdbm",
        "cabin.c depot.c myconf.c villa.c vltsv.c",
        {"index": "rm -f db && head -n 60000 $words | $bin/main import db && $bin/main export db"},
        "-I. -DNDEBUG",
    ),
}

PARSERS = {
    "expat": Program(
        "expat",
        "expat/lib/*.c expat/xmlwf/xml[fw]*.c expat/xmlwf/codepage.c expat/xmlwf/unixfilemap.c",
        {"xmlwf": "$bin/main -n -d . $xml && cat xml"},
        "-Iexpat/lib -Iexpat/made",
        f"cd expat && {CMAKE} -DEXPAT_BUILD_TESTS=OFF -DEXPAT_BUILD_DOCS=OFF"
        " && sed -i 's/define XML_DTD$/& 1/' made/expat_config.h",
    ),
    "libyaml": Program(
        "libyaml",
        "src/*.c tests/example-reformatter.c",
        {"reformat": _loop("$bin/main < $yaml", 5)},
        "-Iinclude -Imade/include -DHAVE_CONFIG_H",
        CMAKE,
    ),
    "cmark": Program(
        "cmark",
        "src/*.c",
        {"html": f"$bin/main {_repeat('$markdown', 60)}"},
        "-Imade/src -DNDEBUG",
        f"{CMAKE} -DCMARK_TESTS=OFF",
    ),
}

INTERPRETERS = {
    "lua": Program(
        "lua5.4",
        "src/*.c !src/luac.c",
        {"words": "head -c 2M $text | $bin/main $drivers/words.lua"},
        "-Isrc -DLUA_USE_POSIX -Dluai_makeseed(L)=0",
        """echo '#define DEB_HOST_MULTIARCH ""' > src/lua5.4-deb-multiarch.h""",
    ),
    "mawk": Program(
        "mawk",
        "*.c !fpe_check.c !makescan.c !rexp*.c !regexp_system.c !trace.c",
        {"words": "head -c 3M $text | $bin/main -f $drivers/words.awk"},
        "-I. -DHAVE_CONFIG_H -D_DEFAULT_SOURCE -D_XOPEN_SOURCE=600",
        "./configure && make scancode.c",
    ),
    "mujs": Program(
        "mujs",
        "one.c main.c",
        {"words": "head -c 1M $text | $bin/main $drivers/words.js"},
    ),
}

SOLVERS = {
    "minisat": Program(
        "minisat2",
        "minisat/core/*.cc minisat/utils/*.cc",
        {"factor": "$bin/main $formula | grep -oE '^(conflicts *: [0-9]+|UNSAT)'"},
        "-I. -DNDEBUG -std=gnu++98",
    ),
    "picosat": Program(
        "picosat",
        "app.c main.c picosat.c version.c",
        {"factor": "$bin/main $formula | grep UNSAT"},
        "-DNDEBUG",
        "./configure.sh && make config.h",
    ),
    "glpk": Program(
        "glpk",
        "src/*/*.c examples/glpsol.c !src/proxy/main.c",
        {
            "models": "for model in jssp tsp shikaku; do $bin/main --seed $seed"
            " -m $src/examples/$model.mod -w solution > /dev/null && cat solution; done"
        },
        "-Isrc -Isrc/amd -Isrc/api -Isrc/bflib -Isrc/colamd -Isrc/draft -Isrc/env -Isrc/intopt"
        " -Isrc/minisat -Isrc/misc -Isrc/mpl -Isrc/npp -Isrc/simplex -Isrc/zlib",
    ),
}

SEARCH = {
    "libstdc++": Program(
        "",
        f"{DRIVERS}/Algorithms.cpp",
        {mode: f"$bin/main {mode} $seed" for mode in ["sort", "heap", "search"]},
    ),
    "divsufsort": Program(
        "libdivsufsort",
        "lib/*.c examples/bwt.c",
        {"bwt": "head -c 4M $text | cat - $genome | $bin/main - -"},
        "-Iinclude -Imade/include -DHAVE_CONFIG_H -DNDEBUG",
        CMAKE,
    ),
    "pcre2": Program(
        "pcre2",
        "src/pcre2_*.c src/pcre2grep.c !src/pcre2_jit_[mt]*.c !src/pcre2_dftables.c"
        " !src/pcre2_fuzzsupport.c !src/pcre2_printint.c !src/pcre2_ucptables.c",
        {
            "grep": r"$bin/main -o '\b[a-z]+[A-Z]\w*\((?:[^()]|\([^()]*\))*\)' $text"
            r" && $bin/main -ic '(select|branch|loop)\W+\w*(ing|ed|s)\b' $text $text $text"
        },
        "-Isrc -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_PCRE2_8 -DSUPPORT_UNICODE"
        " -DHAVE_MEMMOVE -DHAVE_STRERROR -DHAVE_UNISTD_H",
        "cd src && cp config.h.generic config.h && cp pcre2.h.generic pcre2.h"
        " && cp pcre2_chartables.c.dist pcre2_chartables.c",
    ),
}

BIOINFORMATICS = {
    "minimap2": Program(
        "minimap2",
        "*.c !example.c !ksw2_dispatch.c",
        {"map": "$bin/main -t 1 -x map-ont $genome $long_reads"},
        "-DHAVE_KALLOC -msse4.1",
    ),
    "bwa": Program(
        "bwa",
        "*.c !example.c",
        {"index": "$bin/main index -p new $genome && cat new.bwt"}
        | {"mem": "$bin/main mem old $short_reads | grep -v ^@PG"},
        "-DHAVE_PTHREAD -fcommon",
        prepare="$bin/main index -p old $genome",
    ),
    "prodigal": Program(
        "prodigal",
        "*.c",
        {"genes": "$bin/main -q -i part"},
        prepare="head -c 400K $genome > part",
    ),
}

GEOMETRY = {
    "qhull": Program(
        "qhull",
        "src/libqhull_r/*.c src/qhull/unix_r.c",
        {"delaunay": "$bin/main d Qt i < cloud"},
        "-Isrc",
        prepare="(echo 3; echo 20000; head -n 20000 $points | cut -d ' ' -f 2-) > cloud",
    ),
    "potrace": Program(
        "potrace",
        "src/*.c !src/getopt*.c !src/mkbitmap.c !src/potracelib_demo.c",
        {"trace": "for k in 2 25 3 35 4 45 5 55 6 65; do $bin/main -s -k 0.$k -o - $photo; done"},
        "-I. -DHAVE_CONFIG_H",
        AUTOTOOLS,
    ),
    "voro++": Program(
        "voro++",
        "src/voro++.cc src/cmd_line.cc",
        {"cells": "cp $points cloud && $bin/main 0 1 0 1 0 1 cloud && cat cloud.vol"},
    ),
}

KINDS = [
    COMPRESSORS,
    CODECS,
    DATABASES,
    PARSERS,
    INTERPRETERS,
    SOLVERS,
    SEARCH,
    BIOINFORMATICS,
    GEOMETRY,
]
PROGRAMS = {name: program for kind in KINDS for name, program in kind.items()}

# These were timed under MuxOpt before there was a corpus, so they cannot be a fair test.
SEEN = {"zstd", "lz4", "xz", "zlib", "brotli", "bzip2", "libjpeg", "sqlite", "minisat"}
SEEN |= {"libstdc++", "divsufsort", "minimap2"}

# A third of each kind: of those not seen, the ones whose names have the lowest hashes. No
# parameter may be set by what these do.
SET_ASIDE = {
    name
    for kind in KINDS
    for name in sorted(kind.keys() - SEEN, key=lambda n: hashlib.sha256(n.encode()).digest())[
        : len(kind) // 3
    ]
}
PARTS = {
    "fitted": [name for name in PROGRAMS if name not in SET_ASIDE],
    "set-aside": [name for name in PROGRAMS if name in SET_ASIDE],
    "all": list(PROGRAMS),
}


def source_root(name: str) -> Path:
    """The program's sources, configured. Paths in its description start here."""
    program = PROGRAMS[name]
    if not program.package:
        return DRIVERS
    if not program.configure:
        return debian.source(program.package)
    home = folder("programs", name, "source")
    if not (done := home / "configured").exists():
        shutil.copytree(debian.source(program.package), home, dirs_exist_ok=True)
        run(["sh", "-c", program.configure], cwd=home, env={"CC": CLANG, "CXX": CLANGXX})
        done.touch()
    return home


def words(root: Path, line: str) -> list[str]:
    """Splits a line. As for a compiler, `@FILE` stands for the words in that file."""
    return [
        part
        for word in line.split()
        for part in (shlex.split((root / word[1:]).read_text()) if word[0] == "@" else [word])
    ]


def files(root: Path, patterns: str) -> list[Path]:
    found: set[Path] = set()
    for pattern in words(root, patterns):
        if pattern.startswith("!"):
            found -= set(root.glob(pattern[1:]))
        else:
            found |= {Path(pattern)} if pattern.startswith("/") else set(root.glob(pattern))
    return sorted(found)
