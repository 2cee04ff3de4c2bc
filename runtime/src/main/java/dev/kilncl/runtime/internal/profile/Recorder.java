package dev.kilncl.runtime.internal.profile;

import dev.kilncl.runtime.internal.process.Exit;

/** Hands intervals to the summary, the timeline and the flight recorder, and reports at exit. */
final class Recorder {
  private final Summary summary = new Summary();
  private final TraceFile trace;

  /** A custom Java runtime may lack the flight recorder. */
  private final boolean hasFlightRecorder = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private Recorder(String setting) {
    trace = new TraceFile(setting);
  }

  static Recorder start(String setting) {
    Recorder recorder = new Recorder(setting);
    Exit.afterDraining(recorder::report);
    if (recorder.hasFlightRecorder) {
      FlightEvents.prepare();
    }
    return recorder;
  }

  void setCopyRate(String device, double bytesPerNano) {
    summary.setCopyRate(device, bytesPerNano);
  }

  void add(Interval interval) {
    summary.add(interval);
    trace.add(interval);
    if (hasFlightRecorder) {
      FlightEvents.commit(interval);
    }
  }

  /** Not through the logger, whose handlers another hook is closing. */
  private void report() {
    String timeline = trace.close();
    System.err.print(summary.text() + timeline + System.lineSeparator());
  }
}
