package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.classfile.Fingerprints;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Keeps a kernel from running with a stale copy of another class's code. */
public final class CopiedCode {
  private final List<KernelSpec.Copy> copies;
  private final List<KernelSpec.Copy> needs;
  private final UserClasses classes;
  private volatile boolean isCurrent;

  public CopiedCode(
      List<KernelSpec.Copy> copies, List<KernelSpec.Copy> needs, UserClasses classes) {
    this.copies = copies;
    this.needs = needs;
    this.classes = classes;
  }

  /** Throws {@link KilnException} unless each member is as it was. Success is remembered. */
  public void check() {
    if (isCurrent) {
      return;
    }
    if (!needs.isEmpty()) {
      new StoredFingerprints(classes).check(needs);
    }
    if (!copies.isEmpty()) {
      Fingerprints fingerprints = new Fingerprints(new ClassFiles());
      for (KernelSpec.Copy copy : copies) {
        if (!copy.hash().equals(take(fingerprints, copy))) {
          String name = copy.member().split("\\(", 2)[0];
          throw classes.changed(copy.className() + (name.isEmpty() ? "" : "." + name));
        }
      }
    }
    isCurrent = true;
  }

  private String take(Fingerprints fingerprints, KernelSpec.Copy copy) {
    try {
      return fingerprints.of(copy.className(), copy.member());
    } catch (KilnException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new KilnException(unreadable(copy.className(), e.toString()), e);
    }
  }

  private String unreadable(String className, String why) {
    return "The kernels of "
        + classes.owner()
        + " hold code of "
        + className
        + ", and Kiln cannot read its class file to see whether that has changed: "
        + why
        + ".";
  }

  private final class ClassFiles implements Fingerprints.Source {
    @Override
    public byte[] read(String className) {
      // No module hides its class files.
      String resource = "/".concat(className.replace('.', '/')).concat(".class");
      try (InputStream in = classes.load(className).getResourceAsStream(resource)) {
        if (in == null) {
          throw new KilnException(unreadable(className, "its class loader does not offer it"));
        }
        return in.readAllBytes();
      } catch (IOException e) {
        throw new KilnException(unreadable(className, e.toString()), e);
      }
    }
  }
}
