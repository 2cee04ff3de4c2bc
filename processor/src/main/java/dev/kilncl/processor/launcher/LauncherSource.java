package dev.kilncl.processor.launcher;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.signature.ElementNames;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.KernelMethod;
import dev.kilncl.processor.signature.SignatureReader;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.util.Elements;

/** Writes {@code FooLauncher} for a class {@code Foo}. */
public final class LauncherSource {
  private final KernelHolder holder;
  private final ClassName kernels;
  private final ClassName launcher;
  private final ClassName compiled;

  private LauncherSource(KernelHolder holder) {
    this.holder = holder;
    this.kernels = ClassName.get(holder.element());
    this.launcher = ClassName.get(holder.packageName(), holder.launcherName());
    this.compiled = launcher.nestedClass("Compiled" + holder.baseName());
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
    return JavaSource.print(holder.packageName(), new LauncherSource(holder).type(errors));
  }

  private TypeSpec type(SignatureReader.Errors errors) {
    boolean isPublic =
        ElementNames.nesting(holder.element()).stream()
            .allMatch(type -> type.getModifiers().contains(Modifier.PUBLIC));
    Modifier[] visibility = isPublic ? new Modifier[] {Modifier.PUBLIC} : new Modifier[0];
    TypeSpec.Builder type =
        TypeSpec.classBuilder(launcher)
            .addJavadoc(
                "Launches the kernels of {@code $L}. Threads may share a launcher.\n",
                String.join(".", kernels.simpleNames()))
            .addAnnotation(
                AnnotationSpec.builder(SuppressWarnings.class)
                    .addMember(
                        "value",
                        "{$L}",
                        "\"auxiliaryclass\", \"cast\", \"deprecation\", \"exports\", \"removal\"")
                    .build())
            .addModifiers(visibility)
            .addModifiers(Modifier.FINAL)
            .addField(
                FieldSpec.builder(RuntimeTypes.KERNEL_CLASS, "kiln$kernels")
                    .addModifiers(Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
                    .initializer("new $T()", compiled)
                    .build())
            .addField(RuntimeTypes.LAUNCHPAD, "kiln$launchpad", Modifier.PRIVATE, Modifier.FINAL)
            .addMethod(
                MethodSpec.constructorBuilder()
                    .addModifiers(Modifier.PRIVATE)
                    .addParameter(RuntimeTypes.LAUNCHPAD, "launchpad")
                    .addStatement("kiln$$launchpad = launchpad")
                    .build())
            .addMethod(factory(launcher, visibility, RuntimeTypes.DEVICE_CONTEXT, "context"))
            .addMethod(factory(launcher, visibility, RuntimeTypes.DEVICE_QUEUE, "queue"));
    Set<String> names = new HashSet<>();
    boolean isOverloaded = !holder.kernels().stream().allMatch(k -> names.add(k.spec().name()));
    Set<String> signatures = new HashSet<>();
    for (int number = 0; number < holder.kernels().size(); number++) {
      KernelMethod kernel = holder.kernels().get(number);
      for (MethodSpec method : LaunchMethods.of(kernel, number)) {
        if (!isOverloaded || signatures.add(signature(method))) {
          type.addMethod(method);
        } else if (kernel.isValid()) {
          errors.add(
              Code.LAUNCHER_CLASH,
              "Two kernels named "
                  + method.name()
                  + " would have the same launcher method for device arrays",
              kernel.element());
        }
      }
    }
    return type.addType(compiledClass()).build();
  }

  private static String signature(MethodSpec method) {
    return method.name()
        + method.parameters().stream()
            .map(p -> p.type().toString().replaceAll("<.*>", ""))
            .toList();
  }

  private static MethodSpec factory(
      ClassName launcher, Modifier[] visibility, ClassName target, String name) {
    return MethodSpec.methodBuilder("on")
        .addJavadoc("Returns a launcher, which needs no closing.\n\n")
        .addJavadoc("@param $L where the kernels run\n@return the launcher\n", name)
        .addModifiers(visibility)
        .addModifiers(Modifier.STATIC)
        .returns(launcher)
        .addParameter(target, name)
        .addStatement("return new $T(kiln$$kernels.on($L))", launcher, name)
        .build();
  }

  /** The class through which the runtime reaches the resources and methods beside the launcher. */
  private TypeSpec compiledClass() {
    CodeBlock.Builder names =
        CodeBlock.builder().add("$S,$W$S", holder.binaryName(), holder.baseName());
    MethodSpec.Builder dispatch =
        MethodSpec.methodBuilder("runOnJvm")
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PROTECTED)
            .addParameter(int.class, "kernel")
            .addParameter(RuntimeTypes.JVM_WORK, "work")
            .beginControlFlow("switch (kernel)");
    List<MethodSpec> loops = new ArrayList<>();
    for (int number = 0; number < holder.kernels().size(); number++) {
      KernelMethod kernel = holder.kernels().get(number);
      names.add(",$W$S", kernel.spec().signature());
      if (kernel.isValid()) {
        MethodSpec loop = JvmLoops.of("run" + number, kernels, kernel);
        loops.add(loop);
        dispatch.addCode("case " + number + " -> " + loop.name() + "(work);\n");
      }
    }
    dispatch
        .addStatement("default -> throw new $T(kernel)", IndexOutOfBoundsException.class)
        .endControlFlow();
    return TypeSpec.classBuilder(compiled)
        .addModifiers(Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
        .superclass(RuntimeTypes.KERNEL_CLASS)
        .addMethod(MethodSpec.constructorBuilder().addStatement("super($L)", names.build()).build())
        .addMethod(
            MethodSpec.methodBuilder("open")
                .addAnnotation(Override.class)
                .addModifiers(Modifier.PROTECTED)
                .returns(InputStream.class)
                .addParameter(String.class, "name")
                // Only code in the launcher's own module may read its resources.
                .addStatement("return $T.class.getResourceAsStream(name)", launcher)
                .build())
        .addMethod(
            MethodSpec.methodBuilder("lookup")
                .addAnnotation(Override.class)
                .addModifiers(Modifier.PROTECTED)
                .returns(MethodHandles.Lookup.class)
                .addStatement("return $T.lookup()", MethodHandles.class)
                .build())
        .addMethod(dispatch.build())
        .addMethods(combine())
        .addMethods(loops)
        .build();
  }

  /** Lets the runtime call the combiners, if there are any. */
  private List<MethodSpec> combine() {
    CodeBlock.Builder cases = CodeBlock.builder();
    for (int number = 0; number < holder.kernels().size(); number++) {
      KernelMethod kernel = holder.kernels().get(number);
      if (kernel.isValid() && !kernel.combine().isEmpty()) {
        TypeName type = TypeName.get(kernel.element().getReturnType());
        cases.addStatement(
            "case $1L -> $2T.$3N(($4T) first$$, ($4T) second$$)",
            number,
            kernels,
            kernel.combine(),
            type);
      }
    }
    if (cases.isEmpty()) {
      return List.of();
    }
    return List.of(
        MethodSpec.methodBuilder("combine")
            .addAnnotation(Override.class)
            .addModifiers(Modifier.PROTECTED)
            .returns(Object.class)
            .addParameter(int.class, "kernel$")
            .addParameter(Object.class, "first$")
            .addParameter(Object.class, "second$")
            .beginControlFlow("return switch (kernel$$)")
            .addCode(cases.build())
            .addStatement("default -> throw new $T(kernel$$)", IndexOutOfBoundsException.class)
            .addCode("$<};\n")
            .build());
  }
}
