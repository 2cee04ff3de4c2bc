package dev.kilncl.benchmarks;

/** Who wrote a contender: the columns of the table. */
enum Team {
  KILN("Kiln"),
  HAND_WRITTEN("OpenCL C"),
  PARALLEL_JAVA("parallel Java");

  private final String title;

  Team(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }
}
