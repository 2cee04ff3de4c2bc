package dev.kilncl.processor.ir;

import java.util.List;
import java.util.function.UnaryOperator;

/** All the IR of one kernel, between two passes. */
public interface KernelCode {
  /** One of the programs, and what it is for, such as "fast version". */
  record Part(String role, Program program) {}

  KernelSpec spec();

  List<Part> parts();

  /** Applies a pass to every part. */
  KernelCode map(UnaryOperator<Program> pass);
}
