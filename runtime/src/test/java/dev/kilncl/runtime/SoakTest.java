package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A short {@link Soak}. For the full one, set {@code -Dkiln.test.launches=1000000}. */
class SoakTest {
  @Test
  void handlesAndMemoryStayFlat(@TempDir Path folder) throws Exception {
    List<String> out =
        new ChildJvm(folder, Soak.class, System.getProperty("kiln.test.launches", "20000"))
            // A heap that is resident from the start, and no compiler that takes much memory late.
            .options("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1")
            .run()
            .out();
    out.forEach(System.out::println);
    assertThat(out).contains("flat");
  }
}
