package dev.kilncl.integration.docs;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

final class LinksTest {
  @Test
  void everyLinkLeadsToItsFileAndHeading() throws IOException {
    for (Page page : Page.all()) {
      for (String link : page.links()) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
        assertWithMessage("%s in %s", link, page.name()).that(Files.exists(target)).isTrue();
        if (parts.length > 1) {
          assertWithMessage("%s in %s", link, page.name())
              .that(Page.read(target).anchors())
              .contains(parts[1]);
        }
      }
    }
  }

  @Test
  void theReadmeLinksEveryPage() throws IOException {
    List<Page> pages = Page.all();

    assertThat(pages.get(0).links())
        .containsAtLeastElementsIn(
            pages.stream().skip(1).map(page -> "docs/" + page.name()).toList());
  }
}
