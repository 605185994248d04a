// A leaf is allocated without the fields that only inner nodes have. Calling a
// member function on it is no reason to read them.
// RUN: %agrees %s
// RUN: %agrees %s -fmux-skip-masked -DMODEL

#include "Check.h"
#include <cstddef>

struct Node {
  int Kind, Keys[3], Children;
  bool isLeaf() const { return Kind == 0; }
  int count() const { return Kind == 0 ? 0 : Children; }
};

static bool isInner(const Node &N) { return N.Kind != 0; }

SUBJECT int byMember(const Node *N) { return N->isLeaf() ? 0 : N->Children; }

SUBJECT int byHelper(const Node *N, int Other) {
  return COIN(isInner(*N)) ? N->Children * 3 : Other;
}

DECIDED int inMember(const Node *N) { return N->count(); }

__attribute__((noinline, weak)) const Node &get(const Node *N) { return *N; }
DECIDED int returned(const Node *N, int Other) {
  const Node &R = get(N);
  return R.Kind > 0 ? R.Children : Other;
}

int main(int Argc, char **) {
  auto *Pages = static_cast<char *>(mmap(nullptr, 2 * PageSize, PROT_READ,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  protect(Pages + PageSize, PROT_NONE);
  const auto *Leaf =
      reinterpret_cast<Node *>(Pages + PageSize - offsetof(Node, Children));
  show(byMember(Leaf));
  show(byHelper(Leaf, Argc));
  show(inMember(Leaf));
#ifndef MODEL
  show(returned(Leaf, Argc));
#endif
}
