package dev.kilncl.runtime.internal.profile;

import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.waiting.DeferredTask;
import dev.kilncl.runtime.internal.waiting.Poller;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The timeline, in the array form of Chrome's trace events. Each write ends the array, and the next
 * goes over that end. So the file opens while the program runs, and after it was killed.
 */
final class TraceFile {
  /** About 130 MB, which a browser still opens. */
  private static final int MOST_EVENTS = 1_000_000;

  private static final int BUFFER_CHARS = 1 << 16;
  private static final long FLUSH_NANOS = 200_000_000;
  private static final String END = "\n]\n";
  private static final String THREADS = "Java threads";

  private final long origin = System.nanoTime();
  private final StringBuilder buffer = new StringBuilder("[");
  private final Map<String, Integer> processes = new HashMap<>();
  private final Set<Track> tracks = new HashSet<>();

  /** No channel, since an interrupt of any thread that writes would close that. */
  private @Nullable RandomAccessFile out;

  /** What the user is told at the end. */
  private String outcome;

  private int events;
  private boolean isFlushDue;

  TraceFile(String setting) {
    try {
      File file = choose(setting);
      out = new RandomAccessFile(file, "rw");
      out.setLength(0);
      outcome = "Open the timeline in Perfetto: " + file.getAbsolutePath();
      flush();
    } catch (IOException e) {
      outcome = warn(e);
      stop();
    }
  }

  private static File choose(String setting) throws IOException {
    File chosen = new File(setting.equalsIgnoreCase("true") ? "" : setting).getAbsoluteFile();
    if (chosen.isDirectory()) {
      String stem = "kiln-profile-" + ProcessHandle.current().pid();
      File file = new File(chosen, stem + ".json");
      try {
        for (int number = 2; !file.createNewFile(); number++) {
          file = new File(chosen, stem + "-" + number + ".json");
        }
      } catch (IOException e) {
        throw new IOException(file + " (" + e.getMessage() + ")", e);
      }
      return file;
    } else if (!setting.endsWith(".json")) {
      throw new IOException(
          "kiln.profile or KILN_PROFILE is \""
              + setting
              + "\", but must be true, false, an existing folder or a file that ends in .json");
    }
    return chosen;
  }

  private static String warn(IOException failure) {
    String text = "Kiln profiles, but cannot write its timeline: " + failure.getMessage();
    Log.warn(text);
    return text;
  }

  synchronized void add(Interval interval) {
    if (out == null || events >= MOST_EVENTS) {
      return;
    }
    Work work = interval.work();
    Track track = interval.track();
    String place =
        "\"pid\":"
            + process(track.isQueue() ? interval.device() : THREADS)
            + ",\"tid\":"
            + tid(track);
    if (tracks.add(track)) {
      label("thread_name", place, track.name());
    }
    begin(work.name(), "X", place)
        .append(",\"cat\":")
        .append(quoted(work.kind().name().toLowerCase(Locale.ROOT)))
        .append(",\"ts\":")
        .append(micros(interval.start() - origin))
        .append(",\"dur\":")
        .append(micros(interval.nanos()))
        .append(",\"args\":{")
        .append(arguments(work))
        .append("}}");
    if (buffer.length() >= BUFFER_CHARS) {
      flush();
    } else if (!isFlushDue) {
      isFlushDue = true;
      Poller.add(new Flush());
    }
  }

  /** Ends the file, and returns a line about it. */
  synchronized String close() {

    flush();
    stop();
    return events < MOST_EVENTS ? outcome : outcome + " (only the first million events)";
  }

  private static String arguments(Work work) {
    return switch (work.kind()) {
      case CALL, SEQUEL -> "";
      case BUILD -> "\"program\":" + quoted(work.detail());
      case LAUNCH -> "\"items\":" + work.amount() + ",\"version\":" + quoted(work.detail());
      case TRANSFER -> "\"bytes\":" + work.amount();
    };
  }

  /** Perfetto wants a thread's number to be unique among all processes. */
  private static long tid(Track track) {
    return 100 + 2 * track.id() + (track.isQueue() ? 1 : 0);
  }

  private int process(String name) {
    Integer number = processes.get(name);
    if (number == null) {
      number = processes.size() + 1;
      processes.put(name, number);
      label("process_name", "\"pid\":" + number, name);
    }
    return number;
  }

  private void label(String what, String place, String name) {
    begin(what, "M", place).append(",\"args\":{\"name\":").append(quoted(name)).append("}}");
  }

  private StringBuilder begin(String name, String phase, String place) {
    return buffer
        .append(events++ == 0 ? "\n" : ",\n")
        .append("{\"name\":")
        .append(quoted(name))
        .append(",\"ph\":")
        .append(quoted(phase))
        .append(',')
        .append(place);
  }

  private static String micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3).toPlainString();
  }

  private static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        json.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }

  private synchronized void flush() {
    try {
      if (out != null) {
        out.write(buffer.append(END).toString().getBytes(StandardCharsets.US_ASCII));
        out.seek(out.getFilePointer() - END.length());
      }
    } catch (IOException e) {
      outcome = warn(e);
      stop();
    }
    buffer.setLength(0);
  }

  private void stop() {
    try {
      if (out != null) {
        out.close();
      }
    } catch (IOException e) {
      outcome = warn(e);
    }
    out = null;
  }

  private final class Flush implements DeferredTask {
    private final long due = System.nanoTime() + FLUSH_NANOS;

    @Override
    public boolean isDue() {
      return System.nanoTime() - due >= 0;
    }

    @Override
    public void run() {
      synchronized (TraceFile.this) {
        isFlushDue = false;
        flush();
      }
    }
  }
}
