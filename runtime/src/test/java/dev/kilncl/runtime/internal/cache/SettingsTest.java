package dev.kilncl.runtime.internal.cache;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Its paths are not absolute there")
class SettingsTest {
  private static final long USUAL = 256L << 20;

  @ParameterizedTest
  @CsvSource({
    "Linux, OTHER, /x, /home/u/.cache/kiln",
    "Linux, HOME, /h, /h/.cache/kiln",
    "Linux, XDG_CACHE_HOME, /x, /x/kiln",
    "Linux, XDG_CACHE_HOME, relative, /home/u/.cache/kiln",
    "Linux, KILN_CACHE, '', /home/u/.cache/kiln",
    "Mac OS X, OTHER, /x, /home/u/Library/Caches/kiln",
    "Windows 11, LOCALAPPDATA, /local, /local/kiln",
    "Windows 11, OTHER, /x, /home/u/AppData/Local/kiln"
  })
  void followsTheSystemsCustom(String system, String variable, String value, Path expected) {
    assertThat(read(Map.of("os.name", system), Map.of(variable, value)))
        .isEqualTo(new Settings(expected, USUAL, false));
  }

  @Test
  void userWithoutAHomeHasNoCache() {
    assertThat(read(Map.of("user.home", "?"), Map.of())).isNull();
  }

  @Test
  void propertiesComeBeforeVariables() {
    Map<String, String> variables = Map.of("KILN_CACHE", "/v", "KILN_CACHE_MEGABYTES", "2");
    assertThat(read(Map.of(), variables)).isEqualTo(new Settings(Path.of("/v"), 2 << 20, true));
    assertThat(read(Map.of("kiln.cache", "~/p", "kiln.cache.megabytes", "3"), variables))
        .isEqualTo(new Settings(Path.of("/home/u/p"), 3 << 20, true));
  }

  @Test
  void onlyWindowsHasABackslashAfterTheTilde() {
    Map<String, String> variables = Map.of("KILN_CACHE", "~\\p");
    assertThat(read(Map.of("os.name", "Windows 11"), variables))
        .isEqualTo(new Settings(Path.of("/home/u/p"), USUAL, true));
    assertThat(read(Map.of("os.name", "Linux"), variables))
        .isEqualTo(new Settings(Path.of("~\\p").toAbsolutePath(), USUAL, true));
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", " OFF ", "false", "0", "true", "no\0path"})
  void whatIsNoFolderSwitchesItOff(String choice) {
    assertThat(read(Map.of("kiln.cache", choice), Map.of("KILN_CACHE", "/v"))).isNull();
  }

  @Test
  void boundOfZeroSwitchesItOff() {
    assertThat(read(Map.of("kiln.cache.megabytes", "0"), Map.of())).isNull();
  }

  @ParameterizedTest
  @CsvSource({"-1, 256", "lots, 256", "1.5, 256", "9223372036854775807, 2147483647"})
  void badBoundIsMended(String given, long megabytes) {
    assertThat(read(Map.of("kiln.cache", "/p", "kiln.cache.megabytes", given), Map.of()))
        .isEqualTo(new Settings(Path.of("/p"), megabytes << 20, true));
  }

  private static @Nullable Settings read(Map<String, String> set, Map<String, String> variables) {
    Properties properties = new Properties();
    properties.setProperty("user.home", "/home/u");
    set.forEach(properties::setProperty);
    return Settings.read(properties, variables);
  }
}
