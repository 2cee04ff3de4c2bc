package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The disk cache under a real driver. The package {@code internal.cache} tests its parts. */
class DiskCacheTest {
  private static final String BUILT = "sum 6, built 1, hits 0";
  private static final String HIT = "sum 6, built 0, hits 1";

  @TempDir Path folder;

  @BeforeEach
  void useTemporaryCache() {
    System.setProperty("kiln.cache", cache().toString());
  }

  @AfterEach
  void restore() {
    System.clearProperty("kiln.cache");
  }

  @Test
  void nextContextLoadsTheBinaryAndAllItsKernelsWork() {
    WatchedDriver driver = new WatchedDriver(storing(""));
    assertThat(run(driver.device())).isEqualTo(BUILT);
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      FixtureLauncher launcher = new FixtureLauncher(context);
      float[] y = {1, 2};
      launcher.saxpy(2, 2, new float[] {10, 20}, y);
      assertThat(y).isEqualTo(new float[] {21, 42});
      assertThat(
              TestDevices.message(
                  ArithmeticException.class, () -> launcher.divide(1, new int[1], new int[1])))
          .contains("zero");
      assertThat(context.stats().diskCacheHits()).isEqualTo(1);
    }
    assertThat(driver.calls("build")).isEqualTo(1);
    assertThat(driver.calls("binary")).isEqualTo(1);
    assertThat(driver.liveHandles()).isEqualTo(0);
  }

  @Test
  void offAsksForNoBinary() {
    System.setProperty("kiln.cache", "off");
    WatchedDriver driver = new WatchedDriver(storing(""));
    assertThat(run(driver.device())).isEqualTo(BUILT);
    assertThat(driver.calls("binary")).isEqualTo(0);
  }

  @Test
  void anotherDriverVersionHasItsOwnEntry() throws IOException {
    assertThat(run(new WatchedDriver(storing("")).device())).isEqualTo(BUILT);
    assertThat(run(new WatchedDriver(storing(" and a patch")).device())).isEqualTo(BUILT);
    assertThat(entries()).hasSize(2);
  }

  @Test
  void truncatedEntryNeverReachesTheDriverAndIsReplaced() throws IOException {
    WatchedDriver driver = new WatchedDriver(storing(""));
    run(driver.device());
    Path entry = entries().get(0);
    Files.write(entry, Arrays.copyOf(Files.readAllBytes(entry), (int) Files.size(entry) - 100));
    assertThat(run(driver.device())).isEqualTo(BUILT);
    assertThat(driver.calls("load")).isEqualTo(0);
    assertThat(run(driver.device())).isEqualTo(HIT);
  }

  @Test
  void binaryThatTheDriverRefusesIsReplaced() {
    WatchedDriver driver = new WatchedDriver(storing(""));
    run(
        TestDevices.through(
            (proxy, method, arguments) ->
                method.getName().equals("binary")
                    ? new byte[256]
                    : driver.invoke(proxy, method, arguments)));
    assertThat(run(driver.device())).isEqualTo(BUILT);
    assertThat(driver.calls("load")).isEqualTo(1);
    assertThat(run(driver.device())).isEqualTo(HIT);
    assertThat(driver.liveHandles()).isEqualTo(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"platformVersion", "load", "createKernel", "groupLimit"})
  void failureOnTheWayToAHitLeadsToABuild(String call) {
    WatchedDriver driver = new WatchedDriver(storing(""));
    run(driver.device());
    assertThat(run(failingOnce(driver, call))).isEqualTo(BUILT);
    assertThat(driver.liveHandles()).isEqualTo(0);
  }

  @Test
  void failureToFetchTheBinaryIsNotThrown() {
    WatchedDriver driver = new WatchedDriver(storing(""));
    assertThat(run(failingOnce(driver, "binary"))).isEqualTo(BUILT);
    assertThat(run(driver.device())).isEqualTo(BUILT);
    assertThat(driver.liveHandles()).isEqualTo(0);
  }

  @Test
  void neitherALaunchNorCloseWaitsForTheStore() throws Exception {
    WatchedDriver driver = new WatchedDriver(storing(""));
    CountDownLatch asked = new CountDownLatch(1);
    CountDownLatch closed = new CountDownLatch(1);
    try (DeviceContext context = DeviceContext.open(CacheScenarios.held(driver, asked, closed))) {
      assertThat(new FixtureLauncher(context).series(4)).isEqualTo(6);
      asked.await();
    } finally {
      closed.countDown();
    }
    CacheScenarios.awaitStores();
    assertThat(entries()).hasSize(1);
    driver.assertBalanced();
  }

  @Test
  void exitDoesNotWaitForTheStore() throws Exception {
    assertThat(child("endless-store").run()).isEqualTo(new ChildProcess.Output(List.of("6"), ""));
  }

  @Test
  void poclIsNeverAskedToCompileABinary() {
    WatchedDriver driver =
        new WatchedDriver(CacheScenarios.renamed("Portable Computing Language: ", ""));
    assertThat(run(driver.device())).isEqualTo(BUILT);
    assertThat(driver.calls("binary")).isEqualTo(0);
  }

  @Test
  @Tag(Matrix.TAG)
  void aProcessThatEndsAtOnceStillLeavesItsEntry() throws Exception {
    assertThat(Matrix.Cpu.INTEL.select(child("time")).run().out().get(0)).endsWith("hits 0");
    assertThat(Matrix.Cpu.INTEL.select(child("time")).run().out().get(0)).endsWith("hits 1");
  }

  @Test
  void eightJvmsAtOnceLeaveOneEntryForTheNextStart() throws Exception {
    List<ChildProcess> children = new ArrayList<>();
    try {
      for (int i = 0; i < 8; i++) {
        children.add(child("together").start());
      }
      for (ChildProcess child : children) {
        child.awaitLine("ready");
      }
      for (ChildProcess child : children) {
        child.send("");
      }
      for (ChildProcess child : children) {
        assertThat(child.awaitEnd(0).out()).containsAnyOf(BUILT, HIT);
      }
    } finally {
      children.forEach(ChildProcess::close);
    }
    assertThat(entries()).hasSize(1);
    assertThat(child("once").coldCaches().run().out()).containsExactly(HIT);
  }

  @Test
  void unusableSettingsAreLoggedAndHarmless() throws Exception {
    Files.writeString(cache(), "a file");
    ChildProcess.Output output = child("once").environment("KILN_CACHE_MEGABYTES", "1G").run();
    assertThat(output.out()).containsExactly(BUILT);
    assertThat(output.err()).contains("KILN_CACHE_MEGABYTES is \"1G\"");
    assertThat(output.err()).contains("Could not write to the disk cache in " + cache());
  }

  @ParameterizedTest
  @EnumSource(names = {"INSTALLED", "POCL_7"})
  @Tag(Matrix.TAG)
  void adoptedContextMayHaveSeveralDevices(Matrix.Cpu driver) throws Exception {
    Matrix.require(
        driver != Matrix.Cpu.INSTALLED || TestDevices.driver().info().isPocl(),
        "PoCL as the device");
    ChildJvm child =
        driver.select(child("second-device")).environment("POCL_DEVICES", "pthread pthread");
    assertThat(child.run().out()).containsExactly(BUILT, HIT).inOrder();
  }

  private Path cache() {
    return folder.resolve("cache");
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> files = Files.list(cache())) {
      return files.toList();
    }
  }

  private ChildJvm child(String scenario) {
    return new ChildJvm(folder, CacheScenarios.class, scenario)
        .options("-XX:TieredStopAtLevel=1")
        .environment("KILN_CACHE", cache().toString());
  }

  private static String run(Device device) {
    return CacheScenarios.launchAndClose(DeviceContext.open(device));
  }

  private static Device failingOnce(WatchedDriver driver, String call) {
    AtomicBoolean failed = new AtomicBoolean();
    return TestDevices.through(
        (proxy, method, arguments) -> {
          if (method.getName().equals(call) && !failed.getAndSet(true)) {
            throw new KilnException("Injected failure of " + call);
          }
          return driver.invoke(proxy, method, arguments);
        });
  }

  private static DeviceInfo storing(String afterVersion) {
    return CacheScenarios.renamed("Not PoCL: ", afterVersion);
  }
}
