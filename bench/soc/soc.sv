// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// CORES processors and their test bench. Takes +cycles=N, +seed=N and +trace.

module soc #(
    parameter int CORES = 8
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

  always @(posedge clk) begin
    now <= now + 1;
    rst <= now < 2;
    if (now == cycles) begin
      foreach (signature[i]) $display("core %0d: %0d retired, signature %h", i, retired[i], signature[i]);
      $display("%0d cycles", now);
      $finish;
    end
  end
endmodule
