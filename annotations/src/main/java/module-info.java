/** The annotations and intrinsics that kernels are written with. */
module dev.kilncl.kernel {
  requires static org.jspecify;

  exports dev.kilncl.kernel;
}
