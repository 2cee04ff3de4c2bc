package dev.kilncl.runtime.internal.cache;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.internal.cache.SecurityDescriptor.Grant;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules for Windows's access control lists, on any system. */
class SecurityDescriptorTest {
  private static final String USER = "S-1-5-21-1-2-3-1001";
  private static final String OTHER = "S-1-5-21-1-2-3-1002";
  private static final String ADMINISTRATORS = "S-1-5-32-544";
  private static final String AUTHENTICATED = "S-1-5-11";
  private static final int ALL = 0x1f01ff;
  private static final int MODIFY = 0x1301bf;
  private static final int READ = 0x1200a9;

  @Test
  void readsTheBinaryForm() {
    String header = "01000480" + "14000000" + "00000000" + "00000000" + "24000000";
    String owner = "0102000000000005" + "20000000" + "20020000";
    String list = "02004400" + "03000000";
    String denied = "01001400" + "02000000" + "0101000000000001" + "00000000";
    String inherited = "000b1400" + "bf011300" + "0101000000000005" + "0b000000";
    String allowed = "00031400" + "ff011f00" + "0101000000000005" + "feffffff";
    assertThat(
            SecurityDescriptor.parse(
                HexFormat.of().parseHex(header + owner + list + denied + inherited + allowed)))
        .isEqualTo(
            of(
                ADMINISTRATORS,
                new Grant(AUTHENTICATED, MODIFY, true),
                new Grant("S-1-5-4294967294", ALL, false)));
  }

  @Test
  void othersMayReadAPrivateFolder() {
    SecurityDescriptor folder =
        of(
            ADMINISTRATORS,
            new Grant(USER, ALL, false),
            new Grant("S-1-5-18", ALL, false),
            new Grant("S-1-3-0", ALL, true),
            new Grant("S-1-15-3-4096", ALL, false),
            new Grant(OTHER, READ, false));
    assertThat(folder.exposure("D:\\cache", USER)).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {0x2, 0x4, 0x40, 0x10000, 0x40000, 0x80000, 0x10000000, 0x40000000})
  void anyRightToChangeItExposesAFolder(int right) {
    for (boolean isOnlyInherited : new boolean[] {false, true}) {
      assertThat(of(USER, new Grant(OTHER, right, isOnlyInherited)).exposure("D:\\cache", USER))
          .isEqualTo(
              "the access control list of D:\\cache lets the account " + OTHER + " change it");
    }
  }

  @Test
  void anotherOwnerOrNoListExposesIt() {
    assertThat(of(OTHER).exposure("D:\\cache", USER)).endsWith(OTHER + " owns D:\\cache");
    assertThat(new SecurityDescriptor(USER, null).exposureAsParent("E:\\", USER, true))
        .isEqualTo("E:\\ has no access control list");
  }

  @Test
  void aDrivesRootIsASafeParentButAFolderThatInheritsFromItIsNot() {
    SecurityDescriptor system =
        of(
            ADMINISTRATORS,
            new Grant(AUTHENTICATED, MODIFY, true),
            new Grant(AUTHENTICATED, 0x4, false));
    SecurityDescriptor open = of(ADMINISTRATORS, new Grant(AUTHENTICATED, MODIFY, false));
    assertThat(system.exposureAsParent("C:\\", USER, true)).isNull();
    assertThat(open.exposureAsParent("D:\\", USER, true)).isNull();
    assertThat(open.exposureAsParent("D:\\tools", USER, false)).contains("Authenticated Users");
    assertThat(of(USER, new Grant("S-1-1-0", ALL, false)).exposureAsParent("D:\\", USER, true))
        .contains("Everyone");
  }

  private static SecurityDescriptor of(String owner, Grant... grants) {
    return new SecurityDescriptor(owner, List.of(grants));
  }
}
