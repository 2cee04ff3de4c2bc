package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Unit;
import dev.kilncl.processor.store.StoredUnit;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Users' jars hold version 1 of the stored format for good. Never regenerate its file: if a test
 * here fails, the change needs a new version and a reader for this one. A new kind of node gets a
 * further frozen file.
 */
final class FrozenFormatTest {
  private static final Path SOURCE = Path.of("src/test/resources/frozen/Everything.java");
  private static final Path VERSION_1 = SOURCE.resolveSibling("version-1.ir");
  private static final Path COOPERATION = SOURCE.resolveSibling("version-1-cooperation.ir");
  private static final String STORED = StoredUnit.path("frozen.Everything");

  /** Only passes after the front end make these, so no stored unit holds them. */
  private static final Set<Object> NEVER_STORED =
      Set.of(
          Origin.Argument.class,
          Site.BadIndex.class,
          Site.ZeroDivisor.class,
          Origin.Shared.class,
          Origin.Sized.class,
          Stmt.Catch.class,
          Stmt.Unroll.class,
          Stmt.Pause.class,
          Origin.Memory.class);

  @Test
  void holdsEveryKindOfNode() throws IOException, ReflectiveOperationException {
    Set<Object> found = new HashSet<>(NEVER_STORED);
    for (Path file : List.of(VERSION_1, COOPERATION)) {
      Unit unit = StoredUnit.read(Files.readString(file));
      collect(unit.functions().values(), found);
      collect(unit.problems().values(), found);
    }

    // Only passes make the builtins after these.
    assertThat(found).containsAtLeastElementsIn(EnumSet.range(Builtin.GLOBAL_ID, Builtin.STORE));

    assertThat(found)
        .containsAtLeastElementsIn(
            Stream.of(Node.class, Type.class, Origin.class, Site.class, Problem.class)
                .flatMap(FrozenFormatTest::kinds)
                .toList());
  }

  @Test
  void readsWithItsOwnFingerprints() throws IOException {
    String text = Files.readString(VERSION_1);

    Collection<Function> functions = StoredUnit.read(text).functions().values();

    assertThat(functions.stream().map(f -> f.id() + " " + StoredUnit.fingerprint(f)))
        .containsExactlyElementsIn(fingerprints(text));
  }

  /** Otherwise a library that is only rebuilt with a newer Kiln stops its users' kernels. */
  @Test
  void itsSourceStillGivesTheSameFingerprints(@TempDir Path folder) throws IOException {
    assertThat(fingerprints(library(folder).outputs().get(STORED)))
        .containsExactlyElementsIn(fingerprints(Files.readString(VERSION_1)));
  }

  @Test
  void linksIntoAKernel(@TempDir Path folder) throws IOException {
    Project library = library(folder.resolve("library"));
    Files.copy(VERSION_1, library.classes().resolve(STORED), StandardCopyOption.REPLACE_EXISTING);
    Project app = new Project(folder.resolve("app"));
    app.use(library.classes());
    app.write("demo/Fill.java", Sources.fill("a[i] = frozen.Everything.all(i, new int[3]);"));

    app.compile().assertClean();

    assertThat(app.outputs().get("demo/Fill.cl"))
        .contains("{(short) 1, (short) -2, (short) 3, (short) 4}");
    assertThat(app.outputs().get("demo/Fill.kiln")).contains("100%0025%0020gr%00f6%00dfer");
  }

  @Test
  void collectiveOperationsKeepTheirFingerprintsAndLink(@TempDir Path folder) throws IOException {
    String stored = StoredUnit.path("frozen.Cooperation");
    Project library = new Project(folder.resolve("library"));
    library.write(
        "frozen/Cooperation.java", Files.readString(SOURCE.resolveSibling("Cooperation.java")));
    library.compile().assertClean();
    assertThat(fingerprints(library.outputs().get(stored)))
        .isEqualTo(fingerprints(Files.readString(COOPERATION)));

    Files.copy(COOPERATION, library.classes().resolve(stored), StandardCopyOption.REPLACE_EXISTING);
    Project app = new Project(folder.resolve("app"));
    app.use(library.classes());
    app.write(
        "demo/Use.java",
        """
        package demo;

        class Use {
          @dev.kilncl.kernel.Kernel(group = 32)
          static void run(dev.kilncl.kernel.WorkItem w, int[] a) {
            a[w.globalId(0)] = frozen.Cooperation.all(w, 8, a);
          }
        }
        """);
    app.compile().assertClean();
    assertThat(app.outputs().get("demo/Use.kiln")).containsMatch("collective .* tiles");
  }

  private static Project library(Path folder) throws IOException {
    Project library = new Project(folder);
    library.write("frozen/Everything.java", Files.readString(SOURCE));
    library.compile().assertClean();
    return library;
  }

  private static List<String> fingerprints(String text) {
    return text.lines()
        .filter(line -> line.startsWith("fingerprint "))
        .map(line -> line.substring("fingerprint ".length()))
        .toList();
  }

  private static Stream<Class<?>> kinds(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(FrozenFormatTest::kinds)
        : Stream.of(type);
  }

  private static void collect(Object value, Set<Object> found) throws ReflectiveOperationException {
    found.add(value instanceof Builtin ? value : value.getClass());
    if (value instanceof Collection<?> items) {
      for (Object item : items) {
        collect(item, found);
      }
    } else if (value instanceof Record) {
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        Object part = component.getAccessor().invoke(value);
        if (part != null) {
          collect(part, found);
        }
      }
    }
  }
}
