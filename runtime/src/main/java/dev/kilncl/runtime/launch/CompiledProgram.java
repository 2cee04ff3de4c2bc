package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.descriptor.CopiedCode;
import dev.kilncl.runtime.internal.descriptor.HostSpec;
import dev.kilncl.runtime.internal.descriptor.UserClasses;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that the compiler left for one program, but for its kernels. */
final class CompiledProgram {
  private static final MethodType HOST_CODE =
      MethodType.methodType(Object.class, ProgramCall.class, Object[].class);

  final HostSpec spec;

  /** For messages, such as {@code Solver.solve}. */
  final String name;

  /** For each kernel of the descriptor, its place in a {@link LinkedClass}. */
  final int[] numbers;

  final UserClasses classes;

  private final String hostClass;
  private final Supplier<MethodHandles.Lookup> lender;
  private final CopiedCode copiedCode;
  private volatile @Nullable MethodType type;
  private volatile @Nullable MethodHandle hostCode;

  CompiledProgram(
      HostSpec spec,
      int[] numbers,
      UserClasses classes,
      String hostClass,
      Supplier<MethodHandles.Lookup> lender) {
    this.spec = spec;
    this.numbers = numbers;
    this.classes = classes;
    this.hostClass = hostClass;
    this.lender = lender;
    name = classes.simpleName() + "." + spec.name();
    copiedCode = new CopiedCode(spec.copies(), List.of(), classes);
  }

  /** Returns that of the program's own method. */
  MethodType type() {
    MethodType known = type;
    if (known == null) {
      copiedCode.check();
      known = MethodType.fromMethodDescriptorString(spec.descriptor(), classes.loader());
      type = known;
    }
    return known;
  }

  /** Runs the sequential part, which launches the loops. */
  @Nullable Object runHostCode(ProgramCall call, @Nullable Object[] arguments) throws Throwable {
    MethodHandle code = hostCode;
    if (code == null) {
      code = find(hostClass, spec.method(), HOST_CODE);
      hostCode = code;
    }
    return (Object) code.invokeExact(call, arguments);
  }

  /** Runs the program's own method. */
  @Nullable Object runJava(@Nullable Object[] arguments) throws Throwable {
    return find(classes.owner(), spec.name(), type()).asFixedArity().invokeWithArguments(arguments);
  }

  private MethodHandle find(String className, String method, MethodType signature) {
    try {
      MethodHandles.Lookup lookup = lender.get();
      // As a call of the method would.
      lookup.ensureInitialized(classes.load(classes.owner()));
      return lookup.findStatic(classes.load(className), method, signature);
    } catch (ReflectiveOperationException e) {
      throw new KilnException(
          className + " has no " + method + " for its launcher. Recompile it in a clean build.", e);
    }
  }

  /** Has a trace start at the program's line, and show the host code as the method that it is. */
  void tidy(Throwable thrown) {
    List<StackTraceElement> frames = new ArrayList<>();
    boolean isJavas = !(thrown instanceof KilnException);
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getClassName().equals(hostClass)) {
        frames.add(
            new StackTraceElement(
                classes.owner(), spec.name(), frame.getFileName(), frame.getLineNumber()));
        isJavas = false;
      } else if (!isJavas
          || !frame.getClassName().matches("dev\\.kilncl\\.runtime\\.(internal|launch)\\..*")) {
        frames.add(frame);
      }
    }
    thrown.setStackTrace(frames.toArray(new StackTraceElement[0]));
  }

  /** Returns the end of a message. */
  String where() {
    return " (in " + name + ")";
  }
}
