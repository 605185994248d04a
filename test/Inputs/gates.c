// A small model whose inputs are used again far from their first loads.
struct Model {
  unsigned char Gates[8];
  unsigned In[64], Out[64];
} Top;

#define CELL(I)                                                                \
  M->Out[I] = ((M->In[I] * M->In[((I) + 1) % 64] + (M->In[I] >> 3)) ^          \
               M->In[((I) * 7 + 2) % 64] * 77) &                               \
              (M->Gates[(I) % 8] * 0x101U);
#define FOUR(I) CELL(I) CELL((I) + 1) CELL((I) + 2) CELL((I) + 3)
#define SIXTEEN(I) FOUR(I) FOUR((I) + 4) FOUR((I) + 8) FOUR((I) + 12)

__attribute__((noinline)) void eval(struct Model *restrict M) {
  SIXTEEN(0) SIXTEEN(16) SIXTEEN(32) SIXTEEN(48)
}

int main(void) {
  for (unsigned Cycle = 0; Cycle != 5000; ++Cycle) {
    Top.In[Cycle % 64] = Cycle;
    eval(&Top);
  }
  return (int)Top.Out[0];
}
