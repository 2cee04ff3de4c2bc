package dev.kilncl.runtime.internal.backend;

/** The generated loop that calls a kernel's Java method. */
public interface JvmBody {
  /** Calls the method for each index of each run, until there are no more runs. */
  void run(Runs runs);

  /** Calls the method that the kernel's {@code combine} names. */
  Object combine(Object a, Object b);

  /** One thread's view of a launch. The public {@code JvmWork} describes the methods. */
  interface Runs {
    Object[] arguments();

    boolean next();

    long[] indices();

    default int axis() {
      throw otherKind();
    }

    default long end() {
      throw otherKind();
    }

    default void result(Object boxed) {
      throw otherKind();
    }

    private static IllegalStateException otherKind() {
      return new IllegalStateException(
          "The launcher is for another kind of kernel than its descriptor");
    }

    /** Reports what the current run threw. No run follows. */
    void fail(Throwable thrown);
  }
}
