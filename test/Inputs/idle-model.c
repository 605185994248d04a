// With -DEVAL=NAME, a small model. Otherwise, a bench for `first` and `second`.

struct Model {
  unsigned A, B, Product, Sum;
};

#ifdef EVAL
__attribute__((noinline)) void EVAL(struct Model *M) {
  M->Product = M->A * M->A * 3;
  M->Sum = M->Product + M->B;
}
#else
#include <stdio.h>

void first(struct Model *M);
void second(struct Model *M);

int main(void) {
  static struct Model One, Two;
  unsigned Total = 0;
  for (unsigned Step = 0; Step != 100; ++Step) {
    One.A = Step / 10;
    first(&One);
    Two.B = One.Sum / 100;
    second(&Two);
    Total += One.Sum + Two.Sum;
  }
  printf("total %u\n", Total);
  return 0;
}
#endif
