// The stock converter puts this load behind a branch. Training builds keep it out.
// RUN: %cc -O2 -fmux-profile-generate -S -emit-llvm -o - %s | grep '"muxopt-owner"="muxopt"'
// RUN: %cc -O2 -fmux-profile-generate -S -o - %s | grep cmov

long readDevice(const volatile long *Device, long Wanted, long Otherwise) {
  long Seen = *Device;
  return Wanted > 2 ? Seen : Otherwise;
}
