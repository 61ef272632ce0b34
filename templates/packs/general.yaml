name: general
description: What goes wrong in proofs of any field. Every mathematical assessment gets it.
checks:
  - Every object exists before it is used. A supremum is attained, a limit converges, an inverse is defined, an integrand is measurable.
  - Each constant depends only on what the statement says that it depends on.
  - The order of quantifiers in the conclusion is the order that the proof delivers.
  - An inequality is multiplied, squared or inverted only where the signs allow it, and a strict one is not kept through a limit.
  - An induction has its base case, and its constant does not grow with each step.
  - A cited result is used with all of its hypotheses, and under the same conventions.
traps:
  - A generic constant may change from line to line.
  - Sums, and integrals of nonnegative measurable functions, may be exchanged freely when the sums are finite or all terms are nonnegative.
  - Proving one of two symmetric cases is enough.
