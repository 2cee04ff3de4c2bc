package dev.kilncl.runtime;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** One release too many takes a process down, so all of these run in children. */
class JoclInteropTest {
  @TempDir private Path folder;

  @TestFactory
  List<DynamicTest> adoption() throws Exception {
    return ChildCases.run(folder, AdoptionCases.class, "-Xmx256m");
  }

  @TestFactory
  List<DynamicTest> loans() throws Exception {
    return ChildCases.run(folder, LoanCases.class);
  }

  @TestFactory
  List<DynamicTest> refusals() throws Exception {
    return ChildCases.run(folder, RefusalCases.class);
  }
}
