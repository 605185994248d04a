// The bench of idle-model.c, with a library that is opened for each call.

#include <dlfcn.h>
#include <stdlib.h>

#include "idle-model.c" // NOLINT(bugprone-suspicious-include)

void first(struct Model *M) {
  void *Library = dlopen("./first.so", RTLD_NOW);
  if (!Library)
    abort();
  ((void (*)(struct Model *))dlsym(Library, "first"))(M);
  dlclose(Library);
}

void second(struct Model *M) { first(M); }
