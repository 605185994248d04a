# Builds a Verilator model with MuxOpt. Name it after the model's own makefile:
#
#   make -f Vtop.mk -f /usr/share/muxopt/verilator.mk [MUXOPT_TRAIN=1 | MUXOPT_PROFILE=FILE]
#
# A relative FILE is relative to the model's folder.

MUXOPT_HOME := $(dir $(lastword $(MAKEFILE_LIST)))../..

ifneq ($(MUXOPT_TRAIN),)
MUXOPT_MODE := -fmux-skip-masked -fmux-profile-generate
else ifneq ($(MUXOPT_PROFILE),)
MUXOPT_MODE := -fmux-skip-masked '-fmux-profile-use=$(subst ','\'',$(MUXOPT_PROFILE))'
endif

# Vector code hides the work that a branch could skip, and is longer to fetch.
ifneq ($(MUXOPT_MODE),)
OPT_FAST = -O3 -fno-slp-vectorize
endif

# Verilator fixes these when it is built, usually for GCC.
CXX = $(MUXOPT_HOME)/bin/muxopt-c++
LINK = $(CXX)
AR = ar
CFG_CXXFLAGS_COROUTINES = -std=gnu++20
CFG_CXXFLAGS_PCH_I = -include
CFG_GCH_IF_CLANG =
MUXOPT_CLANG_FLAGS = -fbracket-depth=4096 -Wno-unknown-warning-option -Wno-parentheses-equality \
  -Wno-constant-logical-operand -Wno-c++11-narrowing -Wno-non-pod-varargs
override CXXFLAGS += $(MUXOPT_CLANG_FLAGS) $(MUXOPT_MODE) $(MUXOPT_FLAGS)
override LDFLAGS += $(MUXOPT_MODE) $(MUXOPT_FLAGS)

# The launcher lists the plugin and the profile in each dependency file. This
# stamp rebuilds the model when the compiler or its flags change.
MUXOPT_STAMP := $(CXX) $(OPT_FAST) $(MUXOPT_MODE) $(MUXOPT_FLAGS)
ifneq ($(file <muxopt.stamp),$(MUXOPT_STAMP))
$(file >muxopt.stamp,$(MUXOPT_STAMP))
endif
$(VK_OBJS) $(VK_USER_OBJS) $(VK_GLOBAL_OBJS) $(wildcard *.gch): muxopt.stamp
