package dev.kilncl.processor.launcher;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.SignatureReader;
import java.util.List;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;

/**
 * Writes {@code FooLauncher} for a class {@code Foo}. javac compiles it with the user's code, and
 * takes longest over calls, so it has few.
 */
public final class LauncherSource {
  private final KernelHolder holder;
  private final ClassName launcher;
  private final List<Modifier> visibility;
  private final TypeSpec kernelClass;
  private final FieldSpec kernels;

  private LauncherSource(KernelHolder holder) {
    this.holder = holder;
    launcher = ClassName.get(holder.packageName(), holder.launcherName());
    boolean isPublic = true;
    for (TypeElement type : ElementNames.nesting(holder.element())) {
      isPublic &= type.getModifiers().contains(PUBLIC);
    }
    visibility = isPublic ? List.of(PUBLIC) : List.of();
    kernelClass = KernelSubclass.of(holder, launcher);
    kernels =
        FieldSpec.builder(RuntimeTypes.KERNEL_CLASS, "kiln$kernels", PRIVATE, STATIC, FINAL)
            .initializer("new $N()", kernelClass)
            .build();
  }

  /** Whether the compilation can see the runtime, without which no launcher compiles. */
  public static boolean seesRuntime(Elements elements, KernelHolder holder) {
    String name = RuntimeTypes.LAUNCHPAD.canonicalName();
    ModuleElement module = elements.getModuleOf(holder.element());
    // Searching all modules opens each of the JDK's.
    return (module != null && elements.getTypeElement(module, name) != null)
        || !elements.getAllTypeElements(name).isEmpty();
  }

  /** Returns the source, and reports the kernels whose methods would clash. */
  public static String of(KernelHolder holder, SignatureReader.Errors errors) {
    return JavaSource.of(holder.packageName(), new LauncherSource(holder).launcher(errors));
  }

  private TypeSpec launcher(SignatureReader.Errors errors) {
    FieldSpec launchpad =
        FieldSpec.builder(RuntimeTypes.LAUNCHPAD, "kiln$launchpad", PRIVATE, FINAL).build();
    return TypeSpec.classBuilder(launcher)
        .addJavadoc(
            "Launches the kernels of {@code $L}. Threads may share a launcher.\n",
            String.join(".", ClassName.get(holder.element()).simpleNames()))
        .addAnnotation(
            JavaSource.suppressWarnings(
                "auxiliaryclass", "cast", "deprecation", "exports", "removal"))
        .addModifiers(visibility.toArray(new Modifier[0]))
        .addModifiers(FINAL)
        .addField(kernels)
        .addField(launchpad)
        .addMethod(
            MethodSpec.constructorBuilder()
                .addModifiers(PRIVATE)
                .addParameter(RuntimeTypes.LAUNCHPAD, "launchpad")
                .addStatement("$N = launchpad", launchpad)
                .build())
        .addMethod(factory(RuntimeTypes.DEVICE_CONTEXT, "context"))
        .addMethod(factory(RuntimeTypes.DEVICE_QUEUE, "queue"))
        .addMethods(LaunchMethods.of(holder, launchpad, errors))
        .addType(kernelClass)
        .build();
  }

  private MethodSpec factory(ClassName target, String name) {
    return MethodSpec.methodBuilder("on")
        .addJavadoc("Returns a launcher, which needs no closing.\n\n")
        .addJavadoc("@param $N where the kernels run\n", name)
        .addJavadoc("@return the launcher\n")
        .addModifiers(visibility)
        .addModifiers(STATIC)
        .returns(launcher)
        .addParameter(target, name)
        .addStatement("return new $T($N.on($N))", launcher, kernels, name)
        .build();
  }
}
