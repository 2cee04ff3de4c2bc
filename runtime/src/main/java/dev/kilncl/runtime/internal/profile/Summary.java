package dev.kilncl.runtime.internal.profile;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A table for each device, with a row for each kernel and kind of transfer. */
final class Summary {
  private static final List<String> HEADS =
      List.of(
          "", "count", "checked", "device ms", "mean ms", "MiB", "GB/s", "calls ms", "build ms");

  private static final class Row {
    final String name;
    long count;
    long launches;
    long checked;
    long bytes;
    long deviceNanos;
    long callNanos;
    long buildNanos;

    Row(String name) {
      this.name = name;
    }

    List<String> cells() {
      return List.of(
          name,
          count == 0 ? "" : Long.toString(count),
          launches == 0 ? "" : Long.toString(checked),
          millis(deviceNanos, 1),
          millis(deviceNanos, count),
          bytes == 0 ? "" : format("%.1f", bytes / (double) (1 << 20)),
          bytes == 0 || deviceNanos == 0 ? "" : format("%.1f", (double) bytes / deviceNanos),
          millis(callNanos, 1),
          millis(buildNanos, 1));
    }
  }

  private final Map<String, Map<String, Row>> devices = new LinkedHashMap<>();

  synchronized void add(Interval interval) {
    Work work = interval.work();
    Row row =
        devices
            .computeIfAbsent(interval.device(), unused -> new LinkedHashMap<>())
            .computeIfAbsent(work.name(), Row::new);
    switch (work.kind()) {
      case CALL -> row.callNanos += interval.nanos();
      case BUILD -> row.buildNanos += interval.nanos();
      case SEQUEL -> row.deviceNanos += interval.nanos();
      case LAUNCH -> {
        row.count++;
        row.launches++;
        row.checked += work.detail().equals(Work.CHECKED) ? 1 : 0;
        row.deviceNanos += interval.nanos();
      }
      case TRANSFER -> {
        row.count++;
        row.bytes += work.amount();
        row.deviceNanos += interval.nanos();
      }
    }
  }

  synchronized String text() {
    StringBuilder text = new StringBuilder();
    devices.forEach(
        (device, rows) -> {
          List<List<String>> table = new ArrayList<>(List.of(HEADS));
          rows.values().stream()
              .sorted(Comparator.comparingLong(row -> -row.deviceNanos))
              .forEach(row -> table.add(row.cells()));
          text.append("Kiln's profile of ").append(device).append(System.lineSeparator());
          align(table, text);
        });
    return text.toString();
  }

  private static void align(List<List<String>> table, StringBuilder text) {
    int[] widths = new int[HEADS.size()];
    for (List<String> cells : table) {
      Arrays.setAll(widths, column -> Math.max(widths[column], cells.get(column).length()));
    }
    for (List<String> cells : table) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = cells.get(column);
        String padding = " ".repeat(widths[column] - cell.length());
        line.append("  ").append(column == 0 ? cell + padding : padding + cell);
      }
      text.append(line.toString().stripTrailing()).append(System.lineSeparator());
    }
  }

  private static String millis(long nanos, long shares) {
    return nanos == 0 || shares == 0 ? "" : format("%.3f", nanos / 1e6 / shares);
  }

  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
