package dev.kilncl.runtime.internal.descriptor;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.element.ElementType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescriptorParserTest {
  private static final String VALID =
      """
      kiln-descriptor 1
      program 0 doubles fast-math
      site 1 divide demo.Gr%00f6%00dfe f My%0020File.java 9
      kernel f(int,long,float,byte[]) 0 % 8
        index int y
        index long x
        scalar float a
        array byte out write
        reduce MAX short
        axes 1 0
        term const 1
        term aligned 3
        covers 3 1
        version f_fast 1 4 safe first:1 count:1 buffer:3 partials
        version f_checked 0 4 faults scalar:2 faults slot partials
      """;

  @Test
  void readsEveryKindOfLine() {
    Descriptor descriptor = parse(VALID);
    assertThat(descriptor.programs()).containsExactly(new ProgramSpec(0, true, true, false, false));
    assertThat(descriptor.sites())
        .containsExactly(
            new Site(
                Site.Kind.DIVIDE,
                new StackTraceElement("demo.Größe", "f", "My File.java", 9),
                null));
    KernelSpec kernel = descriptor.kernels().get(0);
    assertThat(kernel.signature()).isEqualTo("f(int,long,float,byte[])");
    assertThat(kernel.file()).isEmpty();
    assertThat(kernel.axes()).containsExactly(1, 0).inOrder();
    assertThat(kernel.reduce()).isEqualTo(new KernelSpec.Reduce(Reduction.MAX, ElementType.SHORT));
    assertThat(kernel.parameters().get(3))
        .isEqualTo(
            new Parameter(
                Parameter.Kind.ARRAY, ElementType.BYTE, 1, "out", false, true, false, false));
    assertThat(kernel.versions().get(0).takes(Version.Source.BUFFER, 3)).isTrue();
    assertThat(kernel.chooseVersion(new long[] {1, 1})).isEqualTo(0);
    assertThat(kernel.chooseVersion(new long[] {1, 0})).isEqualTo(1);
    assertThat(kernel.overwrites(3, new long[] {1, 1})).isTrue();
    assertThat(kernel.overwrites(3, new long[] {1, 0})).isFalse();
    assertThat(parse(VALID.replace("\n", "\r\n"))).isEqualTo(descriptor);
  }

  @Test
  void refusesALaterVersion() {
    assertThat(assertThrows(KilnException.class, () -> parse("kiln-descriptor 3 more\nnew things")))
        .hasMessageThat()
        .contains("format version 3");
  }

  @ParameterizedTest
  @CsvSource({
    "kiln-descriptor, something, 1",
    "program 0, program 1, 2",
    "fast-math, slow-math, 2",
    "site 1 divide, site 1 other, 3",
    "%0020File.java, %00, 3",
    "0 % 8, 1 % 8, 4",
    "index int, index float, 5",
    "array byte, array word, 8",
    "MAX short, XOR float, 9",
    "axes 1 0, axes 1 1, 10",
    "axes 1 0, axes 1, 4",
    "const 1, const one, 11",
    "aligned 3, aligned 2, 12",
    "aligned 3, add 0 1, 12",
    "covers 3 1, unheard 3 1, 13",
    "1 4 safe, 1 0 safe, 14",
    "buffer:3, buffer:9, 14",
    "buffer:3, inner:3:1, 14",
    "scalar:2, field:2:0, 15",
    "array byte, array @0, 8",
    "array byte, array byte[][][], 8",
    "out write, out write tracked, 4",
    "MAX short, combine short, 4",
    "faults slot, faults, 15"
  })
  void namesTheDamagedLine(String good, String bad, int line) {
    assertThat(assertThrows(KilnException.class, () -> parse(VALID.replace(good, bad))))
        .hasMessageThat()
        .startsWith("F.kiln is damaged at line " + line + ":");
  }

  private static Descriptor parse(String text) {
    return DescriptorParser.parse("F.kiln", text, new UserClasses("F", null));
  }
}
