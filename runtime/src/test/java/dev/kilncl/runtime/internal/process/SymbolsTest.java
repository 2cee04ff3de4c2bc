package dev.kilncl.runtime.internal.process;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(OS.WINDOWS)
class SymbolsTest {
  @Test
  void thisJnaHasTheMethodsThatSpareAChildProcess() {
    assertThat(Symbols.IS_DIRECT).isTrue();
    assertThat(Symbols.find("memmove")).isNotNull();
    assertThat(Symbols.find("kiln_has_no_such_function")).isNull();
  }
}
