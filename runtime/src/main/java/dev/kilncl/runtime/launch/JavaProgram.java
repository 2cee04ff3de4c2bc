package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.RangeLocks;
import dev.kilncl.runtime.internal.backend.Resident;
import dev.kilncl.runtime.internal.descriptor.HostSpec;
import dev.kilncl.runtime.internal.element.Nesting;
import dev.kilncl.runtime.internal.element.Structure;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/** Runs a program on the JVM device: its own method, on copies of the device arrays. */
final class JavaProgram {
  private record Use(Span span, Object owner, String name, boolean writes) {}

  private final CompiledProgram program;
  private final Backend backend;

  /** The Java value for each {@link Span} and {@link Resident}. */
  private final Map<Object, Object> copies = new HashMap<>();

  private final List<Use> uses = new ArrayList<>();

  JavaProgram(CompiledProgram program, Backend backend) {
    this.program = program;
    this.backend = backend;
  }

  @Nullable Object run(@Nullable Object[] arguments) throws Throwable {
    List<HostSpec.Input> inputs = program.spec.inputs();
    for (int p = 0; p < arguments.length; p++) {
      HostSpec.Input input = inputs.get(p);
      if (arguments[p] instanceof Span || arguments[p] instanceof Resident) {
        for (Span span : spans(arguments[p])) {
          add(new Use(span, arguments[p], input.name(), input.use() == HostSpec.Use.WRITE));
        }
      }
    }
    try (RangeLocks.Request request = backend.locks.request()) {
      uses.forEach(use -> request.add(use.span, use.writes));
      request.lock();
      uses.forEach(use -> copies.computeIfAbsent(use.owner, this::download));
      request.refuseOwnCalls(
          "Host code uses a device array of "
              + program.name
              + ", which on the JVM device works on a copy. Pass a Java array there.");
      Object result = runOnCopies(arguments);
      request.refuseOwnCalls(null);
      uses.stream()
          .filter(Use::writes)
          .map(Use::owner)
          .distinct()
          .forEach(owner -> upload(owner, Objects.requireNonNull(copies.get(owner))));
      return result;
    }
  }

  private @Nullable Object runOnCopies(@Nullable Object[] arguments) throws Throwable {
    @Nullable Object[] given = arguments.clone();
    for (int p = 0; p < given.length; p++) {
      if (given[p] instanceof Span || given[p] instanceof Resident) {
        given[p] = copies.get(given[p]);
      }
    }
    try {
      return program.runJava(given);
    } catch (RuntimeException | Error e) {
      throw unwrapped(e);
    }
  }

  /** A parallel stream hides what another thread has thrown behind a copy without its message. */
  private static Throwable unwrapped(Throwable thrown) {
    Throwable cause = thrown.getCause();
    boolean isCopy =
        cause != null
            && cause.getClass() == thrown.getClass()
            && Arrays.stream(thrown.getStackTrace())
                .map(StackTraceElement::getClassName)
                .takeWhile(name -> name.matches("(java|jdk)\\..*"))
                .anyMatch(ForkJoinTask.class.getName()::equals);
    return cause != null && isCopy ? unwrapped(cause) : thrown;
  }

  private static List<Span> spans(Object argument) {
    List<Span> spans = new ArrayList<>();
    if (argument instanceof Resident value) {
      for (Structure.Column column : value.structure.columns()) {
        if (value.part(column.number()) instanceof Resident.Part part) {
          spans.add(part.span());
        }
      }
    } else {
      spans.add((Span) argument);
    }
    return spans;
  }

  /** With separate copies, a store through one would silently not show in the other. */
  private void add(Use use) {
    for (Use other : uses) {
      if ((use.writes || other.writes)
          && use.span.overlaps(other.span)
          && !use.owner.equals(other.owner)) {
        throw new IllegalArgumentException(
            other.name
                + " and "
                + use.name
                + " overlap in part, or differ in shape, and "
                + program.name
                + " writes one of them. The JVM device cannot run that: pass the whole array and an offset.");
      }
    }
    uses.add(use);
  }

  private Object download(Object argument) {
    if (argument instanceof Resident value) {
      return value.download(backend);
    }
    Span span = (Span) argument;
    Object array = span.storage.type.newArray(span.length);
    backend.download(span, span, array, 0);
    return array;
  }

  private void upload(Object argument, Object copy) {
    if (argument instanceof Span span) {
      backend.upload(span, copy, 0);
    } else if (argument instanceof Resident value) {
      for (Structure.Column column : value.structure.columns()) {
        if (value.part(column.number()) instanceof Resident.Part part && !column.isFixed()) {
          Object flat = column.type().newArray(part.span().length);
          Nesting.flatten(value.structure.gather(column, copy), flat, 0);
          backend.upload(part.span(), flat, 0);
        }
      }
    }
  }
}
