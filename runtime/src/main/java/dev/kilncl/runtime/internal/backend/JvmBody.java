package dev.kilncl.runtime.internal.backend;

/** The generated loop that calls a kernel's Java method. */
public interface JvmBody {
  /** Calls the method for each index of each run, until there are no more runs. */
  void run(Runs runs);

  /** Calls the method that the kernel's {@code combine} names. */
  Object combine(Object a, Object b);

  /** One thread's view of a launch. The public {@code JvmWork} describes the methods. */
  interface Runs {
    Object argument(int parameter);

    boolean next();

    int axis();

    long start(int indexParameter);

    long end();

    void result(Object boxed);

    void fail(Throwable thrown, long[] indices);
  }
}
