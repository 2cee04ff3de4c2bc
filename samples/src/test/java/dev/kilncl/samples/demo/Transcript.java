package dev.kilncl.samples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** Keeps what is printed to its stream. */
final class Transcript {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  final PrintStream stream = new PrintStream(bytes, true, UTF_8);

  String text() {
    return bytes.toString(UTF_8);
  }
}
