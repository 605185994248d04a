// Logic that is costly enough to be tracked by default, and has nothing to do
// while its inputs stand still.

`define ROUND(x, k) ((((x) ^ ((x) >> 13)) * 32'h9e3779b1) + (k))

module scrambler (
    input  logic        clk,
    input  logic [31:0] a, b,
    output logic [31:0] out
);
  /*verilator inline_module*/
  logic [31:0] x;
  always @(posedge clk) begin
    x = a;
    for (int i = 0; i < 6; i++) begin
      x = `ROUND(x, b);
      x = `ROUND(x, a);
      x = `ROUND(x, i);
      x = `ROUND(x, a ^ b);
    end
    out <= x;
  end
endmodule

// The ports are public, so that they stay and the instances share their code.
module lane (
    input  logic        clk,
    input  logic        write  /*verilator public_flat_rd*/,
    input  logic [31:0] data   /*verilator public_flat_rd*/,
    output logic [31:0] out    /*verilator public_flat_rd*/
);
  /*verilator no_inline_module*/
  logic [31:0] held, older;
  always @(posedge clk) if (write) {older, held} <= {held, data};
  scrambler inner (.clk, .a(held), .b(older), .out);
endmodule
