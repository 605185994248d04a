// An idle design, and every way in which its state can change from outside.

module poked (
    input  logic        clk,
    input  logic [ 3:0] command,
    input  logic [31:0] data, port,
    output logic [31:0] result, sum, digest
);
  import "DPI-C" context function void callBack(input int how, input int value);
  import "DPI-C" function int fetch(output int second);
  export "DPI-C" function setExported;
  export "DPI-C" function getResult;

  logic [31:0] shown  /*verilator public_flat_rw*/;
  logic [31:0] hidden, exported, fetched, drawn, loaded, mixed, late;
  int second;
  logic [31:0] few[8], many[4096];
  logic [95:0] wide;

  function void setExported(input int value);
    exported = value;
  endfunction
  function int getResult();
    return result;
  endfunction

  always @(posedge clk) begin
    case (command)
      1: hidden <= data;
      2: wide <= {wide[63:0], data};
      3: few[data[2:0]] <= data;
      4: many[data[11:0]] <= data;
      default: ;
    endcase
  end

  // The state changes between two stretches of one evaluation.
  logic [31:0] x;
  always @(posedge clk) begin
    x = shown ^ hidden;
    for (int i = 0; i < 24; i++) x = `ROUND(x, exported);
    if (command == 5) callBack(data % 4, data);
    if (command == 6) fetched <= fetch(second);
    if (command == 7) $readmemh("few.hex", few);
    if (command == 8) $readmemh("many.hex", many);
    if (command == 9) drawn <= $random;
    if (command == 10) $display("%0d: the result is %x", $time, result);
    for (int i = 0; i < 24; i++) x = `ROUND(x, shown + hidden + exported);
    late <= x;
  end

  // `many` is too large to be tracked, and only some paths read it.
  always @(posedge clk)
    if (port[31]) loaded <= few[port[2:0]];
    else loaded <= few[port[2:0]] ^ many[port[11:0]];
  scrambler first (.clk, .a(port ^ hidden), .b(shown), .out(result));
  scrambler next (
      .clk,
      .a  (loaded + fetched + second + drawn),
      .b  (wide[95:64] ^ wide[47:16] ^ exported),
      .out(mixed)
  );
  assign sum = result + port;

  localparam int LANES = 24;
  logic [31:0] outs[LANES], y;
  for (genvar i = 0; i < LANES; i++) begin : lanes
    lane one (.clk, .write(command == 11 && data % LANES == i), .data, .out(outs[i]));
  end
  always @(posedge clk) begin
    y = mixed + late;
    for (int i = 0; i < LANES; i++) y = y * 3 + outs[i];
    digest <= y;
  end
endmodule
