package dev.kilncl.processor.signature;

import dev.kilncl.processor.ir.KernelSpec;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;

/**
 * A class and the kernels that it declares.
 *
 * @param isCompact whether it is the class of a compact source file, or in that. No other file can
 *     name such a class
 */
public record KernelHolder(
    TypeElement element,
    String packageName,
    String binaryName,
    boolean isCompact,
    List<KernelMethod> kernels,
    List<KernelMethod> programs) {
  /** What the generated files are named after: {@code Outer_Inner} for a nested class. */
  public String baseName() {
    return ElementNames.nesting(element).stream()
        .map(TypeElement::getSimpleName)
        .collect(Collectors.joining("_"));
  }

  public String launcherName() {
    return baseName() + "Launcher";
  }

  public List<KernelSpec> validKernels() {
    return Stream.concat(kernels.stream(), programs.stream())
        .filter(KernelMethod::isValid)
        .map(KernelMethod::spec)
        .toList();
  }
}
