package dev.kilncl.samples.demo;

import dev.kilncl.samples.picture.Artwork;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.jspecify.annotations.Nullable;

/** Where results go. They replace those of an earlier run, but never the user's {@code input}. */
record OutputFolder(Path path, @Nullable Path input) {
  /** The message of a failure is one line for the user. */
  static OutputFolder create(Path path, @Nullable Path input) throws IOException {
    try {
      // The folder may be a link, which older releases of createDirectories refuse.
      Path folder = Files.isDirectory(path) ? path : Files.createDirectories(path);
      return new OutputFolder(folder.toAbsolutePath().normalize(), input);
    } catch (IOException e) {
      throw new IOException("Cannot make the folder " + path + ": " + e, e);
    }
  }

  Path save(String name, Artwork artwork) throws IOException {
    Path file = path.resolve(name + "." + artwork.extension());
    for (int copy = 2; isInput(file); copy++) {
      file = path.resolve(name + "-" + copy + "." + artwork.extension());
    }
    try (OutputStream bytes = Files.newOutputStream(file);
        var out = new MemoryCacheImageOutputStream(bytes)) {
      artwork.write(out);
    } catch (IOException e) {
      throw new IOException("Cannot write " + file + ": " + e, e);
    }
    return file;
  }

  private boolean isInput(Path file) throws IOException {
    return input != null
        && Files.exists(input)
        && Files.exists(file)
        && Files.isSameFile(file, input);
  }
}
