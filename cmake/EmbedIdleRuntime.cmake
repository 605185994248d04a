# cmake -DASSEMBLY=FILE -DOUTPUT=FILE -P EmbedIdleRuntime.cmake
#
# Writes the idle runtime's assembly as C++ strings, in a form that can stand in
# front of any module's own assembly.

file(READ "${ASSEMBLY}" text)
string(REGEX REPLACE "\t\\.(file|ident)\t[^\n]*\n" "" text "${text}")
# The notes about the stack and about control-flow protection are the module's to
# write.
string(REGEX REPLACE "\t\\.section\t\"?\\.note[^\n]*\n(\t\\.(p2align|long|asciz)\t[^\n]*\n)*"
  "" text "${text}")

# Objects from two versions of MuxOpt may meet in one link, so each symbol gets a
# hash of the runtime in the name of its namespace. Labels get one too, to differ
# from the module's.
string(MD5 hash "${text}")
string(SUBSTRING ${hash} 0 8 hash)
string(REPLACE "6muxopt4idle" "6muxopt12idle${hash}" text "${text}")
string(REPLACE ".L" ".L${hash}" text "${text}")
string(REGEX MATCH "_Z[A-Za-z0-9_]*runSegment[A-Za-z0-9_]*" entry "${text}")

file(WRITE "${OUTPUT}" "\
static constexpr char RuntimeEntry[] = \"${entry}\";
static constexpr char RuntimeAssembly[] = R\"asm(\t.ifndef ${entry}
\t.att_syntax
${text}\t.text
\t.endif
)asm\";
")
