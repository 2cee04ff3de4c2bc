package dev.kilncl.runtime.internal.process;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.ChildJvm;
import dev.kilncl.runtime.Children;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The C library's {@code abort} stands in for a driver's handler. */
class SignalWatcherTest {
  private static final int SIGFPE = 8;
  private static final int SIGALRM = 14;
  private static final int SIGTERM = 15;

  @TempDir private Path folder;

  @Test
  void handlersComeBackWhileTheDriverCallLasts() throws Exception {
    assertThat(new ChildJvm(folder, DuringACall.class).run().out())
        .containsExactly("restored 8", "restored 15", "the watcher ended")
        .inOrder();
  }

  @Test
  void aHandlerThatJavaCodeSetsMeanwhileStays() throws Exception {
    assertThat(new ChildJvm(folder, OwnHandler.class).run().out()).containsExactly("handled");
  }

  static final class DuringACall {
    public static void main(String[] arguments) throws Exception {
      SignalWatcher guard = new SignalWatcher();
      guard.begin();
      for (int signal : new int[] {SIGFPE, SIGTERM}) {
        long original = handler(signal);
        takeOver(signal);
        while (handler(signal) != original) {
          Thread.sleep(1);
        }
        System.out.println("restored " + signal);
      }
      Thread watcher =
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().equals("kiln-signals"))
              .findAny()
              .orElseThrow();
      guard.end();
      watcher.join();
      System.out.println("the watcher ended");
    }
  }

  static final class OwnHandler {
    public static void main(String[] arguments) throws Exception {
      CountDownLatch handled = new CountDownLatch(1);
      SignalWatcher watcher = new SignalWatcher();
      watcher.begin();
      handleInJava("ALRM", handled);
      watcher.begin();
      watcher.end();
      takeOver(SIGALRM);
      watcher.end();
      Children.cFunction("raise").invokeInt(new Object[] {SIGALRM});
      handled.await();
      System.out.println("handled");
    }

    /** By reflection, since javac warns of {@code sun.misc} whatever the options. */
    private static void handleInJava(String name, CountDownLatch handled) throws Exception {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object countDown =
          Proxy.newProxyInstance(
              OwnHandler.class.getClassLoader(),
              new Class<?>[] {handler},
              (proxy, method, arguments) -> {
                handled.countDown();
                return null;
              });
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), countDown);
    }
  }

  private static void takeOver(int signal) {
    Children.cFunction("signal").invokePointer(new Object[] {signal, Children.cFunction("abort")});
  }

  private static long handler(int signal) {
    long[] action = new long[32];
    Children.cFunction("sigaction").invokeInt(new Object[] {signal, null, action});
    return action[0];
  }
}
