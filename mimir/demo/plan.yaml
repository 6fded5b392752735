project:
  title: tally, a library that settles a group's shared expenses
  metadata: {demo: true}

tasks:
  - id: money
    title: Read and print amounts of money
    priority: high
    requirements: >-
      In tally/money.py, write parse(text), which turns "12.50" into 1250 cents, and show(cents), which does
      the reverse.
    verificationCriteria: >-
      parse("12.5") is 1250, parse("7") is 700 and parse("-0.05") is -5. show(-5) is "-0.05".
      parse("1.005") and parse("abc") raise ValueError.
    files: [tally/money.py]
    notes: [cents, release-one]

  - id: split
    title: Split an amount fairly
    priority: high
    requirements: >-
      In tally/split.py, write split(cents, people), which maps each person to a share in cents. The shares
      must add up to the amount, and differ by at most one cent.
    verificationCriteria: >-
      split(1000, ["a", "b", "c"]) is {"a": 334, "b": 333, "c": 333}. The shares add up for every amount from
      -50 to 50 among one to seven people. Splitting among nobody raises ValueError.
    files: [tally/split.py]
    notes: [cents, rounding, release-one]

  - id: ledger
    title: Work out each person's balance
    requirements: >-
      In tally/ledger.py, write balances(expenses). An expense is (payer, amount as text, people). A person's
      balance is what they paid less their shares, in cents.
    verificationCriteria: >-
      After a pays "30" for a, b and c, the balances are 2000, -1000 and -1000. Balances always add up to zero,
      and a payer need not be among the people.
    dependencies: [money, split]
    files: [tally/ledger.py]
    notes: [cents, release-one]

  - id: settle
    title: Propose the payments that settle up
    requirements: >-
      In tally/settle.py, write payments(balances), a list of (debtor, creditor, cents) that brings every
      balance to zero in at most one payment fewer than there are people.
    verificationCriteria: >-
      Applying the payments leaves every balance at zero. No payment is zero or negative, and the same balances
      always give the same list.
    dependencies: [ledger]
    files: [tally/settle.py]
    notes: [settling, release-one]

  - id: report
    title: Print who pays whom
    priority: low
    requirements: >-
      In tally/report.py, write report(expenses), which gives a line such as "b pays a 10.00" for each payment,
      or "All square." when there is none.
    verificationCriteria: >-
      After a pays "30" for a, b and c, the report has the lines "b pays a 10.00" and "c pays a 10.00".
      With no expenses it is "All square.".
    dependencies: [money, settle]
    files: [tally/report.py]
    notes: [release-one]

rules:
  - id: no-floats
    text: Money is a whole number of cents. Never use a float.

notes:
  - id: cents
    kind: decision
    title: Money is a whole number of cents
    text: |
      Every function takes and returns integers. Text is parsed once on the way in and formatted once on the way out.

      Floats were ruled out because 0.1 + 0.2 is not 0.3, and a ledger that must add up to zero would not.
      Decimal is exact, but it still lets a third of a cent through, and every caller would have to remember to
      round. Integers make that mistake impossible. The cost is that currencies with three decimals, or none, need
      another scale; the first release has one currency with two.

  - id: rounding
    kind: research
    title: Who gets the odd cent
    text: |
      # Who gets the odd cent

      Ten euros among three people is 333.33 cents each, so somebody pays a cent more. These are the choices.

      ## Round each share
      Each person gets 333 and a cent disappears. With 20 euros each gets 667 and a cent appears. The error grows
      with the number of expenses, balances stop adding up to zero, and settling leaves a remainder that belongs to
      nobody. Rounding half to even does not help, since all the shares are equal and so all round the same way.

      ## The payer absorbs the difference
      Everybody else gets the rounded-down share. It adds up, and is easy to explain. But among n people the payer
      can lose n - 1 cents each time, and it needs a second rule for a payer who is not one of the people.

      ## Largest remainder
      Give everybody the rounded-down share, then hand out what is left a cent at a time. It adds up, and no two
      shares differ by more than a cent. It also extends to weighted shares, where the leftover cents go to the
      largest fractions first. With equal weights every fraction is the same, so a tie-break decides.

      ## The tie-break
      - At random: fair over time, but the same ledger would give different balances on each run.
      - In rotation: fair and repeatable, but each split then depends on those before it, so editing an old
        expense changes later ones.
      - In the order listed: repeatable, and local to one expense. The first person listed pays up to a cent more
        each time, which is at most a euro over a hundred expenses.

      ## Refunds
      A refund is a negative amount. Python's divmod rounds towards minus infinity and leaves a remainder that is
      never negative, so the same code adds up for refunds with no special case. A refund then need not undo its
      expense to the cent for each person, though it does in total.

      ## Conclusion
      Largest remainder, in the order listed.

  - id: settling
    kind: research
    title: Settling in few payments
    text: |
      # Settling in few payments

      Finding the very fewest payments means finding the most groups whose balances add up to zero, which holds the
      subset-sum problem. That is too slow in general, and saves a payment only when balances happen to cancel.

      Matching a debtor with a creditor for the smaller of their two amounts clears at least one of them each time,
      so n people need at most n - 1 payments. Taking people in the order of their names makes the result
      repeatable. It can ask somebody to pay a person whom they never owed directly, which the report should not hide.

  - id: release-one
    kind: planning
    title: What the first release holds
    text: |
      The first release is a library with no dependencies: expenses go in, and a list of payments comes out.

      money and split need nothing, so two workers can take them side by side. ledger joins them, and is the first
      place where a lost cent would show, so its review checks that balances add up to zero. report comes last,
      because its wording is the most likely to change.

      Left for later: weighted shares, several currencies, reading expenses from a file, and a command line.
