package dev.kilncl.runtime.internal.opencl;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.driver.GroupRefusal;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.fault.Fault;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.term.Terms;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Launches one kernel on an OpenCL device. */
final class OpenClKernel implements Executable {
  private final OpenClBackend backend;
  private final LaunchLog log;
  private final Bindings bindings;
  private final CompiledKernel kernel;
  private final KernelSpec spec;
  private final FaultDecoder decoder;
  private final Tuner tuner;
  private final String work;

  private final Terms tests;
  private final Terms allTerms;
  private final @Nullable Pacer pacer;

  private final int leastOverlapped;

  /** The OpenCL dimension of each index parameter. */
  private final int[] dimensions;

  OpenClKernel(OpenClBackend backend, CompiledKernel kernel, Builds builds) {
    this.backend = backend;
    this.kernel = kernel;
    tuner = new Tuner(backend, kernel, builds);
    log = backend.log;
    bindings = backend.bindings;
    spec = kernel.spec();
    decoder = kernel.faults();
    tests = kernel.launchTerms();
    allTerms = new Terms(spec.terms());
    pacer = Pacer.of(backend, spec);
    work = "the kernel " + kernel.name();
    leastOverlapped = Overlap.leastIndices(spec, backend.timelines);
    dimensions = new int[spec.indexCount()];
    for (int d = 0; d < dimensions.length; d++) {
      dimensions[spec.axes().get(d)] = d;
    }
  }

  @Override
  public @Nullable Object execute(WorkQueue queue, Call call, @Nullable Reducer reducer) {
    long[] terms = (call.hasJavaArrays() ? allTerms : tests).evaluate(call);
    Run run = new Run((Timeline) queue, call, terms);
    try {
      return execute(run, call, terms, reducer);
    } catch (KilnException e) {
      run.markIfPartial(e);
      throw e;
    }
  }

  private @Nullable Object execute(Run run, Call call, long[] terms, @Nullable Reducer reducer) {
    if (!call.waits()) {
      run.enqueue();
      return null;
    }
    try (Temporaries temporaries = new Temporaries(call, spec)) {
      temporaries.allocate(backend, run.line, run.version, terms);
      run.temporaries = temporaries;
      int pieces = Overlap.pieces(leastOverlapped, run.version, call);
      List<Temporary> divided = pieces > 1 ? temporaries.divisible() : List.of();
      temporaries.copyIn(divided);
      if (!divided.isEmpty()) {
        new Overlap(backend, run.line, divided, (int) call.value(0), pieces, run).run();
        run.line.await(run.position, Deadline.NONE);
        return null;
      }
      Object result;
      try (Printout printout =
          run.version.takes(Version.Source.OUTPUT, -1)
              ? new Printout(backend, run.line, kernel)
              : null) {
        run.printout = printout;
        // A combiner can throw, and must do so before Java arrays change.
        result = run.complete(reducer);
      }
      temporaries.copyBack();
      run.line.await(run.position, Deadline.NONE);
      return result;
    }
  }

  /** One launch. */
  private final class Run implements Overlap.Launcher {
    final Timeline line;
    final Version version;
    @Nullable Temporaries temporaries;
    @Nullable Printout printout;
    long position;

    private final Call call;
    private final Entry entry;
    private final Grids grids;
    private final Tuner.Choice choice;
    private final long[] terms;
    private final Pacer.@Nullable Pace pace;
    private long[] extents;
    private Geometry piece;

    // The range of the index that an overlapped launch has come to. Empty in any other.
    private int rangeFirst;
    private int rangeCount;

    /** Whether some pieces have been enqueued, but not all. */
    private boolean hasMore;

    private @Nullable Shares shares;
    private LaunchLog.@Nullable Ticket ticket;

    /** Where groups share the loops of an index, which launch of the piece this is. */
    private int phase;

    /** For the results of such groups, or for local arrays that spill. */
    private @Nullable Block scratch;

    Run(Timeline line, Call call, long[] terms) {
      this.line = line;
      this.call = call;
      extents = call.extentsByAxis();
      this.terms = terms;
      // Tiles would save less time than the overlap of copies does.
      Schedule plain =
          leastOverlapped > 0 && call.waits() ? tuner.inPlaceOfTiles(terms, extents) : null;
      choice =
          plain != null && Overlap.pieces(leastOverlapped, plain.version(), call) > 1
              ? tuner.take(plain)
              : tuner.choose(terms, extents);
      version = choice.schedule().version();
      entry = choice.build().entry();
      grids = choice.build().grids();
      pace = pacer == null ? null : pacer.start(call, choice.schedule());
      piece = firstPiece();
    }

    private Geometry firstPiece() {
      long spill = version.spillBytes(terms);
      Geometry first =
          spill > 0
              ? grids.spilling(extents, choice.schedule(), spill)
              : grids.start(entry, extents, choice.schedule());
      return pace == null ? first : first.limitedTo(pace.nextPiece());
    }

    private boolean nextPiece() {
      if (pace == null || !hasMore) {
        return piece.next();
      }
      // A watchdog times what is submitted together. Asking also learns the times so far.
      line.poll(position);
      return piece.next(pace.nextPiece());
    }

    /** Enqueues the launch and throws its faults, and returns the result of a reduction. */
    @Nullable Object complete(@Nullable Reducer reducer) {
      if (reducer == null) {
        do {
          enqueueAndThrowFaults();
        } while (hasMore);
        return null;
      }
      do {
        try (Shares each =
            new Shares(backend, line, reducer, piece.groups(), choice.build().finish() != null)) {
          shares = each;
          each.prepare();
          enqueueAndThrowFaults();
          each.collect();
        }
      } while (nextPiece());
      return reducer.takeBoxed();
    }

    @Override
    public long launch(int first, int count) {
      rangeFirst = first;
      rangeCount = count;
      extents = new long[] {count};
      piece = firstPiece();
      enqueue();
      return position;
    }

    void enqueue() {
      do {
        enqueueSome();
      } while (hasMore);
    }

    /** Keeps the arrays of a launch that was cut short from being read as if it had run. */
    void markIfPartial(KilnException cause) {
      Footprint footprint = call.footprint(line, position);
      if (hasMore && !footprint.writes().isEmpty()) {
        String message = kernel.name() + " ran for only some of its indices";
        log.add(line, footprint, Fault.unchanged(new KilnException(message, cause)));
      }
    }

    /**
     * Enqueues pieces until the queue is full, so that none waits for room under the lock. Of a
     * reduction it is only the current one, as each has its own shares.
     */
    private void enqueueSome() {
      long bytes = scratchBytes();
      if (bytes == 0) {
        enqueueUnderLock();
        return;
      }
      Block taken = backend.pool.take(bytes, false, line);
      try {
        scratch = taken;
        enqueueUnderLock();
      } finally {
        backend.pool.giveBack(taken);
      }
    }

    private long scratchBytes() {
      if (choice.schedule().sizes().parts() == 1) {
        long spill = version.spillBytes(terms);
        return spill == 0 ? 0 : spill * piece.mostItems();
      }
      // No later piece has more groups than the whole launch.
      Geometry whole = grids.start(entry, extents, choice.schedule());
      long teams = (long) whole.groups() * Schedule.GROUP / choice.schedule().sizes().width();
      return teams * Math.max(1, Objects.requireNonNull(version.limits()).results()) * Long.BYTES;
    }

    private void enqueueUnderLock() {
      boolean isEnqueued = false;
      log.lock(line, version.canFault());
      try {
        do {
          for (phase = 0; phase < choice.schedule().phases(); phase++) {
            launchPiece();
          }
          position = line.issued();
          isEnqueued = true;
          hasMore = !piece.isLast();
        } while (shares == null && nextPiece() && !line.isFull());
        if (shares != null) {
          describe();
          shares.finish(choice.build().finish(), grids, work);
          position = line.issued();
        }
        if (!call.waits()) {
          line.start();
        }
      } finally {
        try {
          if (isEnqueued && version.canFault()) {
            ticket = log.add(line, call.footprint(line, position), decoder, call.waits());
          } else if (isEnqueued && call.hasDeviceArrays() && log.tracksMarks()) {
            log.add(line, call.footprint(line, position));
          }
        } finally {
          backend.timelines.unlock();
        }
      }
    }

    private void describe() {
      if (Profile.IS_ON) {
        line.expect(
            position == 0 && phase == 0
                ? LaunchReport.of(kernel, call, choice.schedule())
                : Work.sequel(kernel.name()));
      }
    }

    private void launchPiece() {
      setArguments();
      describe();
      try {
        bindings.launch(line, entry, piece, work, timer());
      } catch (GroupRefusal e) {
        if (!piece.isFirst() || !grids.isTall(piece)) {
          throw e;
        }
        entry.hasRefused = true;
        piece = firstPiece();
        launchPiece();
      }
    }

    /** Returns what is to be told the time of the current piece, if anything. */
    private @Nullable LongConsumer timer() {
      // A watchdog times each phase by itself, and the first has a loop as any other.
      LongConsumer pacing =
          pace == null || phase > 0 ? null : pace.timer(piece.indices(), piece.isWhole());
      Tuner.Timer tuning = choice.timer();
      if (tuning == null) {
        return pacing;
      }
      long indices = phase + 1 == choice.schedule().phases() ? piece.indices() : 0;
      LongConsumer timer = nanos -> tuning.add(indices, nanos);
      return pacing == null ? timer : timer.andThen(pacing);
    }

    private void enqueueAndThrowFaults() {
      ticket = null;
      try {
        enqueueSome();
        if (ticket != null || (call.hasDeviceArrays() && !log.isSettled())) {
          log.settle(line, position, Deadline.NONE);
        }
      } catch (RuntimeException | Error e) {
        if (ticket != null) {
          log.defer(ticket);
        }
        throw e;
      }
      call.throwFaults(backend.ledger(), line, ticket == null ? null : ticket.fault);
    }

    private void setArguments() {
      bindings.clear();
      List<Version.Argument> arguments = version.arguments();
      for (int at = 0; at < arguments.size(); at++) {
        int p = arguments.get(at).parameter();
        int part = arguments.get(at).part();
        switch (arguments.get(at).source()) {
          case FIRST -> entry.setScalar(at, bytes(p), rangeFirst + piece.first[dimensions[p]]);
          case COUNT -> entry.setScalar(at, Integer.BYTES, piece.count[dimensions[p]]);
          case FIRST_GROUP ->
              entry.setScalar(at, Integer.BYTES, piece.first[part] / piece.local[part]);
          case GROUPS -> entry.setScalar(at, Integer.BYTES, call.groups(part));
          case LANES -> entry.setScalar(at, Integer.BYTES, choice.schedule().sizes().width());
          case PHASE -> entry.setScalar(at, Integer.BYTES, phase);
          case RESULTS, SPILL ->
              entry.setBuffer(at, scratch == null ? null : bindings.add(scratch, true));
          case TERM -> entry.setScalar(at, Integer.BYTES, terms[part]);
          case SCALAR -> entry.setScalar(at, bytes(p), call.value(p));
          case BUFFER -> entry.setBuffer(at, buffer(p));
          case OFFSET -> entry.setScalar(at, Integer.BYTES, offset(call, p));
          case LENGTH -> entry.setScalar(at, Integer.BYTES, call.value(p));
          case INNER -> entry.setScalar(at, Integer.BYTES, call.inner(p, part));
          case WRITTEN -> entry.setBuffer(at, flags(p));
          case FIELD -> entry.setScalar(at, bytes(p, part), call.field(p, part));
          case OUTPUT ->
              entry.setBuffer(at, bindings.add(Objects.requireNonNull(printout).block, true));
          case FILLED ->
              entry.setBuffer(at, bindings.add(Objects.requireNonNull(shares).filled(), true));
          case FAULTS -> entry.setBuffer(at, line.faults.bindNext(bindings));
          case SLOT -> entry.setScalar(at, Integer.BYTES, line.faults.nextInBuffer());
          case PARTIALS -> entry.setBuffer(at, Objects.requireNonNull(shares).bindPartials());
        }
      }
    }

    private Handle buffer(int parameter) {
      boolean writes = spec.parameters().get(parameter).written();
      Span span = call.deviceArray(parameter);
      if (span != null) {
        return bindings.add(span, writes);
      }
      Temporary copy = Objects.requireNonNull(temporaries).of(parameter);
      if (rangeCount == 0 || !copy.use.own()) {
        return bindings.add(copy.block(), writes);
      }
      Route route = copy.route(rangeFirst, rangeCount);
      return bindings.add(copy.block(), route.start(), route.end(), writes);
    }

    private @Nullable Handle flags(int parameter) {
      Block flags = temporaries == null ? null : temporaries.flags(parameter);
      return flags == null ? null : bindings.add(flags, true);
    }
  }

  private int bytes(int parameter) {
    return spec.parameters().get(parameter).type().bytes();
  }

  private int bytes(int parameter, int leaf) {
    return spec.parameters().get(parameter).type().leaves().get(leaf).bytes();
  }

  private static int offset(Call call, int parameter) {
    Span span = call.deviceArray(parameter);
    return span == null ? 0 : span.offset();
  }
}
