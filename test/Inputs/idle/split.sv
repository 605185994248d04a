// Independent blocks, for --threads and for --hierarchical. All the logic is in
// the blocks, so whatever is skipped is theirs.

module block (
    input  logic        clk,
    input  logic [31:0] a, b,
    output logic [31:0] out
);
  /*verilator hier_block*/
  scrambler inner (.*);
endmodule

module split (
    input  logic        clk,
    input  logic [31:0] a, b,
    output logic [31:0] w, x, y, z
);
  block first (.clk, .a, .b, .out(w));
  block second (.clk, .a(b), .b(a), .out(x));
  block third (.clk, .a(w), .b(x), .out(y));
  block fourth (.clk, .a(x), .b(a), .out(z));
endmodule
