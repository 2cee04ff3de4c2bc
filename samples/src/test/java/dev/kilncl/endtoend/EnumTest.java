package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.stream.IntStream;

class EnumTest {
  private static final int N = 200;
  private static final Suit TRUMP = Suit.HEARTS;

  enum Suit {
    CLUBS,
    DIAMONDS,
    HEARTS,
    SPADES;

    boolean isRed() {
      return this == DIAMONDS || this == HEARTS;
    }

    Suit next() {
      return switch (this) {
        case CLUBS -> DIAMONDS;
        case DIAMONDS -> HEARTS;
        case HEARTS -> SPADES;
        case SPADES -> CLUBS;
      };
    }
  }

  record Card(byte rank, Suit suit) {}

  @Kernel
  @SuppressWarnings("fallthrough")
  static void play(@Index int i, Suit led, Card[] cards, int[] scores) {
    Suit suit = cards[i].suit();
    int score = suit.ordinal();
    switch (suit) {
      case SPADES:
        score += 10;
      // fall through
      case CLUBS:
        score += 100;
        break;
      default:
        score += suit == TRUMP ? 1000 : 2000;
    }
    scores[i] = (suit != led && suit.next().isRed() ? -score : score) * (Suit.SPADES.ordinal() + 1);
    cards[i] = new Card(cards[i].rank(), i % 3 == 0 ? led : suit.next());
  }

  @OnEachBackend
  void enumsSwitchCompareAndSitInRecords(Backend backend) {
    Card[] cards =
        IntStream.range(0, N)
            .mapToObj(i -> new Card((byte) i, Suit.values()[i % 4]))
            .toArray(Card[]::new);
    for (Suit led : Suit.values()) {
      Call.of(this, "play").over(N).with(led, cards, new int[N]).assertMatchesJava(backend);
    }
  }

  @Kernel
  static void rotate(@Index int i, Suit[] suits) {
    Suit[] choices = {suits[i].next(), TRUMP, suits[i]};
    suits[i] = choices[i % 3];
  }

  @OnEachBackend
  void enumArraysAreCopiedBothWays(Backend backend) {
    Suit[] suits = IntStream.range(0, N).mapToObj(i -> Suit.values()[i % 4]).toArray(Suit[]::new);
    Call.of(this, "rotate").over(N).with((Object) suits).assertMatchesJava(backend);
  }

  interface Weighted {
    int weight();
  }

  enum Coin implements Weighted {
    LIGHT,
    HEAVY;

    @Override
    public int weight() {
      return this == HEAVY ? 9 : 2;
    }
  }

  private static <T extends Weighted> int compare(T first, T second, int[] required) {
    if (required == null || first == null) {
      throw new IllegalArgumentException("nothing to compare with " + second);
    }
    return first == second ? -1 : first.weight() - second.weight();
  }

  @Kernel
  static void weigh(@Index int i, Coin other, int[] out) {
    out[i] = compare(i % 2 == 0 ? Coin.LIGHT : Coin.HEAVY, other, out);
  }

  @OnEachBackend
  void enumsPassThroughInterfacesAndTypeVariables(Backend backend) {
    for (Coin other : Coin.values()) {
      Call.of(this, "weigh").over(N).with(other, new int[N]).assertMatchesJava(backend);
    }
  }

  @OnEachBackend
  void aNullConstantIsRefusedByName(Backend backend) {
    var kernels = EnumTestLauncher.on(backend.context());
    assertThat(
            assertThrows(
                NullPointerException.class,
                () -> kernels.play(1, null, new Card[] {new Card((byte) 1, TRUMP)}, new int[1])))
        .hasMessageThat()
        .contains("led");
  }
}
