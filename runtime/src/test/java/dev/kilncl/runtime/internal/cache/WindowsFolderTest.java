package dev.kilncl.runtime.internal.cache;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.ChildJvm;
import dev.kilncl.runtime.ChildProcess.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** On Windows a folder's access control list decides, wherever the folder is. */
@EnabledOnOs(OS.WINDOWS)
class WindowsFolderTest {
  @TempDir Path root;

  @Test
  void privateFolderOutsideTheProfileIsUsed() throws Exception {
    Output output = store(root.resolve("elsewhere\\my cache").toString());
    assertThat(output.err()).isEmpty();
    assertThat(output.out()).containsExactly("stored");
  }

  @Test
  void tildeIsTheProfile() throws Exception {
    assertThat(store("~\\cache").out()).containsExactly("stored");
    assertThat(root.resolve("profile\\cache").toFile().list()).hasLength(1);
  }

  @Test
  void folderThatEveryoneMayWriteIsRefusedEvenInTheProfile() throws Exception {
    Path cache = Files.createDirectories(root.resolve("profile\\cache"));
    AclFileAttributeView view = Files.getFileAttributeView(cache, AclFileAttributeView.class);
    List<AclEntry> list = new ArrayList<>(view.getAcl());
    list.add(
        AclEntry.newBuilder()
            .setType(AclEntryType.ALLOW)
            .setPrincipal(
                root.getFileSystem()
                    .getUserPrincipalLookupService()
                    .lookupPrincipalByName("Everyone"))
            .setPermissions(AclEntryPermission.values())
            .build());
    view.setAcl(list);
    Output output = store(cache.toString());
    assertThat(output.out()).containsExactly("not stored");
    assertThat(output.err()).contains("lets Everyone change it");
  }

  private Output store(String cache) throws Exception {
    Path profile = Files.createDirectories(root.resolve("profile"));
    return new ChildJvm(root, Store.class)
        .options("-Duser.home=" + profile, "-Dkiln.cache=" + cache)
        .environment("HOME", "")
        .run();
  }

  static final class Store {
    private Store() {}

    public static void main(String[] arguments) {
      Settings settings = Settings.read(System.getProperties(), System.getenv());
      Folder folder = new Folder(Objects.requireNonNull(settings), Privacy.ofThisUser());
      Key key = new Key("", "", "a");
      folder.write(key, new byte[1]);
      System.out.println(folder.read(key) == null ? "not stored" : "stored");
    }
  }
}
