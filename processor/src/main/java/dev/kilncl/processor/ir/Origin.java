package dev.kilncl.processor.ir;

/** Where an array comes from. */
public sealed interface Origin {
  /** The array that the launcher passed for the kernel's parameter at this position. */
  record Argument(int parameter) implements Origin {}
}
