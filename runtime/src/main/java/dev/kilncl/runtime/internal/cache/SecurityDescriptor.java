package dev.kilncl.runtime.internal.cache;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who owns a file on Windows, and what its access control list allows to whom. Accounts are SIDs in
 * their text form. The layouts are those of [MS-DTYP] 2.4.
 *
 * @param grants null if the file has no list, so that everyone may do anything
 */
record SecurityDescriptor(String owner, @Nullable List<Grant> grants) {
  /** An entry that allows. Those that deny are left out, which errs on the safe side. */
  record Grant(String account, int rights, boolean isOnlyInherited) {}

  /** Deleting a folder's children, deleting, changing the list or the owner, and all rights. */
  private static final int REPLACE = 0x40 | 0x1_0000 | 0x4_0000 | 0x8_0000 | 0x1000_0000;

  /** Writing or adding a file, appending or adding a folder, and the generic right to write. */
  private static final int WRITE = 0x2 | 0x4 | 0x4000_0000;

  private static final int DELETE = 0x1_0000;
  private static final int INHERIT_ONLY = 0x8;
  private static final int ALLOWED = 0;
  private static final int ALLOWED_ON_CONDITION = 9;

  /** The system, its administrators, its installer, and two names for a file's own owner. */
  private static final List<String> TRUSTED =
      List.of(
          "S-1-5-18",
          "S-1-5-32-544",
          "S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464",
          "S-1-3-0",
          "S-1-3-4");

  /** Sandboxed apps, which get a right only if the user who runs them has it too. */
  private static final String APP_CONTAINERS = "S-1-15-";

  /** Reads the self-relative form. */
  static SecurityDescriptor parse(byte[] bytes) {
    ByteBuffer data = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int ownerAt = data.getInt(4);
    String owner = ownerAt == 0 ? "" : sid(data, ownerAt);
    int list = data.getInt(16);
    if (list == 0) {
      return new SecurityDescriptor(owner, null);
    }
    List<Grant> grants = new ArrayList<>();
    int entry = list + 8;
    for (int left = data.getChar(list + 4); left > 0; left--) {
      if (data.get(entry) == ALLOWED || data.get(entry) == ALLOWED_ON_CONDITION) {
        boolean isOnlyInherited = (data.get(entry + 1) & INHERIT_ONLY) != 0;
        grants.add(new Grant(sid(data, entry + 8), data.getInt(entry + 4), isOnlyInherited));
      }
      entry += data.getChar(entry + 2);
    }
    return new SecurityDescriptor(owner, grants);
  }

  /** Reads a SID from a little-endian buffer. */
  static String sid(ByteBuffer data, int start) {
    long authority = 0;
    for (int i = 2; i < 8; i++) {
      authority = authority << 8 | Byte.toUnsignedInt(data.get(start + i));
    }
    StringBuilder text = new StringBuilder("S-1-").append(authority);
    for (int i = 0; i < data.get(start + 1); i++) {
      text.append('-').append(Integer.toUnsignedLong(data.getInt(start + 8 + 4 * i)));
    }
    return text.toString();
  }

  /** See {@link Privacy#exposure}. What a folder only hands down counts: its entries get that. */
  @Nullable String exposure(String path, String user) {
    return exposure(path, user, REPLACE | WRITE, REPLACE | WRITE);
  }

  /** See {@link Privacy#exposureAsParent}. Nobody can rename a drive's root. */
  @Nullable String exposureAsParent(String path, String user, boolean isRoot) {
    return exposure(path, user, isRoot ? REPLACE & ~DELETE : REPLACE, 0);
  }

  private @Nullable String exposure(String path, String user, int rights, int inheritedRights) {
    if (grants == null) {
      return path + " has no access control list";
    } else if (isStranger(owner, user)) {
      return nameOf(owner) + " owns " + path;
    }
    for (Grant grant : grants) {
      if ((grant.rights & (grant.isOnlyInherited ? inheritedRights : rights)) != 0
          && isStranger(grant.account, user)) {
        return "the access control list of "
            + path
            + " lets "
            + nameOf(grant.account)
            + " change it";
      }
    }
    return null;
  }

  private static boolean isStranger(String account, String user) {
    return !account.equals(user)
        && !TRUSTED.contains(account)
        && !account.startsWith(APP_CONTAINERS);
  }

  private static String nameOf(String account) {
    return switch (account) {
      case "S-1-1-0" -> "Everyone";
      case "S-1-5-11" -> "Authenticated Users";
      case "S-1-5-32-545" -> "Users";
      default -> "the account " + account;
    };
  }
}
