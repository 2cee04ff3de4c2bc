package dev.kilncl.benchmarks.harness;

/** Who wrote a contender: the columns of a table. */
public enum Team {
  KILN("Kiln"),
  HAND_WRITTEN("OpenCL C"),
  KILN_FAST("Kiln, fast"),
  HAND_WRITTEN_FAST("C, fast"),
  APARAPI("Aparapi"),
  PARALLEL_JAVA("streams"),
  PROGRAM("program"),
  KERNELS("kernels"),
  OBJECTS("objects"),
  BARE("bare floats"),
  ALGORITHM("algorithm"),
  JOCL("JOCL"),
  JAVAC("javac");

  private final String title;

  Team(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** Whether it keeps Java's floating-point rules. */
  public boolean isExact() {
    return this != KILN_FAST && this != HAND_WRITTEN_FAST && this != APARAPI && this != ALGORITHM;
  }
}
