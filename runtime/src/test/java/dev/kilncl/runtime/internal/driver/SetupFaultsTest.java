package dev.kilncl.runtime.internal.driver;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;

/** Advice for faults that take a driver or a library which the tests do not have. */
class SetupFaultsTest {
  @Test
  void rusticlWithoutDevicesGetsItsSwitch() {
    assertThat(SetupFaults.noDevices("rusticl")).contains("RUSTICL_ENABLE");
    assertThat(SetupFaults.noDevices("Clover")).doesNotContain("POCL");
  }

  @Test
  void anOlderJoclIsNotTheDriversFault() {
    assertThat(SetupFaults.broken("The OpenCL loader", new NoSuchMethodError("getNativePointer")))
        .startsWith("The class path has a release of JOCL or JNA that does not fit");
  }

  @Test
  void anotherJnasLibraryIsNotTheFoldersFault() {
    Error failure = new Error("\n\nThere is an incompatible JNA native library installed");
    assertThat(LibraryFaults.noJna(failure)).contains("-Djna.nosys=true");
  }

  @Test
  void anInitialisersFailureShowsItsCause() {
    Error failure = new ExceptionInInitializerError(new SecurityException("not allowed"));
    assertThat(LibraryFaults.noJna(failure)).contains("SecurityException: not allowed");
    assertThat(LibraryFaults.noJna(failure)).doesNotContain("tmpdir");
  }
}
