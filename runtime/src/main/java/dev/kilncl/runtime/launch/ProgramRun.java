package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceValue;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.KilnInterruptedException;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.RangeLocks;
import dev.kilncl.runtime.internal.backend.Resident;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.bridge.Bridge;
import dev.kilncl.runtime.internal.descriptor.HostSpec;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Counted;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.program.Exports;
import dev.kilncl.runtime.internal.program.Heap;
import dev.kilncl.runtime.internal.program.Imports;
import dev.kilncl.runtime.internal.program.Outcomes;
import dev.kilncl.runtime.internal.program.Routes;
import dev.kilncl.runtime.internal.program.Sharing;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one call of a program from the launcher's arguments to its result. */
final class ProgramRun {
  private final CompiledProgram program;
  private final LinkedClass linked;
  private final Backend backend;
  private final WorkQueue queue;
  private final MethodType type;
  private final List<Counted> held = new ArrayList<>();

  ProgramRun(CompiledProgram program, LinkedClass linked, WorkQueue queue) {
    this.program = program;
    this.linked = linked;
    this.queue = queue;
    backend = linked.backend;
    type = program.type();
  }

  /** Takes over the array of arguments. */
  @Nullable Object run(@Nullable Object[] arguments) {
    long start = Profile.begin();
    try {
      for (int p = 0; p < arguments.length; p++) {
        Object given = arguments[p];
        try {
          arguments[p] = acquire(given, p);
        } finally {
          Reference.reachabilityFence(given);
        }
      }
      return backend.runsJava()
          ? new JavaProgram(program, backend).run(arguments)
          : runLoops(arguments);
    } catch (RuntimeException | Error e) {
      program.tidy(e);
      throw e;
    } catch (Throwable e) {
      throw new KilnException(program.name + " threw a checked exception", e);
    } finally {
      for (Counted each : held) {
        each.release();
      }
      Profile.endCall(backend.deviceName(), program.name, start);
    }
  }

  /** Gives a device array's {@link Span} and a value's {@link Resident}, and holds on to those. */
  private @Nullable Object acquire(@Nullable Object argument, int position) {
    HostSpec.Input input = program.spec.inputs().get(position);
    if (input.use() == HostSpec.Use.PLAIN || argument == null) {
      return argument;
    } else if (argument instanceof DeviceArray array) {
      Span span = Bridge.get().tryAcquire(array);
      if (span == null) {
        throw closed(input);
      }
      held.add(span.storage);
      check(span.storage.arena, span.storage.type.javaType().arrayType(), position);
      return span;
    } else if (argument instanceof DeviceValue<?> value) {
      Resident resident = Bridge.get().resident(value);
      if (resident == null || !resident.tryRetain()) {
        throw closed(input);
      }
      held.add(resident);
      check(resident.arena, resident.structure.javaType, position);
      return resident;
    }
    check(backend.arena(), argument.getClass(), position);
    return argument;
  }

  private IllegalStateException closed(HostSpec.Input input) {
    return new IllegalStateException(input.name() + " is closed" + program.where());
  }

  private void check(Arena arena, Class<?> given, int position) {
    Class<?> wanted = type.parameterType(position);
    if (arena != backend.arena() || given != wanted) {
      throw new IllegalArgumentException(
          program.spec.inputs().get(position).name()
              + (given == wanted ? " belongs to another context" : " is no " + wanted.getTypeName())
              + program.where());
    }
  }

  private @Nullable Object runLoops(@Nullable Object[] arguments) throws Throwable {
    Outcomes outcomes = new Outcomes(backend, queue);
    Heap heap = new Heap(backend, queue, outcomes, program.where());
    Imports imports = new Imports(heap, program.name);
    try (RangeLocks.Request request = RangeLocks.JAVA_ARRAYS.request()) {
      importAll(arguments, imports);
      imports.addTo(request);
      request.lock();
      Loops loops =
          new Loops(
              program, linked, new LoopLauncher(linked, queue, heap, imports, outcomes), outcomes);
      String end = "wait at the end of " + program.name;
      Sharing sharing = new Sharing(heap, imports, request, statics -> routes(arguments, statics));
      Object result;
      try {
        result = runHostCode(new ProgramCall(heap, imports, loops, sharing), arguments, request);
      } catch (KilnInterruptedException e) {
        throw e;
      } catch (RuntimeException | Error e) {
        // In Java, a loop's fault would have come first.
        loops.finish(end);
        throw e;
      }
      sharing.resume();
      loops.finish(end);
      heap.commit(end);
      return new Exports(end).toJava(result, type.returnType());
    } finally {
      outcomes.defer();
      heap.release();
    }
  }

  /** However it ends, no other launch uses the heap afterwards. */
  private @Nullable Object runHostCode(
      ProgramCall call, @Nullable Object[] arguments, RangeLocks.Request locks) throws Throwable {
    try {
      return program.runHostCode(call, arguments);
    } finally {
      locks.reclaim();
    }
  }

  private Routes routes(@Nullable Object[] arguments, String statics) {
    List<Object> others = new ArrayList<>();
    for (int p = 0; p < arguments.length; p++) {
      Object argument = arguments[p];
      if (argument != null && program.spec.inputs().get(p).use() == HostSpec.Use.PLAIN) {
        others.add(argument);
      }
    }
    return new Routes(
        others,
        statics,
        program.classes,
        value -> value instanceof DeviceArray || value instanceof DeviceValue);
  }

  private void importAll(@Nullable Object[] arguments, Imports imports) {
    List<HostSpec.Input> inputs = program.spec.inputs();
    for (Object argument : arguments) {
      imports.expect(argument);
    }
    // A flat array may be a row of a nested one, which must come first.
    for (boolean isFlat : new boolean[] {false, true}) {
      for (int p = 0; p < arguments.length; p++) {
        Object argument = arguments[p];
        Class<?> declared = type.parameterType(p);
        HostSpec.Use use = inputs.get(p).use();
        if (argument != null
            && use != HostSpec.Use.PLAIN
            && isFlat == (declared.isArray() && declared.getComponentType().isPrimitive())) {
          arguments[p] =
              imports.argument(argument, declared, inputs.get(p).name(), use == HostSpec.Use.WRITE);
        }
      }
    }
  }
}
