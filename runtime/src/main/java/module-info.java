/** Devices, contexts and device arrays: runs compiled kernels. */
// Neither JOCL's jar nor JNA's has a module descriptor, and the algorithms are compiled later.
@SuppressWarnings({"requires-automatic", "module"})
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
  exports dev.kilncl.runtime.internal.bridge to
      dev.kilncl.algorithms;
}
