package dev.kilncl.runtime.internal.profile;

import java.util.List;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * The events for JDK Flight Recorder. One is committed when Kiln learns that the work has ended, so
 * the times are its fields, and it has no duration or stack of its own.
 */
@SuppressWarnings("UnusedVariable") // The recorder reads the fields.
final class FlightEvents {
  @Category("Kiln")
  @StackTrace(false)
  private abstract static class Timed extends Event {
    @Label("Device")
    @Nullable String device;

    @Label("Began")
    @Timestamp
    long began;
  }

  @Name("dev.kilncl.Build")
  @Label("Kernel Build")
  private static final class Build extends Timed {
    @Label("Kernel")
    @Nullable String kernel;

    @Label("Program")
    @Nullable String program;

    @Label("Build Time")
    @Timespan
    long buildTime;
  }

  private abstract static class Command extends Timed {
    @Label("Queue")
    @Nullable String queue;

    @Label("Time in Queue")
    @Timespan
    long queuedTime;

    @Label("Device Time")
    @Timespan
    long deviceTime;
  }

  @Name("dev.kilncl.Launch")
  @Label("Kernel Launch")
  private static final class Launch extends Command {
    @Label("Kernel")
    @Nullable String kernel;

    @Label("Items")
    @Description("The launch's indices or work-items, or 0 for its further commands")
    long items;

    @Label("Checked")
    boolean checked;
  }

  @Name("dev.kilncl.Transfer")
  @Label("Transfer")
  private static final class Transfer extends Command {
    @Label("Kind")
    @Nullable String kind;

    @Label("Size")
    @DataAmount
    long bytes;
  }

  private FlightEvents() {}

  /** Loads the events, which takes long enough to show in the first interval. */
  static void prepare() {
    List.of(new Build(), new Launch(), new Transfer()).forEach(Event::begin);
  }

  static void commit(Interval interval) {
    Work work = interval.work();
    switch (work.kind()) {
      case CALL -> {}
      case BUILD -> {
        Build event = new Build();
        event.kernel = work.name();
        event.program = work.detail();
        event.buildTime = interval.nanos();
        commitTimed(event, interval);
      }
      case LAUNCH, SEQUEL -> {
        Launch event = new Launch();
        event.kernel = work.name();
        event.items = work.amount();
        event.checked = work.detail().equals(Work.CHECKED);
        commitCommand(event, interval);
      }
      case TRANSFER -> {
        Transfer event = new Transfer();
        event.kind = work.name();
        event.bytes = work.amount();
        commitCommand(event, interval);
      }
    }
  }

  private static void commitCommand(Command event, Interval interval) {
    event.queue = interval.track().name();
    event.queuedTime = interval.queuedNanos();
    event.deviceTime = interval.nanos();
    commitTimed(event, interval);
  }

  private static void commitTimed(Timed event, Interval interval) {
    event.device = interval.device();
    event.began = System.currentTimeMillis() - (System.nanoTime() - interval.start()) / 1_000_000;
    event.commit();
  }
}
