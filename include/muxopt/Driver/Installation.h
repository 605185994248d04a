//===- Installation.h - Where MuxOpt's files are --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MUXOPT_DRIVER_INSTALLATION_H
#define MUXOPT_DRIVER_INSTALLATION_H

#include <string>

namespace muxopt {

/// The files beside the running tool. An installation can be moved whole.
class Installation {
public:
  explicit Installation(const char *Argv0);

  std::string getPlugin() const { return Prefix + "/lib/MuxOpt.so"; }
  std::string getRuntime() const { return Prefix + "/lib/libMuxOptRuntime.a"; }
  std::string getVerilatorMakefile() const {
    return Prefix + "/share/muxopt/verilator.mk";
  }
  std::string getIncludeDir() const { return Prefix + "/include"; }
  std::string getTool(const std::string &Name) const {
    return Prefix + "/bin/" + Name;
  }

  /// A tool of the LLVM that the plugin was built for, such as `clang++`.
  static std::string getLLVMTool(const std::string &Name);

private:
  std::string Prefix;
};

} // namespace muxopt

#endif // MUXOPT_DRIVER_INSTALLATION_H
