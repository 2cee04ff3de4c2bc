/** The annotations and intrinsics that kernels are written with. */
@SuppressWarnings("module") // The runtime is compiled after this.
module dev.kilncl.kernel {
  requires static org.jspecify;

  exports dev.kilncl.kernel;
  exports dev.kilncl.kernel.internal to
      dev.kilncl.runtime;
}
