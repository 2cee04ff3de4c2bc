package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.internal.memory.Span;
import java.util.List;

/** The device arrays that one launch reads and writes, and the thread that made it. */
public record Footprint(List<Span> reads, List<Span> writes, Thread thread) {}
