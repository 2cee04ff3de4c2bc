package dev.kilncl.samples.picture;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageOutputStream;

/** A film that repeats for ever. A frame has one index into the palette for each pixel. */
public final class Animation implements Artwork {
  private static final int CENTISECONDS_PER_FRAME = 5;

  private final int width;
  private final int height;
  private final IndexColorModel palette;
  private final List<byte[]> frames = new ArrayList<>();

  /** The palette has up to 256 RGB colours. */
  public Animation(int width, int height, int[] palette) {
    this.width = width;
    this.height = height;
    this.palette =
        new IndexColorModel(8, palette.length, palette, 0, false, -1, DataBuffer.TYPE_BYTE);
  }

  /** Keeps the array itself. */
  public void add(byte[] frame) {
    frames.add(frame);
  }

  public List<byte[]> frames() {
    return List.copyOf(frames);
  }

  @Override
  public String extension() {
    return "gif";
  }

  @Override
  public void write(ImageOutputStream out) throws IOException {
    var image = new BufferedImage(width, height, BufferedImage.TYPE_BYTE_INDEXED, palette);
    ImageWriter writer = ImageIO.getImageWritersByFormatName(extension()).next();
    try {
      writer.setOutput(out);
      writer.prepareWriteSequence(null);
      for (int f = 0; f < frames.size(); f++) {
        image.getRaster().setDataElements(0, 0, width, height, frames.get(f));
        writer.writeToSequence(new IIOImage(image, null, timing(writer, image, f == 0)), null);
      }
      writer.endWriteSequence();
    } finally {
      writer.dispose();
    }
  }

  private static IIOMetadata timing(ImageWriter writer, BufferedImage image, boolean first)
      throws IOException {
    IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), null);
    String format = metadata.getNativeMetadataFormatName();
    var root = (IIOMetadataNode) metadata.getAsTree(format);
    child(root, "GraphicControlExtension")
        .setAttribute("delayTime", Integer.toString(CENTISECONDS_PER_FRAME));
    child(root, "ImageDescriptor").setAttribute("interlaceFlag", "FALSE");
    if (first) {
      root.appendChild(repeatForEver());
    }
    metadata.setFromTree(format, root);
    return metadata;
  }

  private static IIOMetadataNode child(IIOMetadataNode parent, String name) {
    return (IIOMetadataNode) parent.getElementsByTagName(name).item(0);
  }

  /**
   * GIF itself has no loops. Viewers follow Netscape's extension, where a count of 0 is endless.
   */
  private static IIOMetadataNode repeatForEver() {
    var loop = new IIOMetadataNode("ApplicationExtension");
    loop.setAttribute("applicationID", "NETSCAPE");
    loop.setAttribute("authenticationCode", "2.0");
    loop.setUserObject(new byte[] {1, 0, 0});
    var extensions = new IIOMetadataNode("ApplicationExtensions");
    extensions.appendChild(loop);
    return extensions;
  }
}
