package dev.kilncl.runtime.internal.backend;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A future that tells, as does each stage made from it, what the application has learnt of it. */
final class ObservedFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  /** Is told on the application's threads. */
  interface Observer {
    /** A stage was completed, or a wait for it ended before that. */
    void gaveUp();

    /** A thread has got the outcome of a stage: a failure, or else a value. */
    void waited(@Nullable Throwable failure);

    /** A callback has been given a failure. */
    void calledBack(Throwable failure);
  }

  private final Observer observer;

  ObservedFuture(Observer observer) {
    this.observer = observer;
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new ObservedFuture<>(observer);
  }

  @Override
  public boolean complete(T value) {
    observer.gaveUp();
    return super.complete(value);
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    observer.gaveUp();
    return super.completeExceptionally(failure);
  }

  @Override
  public boolean cancel(boolean mayInterrupt) {
    observer.gaveUp();
    return super.cancel(mayInterrupt);
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    try {
      return super.get();
    } finally {
      endWait();
    }
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try {
      return super.get(timeout, unit);
    } finally {
      endWait();
    }
  }

  @Override
  public T join() {
    try {
      return super.join();
    } finally {
      endWait();
    }
  }

  @Override
  public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> callback) {
    return super.whenComplete(observedAction(callback));
  }

  @Override
  public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> callback) {
    return super.whenCompleteAsync(observedAction(callback));
  }

  @Override
  public CompletableFuture<T> whenCompleteAsync(
      BiConsumer<? super T, ? super Throwable> callback, Executor executor) {
    return super.whenCompleteAsync(observedAction(callback), executor);
  }

  @Override
  public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> callback) {
    return super.handle(observedHandler(callback));
  }

  @Override
  public <U> CompletableFuture<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> callback) {
    return super.handleAsync(observedHandler(callback));
  }

  @Override
  public <U> CompletableFuture<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> callback, Executor executor) {
    return super.handleAsync(observedHandler(callback), executor);
  }

  @Override
  public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> callback) {
    return super.exceptionally(observed(callback));
  }

  @Override
  public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> callback) {
    return super.exceptionallyAsync(observed(callback));
  }

  @Override
  public CompletableFuture<T> exceptionallyAsync(
      Function<Throwable, ? extends T> callback, Executor executor) {
    return super.exceptionallyAsync(observed(callback), executor);
  }

  @Override
  public CompletableFuture<T> exceptionallyCompose(
      Function<Throwable, ? extends CompletionStage<T>> callback) {
    return super.exceptionallyCompose(observed(callback));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> callback) {
    return super.exceptionallyComposeAsync(observed(callback));
  }

  @Override
  public CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> callback, Executor executor) {
    return super.exceptionallyComposeAsync(observed(callback), executor);
  }

  /** The JDK has actions of its own, as for {@code orTimeout}, which tell nobody. */
  private BiConsumer<? super T, ? super Throwable> observedAction(
      BiConsumer<? super T, ? super Throwable> callback) {
    if (callback.getClass().getModule() == CompletableFuture.class.getModule()) {
      return callback;
    }
    return (value, failure) -> callback.accept(value, note(failure));
  }

  private <U> BiFunction<T, Throwable, U> observedHandler(
      BiFunction<? super T, Throwable, ? extends U> callback) {
    Objects.requireNonNull(callback);
    return (value, failure) -> callback.apply(value, note(failure));
  }

  private <U> Function<Throwable, U> observed(Function<Throwable, U> callback) {
    return callback.compose(this::note);
  }

  private Throwable note(Throwable failure) {
    if (failure != null) {
      observer.calledBack(failure);
    }
    return failure;
  }

  private void endWait() {
    if (isDone()) {
      observer.waited(super.handle((value, failure) -> failure).getNow(null));
    } else {
      observer.gaveUp();
    }
  }
}
