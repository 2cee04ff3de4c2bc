package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.descriptor.Site;
import dev.kilncl.runtime.internal.descriptor.UserClasses;
import dev.kilncl.runtime.internal.element.Access;
import java.util.List;

/** Runs, on the host, the {@code new} of a kernel's {@code throw} statement. */
final class ThrowSites {
  private ThrowSites() {}

  /** Returns the exception, or what was thrown in making it: in Java, that is thrown instead. */
  static Throwable create(Site.Thrown thrown, UserClasses classes) {
    try {
      Class<?> type = classes.load(thrown.className());
      if (!Throwable.class.isAssignableFrom(type)) {
        return classes.changed("The exception " + type.getName());
      }
      Access access = Access.to(type);
      String parameter = thrown.parameter();
      return parameter == null
          ? (Throwable) access.constructor(List.of()).invoke()
          : (Throwable)
              access.constructor(List.of(classes.load(parameter))).invoke(thrown.message());
    } catch (KilnException e) {
      return e.getCause() instanceof NoSuchMethodException
          ? classes.changed("The constructor of " + thrown.className())
          : e;
    } catch (Throwable e) {
      return e;
    }
  }
}
