package dev.kilncl.fuzz;

import dev.kilncl.fuzz.generate.Family;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The command that compares random kernels on a device with the JVM. */
public final class Fuzz {
  private static final String USAGE =
      "Usage: scripts/fuzz [--groups | --tuned | --nests | --maps | --objects | --programs] [--from SEED] [--count N] [--jobs N]";
  private static final int MAX_JOBS = 256;

  private Fuzz() {}

  /** Exits with 0 if nothing differs, with 1 if something does, and with 2 if it could not run. */
  public static void main(String[] args) throws InterruptedException {
    System.exit(run(List.of(args), System.out, System.err));
  }

  static int run(List<String> arguments, PrintStream out, PrintStream err)
      throws InterruptedException {
    Family family = Family.INDEX;
    long from = 0;
    long count = 1000;
    int jobs = 1;
    try {
      for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
        String option = words.next();
        switch (option) {
          case "--groups" -> family = Family.GROUP;
          case "--tuned" -> family = Family.TUNED;
          case "--nests" -> family = Family.NEST;
          case "--maps" -> family = Family.MAP;
          case "--objects" -> family = Family.OBJECT;
          case "--programs" -> family = Family.PROGRAM;
          case "--from" -> from = number(option, words, 0, 999_999_999_999L);
          case "--count" -> count = number(option, words, 1, 100_000_000);
          case "--jobs" -> jobs = (int) number(option, words, 1, MAX_JOBS);
          default -> throw new IllegalArgumentException("There is no option " + option + ".");
        }
      }
    } catch (IllegalArgumentException e) {
      err.println(e.getMessage());
      err.println(USAGE);
      return 2;
    }
    long start = System.nanoTime();
    try {
      Counts counts = Campaign.run(family, from, count, jobs, out);
      double seconds = (System.nanoTime() - start) / 1e9;
      out.printf(
          Locale.ROOT,
          "%nSeeds %d to %d, in %.0f s:%n%s",
          from,
          from + count - 1,
          seconds,
          counts.table());
      return counts.get(Count.DIFFERENCES) == 0 ? 0 : 1;
    } catch (IOException e) {
      err.println(e.getMessage());
      return 2;
    }
  }

  private static long number(String option, Iterator<String> words, long least, long most) {
    String text = words.hasNext() ? words.next() : "";
    long value = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          option + " takes a number from " + least + " to " + most + ".");
    }
    return value;
  }
}
