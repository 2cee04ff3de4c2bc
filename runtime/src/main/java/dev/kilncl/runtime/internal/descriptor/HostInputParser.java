package dev.kilncl.runtime.internal.descriptor;

import java.util.ArrayList;
import java.util.List;

/** Reads the lines of a kernel that make its {@link HostInput}. */
final class HostInputParser {
  private static final int MAX_WORD = 1 << 18;

  private final List<HostInput.Hidden> hidden = new ArrayList<>();
  private final List<HostInput.Column> columns = new ArrayList<>();
  private final List<HostInput.Member> assumed = new ArrayList<>();

  void readHidden(Line line, int parameters) {
    line.require(hidden.size() + 1 < parameters, "a hidden parameter is missing");
    HostInput.Source source = line.choice(line.word(), HostInput.Source.values());
    List<String> subject = new ArrayList<>();
    while (subject.size() < source.words) {
      String word = line.text();
      line.require(
          source != HostInput.Source.SAME || line.natural(word) < parameters,
          "a parameter is missing");
      subject.add(word);
    }
    hidden.add(new HostInput.Hidden(source, List.copyOf(subject)));
  }

  void readColumn(Line line) {
    HostInput.Content content = line.choice(line.word(), HostInput.Content.values());
    HostInput.Column column = new HostInput.Column(content, member(line), line.natural());
    line.require(column.word() < MAX_WORD, "a column is out of range");
    columns.add(column);
  }

  void readAssumed(Line line) {
    assumed.add(member(line));
  }

  private static HostInput.Member member(Line line) {
    return new HostInput.Member(line.text(), line.text());
  }

  HostInput finish() {
    return new HostInput(List.copyOf(hidden), List.copyOf(columns), List.copyOf(assumed));
  }
}
