package dev.kilncl.runtime.internal.process;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;

class PreloaderTest {
  @Test
  void everyNameIsThatOfAClass() throws ClassNotFoundException {
    assertThat(Preloader.names()).contains("org.jocl.CL");
    for (String name : Preloader.names()) {
      assertThat(Preloader.load(name).getName()).isEqualTo(name);
    }
  }
}
