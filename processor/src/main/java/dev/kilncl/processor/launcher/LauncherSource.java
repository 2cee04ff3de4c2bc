package dev.kilncl.processor.launcher;

import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.KernelMethod;
import dev.kilncl.processor.signature.SignatureReader;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.util.Elements;

/**
 * Writes {@code FooLauncher} for a class {@code Foo}. javac compiles it with the user's code, and
 * takes longest over calls, so it has few.
 */
public final class LauncherSource {
  private static final String COMPILED = "Kiln$Kernels";

  private final KernelHolder holder;
  private final JavaFile file;
  private final String launcher;

  private final String visibility;

  private LauncherSource(KernelHolder holder) {
    this.holder = holder;
    file = new JavaFile(holder.packageName());
    launcher = holder.launcherName();

    boolean isPublic = true;
    for (TypeElement type : ElementNames.nesting(holder.element())) {
      isPublic &= type.getModifiers().contains(Modifier.PUBLIC);
    }
    visibility = isPublic ? "public " : "";
  }

  /** Whether the compilation can see the runtime, without which no launcher compiles. */
  public static boolean seesRuntime(Elements elements, KernelHolder holder) {
    String name = RuntimeTypes.LAUNCH + ".Launchpad";
    ModuleElement module = elements.getModuleOf(holder.element());
    // Searching all modules opens each of the JDK's.
    return (module != null && elements.getTypeElement(module, name) != null)
        || !elements.getAllTypeElements(name).isEmpty();
  }

  /** Returns the source, and reports the kernels whose methods would clash. */
  public static String of(KernelHolder holder, SignatureReader.Errors errors) {
    LauncherSource source = new LauncherSource(holder);
    source.claimNames();
    source.writeLauncher(errors);
    return source.file.text();
  }

  /** The user's classes get their simple names first, since some have no other. */
  private void claimNames() {
    file.reserve(launcher);
    file.reserve(COMPILED);
    for (KernelMethod kernel : holder.kernels()) {
      for (TypeParameterElement variable : kernel.element().getTypeParameters()) {
        file.reserve(variable.getSimpleName().toString());
      }
    }
    file.type(holder.element());
    for (KernelMethod kernel : holder.kernels()) {
      if (LaunchMethods.canWrite(kernel)) {
        file.types(LaunchMethods.namedTypes(kernel.element()), "");
      }
    }
  }

  private void writeLauncher(SignatureReader.Errors errors) {
    StringJoiner title = new StringJoiner(".");
    for (TypeElement type : ElementNames.nesting(holder.element())) {
      title.add(type.getSimpleName());
    }
    String launchpad = file.type(RuntimeTypes.LAUNCH, "Launchpad");
    file.javadoc(
            "Launches the kernels of {@code " + title + "}. Threads may share a launcher.",
            List.of())
        .suppressWarnings("auxiliaryclass", "cast", "deprecation", "exports", "removal")
        .begin(visibility + "final class " + launcher)
        .line("private static final " + kernelClass() + " kiln$kernels = new " + COMPILED + "();")
        .line("")
        .line("private final " + launchpad + " kiln$launchpad;")
        .line("")
        .begin("private " + launcher + "(" + launchpad + " launchpad)")
        .line("kiln$launchpad = launchpad;")
        .end();
    writeFactory("DeviceContext", "context");
    writeFactory("DeviceQueue", "queue");
    LaunchMethods methods = new LaunchMethods(file, errors);
    for (int number = 0; number < holder.kernels().size(); number++) {
      methods.write(holder.kernels().get(number), number);
    }
    writeCompiledClass();
    file.end();
  }

  private String kernelClass() {
    return file.type(RuntimeTypes.LAUNCH, "KernelClass");
  }

  private void writeFactory(String target, String name) {
    String parameter = file.type(RuntimeTypes.API, target) + " " + name;
    file.line("")
        .javadoc(
            "Returns a launcher, which needs no closing.",
            List.of("@param " + name + " where the kernels run", "@return the launcher"))
        .begin(visibility + "static " + launcher + " on(" + parameter + ")")
        .line("return new " + launcher + "(kiln$kernels.on(" + name + "));")
        .end();
  }

  /** The class through which the runtime reaches the resources and methods beside the launcher. */
  private void writeCompiledClass() {
    file.line("")
        .begin("private static final class " + COMPILED + " extends " + kernelClass())
        .begin(COMPILED + "()")
        .line("super(");
    // These hold only identifiers, which need no escapes.
    String last = "\"" + holder.binaryName() + "\", \"" + holder.baseName() + "\"";
    for (KernelMethod kernel : holder.kernels()) {
      file.line("    " + last + ",");
      last = "\"" + kernel.spec().signature() + "\"";
    }
    file.line("    " + last + ");").end();
    override(file.type(InputStream.class) + " open(" + file.type(String.class) + " name)")
        // Only code in the launcher's own module may read its resources.
        .line("return " + launcher + ".class.getResourceAsStream(name);")
        .end();
    String handles = file.type(MethodHandles.class);
    override(handles + ".Lookup lookup()").line("return " + handles + ".lookup();").end();
    writeCombine();
    writeLoops();
    file.end();
  }

  private JavaFile override(String head) {
    return file.line("").line("@" + file.type(Override.class)).begin("protected " + head);
  }

  private void writeLoops() {
    List<KernelMethod> kernels = holder.kernels();
    override("void runOnJvm(int kernel, " + file.type(RuntimeTypes.LAUNCH, "JvmWork") + " work)")
        .line(file.type(Object.class) + "[] arguments = work.arguments();")
        .line("long[] indices = work.indices();")
        .begin("switch (kernel)");
    for (int number = 0; number < kernels.size(); number++) {
      if (kernels.get(number).isValid()) {
        file.line("case " + number + " -> run" + number + "(work, arguments, indices);");
      }
    }
    file.line(refusal("kernel")).end().end();
    for (int number = 0; number < kernels.size(); number++) {
      if (kernels.get(number).isValid()) {
        JvmLoops.write(file.line(""), "run" + number, holder, kernels.get(number));
      }
    }
  }

  /** Lets the runtime call the combiners, if there are any. */
  private void writeCombine() {
    List<String> cases = new ArrayList<>();
    for (int number = 0; number < holder.kernels().size(); number++) {
      KernelMethod kernel = holder.kernels().get(number);
      if (kernel.isValid() && !kernel.combine().isEmpty()) {
        String cast = "(" + file.type(kernel.element().getReturnType()) + ") ";
        String method = file.type(holder.element()) + "." + kernel.combine();
        cases.add(
            "case " + number + " -> " + method + "(" + cast + "first$, " + cast + "second$);");
      }
    }
    if (!cases.isEmpty()) {
      String object = file.type(Object.class);
      override(object + " combine(int kernel$, " + object + " first$, " + object + " second$)")
          .begin("return switch (kernel$)");
      cases.forEach(file::line);
      file.line(refusal("kernel$")).end(";").end();
    }
  }

  private String refusal(String kernel) {
    return "default -> throw new "
        + file.type(IndexOutOfBoundsException.class)
        + "("
        + kernel
        + ");";
  }
}
