/** Devices, contexts and device arrays: runs compiled kernels. */
@SuppressWarnings("requires-automatic") // Neither JOCL's jar nor JNA's has a module descriptor.
module dev.kilncl.runtime {
  requires transitive dev.kilncl.kernel;
  requires static org.jspecify;
  requires static jdk.jfr;
  requires com.sun.jna;
  requires jocl;
  // JOCL and JNA use it, and an automatic module cannot ask for it.
  requires java.logging;

  exports dev.kilncl.runtime;
  exports dev.kilncl.runtime.launch;
}
