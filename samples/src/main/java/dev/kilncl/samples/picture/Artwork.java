package dev.kilncl.samples.picture;

import java.io.IOException;
import javax.imageio.stream.ImageOutputStream;

/** What a sample makes to look at. */
public sealed interface Artwork permits Picture, Animation {
  /** Has no dot. */
  String extension();

  /** Writes the format that the extension names. */
  void write(ImageOutputStream out) throws IOException;
}
