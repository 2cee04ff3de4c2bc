package dev.kilncl.runtime.internal.opencl.plan;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the schedule of each launch of one kernel. Where the model proposes several that give the
 * same bits, it times them on the launches themselves, and keeps the winner in the disk cache.
 */
public final class Tuner {
  public static final boolean IS_ON = isOn();

  /** A kernel that is launched in more shapes takes the model's first for the rest. */
  private static final int MOST_SHAPES = 64;

  /**
   * How a launch is to run.
   *
   * @param timer is to be told the launch's time, if that is wanted
   * @param isFinal whether later launches of its shape run so too
   */
  record Choice(Schedule schedule, Builds.Build build, @Nullable Timer timer, boolean isFinal) {}

  /** Adds up the times of a launch's pieces. */
  static final class Timer {
    private final Trial trial;
    private final Trial.Candidate candidate;
    private final double work;
    private long indicesLeft;
    private long nanos;

    private Timer(Trial trial, Trial.Candidate candidate, long indices, double work) {
      this.trial = trial;
      this.candidate = candidate;
      this.work = work;
      indicesLeft = indices;
    }

    synchronized void add(long indices, long pieceNanos) {
      nanos += pieceNanos;
      indicesLeft -= indices;
      if (indicesLeft == 0) {
        trial.record(candidate, nanos / work);
      }
    }
  }

  private final Driver driver;
  private final CompiledKernel kernel;
  private final Builds builds;
  final DeviceModel model;
  private final boolean mayTime;
  private final Map<List<Long>, Trial> trials = new ConcurrentHashMap<>();
  private final Set<Long> unfit = ConcurrentHashMap.newKeySet();
  private final AtomicInteger turn = new AtomicInteger();

  Tuner(Driver driver, CompiledKernel kernel, Builds builds) {
    this.driver = driver;
    this.kernel = kernel;
    this.builds = builds;
    KernelSpec spec = kernel.spec();
    model = new DeviceModel(driver.info(), spec);
    // With fastMath a driver may round each schedule in another way.
    mayTime = IS_ON && spec.steps() >= 0 && !kernel.programs().get(spec.program()).fastMath();
  }

  private static boolean isOn() {
    String setting = System.getProperty("kiln.tuning", "").strip();
    setting = setting.isEmpty() ? System.getenv().getOrDefault("KILN_TUNING", "").strip() : setting;
    String word = setting.toLowerCase(Locale.ROOT);
    if (List.of("off", "false", "no", "0").contains(word)) {
      return false;
    } else if (!List.of("", "on", "true", "yes", "1").contains(word)) {
      Log.warn(
          "kiln.tuning or KILN_TUNING is \""
              + setting
              + "\", but must be \"on\" or \"off\". Tuning is on.");
    }
    return true;
  }

  /** Waits for a build only in the first launch that a schedule is the likeliest for. */
  Choice choose(long[] terms, long[] extents) {
    while (true) {
      List<Schedule> schedules = model.propose(terms, extents);
      if (!unfit.isEmpty()) {
        schedules.removeIf(schedule -> unfit.contains(schedule.id()));
      }
      Choice choice = choose(schedules, terms, extents);
      if (choice != null) {
        return choice;
      }
    }
  }

  /** Returns the general schedule of a launch that would stream in tiles, and else null. */
  @Nullable Schedule inPlaceOfTiles(long[] terms, long[] extents) {
    if (model.suitsAll || !model.isLarge(terms, extents)) {
      return null;
    }
    List<Schedule> all = model.propose(terms, extents);
    return all.get(0).version().walk() == Version.Walk.GPU_TILE ? all.get(all.size() - 1) : null;
  }

  Choice take(Schedule general) {
    return new Choice(general, builds.of(general), null, true);
  }

  /** Returns null after finding a schedule unfit. */
  private @Nullable Choice choose(List<Schedule> schedules, long[] terms, long[] extents) {
    if (model.suitsAll) {
      return build(
          schedules.get(Math.floorMod(turn.getAndIncrement(), schedules.size())), null, false);
    }
    List<Schedule> rivals =
        mayTime && model.isLarge(terms, extents)
            ? model.worthTiming(schedules, extents)
            : List.of();
    Trial trial = rivals.size() > 1 ? trial(rivals, terms, extents) : null;
    Trial.Candidate timed = trial == null ? null : trial.next();
    if (trial != null && timed != null) {
      Timer timer = new Timer(trial, timed, GroupShape.size(extents), model.work(terms, extents));
      return build(timed.schedule, timer, false);
    }
    boolean isFinal = trial == null || trial.winner() != null;
    return build(trial == null ? schedules.get(0) : trial.best(), null, isFinal);
  }

  private @Nullable Choice build(Schedule schedule, @Nullable Timer timer, boolean isFinal) {
    try {
      Builds.Build build = builds.of(schedule);
      if (build.grids().allows(schedule)) {
        return new Choice(schedule, build, timer, isFinal);
      }
    } catch (KilnInterruptedException e) {
      throw e;
    } catch (KilnException e) {
      if (schedule.version().walk().isGeneral() || model.suitsAll) {
        throw e;
      }
      Log.debug(kernel.name() + " does without " + schedule.describe() + ". " + e.getMessage());
    }
    unfit.add(schedule.id());
    trials.clear();
    return null;
  }

  /** Returns null if there are too many. */
  private @Nullable Trial trial(List<Schedule> schedules, long[] terms, long[] extents) {
    List<Long> key = new ArrayList<>();
    for (long extent : extents) {
      key.add((long) Long.numberOfLeadingZeros(extent));
    }
    key.add((long) Long.numberOfLeadingZeros(model.steps(terms)));
    for (Schedule schedule : schedules) {
      key.add(schedule.id());
    }
    Trial trial = trials.get(key);
    if (trial != null || trials.size() >= MOST_SHAPES) {
      return trial;
    }
    TuningCache cache = new TuningCache(driver, kernel.source(), kernel.spec().signature() + key);
    String remembered = cache.read();
    List<Schedule> open = schedules;
    for (Schedule schedule : schedules) {
      open = name(schedule).equals(remembered) ? List.of(schedule) : open;
    }
    trial = new Trial(open, builds::isReady, winner -> cache.write(name(winner)));
    return Objects.requireNonNullElse(trials.putIfAbsent(key, trial), trial);
  }

  private static String name(Schedule schedule) {
    return Long.toString(schedule.id());
  }
}
