// Drives itself with delays and events. Its coverage counters count while the
// logic around them is idle. The forces are here since Verilator 5.052 cannot
// save a model that has any.

module timed (
    input logic forces
);
  logic clk = 0, slow = 0;
  logic [31:0] a = 1, b = 2, out, crossed, chosen;
  logic [31:0] forceable  /*verilator forceable*/;
  wire [31:0] net = a + 1;
  int cycles = 0;
  event kick;

  always #5 clk = ~clk;
  always #17 slow = ~slow;
  always @(posedge clk) cycles <= cycles + 1;

  scrambler fast (.clk, .a(net), .b, .out);
  scrambler other (.clk(slow), .a(out), .b(forceable), .out(crossed));
  always @(posedge clk)
    if (out[0]) chosen <= a;
    else if (out[1]) chosen <= b;
    else chosen <= crossed;
  odd : cover property (@(posedge clk) chosen[0]);

  always @(posedge clk) begin
    forceable <= b;
    if (forces && cycles % 400 == 100) force net = 32'h600d;
    if (forces && cycles % 400 == 300) release net;
  end

  always @(kick) b <= #23 b + out;
  always @(chosen) $display("%0d: %x in cycle %0d", $time, chosen, cycles);

  initial begin
    repeat (12) begin
      repeat (70) @(posedge clk);
      fork
        #3 a = a + crossed;
        #211 ->kick;
      join
    end
    wait (cycles == 1400);
    $finish;
  end
  final $display("%0d cycles: %x %x %x %x", cycles, a, b, out, crossed);
endmodule
