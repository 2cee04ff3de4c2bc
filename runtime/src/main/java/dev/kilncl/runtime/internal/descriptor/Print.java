package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.internal.element.ElementType;
import java.util.List;

/** A {@code System.out.printf} in device code. */
public record Print(String format, List<ElementType> arguments) {}
