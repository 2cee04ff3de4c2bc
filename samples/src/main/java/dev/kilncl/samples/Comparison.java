package dev.kilncl.samples;

import java.util.Locale;

/** One row of the demo's table: how long a sample took in each way, and whether they agree. */
record Comparison(
    String sample, double javaMillis, double residentMillis, double copyingMillis, boolean agrees) {
  private static final String ROW = "%-28s %13s %22s %22s   %s";

  static String heading() {
    return String.format(
        ROW, "", "parallel Java", "Kiln, data on device", "Kiln, with copies", "results");
  }

  String row() {
    return String.format(
        ROW,
        sample,
        String.format(Locale.ROOT, "%.2f ms", javaMillis),
        besideJava(residentMillis),
        besideJava(copyingMillis),
        agrees ? "agree" : "DIFFER");
  }

  private String besideJava(double millis) {
    String speedUp = String.format(Locale.ROOT, "(%.1fx)", javaMillis / millis);
    return String.format(Locale.ROOT, "%.2f ms %9s", millis, speedUp);
  }
}
