package dev.kilncl.fuzz.generate;

/**
 * What work-items may do to the memory that they share, which is split in two banks. Only a barrier
 * of the group changes the phase, which is why group kernels have no races.
 */
enum Phase {
  READ(Access.READ, Access.READ),
  WRITE_FIRST(Access.OWN, Access.READ),
  WRITE_SECOND(Access.READ, Access.OWN),
  WRITE_BOTH(Access.OWN, Access.OWN),
  TALLY_FIRST(Access.TALLY, Access.READ);

  /** A half of the shared memory. */
  enum Bank {
    FIRST,
    SECOND
  }

  /** What every work-item may do to a bank. */
  enum Access {
    /** Read any element. */
    READ,
    /** Read and write its own elements. */
    OWN,
    /** Update any element, with the kernel's one atomic operation. */
    TALLY
  }

  private final Access first;
  private final Access second;

  Phase(Access first, Access second) {
    this.first = first;
    this.second = second;
  }

  Access access(Bank bank) {
    return bank == Bank.FIRST ? first : second;
  }
}
