package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceQueue;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.JvmBody;
import dev.kilncl.runtime.internal.backend.RaceCheck;
import dev.kilncl.runtime.internal.backend.Signature;
import dev.kilncl.runtime.internal.descriptor.CopiedCode;
import dev.kilncl.runtime.internal.descriptor.Descriptor;
import dev.kilncl.runtime.internal.descriptor.DescriptorParser;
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
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The compiled kernels of one class. Each launcher has one subclass, and one instance of it. */
public abstract class KernelClass {
  private static final String JAGGED = " jagged";

  private final String className;
  private final String resourceName;
  private final List<String> signatures;
  private final Lender lender = new Lender();
  private volatile @Nullable List<CompiledKernel> kernels;

  /** Makes a launcher for each launch cheap. Weak, so that no class keeps a context. */
  private volatile WeakReference<LinkedKernel @Nullable []> lastLinked = new WeakReference<>(null);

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

  final LinkedKernel[] linkTo(Backend backend) {
    LinkedKernel[] linked = lastLinked.get();
    if (linked == null || linked.length == 0 || linked[0].backend != backend) {
      List<CompiledKernel> compiled = kernels();
      linked = new LinkedKernel[compiled.size()];
      for (int i = 0; i < linked.length; i++) {
        linked[i] = new LinkedKernel(backend, compiled.get(i));
      }
      lastLinked = new WeakReference<>(linked);
    }
    return linked;
  }

  private List<CompiledKernel> kernels() {
    List<CompiledKernel> loaded = kernels;
    return loaded != null ? loaded : load();
  }

  /**
   * Takes no lock, since it initialises enums, whose initialisers may come here too. Threads that
   * race get equivalent kernels.
   */
  private List<CompiledKernel> load() {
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
    List<CompiledKernel> loaded = new ArrayList<>();
    // The translations for jagged arrays follow the launcher's kernels.
    List<String> all = new ArrayList<>(signatures);
    for (int number = 0; number < all.size(); number++) {
      String signature = all.get(number);
      int jagged = descriptor.kernel(signature.concat(JAGGED)) == null ? -1 : all.size();
      if (jagged >= 0) {
        all.add(signature.concat(JAGGED));
      }
      KernelSpec spec = descriptor.kernel(signature);
      if (spec == null) {
        throw new KilnException(
            path(descriptorName)
                + " has no kernel "
                + signature
                + ": it is not from the same compilation as its launcher. Recompile "
                + className
                + " in a clean build.");
      }
      FaultDecoder faults = new FaultDecoder(classes, spec, descriptor.sites());
      loaded.add(
          new CompiledKernel(
              spec,
              descriptor.programs(),
              source,
              List.copyOf(assertions),
              descriptor.prints(),
              new CopiedCode(spec, classes),
              new Statics(spec, classes, faults.kernelName()),
              faults,
              new Signature(spec),
              new RaceCheck(spec, faults.kernelName()),
              new Body(
                  number < signatures.size()
                      ? number
                      : signatures.indexOf(signature.replace(JAGGED, ""))),
              jagged));
    }
    kernels = loaded;
    return loaded;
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
