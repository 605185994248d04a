// Searches a table, for random keys if it is given an argument.

enum { Size = 4096 };
static int Keys[Size];

__attribute__((noinline)) int search(int Length, int Wanted) {
  int Low = 0;
  for (; Length > 1; Length -= Length / 2)
    if (Keys[Low + (Length / 2)] < Wanted)
      Low += Length / 2;
  return Low;
}

int main(int Argc, char **Argv) {
  (void)Argv;
  for (int I = 0; I != Size; ++I)
    Keys[I] = I;
  unsigned State = 1;
  volatile int Length = Size, Found = 0;
  for (int Left = Argc > 1 ? 50000 : 300; Left; --Left) {
    State = (State * 1664525) + 1013904223;
    Found += search(Length, Argc > 1 ? (int)(State >> 20) : 0);
  }
  return 0;
}
