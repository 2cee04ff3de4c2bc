package dev.kilncl.runtime.internal.driver;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Pointer;
import dev.kilncl.runtime.internal.process.Symbols;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(OS.WINDOWS)
class LoaderVariablesTest {
  private static final String NAME = "KILN_TEST_LIST";

  @Test
  void aChildSeesTheWholeListThatALoaderHasSplit() throws IOException {
    Symbols.find("setenv").invokeInt(new Object[] {NAME, "first.so:second.so", 1});
    LoaderVariables variables = new LoaderVariables(List.of(NAME, "KILN_TEST_UNSET"));
    try (variables) {
      Pointer list = Symbols.find("getenv").invokePointer(new Object[] {NAME});
      list.setByte("first.so".length(), (byte) 0);
      assertThat(seenByAChild()).isEqualTo("first.so");
    }
    assertThat(seenByAChild()).isEqualTo("first.so:second.so");
  }

  private static String seenByAChild() throws IOException {
    Process child = new ProcessBuilder("printenv", NAME).start();
    return new String(child.getInputStream().readAllBytes(), UTF_8).strip();
  }
}
