package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import dev.kilncl.runtime.Grid;
import java.util.function.IntFunction;

/** Running sums. */
record Scan(DeviceContext context, Form form) {
  private interface SumSpans<A> {
    void launch(Grid grid, A in, A sums);
  }

  private interface ScanSpans<A> {
    void launch(Grid grid, boolean inclusive, A in, A starts, A out);
  }

  private int spans(DeviceArray in) {
    return Spans.count(in.length(), form == Form.CORES ? Spans.ON_CORE : SpanScan.SPAN);
  }

  private Grid grid(DeviceArray in) {
    return Grid.groups(
        form == Form.CORES ? spans(in) : Spans.count(spans(in), SpanScan.SPANS_IN_GROUP));
  }

  void run(boolean inclusive, DeviceInts in, DeviceInts out) {
    if (form == Form.CHAINED) {
      ChainedScan.run(context, inclusive, in, out);
    } else if (form == Form.CORES) {
      var kernels = CoreScanLauncher.on(context);
      inSpans(inclusive, in, out, context::ints, kernels::sumSpans, kernels::scanSpans);
    } else {
      var kernels = SpanScanLauncher.on(context);
      inSpans(inclusive, in, out, context::ints, kernels::sumSpans, kernels::scanSpans);
    }
  }

  void run(boolean inclusive, DeviceLongs in, DeviceLongs out) {
    if (form == Form.CORES) {
      var kernels = CoreScanLauncher.on(context);
      inSpans(inclusive, in, out, context::longs, kernels::sumSpans, kernels::scanSpans);
    } else {
      var kernels = SpanScanLauncher.on(context);
      inSpans(inclusive, in, out, context::longs, kernels::sumSpans, kernels::scanSpans);
    }
  }

  void run(boolean inclusive, DeviceFloats in, DeviceFloats out) {
    if (form == Form.CORES) {
      var kernels = CoreScanLauncher.on(context);
      inSpans(inclusive, in, out, context::floats, kernels::sumSpans, kernels::scanSpans);
    } else {
      var kernels = SpanScanLauncher.on(context);
      inSpans(inclusive, in, out, context::floats, kernels::sumSpans, kernels::scanSpans);
    }
  }

  void run(boolean inclusive, DeviceDoubles in, DeviceDoubles out) {
    if (form == Form.CORES) {
      var kernels = CoreScanLauncher.on(context);
      inSpans(inclusive, in, out, context::doubles, kernels::sumSpans, kernels::scanSpans);
    } else {
      var kernels = SpanScanLauncher.on(context);
      inSpans(inclusive, in, out, context::doubles, kernels::sumSpans, kernels::scanSpans);
    }
  }

  /** Sums each span, scans those sums, and then scans each span from its start. */
  private <A extends DeviceArray> void inSpans(
      boolean inclusive, A in, A out, IntFunction<A> zeros, SumSpans<A> sum, ScanSpans<A> scan) {
    try (A starts = zeros.apply(spans(in))) {
      if (starts.length() > 1) {
        sum.launch(grid(in), in, starts);
        inSpans(false, starts, starts, zeros, sum, scan);
      }
      scan.launch(grid(in), inclusive, in, starts, out);
    }
  }
}
