// What devtools/fuzz_designs.py provides to RandomBench.cpp for each model.

#ifndef MUXOPT_TEST_INPUTS_IDLE_RANDOMBENCH_H
#define MUXOPT_TEST_INPUTS_IDLE_RANDOMBENCH_H

#include <cstddef>
#include <vector>

/// A member of the model. devtools/designs.py lists the kinds.
struct Signal {
  unsigned Seed;
  char Kind;
  /// Of one element, if this is a memory.
  unsigned Width;
  void *Address;
  size_t Size;
};

std::vector<Signal> makeModel();
void evaluate();

#endif // MUXOPT_TEST_INPUTS_IDLE_RANDOMBENCH_H
