package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.MoreCollectors;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import dev.kilncl.runtime.ChildProcess.Output;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test profiles a child JVM, since the switch is read once. */
class ProfileTest {
  private static final int LENGTH = 1 << 16;
  private static final String THREAD = "a \"named\" \\ thread\n\u00e9";

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"opencl", "jvm"})
  void theSummaryTheTimelineAndTheEventsAgree(String device) throws Exception {
    Path timeline = folder.resolve("a timeline.json");
    Path recording = folder.resolve("events.jfr");
    String err =
        new ChildJvm(folder, Program.class, device, recording.toString())
            .options("-Dkiln.profile=" + timeline, "-Duser.language=de")
            .run()
            .err();

    assertThat(err).containsMatch("Fixture.saxpy +3 +\\d +\\d+\\.\\d{3} ");
    assertThat(err).containsMatch("Fixture.sum +1 ");
    assertThat(err).contains("Open the timeline in Perfetto: " + timeline);

    List<JsonObject> events = events(Files.readString(timeline));
    List<JsonObject> launches = slices(events, "launch", "Fixture.saxpy");
    assertThat(launches).hasSize(3);
    assertThat(launches.get(0).getAsJsonObject("args").get("items").getAsInt()).isEqualTo(LENGTH);
    assertThat(slices(events, "call", "Fixture.saxpy")).hasSize(3);
    assertThat(slices(events, "call", "finish")).hasSize(1);
    assertThat(slices(events, "transfer", "copy")).hasSize(1);
    assertThat(slices(events, "build", "Fixture.saxpy")).hasSize(device.equals("jvm") ? 0 : 1);
    assertThat(names(events)).contains(THREAD);
    assertNested(events);

    List<RecordedEvent> recorded = RecordingFile.readAllEvents(recording);
    assertThat(
            ofType(recorded, "Launch")
                .filter(event -> event.getString("kernel").equals("Fixture.saxpy"))
                .map(event -> event.getDuration("deviceTime").toNanos())
                .toList())
        .containsExactlyElementsIn(launches.stream().map(slice -> nanos(slice, "dur")).toList());
    assertThat(nanos(launches.get(0), "dur")).isGreaterThan(0);
    assertThat(
            ofType(recorded, "Transfer")
                .filter(event -> event.getString("kind").equals("upload"))
                .mapToLong(event -> event.getLong("bytes"))
                .sum())
        .isEqualTo(2L * LENGTH * Float.BYTES);
    assertThat(ofType(recorded, "Build").count()).isEqualTo(device.equals("jvm") ? 0 : 2);
  }

  @Test
  void offItLoadsOneClassAndSaysNothing() throws Exception {
    Output output =
        new ChildJvm(folder, Program.class, "opencl")
            .options("-verbose:class", "-Dkiln.profile=false")
            .run();

    assertThat(output.err()).isEmpty();
    assertThat(output.out().stream().filter(line -> line.contains(".internal.profile.")).toList())
        .hasSize(1);
    assertThat(String.join("\n", output.out())).doesNotContain("jdk.jfr");
  }

  @Test
  void aFolderGetsAFileThatOpensAfterAKill() throws Exception {
    Path traces = Files.createDirectory(folder.resolve("traces"));
    try (ChildProcess child =
        new ChildJvm(folder, Lingerer.class)
            .environment("KILN_PROFILE", traces.toString())
            .options("--limit-modules=java.base,java.logging")
            .start()) {
      child.awaitLine("finished");
      Eventually.assertEquals(
          "the timeline is written", true, () -> onlyFile(traces).contains("\"finish\""));
      child.kill();
      child.awaitEnd(ChildProcess.KILLED);
    }

    assertThat(slices(events(onlyFile(traces)), "launch", "Fixture.increment")).hasSize(1);
  }

  @Test
  void aNameThatIsNoTimelineIsLeftAloneAndWorkInFlightAtExitCounts() throws Exception {
    Path precious = Files.writeString(folder.resolve("pom.xml"), "kept");
    String err =
        new ChildJvm(folder, Leaver.class).options("-Dkiln.profile=" + precious).run().err();

    assertThat(err)
        .contains("must be true, false, an existing folder or a file that ends in .json");
    assertThat(err).containsMatch("Fixture.increment +2 ");
    assertThat(Files.readString(precious)).isEqualTo("kept");
  }

  @Test
  @Tag(Matrix.TAG)
  void devicesOfOneNameHaveATableEach() throws Exception {
    String err =
        Matrix.Cpu.POCL_7
            .select(new ChildJvm(folder, Everywhere.class))
            .environment("POCL_DEVICES", "pthread pthread")
            .options("-Dkiln.profile=" + folder)
            .run()
            .err();

    assertThat(err).containsMatch("(?s)Kiln's profile of .*Kiln's profile of .* \\(opencl:1\\)");
  }

  private static String onlyFile(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return Files.readString(files.collect(MoreCollectors.onlyElement()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<JsonObject> events(String json) {
    return new GsonBuilder()
        .setStrictness(Strictness.STRICT).create().fromJson(json, JsonArray.class).asList().stream()
            .map(JsonElement::getAsJsonObject)
            .toList();
  }

  private static List<JsonObject> slices(List<JsonObject> events, String category, String name) {
    return events.stream()
        .filter(event -> event.has("cat") && event.get("cat").getAsString().equals(category))
        .filter(event -> event.get("name").getAsString().equals(name))
        .toList();
  }

  private static List<String> names(List<JsonObject> events) {
    return events.stream()
        .filter(event -> event.get("ph").getAsString().equals("M"))
        .map(event -> event.getAsJsonObject("args").get("name").getAsString())
        .toList();
  }

  /** Perfetto drops a slice that overlaps another of its row in part. */
  private static void assertNested(List<JsonObject> events) {
    List<JsonObject> slices = events.stream().filter(event -> event.has("ts")).toList();
    for (JsonObject a : slices) {
      for (JsonObject b : slices) {
        if (a.get("tid").equals(b.get("tid"))
            && nanos(a, "ts") < nanos(b, "ts")
            && nanos(b, "ts") < end(a)) {
          assertWithMessage("%s in %s", b, a).that(end(b)).isAtMost(end(a));
        }
      }
    }
  }

  private static long end(JsonObject slice) {
    return nanos(slice, "ts") + nanos(slice, "dur");
  }

  private static long nanos(JsonObject slice, String member) {
    return slice.get(member).getAsBigDecimal().movePointRight(3).longValueExact();
  }

  private static Stream<RecordedEvent> ofType(List<RecordedEvent> events, String name) {
    return events.stream()
        .filter(event -> event.getEventType().getName().equals("dev.kilncl." + name));
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws IOException {
      Thread.currentThread().setName(THREAD);
      Device device = arguments[0].equals("jvm") ? Device.jvm() : Children.openCl();
      if (arguments.length == 1) {
        work(device);
        return;
      }
      try (Recording recording = new Recording()) {
        recording.start();
        work(device);
        recording.dump(Path.of(arguments[1]));
      }
    }

    private static void work(Device device) {
      try (DeviceContext context = DeviceContext.open(device)) {
        FixtureLauncher kernels = new FixtureLauncher(context);
        DeviceFloats x = context.upload(new float[LENGTH]);
        DeviceFloats y = context.upload(new float[LENGTH]);
        for (int i = 0; i < 3; i++) {
          kernels.saxpy(LENGTH, 2, x, y);
        }
        context.finish();
        x.copyFrom(y);
        kernels.sum(LENGTH, context.ints(LENGTH));
        x.download();
      }
    }
  }

  static final class Lingerer {
    private Lingerer() {}

    public static void main(String[] arguments) {
      DeviceContext context = DeviceContext.open(Children.openCl());
      Children.enqueue(context);
      context.finish();
      System.out.println("finished");
      Children.awaitParent();
    }
  }

  static final class Everywhere {
    private Everywhere() {}

    public static void main(String[] arguments) {
      for (Device device : Device.all()) {
        try (DeviceContext context = DeviceContext.open(device)) {
          context.upload(new int[1]).download();
        }
      }
    }
  }

  static final class Leaver {
    private Leaver() {}

    public static void main(String[] arguments) {
      DeviceContext context = DeviceContext.open(Children.openCl());
      // The driver compiles for a launch of the same size first, so the last one ends in time.
      new FixtureLauncher(context).increment(1 << 16, new int[1 << 16], new int[1 << 16]);
      Children.enqueue(context);
    }
  }
}
