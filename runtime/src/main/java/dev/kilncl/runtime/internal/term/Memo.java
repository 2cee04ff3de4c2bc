package dev.kilncl.runtime.internal.term;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers answers for any number of threads, and starts anew when it has too many. */
public final class Memo<K, V> {
  /** More than the shapes in which a program launches one kernel again and again. */
  public static final int MOST = 4096;

  private final int capacity;
  private final Map<K, V> answers = new ConcurrentHashMap<>();

  /** Holds fewer answers if each has many numbers, so that all take a few megabytes at most. */
  public Memo(int numbers) {
    capacity = Math.min(MOST, (1 << 19) / (numbers + 1) + 1);
  }

  public @Nullable V get(K question) {
    return answers.get(question);
  }

  public void put(K question, V answer) {
    if (answers.size() >= capacity) {
      answers.clear();
    }
    answers.put(question, answer);
  }
}
