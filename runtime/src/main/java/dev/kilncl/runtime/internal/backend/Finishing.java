package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Waits for the work of a context or a queue, and hands the calling thread its faults. */
public final class Finishing {
  private Finishing() {}

  public static void finish(Backend backend, Deadline deadline) {
    long start = Profile.begin();
    backend.enter();
    try {
      settleAll(backend, deadline);
      backend.ledger().throwOwn();
    } finally {
      backend.exit();
      Profile.endCall(backend.deviceName(), "finish", start);
    }
  }

  public static void finish(Backend backend, WorkQueue queue, Deadline deadline) {
    long start = Profile.begin();
    backend.enter(queue);
    try {
      QueuePositions work = new QueuePositions(List.of(queue), deadline);
      work.settle(backend, deadline);
      if (!backend.ledger().isEmpty()) {
        backend.ledger().throwOwn(work::position);
      }
    } finally {
      backend.exit(queue);
      Profile.endCall(backend.deviceName(), "finish", start);
    }
  }

  /** Keeps the handle reachable until the end, so that its context is not abandoned. */
  public static CompletableFuture<@Nullable Void> finishAsync(Backend backend, Object handle) {
    backend.enter();
    try {
      return Promise.start(backend, new QueuePositions(backend.queues(), Deadline.NONE), handle);
    } finally {
      backend.exit();
    }
  }

  public static CompletableFuture<@Nullable Void> finishAsync(
      Backend backend, WorkQueue queue, Object handle) {
    backend.enter(queue);
    try {
      return Promise.start(backend, new QueuePositions(List.of(queue), Deadline.NONE), handle);
    } finally {
      backend.exit(queue);
    }
  }

  static void settleAll(Backend backend, Deadline deadline) {
    new QueuePositions(backend.queues(), deadline).settle(backend, deadline);
  }
}
