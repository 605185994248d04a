// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// CORES processors, PERIPHERALS devices that are mostly idle, GATES registers
// that each have a gated clock, and their test bench. Takes +cycles=N, +seed=N
// and +trace.

module soc #(
    parameter int CORES = 8,
    parameter int PERIPHERALS = 0,
    parameter int GATES = 0
);
  logic clk = 0, rst = 1;
  logic [31:0] signature[CORES], retired[CORES];
  int unsigned seed = 1, cycles = 100000, now = 0;

  initial begin
    void'($value$plusargs("seed=%d", seed));
    void'($value$plusargs("cycles=%d", cycles));
    if ($test$plusargs("trace")) begin
      $dumpfile("soc.vcd");
      $dumpvars;
    end
    forever #1 clk = ~clk;
  end

  for (genvar i = 0; i < CORES; i++) begin : tile
    core #(i) u_core (.signature(signature[i]), .retired(retired[i]), .*);
  end

  // Every 64 cycles, the first core's signature goes to one device of each kind.
  logic [31:0] bus = 0, status[PERIPHERALS+1], held[GATES+1];
  logic [PERIPHERALS:0] write = 0;
  logic [GATES:0] enable = 0;
  always @(posedge clk)
    if (now % 64 == 8) begin
      bus <= signature[0] + now;
      write[now/64%(PERIPHERALS+1)] <= 1;
      enable[now/64%(GATES+1)] <= 1;
    end else if (now % 64 == 9) begin
      write <= 0;
      enable <= 0;
    end
  assign {status[PERIPHERALS], held[GATES]} = 0;
  for (genvar i = 0; i < PERIPHERALS; i++) begin : device
    peripheral u_device (.write(write[i]), .data(bus), .status(status[i]), .*);
  end
  for (genvar i = 0; i < GATES; i++) begin : gate
    gated_register u_register (.enable(enable[i]), .data(bus), .value(held[i]), .*);
  end

  always @(posedge clk) begin
    now <= now + 1;
    rst <= now < 2;
    if (now == cycles) begin
      foreach (signature[i]) $display("core %0d: %0d retired, signature %h", i, retired[i], signature[i]);
      foreach (status[i]) $display("device %0d: %h", i, status[i]);
      foreach (held[i]) if (held[i] != 0) $display("register %0d: %h", i, held[i]);
      $display("%0d cycles", now);
      $finish;
    end
  end
endmodule
