package dev.kilncl.integration;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the README's command installs. */
@ExtendWith(Installs.class)
final class JarsTest {
  private final Installation kiln;

  JarsTest(Installation kiln) {
    this.kiln = kiln;
  }

  @Test
  void installBuildsOnlyThePublishedModulesAndNoTests() {
    assertThat(kiln.log().lines().filter(line -> line.matches(".* SUCCESS \\[.*")).toList())
        .hasSize(5);
    assertThat(kiln.log()).doesNotContainMatch("Compiling .*test-classes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"annotations", "runtime", "processor", "algorithms"})
  void cloneGivesTheSameBytesAsThisBuild(String module) throws IOException {
    for (String suffix : List.of("", "-sources", "-javadoc")) {
      Path installed = kiln.jar(module, suffix);
      Path own =
          Machine.CHECKOUT.resolve(module).resolve("target").resolve(installed.getFileName());

      assertWithMessage("%s, if it is from a clean build", own)
          .that(entries(own))
          .containsExactlyElementsIn(entries(installed));
      assertWithMessage("the first byte of %s that differs", own)
          .that(Files.mismatch(own, installed))
          .isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "annotations, kernel, Kernel",
    "runtime, runtime, DeviceContext",
    "processor, processor, KilnProcessor",
    "algorithms, algorithms, Algorithms"
  })
  void javadocShowsOnlyThePublicPackage(String module, String name, String type)
      throws IOException {
    String folder = "dev/kilncl/" + name + "/";
    List<String> pages =
        entries(kiln.jar(module, "-javadoc")).stream()
            .filter(page -> page.contains("dev/kilncl/"))
            .map(page -> page.substring(page.indexOf("dev/kilncl/")))
            .toList();

    assertThat(pages).contains(folder + type + ".html");
    assertThat(pages.stream().filter(page -> !page.matches(folder + "[^/_]+"))).isEmpty();
    assertThat(entries(kiln.jar(module, "-sources"))).contains(folder + type + ".java");
  }

  @Test
  void processorBringsNothingThatCouldClash(@TempDir Path folder) throws IOException {
    Project project =
        new Project(folder)
            .write("pom.xml", Manual.README.block("Maven", "xml"))
            .edit("pom.xml", "kiln-runtime", "kiln-processor");

    assertThat(kiln.dependencies(project)).containsExactly(kiln.jar("processor"));
    assertThat(
            entries(kiln.jar("processor")).stream()
                .filter(name -> !name.matches("META-INF/.*(?<!\\.class)|dev/kilncl/processor/.*")))
        .isEmpty();
  }

  @Test
  void processorHoldsItsLibrariesUnderOtherNamesAndWithTheirLicences() throws IOException {
    try (JarFile jar = new JarFile(kiln.jar("processor").toFile())) {
      assertThat(jar.getEntry("dev/kilncl/processor/shaded/javapoet/TypeSpec.class")).isNotNull();
      for (JarEntry entry : jar.stream().toList()) {
        assertThat(entry.getName()).doesNotContain("com/palantir");
        if (entry.getName().endsWith(".class")) {
          assertWithMessage("whether %s names a library's own package", entry)
              .that(
                  Pattern.compile("com[./]palantir|org[./]objectweb|runtime[./]internal")
                      .matcher(read(jar, entry.getName()))
                      .find())
              .isFalse();
        }
      }
      assertThat(read(jar, "META-INF/licenses/javapoet.txt"))
          .containsMatch("(?s)Copyright .* Square, Inc.*Apache License.*END OF TERMS");
      assertThat(read(jar, "META-INF/licenses/asm.txt")).contains("INRIA, France Telecom");
      assertThat(jar.getManifest().getMainAttributes().getValue("Automatic-Module-Name"))
          .isEqualTo("dev.kilncl.processor");
    }
  }

  @Test
  void shadingLeavesNothingAmongTheSources() throws IOException {
    Command status = new Command(kiln.checkout(), "git").add("status", "--porcelain", "processor");

    assertThat(status.succeeds()).isEmpty();
  }

  @Test
  void doctorRunsFromTheRepository() throws IOException {
    Machine.requireOpenCl();
    Command doctor =
        new Command(kiln.repository(), Machine.jdk(25).resolve("bin/java"))
            .add(Command.QUICK_JIT, "-jar", kiln.jar("runtime"));

    String report = doctor.succeeds();

    assertThat(report).containsMatch("self-test +passed");
    assertThat(report).doesNotContain("WARNING");
  }

  @Test
  void doctorFindsTheDependenciesBesideIt(@TempDir Path folder) throws IOException {
    Machine.requireOpenCl();
    Path lib = Files.createDirectory(folder.resolve("my lib"));
    for (Path jar :
        List.of(
            kiln.jar("runtime"), kiln.jar("annotations"), kiln.tool("jocl"), kiln.tool("jna"))) {
      Files.copy(jar, lib.resolve(jar.getFileName()));
    }
    Command doctor =
        new Command(lib, Machine.jdk(17).resolve("bin/java"))
            .add(Command.QUICK_JIT, "-jar", kiln.jar("runtime").getFileName());

    assertThat(doctor.succeeds()).containsMatch("self-test +passed");
  }

  private static String read(JarFile jar, String name) throws IOException {
    return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), ISO_8859_1);
  }

  private static List<String> entries(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      return file.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }
}
