// The ways in which a training run can go. The first argument picks one.

#include <csignal>
#include <cstdlib>
#include <dlfcn.h>
#include <string_view>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

extern "C" void counted(int);

static void count(int Times, void (*Function)(int) = counted) {
  for (int I = 0; I != Times; ++I)
    Function(I);
}

static void *useLibrary(const char *Path, const char *Name) {
  void *Library = dlopen(Path, RTLD_NOW);
  count(1000, reinterpret_cast<void (*)(int)>(dlsym(Library, Name)));
  return Library;
}

static void inThreads() {
  for (int Wave = 0; Wave != 3; ++Wave) {
    std::vector<std::thread> Threads(4);
    for (std::thread &T : Threads)
      T = std::thread([] { count(50000); });
    for (std::thread &T : Threads)
      T.join();
  }
}

static void inChildren() {
  for (int Child = 0; Child != 3; ++Child) {
    if (fork() != 0)
      continue;
    count(100);
    if (Child == 0)
      exit(0);
    if (Child == 1)
      execl("/bin/true", "true", nullptr);
    _exit(0);
  }
  while (wait(nullptr) > 0)
    ;
}

int main(int, char **Argv) {
  const std::string_view Scenario = Argv[1];
  count(1000);
  if (Scenario == "threads") {
    inThreads();
  } else if (Scenario == "fork") {
    inChildren();
  } else if (Scenario == "libraries") {
    dlclose(useLibrary("./first.so", "first"));
    void *First = useLibrary("./first.so", "first");
    useLibrary("./second.so", "second");
    dlclose(First);
    raise(SIGTERM);
  } else if (Scenario == "killed") {
    raise(SIGKILL);
  } else if (Scenario == "endless") {
    pause();
  } else if (Scenario == "moves") {
    return chdir("/");
  }
  return 0;
}
