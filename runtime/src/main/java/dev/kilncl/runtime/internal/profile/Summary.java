package dev.kilncl.runtime.internal.profile;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A table for each device, with a row for each kernel and kind of transfer. */
final class Summary {
  private static final List<String> HEADS =
      List.of(
          "",
          "count",
          "checked",
          "device ms",
          "mean ms",
          "MiB",
          "GB/s",
          "of copy",
          "calls ms",
          "build ms");

  /** Each may hold other values. */
  private static final int MOST_REMARKS = 4;

  private static final class Row {
    final String name;
    long count;
    long launches;
    long checked;
    long bytes;
    long deviceNanos;
    long callNanos;
    long buildNanos;
    final Map<String, Long> schedules = new LinkedHashMap<>();
    final Set<String> remarks = new LinkedHashSet<>();

    Row(String name) {
      this.name = name;
    }

    void add(Work.Launch launch) {
      bytes += launch.bytes();
      if (!launch.schedule().isEmpty()) {
        schedules.merge(launch.schedule(), 1L, Long::sum);
      }
      for (String remark : launch.remarks()) {
        if (remarks.size() < MOST_REMARKS) {
          remarks.add(remark);
        }
      }
    }

    List<String> sentences() {
      List<String> parts = new ArrayList<>();
      schedules.forEach(
          (schedule, times) ->
              parts.add(schedules.size() == 1 ? schedule : schedule + " (" + times + ")"));
      List<String> sentences = new ArrayList<>();
      if (!parts.isEmpty()) {
        sentences.add(name + " ran in " + String.join(", ", parts) + ".");
      }
      remarks.forEach(remark -> sentences.add(name + " " + remark + "."));
      return sentences;
    }

    List<String> cells(double copyRate) {
      boolean hasShare = launches > 0 && bytes > 0 && deviceNanos > 0 && copyRate > 0;
      return List.of(
          name,
          count == 0 ? "" : Long.toString(count),
          launches == 0 ? "" : Long.toString(checked),
          millis(deviceNanos, 1),
          millis(deviceNanos, count),
          bytes == 0 ? "" : format("%.1f", bytes / (double) (1 << 20)),
          bytes == 0 || deviceNanos == 0 ? "" : format("%.1f", (double) bytes / deviceNanos),
          hasShare ? format("%.0f%%", 100.0 * bytes / deviceNanos / copyRate) : "",
          millis(callNanos, 1),
          millis(buildNanos, 1));
    }
  }

  private final Map<String, Map<String, Row>> devices = new LinkedHashMap<>();

  private final Map<String, Double> copyRates = new HashMap<>();

  synchronized void setCopyRate(String device, double bytesPerNano) {
    copyRates.put(device, bytesPerNano);
  }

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
        row.add(Objects.requireNonNull(work.launch()));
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
          List<Row> sorted =
              rows.values().stream()
                  .sorted(Comparator.comparingLong(row -> -row.deviceNanos))
                  .toList();
          double copyRate = copyRates.getOrDefault(device, 0.0);
          sorted.forEach(row -> table.add(row.cells(copyRate)));
          text.append("Kiln's profile of ").append(device);
          text.append(copyRate > 0 ? format(", which copies %.1f GB/s", copyRate) : "")
              .append(System.lineSeparator());
          align(table, text);
          for (Row row : sorted) {
            row.sentences()
                .forEach(line -> text.append("  ").append(line).append(System.lineSeparator()));
          }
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
