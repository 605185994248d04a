"""Random Verilog designs, for fuzz_designs.py.

Each signal is named sSEED_KINDn. test/Inputs/idle/RandomBench.cpp drives clocks (c), resets
(n) and inputs (i). It also overwrites outputs (o), registers (r), wires (w), memories (m)
and the ports of instances (p), but not derived clocks and resets (g).
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

WIDTHS = [1, 1, 1, 2, 3, 5, 8, 8, 13, 16, 24, 32, 32, 32, 33, 48, 64, 64, 65, 96, 130, 256]
# The largest are too large to be tracked, and those that are no power of two get range checks.
DEPTHS = [2, 4, 5, 8, 16, 24, 64, 256, 1000, 8192]


class Signal(NamedTuple):
    name: str
    width: int

    def declare(self, prefix: str = "") -> str:
        return f"{prefix}logic [{self.width - 1}:0] {self.name}"


class _Module:
    """A wire reads only the signals before it, so there is no combinational loop."""

    def __init__(self, seed: int, rng: random.Random) -> None:
        self.seed, self.rng, self.count = seed, rng, 0
        self.clocks, self.resets = [self.new("c", 1)], [self.new("n", 1)]
        self.inputs: list[Signal] = []
        self.outputs: list[Signal] = []
        self.values: list[Signal] = []
        self.memories: list[tuple[Signal, int]] = []
        self.lines: list[str] = []

    def new(self, kind: str, width: int = 0) -> Signal:
        self.count += 1
        return Signal(f"s{self.seed}_{kind}{self.count}", width or self.rng.choice(WIDTHS))

    def local(self, kind: str, width: int = 0) -> Signal:
        signal = self.new(kind, width)
        self.lines.append(f"{signal.declare()};")
        return signal

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def constant(self, width: int) -> str:
        return f"{width}'h{self.rng.getrandbits(width):x}"

    def bits(self, width: int) -> str:
        """Pieces of signals, most often of recent ones."""
        name, size = self.rng.choice(self.values[-6:] if self.chance(0.5) else self.values)
        if size < width:
            rest = width - size
            return f"{{{self.bits(rest) if self.chance(0.5) else self.constant(rest)}, {name}}}"
        return name if size == width else f"{name}[{self.rng.randint(0, size - width)}+:{width}]"

    def element(self, memory: Signal, depth: int) -> str:
        width = (depth - 1).bit_length()
        # Reads would seldom meet writes if they were spread over a large memory.
        used = min(width, self.rng.choice([2, 3, 3, 16]))
        return f"{memory.name}[{width}'({self.bits(used)})]"

    def condition(self) -> str:
        width = self.rng.choice([1, 1, 2, 3, 8, 32, 70])
        if width <= 3:
            return f"({self.bits(width)} == {self.constant(width)})"
        if self.chance(0.3):
            return f"({self.rng.choice('^|')}{self.bits(width)})"
        return f"({self.bits(width)} {self.rng.choice(['<', '>=', '!='])} {self.bits(width)})"

    def expression(self, width: int, depth: int = 2) -> str:
        if not depth or self.chance(0.15):
            return self.bits(width)
        a, b = self.expression(width, depth - 1), self.expression(width, depth - 1)
        match self.rng.randrange(12):
            case 0 | 1:
                return f"({self.condition()} ? {a} : {b})"
            case 2:
                return f"({a} ^ ({b} {self.rng.choice(['<<', '>>'])} {self.bits(3)}))"
            case 3 if width <= 64:
                return f"({a} + {b} {self.rng.choice('**/%')} {self.bits(width)})"
            case 4 | 5 if self.memories:
                memory, size = self.rng.choice(self.memories)
                return f"({a} ^ {width}'({self.element(memory, size)}))"
            case 6:
                return f"({a} ^ ({{{width}{{{self.condition()}}}}} & {b}))"
            case 7:
                return f"(~{a} + {self.constant(width)})"
        return f"({a} {self.rng.choice('^^++-&|')} {b})"

    def assignment(self, target: Signal, operator: str) -> str:
        name, width = target
        if width >= 8 and self.chance(0.1):
            return f"{name}[{(width - 1).bit_length()}'({self.bits(3)})] {operator} {self.bits(1)};"
        if width >= 8 and self.chance(0.1):
            part = self.rng.randint(1, width // 2)
            name, width = f"{name}[{self.rng.randint(0, width - part)}+:{part}]", part
        return f"{name} {operator} {self.expression(width)};"

    def statement(self, targets: Sequence[Signal], operator: str, depth: int = 2) -> str:
        def inner() -> str:
            return self.statement(targets, operator, depth - 1)

        match self.rng.randrange(6) if depth else -1:
            case 0 | 1:
                other = f" else {inner()}" if self.chance(0.5) else ""
                return f"begin if {self.condition()} {inner()}{other} end"
            case 2:
                labels = [f"3'd{n}" for n in self.rng.sample(range(8), self.rng.randint(1, 4))]
                arms = " ".join(f"{label}: {inner()}" for label in [*labels, "default"])
                return f"case ({self.bits(3)}) {arms} endcase"
            case _:
                chosen = self.rng.sample(targets, self.rng.randint(1, len(targets)))
                return f"begin {' '.join(self.assignment(t, operator) for t in chosen)} end"

    def edge(self) -> str:
        return f"{'negedge' if self.chance(0.1) else 'posedge'} {self.rng.choice(self.clocks).name}"

    def add_wire(self) -> None:
        wire = self.local("w")
        self.lines.append(f"assign {wire.name} = {self.expression(wire.width, 3)};")
        self.values.append(wire)

    def add_block(self) -> None:
        wires = [self.local("w") for _ in range(self.rng.randint(1, 2))]
        first = " ".join(f"{wire.name} = {self.bits(wire.width)};" for wire in wires)
        self.lines.append(f"always_comb begin {first} {self.statement(wires, '=')} end")
        self.values += wires

    def add_table(self) -> None:
        """Verilator makes a constant array of this."""
        wire = self.local("w", self.rng.choice([4, 8, 32]))
        arms = " ".join(f"5'd{n}: {wire.name} = {self.constant(wire.width)};" for n in range(32))
        self.lines.append(f"always_comb case ({self.bits(5)}) {arms} endcase")
        self.values.append(wire)

    def add_loop(self) -> None:
        """The longer ones are not unrolled."""
        wire = self.local("w", 32)
        term = self.bits(32)
        if self.memories:
            memory, depth = self.rng.choice(self.memories)
            term += f" + 32'({memory.name}[k % {depth}])"
        count = self.rng.choice([3, 70, f"32'({self.bits(3)})"])
        self.lines.append(
            f"always_comb begin {wire.name} = {self.bits(32)}; "
            f"for (int k = 0; k < {count}; k++) {wire.name} = {wire.name} * 5 + {term}; end"
        )
        self.values.append(wire)

    def add_registers(self) -> None:
        registers = [self.local("r") for _ in range(self.rng.randint(1, 3))]
        # Those that read themselves may never come to rest.
        has_feedback = self.chance(0.2)
        if has_feedback:
            self.values += registers
        self.drive(registers)
        if not has_feedback:
            self.values += registers

    def drive(self, registers: Sequence[Signal]) -> None:
        events, body = self.edge(), self.statement(registers, "<=")
        if self.chance(0.5):
            reset = self.rng.choice(self.resets).name
            clear = " ".join(f"{r.name} <= {self.constant(r.width)};" for r in registers)
            body = f"if (!{reset}) begin {clear} end else {body}"
            events += f" or negedge {reset}" if self.chance(0.6) else ""
        self.lines.append(f"always @({events}) {body}")

    def add_counter(self) -> None:
        """It stays busy for a while after its input has gone still, or for ever."""
        name, width = counter = self.local("r", self.rng.choice([3, 6, 8]))
        goes = f"{name} != {self.bits(width)}" if self.chance(0.7) else self.condition()
        self.lines.append(f"always @({self.edge()}) if ({goes}) {name} <= {name} + 1'b1;")
        self.values.append(counter)

    def add_memory(self) -> None:
        memory, depth = self.new("m", self.rng.choice(WIDTHS[:-2])), self.rng.choice(DEPTHS)
        self.lines.append(f"{memory.declare()} [{depth}];")
        writes = " ".join(
            f"if {self.condition()} {self.element(memory, depth)} <= {self.bits(memory.width)};"
            for _ in range(self.rng.randint(1, 2))
        )
        self.lines.append(f"always @({self.edge()}) begin {writes} end")
        self.memories.append((memory, depth))

    def add_gate(self) -> None:
        clock, enable, gated = self.clocks[0].name, self.local("r", 1), self.local("g", 1)
        self.lines += [
            f"always_latch if (!{clock}) {enable.name} = {self.condition()};"
            if self.chance(0.5)
            else f"always @(negedge {clock}) {enable.name} <= {self.condition()};",
            f"assign {gated.name} = {clock} & {enable.name};",
        ]
        self.clocks.append(gated)

    def add_reset(self) -> None:
        reset = self.local("g", 1)
        self.lines.append(
            f"always @(posedge {self.clocks[0].name}) {reset.name} <= |{self.bits(4)};"
        )
        self.resets.append(reset)

    def add_instances(self, cell: "_Module", name: str) -> None:
        clock, reset = self.rng.choice(self.clocks), self.rng.choice(self.resets)
        for _ in range(self.rng.choice([1, 2, 3, 6])):
            outputs = [self.local("w", port.width) for port in cell.outputs]
            ports = [clock.name, reset.name, *(self.bits(port.width) for port in cell.inputs)]
            ports += [output.name for output in outputs]
            self.lines.append(f"{name} u{self.count} ({', '.join(ports)});")
            self.values += outputs

    def add_inputs(self, kind: str) -> None:
        widths = [32, *self.rng.choices(WIDTHS, k=self.rng.randint(1, 3))]
        self.inputs = [self.new(kind, width) for width in widths]
        self.values += self.inputs

    def add_logic(self, count: int) -> None:
        weights = {
            self.add_wire: 5,
            self.add_block: 2,
            self.add_table: 0.5,
            self.add_loop: 0.5,
            self.add_registers: 8,
            self.add_counter: 1,
            self.add_memory: 2,
            self.add_gate: 1,
            self.add_reset: 0.5,
        }
        for add in self.rng.choices(list(weights), list(weights.values()), k=count):
            add()

    def add_outputs(self, kind: str) -> None:
        """Every signal reaches an output, or Verilator would drop it."""
        terms = [f"64'({name})" if size <= 64 else f"64'(^{name})" for name, size in self.values]
        terms += [f"64'({self.element(*memory)})" for memory in self.memories]
        self.outputs = [self.new(kind, 64), self.new(kind, 64)]
        self.lines += [
            f"assign {self.outputs[0].name} = {' ^ '.join(terms[::2])};",
            f"always @({self.edge()}) {self.outputs[1].name} <= {' + '.join(terms[1::2])};",
        ]

    def get_ports(self) -> list[str]:
        inputs = [self.clocks[0], self.resets[0], *self.inputs]
        return [s.declare("input ") for s in inputs] + [s.declare("output ") for s in self.outputs]


def _write(name: str, ports: Sequence[str], lines: Sequence[str]) -> str:
    body = "".join(f"  {line}\n" for line in lines)
    return f"module {name} ({', '.join(ports)});\n{body}endmodule\n"


def generate(seeds: Sequence[int]) -> str:
    """A module `top` that holds a design for each seed. They share no signal."""
    text, ports, lines = "", [], []
    for seed in seeds:
        rng = random.Random(seed)
        design = _Module(seed, rng)
        design.add_inputs("i")
        # This closes a loop around the whole design.
        feedback = [design.local("r")] if design.chance(0.3) else []
        design.values += feedback
        design.add_logic(rng.randint(3, 10))
        if design.chance(0.6):
            cell = _Module(seed, rng)
            cell.clocks, cell.resets = [cell.new("g", 1)], [cell.new("g", 1)]
            cell.add_inputs("p")
            cell.add_logic(rng.randint(2, 5))
            cell.add_outputs("p")
            # Instances share their code only if their ports stay.
            mark = " /*verilator public_flat_rd*/" if cell.chance(0.7) else ""
            own = cell.get_ports()
            own[2:] = [port + mark for port in own[2:]]
            text += _write(f"cell{seed}", own, ["/*verilator no_inline_module*/", *cell.lines])
            design.add_instances(cell, f"cell{seed}")
        design.add_logic(rng.randint(3, 10))
        if feedback:
            design.drive(feedback)
        design.add_outputs("o")
        text += _write(f"design{seed}", design.get_ports(), design.lines)
        ports += design.get_ports()
        lines.append(f"design{seed} u{seed} (.*);")
    return text + _write("top", ports, lines)
