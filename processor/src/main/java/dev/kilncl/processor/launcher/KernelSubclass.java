package dev.kilncl.processor.launcher;

import static java.util.Objects.requireNonNull;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PROTECTED;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.KernelMethod;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.type.TypeMirror;

/**
 * Makes a launcher's subclass of {@code KernelClass}, through which the runtime reaches the
 * resources and methods beside the launcher.
 */
final class KernelSubclass {
  private final KernelHolder holder;
  private final ClassName owner;

  /** The names that no variable may have, since it would hide a class or package (JLS 6.4.2). */
  private final NameAllocator qualifiers = new NameAllocator();

  private KernelSubclass(KernelHolder holder) {
    this.holder = holder;
    owner = ClassName.get(holder.element());
    // JavaPoet decides only as it prints whether to qualify a name.
    qualifiers.newName(owner.topLevelClassName().simpleName(), "owner");
    qualifiers.newName(owner.canonicalName().split("\\.", 2)[0], "owner's package");
    qualifiers.newName("Math", "Math");
    qualifiers.newName("java", "Math's package");
  }

  static TypeSpec of(KernelHolder holder, ClassName launcher) {
    return new KernelSubclass(holder).type(launcher);
  }

  private TypeSpec type(ClassName launcher) {
    TypeSpec.Builder type =
        TypeSpec.classBuilder("Kiln$Kernels")
            .addModifiers(PRIVATE, STATIC, FINAL)
            .superclass(RuntimeTypes.KERNEL_CLASS)
            .addMethod(constructor())
            .addMethod(
                override("open")
                    .returns(InputStream.class)
                    .addParameter(String.class, "name")
                    // Only code in the launcher's own module may read its resources.
                    .addStatement("return $T.class.getResourceAsStream(name)", launcher)
                    .build())
            .addMethod(
                override("lookup")
                    .returns(MethodHandles.Lookup.class)
                    .addStatement("return $T.lookup()", MethodHandles.class)
                    .build());
    Map<Integer, JvmLoops.Callees> callees = new LinkedHashMap<>();
    Map<Integer, MethodSpec> loops = new LinkedHashMap<>();
    for (int number = 0; number < holder.kernels().size(); number++) {
      KernelMethod kernel = holder.kernels().get(number);
      if (kernel.isValid()) {
        JvmLoops.Callees called = callees(kernel, number, type);
        callees.put(number, called);
        loops.put(number, JvmLoops.of("run" + number, holder, kernel, called, qualifiers.clone()));
      }
    }
    combine(callees).ifPresent(type::addMethod);
    return type.addMethod(runOnJvm(loops)).addMethods(loops.values()).build();
  }

  private JvmLoops.Callees callees(KernelMethod kernel, int number, TypeSpec.Builder type) {
    KernelSpec spec = kernel.spec();
    if (!holder.isCompact()) {
      return new JvmLoops.Callees(
          CodeBlock.of("$T.$N", owner, spec.name()),
          CodeBlock.of("$T.$N", owner, kernel.combine()));
    }
    TypeMirror result = kernel.element().getReturnType();
    List<TypeMirror> parameters = new ArrayList<>();
    kernel.element().getParameters().forEach(parameter -> parameters.add(parameter.asType()));
    CompactBridge.forward(holder, spec.function(), parameters, result, type, "kernel" + number);
    if (spec.combiner() != null) {
      CompactBridge.forward(
          holder, spec.combiner(), List.of(result, result), result, type, "combiner" + number);
    }
    return new JvmLoops.Callees(
        CodeBlock.of("kernel$L", number), CodeBlock.of("combiner$L", number));
  }

  private MethodSpec constructor() {
    CodeBlock.Builder arguments =
        CodeBlock.builder().add("$S, $S", holder.binaryName(), holder.baseName());
    for (KernelMethod kernel : holder.kernels()) {
      arguments.add(",\n$S", kernel.spec().signature());
    }
    return MethodSpec.constructorBuilder().addStatement("super(\n$L)", arguments.build()).build();
  }

  /** Lets the runtime call the combiners, if there are any. */
  private Optional<MethodSpec> combine(Map<Integer, JvmLoops.Callees> callees) {
    NameAllocator names = qualifiers.clone();
    String selector = names.newName("kernel", "kernel");
    String first = names.newName("first", "first");
    String second = names.newName("second", "second");
    CodeBlock.Builder cases = CodeBlock.builder();
    for (int number = 0; number < holder.kernels().size(); number++) {
      KernelMethod kernel = holder.kernels().get(number);
      if (kernel.isValid() && !kernel.combine().isEmpty()) {
        TypeName type = CompactBridge.name(holder, kernel.element().getReturnType());
        cases.addStatement(
            "case $L -> $L(($T) $N, ($T) $N)",
            number,
            requireNonNull(callees.get(number)).combiner(),
            type,
            first,
            type,
            second);
      }
    }
    if (cases.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        override("combine")
            .returns(Object.class)
            .addParameter(int.class, selector)
            .addParameter(Object.class, first)
            .addParameter(Object.class, second)
            .addCode(
                "return switch ($N) {\n$>$L$<};\n",
                selector,
                cases.addStatement(defaultCase(selector)).build())
            .build());
  }

  private static MethodSpec runOnJvm(Map<Integer, MethodSpec> loops) {
    MethodSpec.Builder method =
        override("runOnJvm")
            .addParameter(int.class, "kernel")
            .addParameter(RuntimeTypes.JVM_WORK, "work")
            .addStatement("$T arguments = work.arguments()", Object[].class)
            .addStatement("long[] indices = work.indices()")
            .beginControlFlow("switch (kernel)");
    for (Map.Entry<Integer, MethodSpec> loop : loops.entrySet()) {
      method.addStatement(
          "case $L -> $N(work, arguments, indices)", loop.getKey(), loop.getValue());
    }
    return method.addStatement(defaultCase("kernel")).endControlFlow().build();
  }

  private static MethodSpec.Builder override(String name) {
    return MethodSpec.methodBuilder(name).addAnnotation(Override.class).addModifiers(PROTECTED);
  }

  private static CodeBlock defaultCase(String selector) {
    return CodeBlock.of("default -> throw new $T($N)", IndexOutOfBoundsException.class, selector);
  }
}
