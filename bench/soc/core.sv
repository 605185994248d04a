// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A three-stage processor, written as synthesizable designs are: one-hot AND-OR
// muxes, registers with enables, and units that are idle most of the time.
//
// Instruction: op[31:28] rd[27:24] ra[23:20] rb[19:16] imm[15:0].

module core
  import isa::*;
#(
    parameter int ID = 0
) (
    input logic clk,
    input logic rst,
    input logic [31:0] seed,
    output logic [31:0] signature,
    output logic [31:0] retired
);
  /* verilator inline_module */

  // Fetch, with a branch target buffer.
  logic [5:0] pc, d_pc, x_pc, redirect_pc, predicted_pc, d_next, x_next;
  logic [31:0] d_ir, x_ir;
  logic d_valid, x_valid, redirect, stall, taken;
  logic [7:0] btb_valid, btb_hit;
  logic [5:0] btb_tag[8], btb_target[8];
  logic [2:0] btb_victim;
  logic btb_known;

  always_comb begin
    predicted_pc = '0;
    btb_known = 1'b0;
    for (int i = 0; i < 8; i++) begin
      btb_hit[i] = btb_valid[i] & (btb_tag[i] == pc);
      predicted_pc |= {6{btb_hit[i]}} & btb_target[i];
      btb_known |= btb_valid[i] & (btb_tag[i] == x_pc);
    end
    predicted_pc |= {6{~|btb_hit}} & (pc + 6'd1);
  end

  wire btb_fill = redirect & taken & ~btb_known;
  for (genvar i = 0; i < 8; i++) begin : btb
    wire fill = btb_fill & (btb_victim == 3'(i));
    always_ff @(posedge clk) begin
      btb_valid[i] <= ~rst & (fill | btb_valid[i]);
      btb_tag[i] <= fill ? x_pc : btb_tag[i];
      btb_target[i] <= fill ? redirect_pc : btb_target[i];
    end
  end

  // Decode, and read the registers.
  logic [31:0] regs[16];
  logic [31:0] read_a, read_b, a, b, result;
  logic [15:0] op;
  logic writes;

  always_comb begin
    read_a = regs[d_ir[23:20]];
    read_b = regs[d_ir[19:16]];
    if (writes & (x_ir[27:24] == d_ir[23:20])) read_a = result;
    if (writes & (x_ir[27:24] == d_ir[19:16])) read_b = result;
  end

  always_ff @(posedge clk) begin
    pc <= rst ? '0 : redirect ? redirect_pc : stall ? pc : predicted_pc;
    btb_victim <= rst ? '0 : btb_victim + 3'(btb_fill);
    d_valid <= ~rst & ~redirect & (d_valid | ~stall);
    x_valid <= ~rst & ~redirect & (stall ? x_valid : d_valid);
    if (!stall) begin
      {d_ir, d_pc, d_next} <= {rom(pc), pc, predicted_pc};
      {x_ir, x_pc, x_next} <= {d_ir, d_pc, d_next};
      {a, b} <= {read_a, read_b};
    end
  end

  // Execute.
  logic [31:0] memory[256];
  logic [31:0] quotient, hashed, counted, trap_count;
  wire  [31:0] imm = {{16{x_ir[15]}}, x_ir[15:0]};
  wire  [31:0] address = a + imm;
  logic        divided;

  assign op = {16{x_valid}} & (16'd1 << x_ir[31:28]);
  assign stall = op[DIV] & ~divided;
  assign writes = |(op & WRITERS) & ~stall & (x_ir[27:24] != 0);
  assign taken = (op[BLT] & (a < b)) | (op[BNE] & (a != b));
  assign redirect_pc = taken ? x_ir[5:0] : x_pc + 6'd1;
  assign redirect = x_valid & ~stall & (redirect_pc != x_next);
  assign result = ({32{op[ADD]}} & (a + b)) | ({32{op[SUB]}} & (a - b))
                | ({32{op[XOR]}} & (a ^ b)) | ({32{op[ADDI]}} & address)
                | ({32{op[SHL]}} & (a << imm[4:0])) | ({32{op[SHR]}} & (a >> imm[4:0]))
                | ({32{op[MUL]}} & (a * b)) | ({32{op[DIV]}} & quotient)
                | ({32{op[HASH]}} & hashed) | ({32{op[LOAD]}} & memory[address[7:0]])
                | ({32{op[CSR]}} & (imm[4] ? seed + 32'(ID) : counted ^ trap_count));

  divider u_divider (.start(op[DIV]), .done(divided), .*);
  hasher u_hasher (.*);
  counters u_counters (.events({op[12:0], taken, redirect, stall}), .index(imm[3:0]), .*);
  protection u_protection (.check(op[STORE]), .configure(op[OUT]), .value(a), .*);

  for (genvar i = 0; i < 16; i++) begin : file
    always_ff @(posedge clk)
      regs[i] <= rst ? '0 : writes & (x_ir[27:24] == 4'(i)) ? result : regs[i];
  end

  always_ff @(posedge clk) begin
    if (op[STORE]) memory[address[7:0]] <= b;
    signature <= rst ? '0 : op[OUT] ? {signature[30:0], signature[31]} ^ a : signature;
    retired   <= rst ? '0 : retired + {31'b0, x_valid & ~stall};
  end
endmodule
