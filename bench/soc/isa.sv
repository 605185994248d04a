// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The instruction set, and the program that every core runs.

package isa;
  typedef enum int {
    ADD, SUB, XOR, ADDI, SHL, SHR, MUL, DIV, HASH, LOAD, CSR, STORE, BLT, BNE, OUT
  } op_t;
  // The instructions that write a register.
  localparam logic [15:0] WRITERS = (16'd1 << STORE) - 16'd1;

  function automatic logic [31:0] ins(op_t op, int rd, int ra, int rb, int imm);
    return {4'(op), 4'(rd), 4'(ra), 4'(rb), 16'(imm)};
  endfunction

  // For ever: fill 24 words at random, sort them, and put out a digest.
  function automatic logic [31:0] rom(logic [5:0] pc);
    case (pc)
      0: return ins(CSR, 1, 0, 0, 16);  // r1 = the seed
      1: return ins(ADDI, 2, 0, 0, 24);
      2: return ins(ADDI, 3, 0, 0, 0);
      3: return ins(SHL, 4, 1, 0, 13);  // fill
      4: return ins(XOR, 1, 1, 4, 0);
      5: return ins(SHR, 4, 1, 0, 17);
      6: return ins(XOR, 1, 1, 4, 0);
      7: return ins(ADDI, 1, 1, 0, 12345);
      8: return ins(STORE, 0, 3, 1, 1);
      9: return ins(ADDI, 3, 3, 0, 1);
      10: return ins(BLT, 0, 3, 2, 3);
      11: return ins(STORE, 0, 0, 0, 0);  // a sentinel
      12: return ins(ADDI, 3, 0, 0, 1);
      13: return ins(LOAD, 5, 3, 0, 1);  // insertion sort
      14: return ins(ADD, 6, 3, 0, 0);
      15: return ins(BNE, 0, 2, 0, 18);
      16: return ins(STORE, 0, 6, 7, 1);
      17: return ins(ADDI, 6, 6, 0, -1);
      18: return ins(LOAD, 7, 6, 0, 0);
      19: return ins(BLT, 0, 5, 7, 16);
      20: return ins(STORE, 0, 6, 5, 1);
      21: return ins(ADDI, 3, 3, 0, 1);
      22: return ins(BLT, 0, 3, 2, 13);
      23: return ins(LOAD, 7, 0, 0, 12);  // digest
      24: return ins(HASH, 8, 8, 7, 0);
      25: return ins(MUL, 9, 8, 7, 0);
      26: return ins(DIV, 9, 9, 2, 0);
      27: return ins(CSR, 10, 0, 0, 1);
      28: return ins(SUB, 9, 9, 10, 0);
      29: return ins(OUT, 0, 9, 0, 0);
      default: return ins(BNE, 0, 2, 0, 2);
    endcase
  endfunction
endpackage
