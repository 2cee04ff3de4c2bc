package dev.kilncl.integration;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives all tests one {@link Installation}, which JUnit closes after the last. */
final class Installs implements ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Installation.class;
  }

  @Override
  public Installation resolveParameter(ParameterContext parameter, ExtensionContext context) {
    ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
    try {
      Installation kiln = store.get(Installation.class, Installation.class);
      if (kiln == null) {
        kiln = new Installation();
        store.put(Installation.class, kiln);
      }
      kiln.install();
      return kiln;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
