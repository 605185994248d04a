// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The processor's rarely used units.

// Restoring division, four bits a cycle.
module divider (
    input logic clk, rst, start,
    input logic [31:0] a, b,
    output logic [31:0] quotient,
    output logic done
);
  /* verilator inline_module */
  logic [63:0] state, next;
  logic [3:0] steps;
  wire busy = (steps != 0) & ~done;

  always_comb begin
    next = state;
    for (int i = 0; i < 4; i++)
      next = next[62:31] >= b ? {next[62:31] - b, next[30:0], 1'b1} : next << 1;
  end
  assign quotient = state[31:0];
  assign done = steps == 9;
  always_ff @(posedge clk) begin
    state <= ({64{start & (steps == 0)}} & 64'(a)) | ({64{busy}} & next);
    steps <= rst | done ? '0 : steps + 4'(start);
  end
endmodule

// A few rounds of an add-rotate-xor mix.
module hasher (
    input logic [31:0] a, b,
    output logic [31:0] hashed
);
  /* verilator inline_module */
  logic [31:0] other;
  always_comb begin
    {hashed, other} = {a, b};
    for (int i = 0; i < 8; i++) begin
      hashed = ({hashed[7:0], hashed[31:8]} + other) ^ 32'(i);
      other  = {other[28:0], other[31:29]} ^ hashed;
    end
  end
endmodule

// Event counters.
module counters (
    input logic clk, rst,
    input logic [15:0] events,
    input logic [3:0] index,
    output logic [31:0] counted
);
  /* verilator inline_module */
  logic [31:0] counts[16];
  always_comb begin
    counted = '0;
    for (int i = 0; i < 16; i++) counted |= {32{index == 4'(i)}} & counts[i];
  end
  for (genvar i = 0; i < 16; i++) begin : counter
    always_ff @(posedge clk) counts[i] <= rst ? '0 : events[i] ? counts[i] + 1 : counts[i];
  end
endmodule

// Counts stores that fall in protected ranges.
module protection (
    input logic clk, rst, check, configure,
    input logic [31:0] address, value,
    output logic [31:0] trap_count
);
  /* verilator inline_module */
  logic [31:0] base[8], size[8];
  logic [7:0] enabled, hit;
  for (genvar i = 0; i < 8; i++) begin : range
    wire write = configure & (value[2:0] == 3'(i));
    assign hit[i] = enabled[i] & (address >= base[i]) & (address - base[i] < size[i]);
    always_ff @(posedge clk) begin
      enabled[i] <= ~rst & (write ? value[3] : enabled[i]);
      base[i] <= write ? 32'(value[11:4]) : base[i];
      size[i] <= write ? 32'(value[15:12]) : size[i];
    end
  end
  always_ff @(posedge clk) trap_count <= rst ? '0 : trap_count + {31'b0, check & |hit};
endmodule

// A serial port with a queue, a checksum and a timer. It works for a few dozen
// cycles after each write, and is idle otherwise.
module peripheral (
    input logic clk, rst, write,
    input logic [31:0] data,
    output logic [31:0] status
);
  /* verilator inline_module */
  logic [31:0] settings[8], queue[4], crc, next_crc, shifter, hashed, timer;
  logic [1:0] head, tail;
  logic [5:0] bits;
  wire sending = bits != 0, starts = ~sending & (head != tail);

  hasher u_hasher (.a(crc), .b(settings[0]), .*);
  always_comb begin
    next_crc = crc;
    for (int i = 0; i < 4; i++)
      next_crc = (next_crc << 1) ^ ({32{next_crc[31] ^ shifter[i]}} & (settings[1] | 1));
    status = hashed ^ timer;
    for (int i = 0; i < 8; i++) status ^= {32{crc[2:0] == 3'(i)}} & settings[i];
  end
  for (genvar i = 0; i < 8; i++) begin : setting
    always_ff @(posedge clk)
      settings[i] <= rst ? '0 : write & (data[2:0] == 3'(i)) ? data : settings[i];
  end
  always_ff @(posedge clk) begin
    if (write) queue[tail] <= data;
    tail <= rst ? '0 : tail + 2'(write);
    head <= rst ? '0 : head + 2'(starts);
    bits <= rst ? '0 : starts ? 6'd32 : bits - 6'(sending);
    shifter <= starts ? queue[head] : sending ? shifter >> 1 : shifter;
    crc <= rst ? '1 : sending ? next_crc : crc;
    timer <= rst | (timer > settings[2]) ? '0 : timer + 32'(sending);
  end
endmodule

// A register on a clock of its own, behind the usual latch and gate.
module gated_register (
    input logic clk, enable,
    input logic [31:0] data,
    output logic [31:0] value = 0
);
  /* verilator inline_module */
  logic open;
  wire gated = clk & open;
  always_latch if (!clk) open = enable;
  always_ff @(posedge gated) value <= {value[30:0], value[31]} ^ data;
endmodule
