"""Seeded choices, and the spellings that every kind of program shares."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

PARAMETERS = "const World &W, U32 Valid, Record &Ref, Netlist &Net"
# Keeps the loop that follows a loop, however short it is.
ROLLED = '_Pragma("nounroll")'


class Dice:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def pick(self, options: Iterable[str]) -> str:
        return self.random.choice(list(options))

    def one_of(self, *options: tuple[int, Callable[[], str]]) -> str:
        weights, makers = zip(*options, strict=True)
        return str(self.random.choices(makers, weights)[0]())

    def several(self, make: Callable[[], str], least: int, most: int) -> str:
        return " ".join(make() for _ in range(self.random.randint(least, most)))

    def churn(self, variable: str, steps: int) -> str:
        """Statements of arithmetic on one variable, which LLVM cannot shorten."""
        return " ".join(
            f"{variable} = ({variable} ^ {variable} >> {self.random.randint(3, 15)})"
            f" * {self.random.randrange(1001, 9999, 2)};"
            for _ in range(steps)
        )


class Writer(Dice, ABC):
    """Writes one program."""

    # What the programs of a file share.
    HELPERS = ""

    @abstractmethod
    def write(self, name: str) -> str:
        """A `Program` of that name, after whatever only it calls."""

    def hint(self, test: str) -> str:
        """The test in parentheses, perhaps with a hint."""
        forms = ["{}"] * 6 + ["MUX_UNPREDICTABLE({})", "MUX_PREDICTABLE({})"]
        forms += ["__builtin_unpredictable(!!({}))", "__builtin_expect(!!({}), 0)"]
        forms += ["__builtin_expect(!!({}), 1)"]
        return f"({self.pick(forms).format(test)})"


def function(head: str, *lines: str) -> str:
    return head + " {\n" + "".join(f"  {line}\n" for line in lines if line) + "}\n"


def program(name: str, *lines: str) -> str:
    return function(f"U64 {name}({PARAMETERS})", *lines)


def subject(
    name: str, parameters: str, arguments: str, *lines: str, setup: Iterable[str] = ()
) -> str:
    """A program whose work is in a function that knows nothing of its arguments."""
    work = function(f"[[gnu::noinline]] U64 {name}Work({parameters})", *lines)
    return work + program(name, *setup, f"return {name}Work({arguments});")
