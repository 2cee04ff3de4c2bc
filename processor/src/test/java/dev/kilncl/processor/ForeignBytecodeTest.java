package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFGT;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.V1_5;

import dev.kilncl.runtime.internal.classfile.Fingerprints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Bytecode that today's javac does not write. */
final class ForeignBytecodeTest {
  @TempDir private Path folder;

  /** The class {@code lib.Old} for Java 5, with the code of {@code static int f(int)}. */
  private static byte[] oldClass(Consumer<MethodVisitor> code) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V1_5, ACC_PUBLIC, "lib/Old", null, "java/lang/Object", null);
    MethodVisitor method = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "f", "(I)I", null, null);
    code.accept(method);
    method.visitVarInsn(ILOAD, 0);
    method.visitInsn(IRETURN);
    method.visitMaxs(0, 0);
    return writer.toByteArray();
  }

  private Project calling(byte[] old) throws IOException {
    Path library = folder.resolve("library");
    Files.write(Files.createDirectories(library.resolve("lib")).resolve("Old.class"), old);
    Project app = new Project(folder.resolve("app"));
    app.use(library);
    app.write("demo/App.java", LibraryBuild.app("lib.Old.f(i)"));
    return app;
  }

  /** {@code while (n > 0) n -= 3;}, as Eclipse's compiler and javac 1.4 lay it out. */
  private static void testedAtTheBottom(MethodVisitor code) {
    Label body = new Label();
    Label test = new Label();
    code.visitJumpInsn(GOTO, test);
    code.visitLabel(body);
    code.visitIincInsn(0, -3);
    code.visitLabel(test);
    code.visitVarInsn(ILOAD, 0);
    code.visitJumpInsn(IFGT, body);
  }

  private static void enteredAtTwoPlaces(MethodVisitor code) {
    Label first = new Label();
    Label second = new Label();
    code.visitVarInsn(ILOAD, 0);
    code.visitJumpInsn(IFEQ, second);
    code.visitLabel(first);
    code.visitIincInsn(0, -3);
    code.visitLabel(second);
    code.visitVarInsn(ILOAD, 0);
    code.visitJumpInsn(IFGT, first);
  }

  @Test
  void aLoopThatIsTestedAtTheBottomIsAPlainLoop() throws IOException {
    Project app = calling(oldClass(ForeignBytecodeTest::testedAtTheBottom));

    app.compile().assertClean();

    assertThat(app.outputs().get("demo/App.cl")).containsMatch("for \\(; \\w+ > 0;");
    assertThat(app.outputs().get("demo/App.cl")).doesNotContain("goto");
  }

  @Test
  void aLoopWithTwoEntriesIsRefusedAtTheCall() throws IOException {
    Project.Outcome outcome = calling(oldClass(ForeignBytecodeTest::enteredAtTwoPlaces)).compile();

    assertThat(outcome.diagnostics()).hasSize(1);
    assertThat(outcome.diagnostics().get(0).getLineNumber()).isEqualTo(LibraryBuild.CALL_LINE);
    assertThat(outcome.diagnostics().get(0).getMessage(Locale.ROOT)).containsMatch("loop.*Old.f");
  }

  /** Users' jars hold fingerprints, so this value must never change. */
  @Test
  void aFingerprintIsTheSameInEveryRelease() {
    byte[] old = oldClass(ForeignBytecodeTest::testedAtTheBottom);

    assertThat(new Fingerprints(name -> old).of("lib.Old", "f(I)I")).isEqualTo("9d01ff79ff7806aa");
  }
}
