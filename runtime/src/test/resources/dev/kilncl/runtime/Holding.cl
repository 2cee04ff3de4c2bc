// The device side of Holding.java.

// Spins until the element after its array is set. On a GPU it gives up after some seconds.
kernel void hold(volatile global int *flag, int offset) {
#ifdef KILN_NVIDIA
  for (int polls = 0; polls < 1 << 25 && flag[offset + 1] == 0; polls++) {}
#else
  while (flag[offset + 1] == 0) {}
#endif
  flag[offset] = 7;
}

kernel void forever(volatile global int *flag, int offset) {
  while (flag[offset] == 0) {}
}
