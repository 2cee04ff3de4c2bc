package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceQueue;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.JvmBody;
import dev.kilncl.runtime.internal.backend.PerContext;
import dev.kilncl.runtime.internal.backend.RaceCheck;
import dev.kilncl.runtime.internal.backend.Signature;
import dev.kilncl.runtime.internal.descriptor.CopiedCode;
import dev.kilncl.runtime.internal.descriptor.Descriptor;
import dev.kilncl.runtime.internal.descriptor.DescriptorParser;
import dev.kilncl.runtime.internal.descriptor.HostSpec;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.UserClasses;
import dev.kilncl.runtime.internal.element.Access;
import dev.kilncl.runtime.internal.fault.FaultDecoder;
import dev.kilncl.runtime.internal.statics.Statics;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The compiled kernels of one class. Each launcher has one subclass, and one instance of it. */
public abstract class KernelClass {
  private static final String JAGGED = " jagged";
  private static final String HOST = "_KilnHost";

  private record Loaded(List<CompiledKernel> kernels, List<CompiledProgram> programs) {}

  private final String className;
  private final String resourceName;
  private final List<String> signatures;
  private final Lender lender = new Lender();
  private volatile @Nullable Loaded loaded;

  /** Plans and tuning outlast the launchers. */
  private final PerContext<LinkedClass> links = new PerContext<>();

  /**
   * Describes the class, and loads nothing yet.
   *
   * @param className the binary name of the class that declares the kernels
   * @param resourceName the name of its two resources, without {@code .cl} or {@code .kiln}
   * @param signatures the kernels, whose positions here are their numbers
   */
  protected KernelClass(String className, String resourceName, String... signatures) {
    this.className = className;
    this.resourceName = resourceName;
    this.signatures = List.of(signatures);
  }

  /** Opens a resource beside the launcher, or returns null if there is none. */
  @SuppressWarnings("exports") // Users need no JSpecify to compile against this.
  protected abstract @Nullable InputStream open(String name);

  /** Returns {@code MethodHandles.lookup()} of a class beside the kernels. */
  protected abstract MethodHandles.Lookup lookup();

  /**
   * Finds a static method of a class that the launcher cannot name, as that of a compact source
   * file.
   *
   * @param className a binary name
   * @param descriptor as JVMS 4.3.3 has it
   */
  protected static MethodHandle find(
      MethodHandles.Lookup lookup, String className, String name, String descriptor) {
    try {
      ClassLoader loader = lookup.lookupClass().getClassLoader();
      return lookup.findStatic(
          lookup.findClass(className),
          name,
          MethodType.fromMethodDescriptorString(descriptor, loader));
    } catch (ReflectiveOperationException e) {
      throw new KilnException(
          className + " has no " + name + " for its launcher. Recompile it in a clean build.", e);
    }
  }

  /** Calls the method that a kernel's {@code combine} names. Primitives are boxed. */
  protected Object combine(int kernel, Object a, Object b) {
    throw new KilnException(
        "The launcher of "
            + className
            + " has no combiner for "
            + signatures.get(kernel)
            + ". Recompile the class in a clean build.");
  }

  /** Calls a kernel's Java method for each index of one run. */
  protected abstract void runOnJvm(int kernel, JvmWork work);

  /**
   * Binds the kernels to a context. Each is built when it is first launched.
   *
   * @throws KilnException if the class's resources are missing, damaged, stale or too new
   */
  public final Launchpad on(DeviceContext context) {
    Objects.requireNonNull(context, "context");
    return new Launchpad(context, this);
  }

  /** Binds the kernels to a queue, as {@link #on(DeviceContext)} does to a context's own. */
  public final Launchpad on(DeviceQueue queue) {
    Objects.requireNonNull(queue, "queue");
    return new Launchpad(queue, this);
  }

  final LinkedClass linkTo(Backend backend) {
    LinkedClass linked = links.get(backend);
    if (linked == null) {
      Loaded known = loaded;
      known = known != null ? known : load();
      linked = links.putIfAbsent(backend, new LinkedClass(backend, known.kernels, known.programs));
    }
    return linked;
  }

  /**
   * Takes no lock, since it initialises enums, whose initialisers may come here too. Threads that
   * race get equivalent kernels.
   */
  private Loaded load() {
    String descriptorName = resourceName + ".kiln";
    UserClasses classes = new UserClasses(className, getClass().getClassLoader());
    Access.lend(getClass().getModule(), lender);
    Descriptor descriptor =
        DescriptorParser.parse(path(descriptorName), read(descriptorName), classes);
    List<Boolean> assertions = new ArrayList<>();
    for (String name : descriptor.asserts()) {
      assertions.add(classes.load(name).desiredAssertionStatus());
    }
    String source = read(resourceName + ".cl");
    // Loops, and the translations for jagged arrays, follow the launcher's kernels.
    Map<String, Integer> all = new LinkedHashMap<>();
    for (String signature : signatures) {
      all.put(signature, all.size());
    }
    int[] numbers = new int[descriptor.kernels().size()];
    Map<String, KernelSpec> specs = new HashMap<>();
    for (int i = 0; i < numbers.length; i++) {
      KernelSpec spec = descriptor.kernels().get(i);
      specs.putIfAbsent(spec.signature(), spec);
      all.putIfAbsent(spec.signature(), all.size());
      numbers[i] = all.getOrDefault(spec.signature(), -1);
    }
    List<CompiledKernel> kernels = new ArrayList<>();
    for (String signature : all.keySet()) {
      KernelSpec spec = specs.get(signature);
      if (spec == null) {
        throw missing(signature);
      }
      FaultDecoder faults = new FaultDecoder(classes, spec, descriptor.sites());
      kernels.add(
          new CompiledKernel(
              spec,
              descriptor.programs(),
              source,
              List.copyOf(assertions),
              descriptor.prints(),
              new CopiedCode(spec.copies(), spec.needs(), classes),
              new Statics(spec, classes, faults.kernelName()),
              faults,
              new Signature(spec),
              new RaceCheck(spec, faults.kernelName()),
              new Body(all.getOrDefault(signature.replace(JAGGED, ""), -1)),
              all.getOrDefault(signature.concat(JAGGED), -1)));
    }
    List<CompiledProgram> programs = new ArrayList<>();
    for (HostSpec host : descriptor.hosts()) {
      String code = className.substring(0, className.lastIndexOf('.') + 1) + resourceName + HOST;
      programs.add(new CompiledProgram(host, numbers, classes, code, lender));
    }
    Loaded whole = new Loaded(kernels, programs);
    loaded = whole;
    return whole;
  }

  final KilnException missing(String signature) {
    return new KilnException(
        path(resourceName + ".kiln")
            + " has no kernel "
            + signature
            + ": it is not from the same compilation as its launcher. Recompile "
            + className
            + " in a clean build.");
  }

  private String read(String name) {
    try (InputStream stream = open(name)) {
      if (stream == null) {
        throw new KilnException(
            path(name)
                + " is missing. Kiln's processor writes it beside the class file when javac compiles "
                + className
                + " in full, which -proc:only does not. Recompile the class, and keep the .cl and .kiln files in its jar.");
      }
      return new String(stream.readAllBytes(), StandardCharsets.US_ASCII);
    } catch (IOException e) {
      throw new KilnException("Could not read " + path(name) + ": " + e.getMessage(), e);
    }
  }

  private String path(String name) {
    return className.substring(0, className.lastIndexOf('.') + 1).replace('.', '/') + name;
  }

  private final class Body implements JvmBody {
    private final int kernel;

    Body(int kernel) {
      this.kernel = kernel;
    }

    @Override
    public void run(Runs runs) {
      JvmWork work = new JvmWork(runs);
      while (runs.next()) {
        runOnJvm(kernel, work);
      }
    }

    @Override
    public Object combine(Object a, Object b) {
      return KernelClass.this.combine(kernel, a, b);
    }
  }

  private final class Lender implements Supplier<MethodHandles.Lookup> {
    @Override
    public MethodHandles.Lookup get() {
      return lookup();
    }
  }
}
