// A function, named by NAME, whose one mux runs once in each call.

#ifndef NAME
#define NAME counted
#endif

static volatile int Sink;

void NAME(int X) {
  if (X & 1)
    Sink = X;
}
