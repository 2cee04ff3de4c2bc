package dev.kilncl.benchmarks.harness;

import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Draws each team's speed as a bar beside hand-written C's, in SVG. */
public final class Chart {
  private static final List<Team> TEAMS =
      List.of(Team.KILN, Team.KILN_FAST, Team.HAND_WRITTEN_FAST, Team.APARAPI);
  private static final List<String> COLOURS = List.of("#e8590c", "#ffa94d", "#868e96", "#4c6ef5");
  private static final int WIDTH = 760;
  private static final int TOP = 70;
  private static final int BAR = 9;
  private static final int ROW = 46;

  /** Where a speed equal to C's is, and how far from there twice that is. */
  private static final int LEVEL = 260;

  private static final int DOUBLING = 70;
  private static final int LEAST_POWER = -2;
  private static final int MOST_POWER = 6;

  private final XMLStreamWriter svg;

  private Chart(XMLStreamWriter svg) {
    this.svg = svg;
  }

  public static String of(String device, List<Result> results) {
    var text = new StringWriter();
    try {
      new Chart(XMLOutputFactory.newFactory().createXMLStreamWriter(text)).draw(device, results);
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text + "\n";
  }

  private void draw(String device, List<Result> results) throws XMLStreamException {
    int bottom = TOP + ROW * results.size();
    svg.writeStartElement("svg");
    svg.writeDefaultNamespace("http://www.w3.org/2000/svg");
    attributes("width", WIDTH, "height", bottom + 24, "font-family", "sans-serif", "font-size", 12);
    box(0, 0, WIDTH, bottom + 24, "white");
    text(10, 20, "Speed beside hand-written OpenCL C with Java's arithmetic, on " + device);
    for (int t = 0; t < TEAMS.size(); t++) {
      box(10 + 110 * t, 36, BAR, BAR, COLOURS.get(t));
      text(24 + 110 * t, 45, TEAMS.get(t).title());
    }
    for (int power = LEAST_POWER; power <= MOST_POWER; power++) {
      int x = LEVEL + power * DOUBLING;
      box(x, TOP - 6, 1, bottom - TOP + 6, power == 0 ? "black" : "#dee2e6");
      text(x - 8, bottom + 16, (power < 0 ? "1/" : "") + (1 << Math.abs(power)) + "×");
    }
    for (int r = 0; r < results.size(); r++) {
      bars(results.get(r), TOP + r * ROW);
    }
    svg.writeEndElement();
    svg.close();
  }

  private void bars(Result result, int top) throws XMLStreamException {
    text(10, top + 2 * BAR + 4, result.workload());
    for (int t = 0; t < TEAMS.size(); t++) {
      double speed = result.millis(Team.HAND_WRITTEN) / result.millis(TEAMS.get(t));
      if (!Double.isNaN(speed)) {
        double power = Math.min(Math.max(Math.log(speed) / Math.log(2), LEAST_POWER), MOST_POWER);
        int start = LEVEL + LEAST_POWER * DOUBLING;
        int end = LEVEL + (int) Math.round(power * DOUBLING);
        box(start, top + t * BAR, Math.max(1, end - start), BAR - 1, COLOURS.get(t));
        text(end + 4, top + t * BAR + 8, String.format(Locale.ROOT, "%.2f", speed), "font-size", 9);
      }
    }
  }

  private void box(int x, int y, int width, int height, String fill) throws XMLStreamException {
    svg.writeCharacters("\n");
    svg.writeEmptyElement("rect");
    attributes("x", x, "y", y, "width", width, "height", height, "fill", fill);
  }

  private void text(int x, int y, String words, Object... style) throws XMLStreamException {
    svg.writeCharacters("\n");
    svg.writeStartElement("text");
    attributes("x", x, "y", y);
    attributes(style);
    svg.writeCharacters(words);
    svg.writeEndElement();
  }

  private void attributes(Object... namesAndValues) throws XMLStreamException {
    for (int i = 0; i < namesAndValues.length; i += 2) {
      svg.writeAttribute(namesAndValues[i].toString(), namesAndValues[i + 1].toString());
    }
  }
}
