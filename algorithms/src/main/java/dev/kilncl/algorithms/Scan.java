package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import dev.kilncl.runtime.Grid;

/** Running sums. */
record Scan(DeviceContext context, Form form) {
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
      return;
    }
    try (DeviceInts starts = context.ints(spans(in))) {
      if (starts.length() > 1) {
        if (form == Form.CORES) {
          CoreScanLauncher.on(context).sumSpans(grid(in), in, starts);
        } else {
          SpanScanLauncher.on(context).sumSpans(grid(in), in, starts);
        }
        run(false, starts, starts);
      }
      if (form == Form.CORES) {
        CoreScanLauncher.on(context).scanSpans(grid(in), inclusive, in, starts, out);
      } else {
        SpanScanLauncher.on(context).scanSpans(grid(in), inclusive, in, starts, out);
      }
    }
  }

  void run(boolean inclusive, DeviceLongs in, DeviceLongs out) {
    try (DeviceLongs starts = context.longs(spans(in))) {
      if (starts.length() > 1) {
        if (form == Form.CORES) {
          CoreScanLauncher.on(context).sumSpans(grid(in), in, starts);
        } else {
          SpanScanLauncher.on(context).sumSpans(grid(in), in, starts);
        }
        run(false, starts, starts);
      }
      if (form == Form.CORES) {
        CoreScanLauncher.on(context).scanSpans(grid(in), inclusive, in, starts, out);
      } else {
        SpanScanLauncher.on(context).scanSpans(grid(in), inclusive, in, starts, out);
      }
    }
  }

  void run(boolean inclusive, DeviceFloats in, DeviceFloats out) {
    try (DeviceFloats starts = context.floats(spans(in))) {
      if (starts.length() > 1) {
        if (form == Form.CORES) {
          CoreScanLauncher.on(context).sumSpans(grid(in), in, starts);
        } else {
          SpanScanLauncher.on(context).sumSpans(grid(in), in, starts);
        }
        run(false, starts, starts);
      }
      if (form == Form.CORES) {
        CoreScanLauncher.on(context).scanSpans(grid(in), inclusive, in, starts, out);
      } else {
        SpanScanLauncher.on(context).scanSpans(grid(in), inclusive, in, starts, out);
      }
    }
  }

  void run(boolean inclusive, DeviceDoubles in, DeviceDoubles out) {
    try (DeviceDoubles starts = context.doubles(spans(in))) {
      if (starts.length() > 1) {
        if (form == Form.CORES) {
          CoreScanLauncher.on(context).sumSpans(grid(in), in, starts);
        } else {
          SpanScanLauncher.on(context).sumSpans(grid(in), in, starts);
        }
        run(false, starts, starts);
      }
      if (form == Form.CORES) {
        CoreScanLauncher.on(context).scanSpans(grid(in), inclusive, in, starts, out);
      } else {
        SpanScanLauncher.on(context).scanSpans(grid(in), inclusive, in, starts, out);
      }
    }
  }
}
