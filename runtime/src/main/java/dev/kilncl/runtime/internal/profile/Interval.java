package dev.kilncl.runtime.internal.profile;

/**
 * Work that has ended.
 *
 * @param start by {@link System#nanoTime}
 * @param queuedNanos how long it waited in a queue before that
 */
public record Interval(
    Work work, String device, Track track, long start, long nanos, long queuedNanos) {}
