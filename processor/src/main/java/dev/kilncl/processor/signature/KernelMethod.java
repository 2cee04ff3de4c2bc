package dev.kilncl.processor.signature;

import dev.kilncl.processor.ir.KernelSpec;
import javax.lang.model.element.ExecutableElement;

/**
 * A method annotated with {@code @Kernel}.
 *
 * @param combine the name of the method that folds its results, or empty
 * @param isValid whether its declaration is free of errors. An invalid kernel still gets a launcher
 *     method, so that its callers add no errors of their own
 */
public record KernelMethod(
    ExecutableElement element, KernelSpec spec, String combine, boolean isValid) {}
