package dev.kilncl.fuzz;

/** What a run counts, to show what it has covered. */
enum Count {
  KERNELS("kernels"),
  NEVER_CLEAN("  that faulted in every launch"),
  UNVERIFIABLE("  left out, since the JVM rejects javac's own bytecode"),
  REFUSED("  refused, since the device lacks what they need"),
  LAUNCHES("launches"),
  FAULTED("  that faulted"),
  DIVERGED("    at a barrier that only some work-items reach"),
  FAST("  whose test before the launch chose a fast version"),
  UNCHECKED("  of a version without any check"),
  WIDE("  of a version with several indices to a work-item"),
  TILED("  whose test allowed tiles, which need extents of a tile at least"),
  RUNS("  whose test allowed a schedule with runs of neighbours"),
  BLOCKS("  whose test allowed blocks"),
  STRIPS("  whose test allowed strips"),
  CHUNKS("  whose test allowed chunks"),
  TEAMS("  whose test allowed teams"),
  SEGMENTS("  whose test allowed segments"),
  BINNED("  whose test allowed bins"),
  COVERING("  proved to overwrite a Java array"),
  ON_DEVICE_ARRAYS("  on device arrays"),
  ALIASED("  with one array passed twice"),
  DIFFERENCES("differences");

  final String label;

  Count(String label) {
    this.label = label;
  }
}
