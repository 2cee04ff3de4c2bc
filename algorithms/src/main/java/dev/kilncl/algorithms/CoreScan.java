package dev.kilncl.algorithms;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;

/** The two passes of {@link SpanScan}, where a work-item has a span to itself. */
final class CoreScan {
  private static final int SPAN = Spans.ON_CORE;

  private CoreScan() {}

  @Kernel(group = 1)
  static void sumSpans(WorkItem w, int[] in, int[] sums) {
    int end = Spans.end(w.groupId(0) * SPAN, SPAN, in.length);
    int sum = 0;
    for (int i = w.groupId(0) * SPAN; i < end; i++) {
      sum += in[i];
    }
    sums[w.groupId(0)] = sum;
  }

  @Kernel(group = 1)
  static void sumSpans(WorkItem w, long[] in, long[] sums) {
    int end = Spans.end(w.groupId(0) * SPAN, SPAN, in.length);
    long sum = 0;
    for (int i = w.groupId(0) * SPAN; i < end; i++) {
      sum += in[i];
    }
    sums[w.groupId(0)] = sum;
  }

  @Kernel(group = 1)
  static void sumSpans(WorkItem w, float[] in, float[] sums) {
    int end = Spans.end(w.groupId(0) * SPAN, SPAN, in.length);
    float sum = 0;
    for (int i = w.groupId(0) * SPAN; i < end; i++) {
      sum += in[i];
    }
    sums[w.groupId(0)] = sum;
  }

  @Kernel(group = 1)
  static void sumSpans(WorkItem w, double[] in, double[] sums) {
    int end = Spans.end(w.groupId(0) * SPAN, SPAN, in.length);
    double sum = 0;
    for (int i = w.groupId(0) * SPAN; i < end; i++) {
      sum += in[i];
    }
    sums[w.groupId(0)] = sum;
  }

  @Kernel(group = 1)
  static void scanSpans(WorkItem w, boolean inclusive, int[] in, int[] starts, int[] out) {
    int end = Spans.end(w.groupId(0) * SPAN, SPAN, in.length);
    int start = starts[w.groupId(0)];
    int sum = 0;
    for (int i = w.groupId(0) * SPAN; i < end; i++) {
      int before = sum;
      sum += in[i];
      out[i] = start + (inclusive ? sum : before);
    }
  }

  @Kernel(group = 1)
  static void scanSpans(WorkItem w, boolean inclusive, long[] in, long[] starts, long[] out) {
    int end = Spans.end(w.groupId(0) * SPAN, SPAN, in.length);
    long start = starts[w.groupId(0)];
    long sum = 0;
    for (int i = w.groupId(0) * SPAN; i < end; i++) {
      long before = sum;
      sum += in[i];
      out[i] = start + (inclusive ? sum : before);
    }
  }

  @Kernel(group = 1)
  static void scanSpans(WorkItem w, boolean inclusive, float[] in, float[] starts, float[] out) {
    int end = Spans.end(w.groupId(0) * SPAN, SPAN, in.length);
    float start = starts[w.groupId(0)];
    float sum = 0;
    for (int i = w.groupId(0) * SPAN; i < end; i++) {
      float before = sum;
      sum += in[i];
      out[i] = start + (inclusive ? sum : before);
    }
  }

  @Kernel(group = 1)
  static void scanSpans(WorkItem w, boolean inclusive, double[] in, double[] starts, double[] out) {
    int end = Spans.end(w.groupId(0) * SPAN, SPAN, in.length);
    double start = starts[w.groupId(0)];
    double sum = 0;
    for (int i = w.groupId(0) * SPAN; i < end; i++) {
      double before = sum;
      sum += in[i];
      out[i] = start + (inclusive ? sum : before);
    }
  }
}
