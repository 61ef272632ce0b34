name: stochastic-analysis
description: Stochastic differential equations, martingales and limit theorems.
signs: [Brownian motion, Wiener process, martingale, filtration, Itô, stopping time, stochastic differential equation, quadratic variation, Girsanov, adapted]
checks:
  - Each integrand is progressively measurable or predictable, as its integrator requires, for the filtration in use.
  - A stochastic integral is given mean zero only once it is shown to be a true martingale, or is localised and the limit is justified.
  - Itô's formula is applied to a function that is smooth enough, with the second-order term, its factor 1/2, the cross-variations and any jumps.
  - Optional stopping is used with a bounded time or with uniform integrability.
  - A change of measure has a density that is a true martingale, and later expectations are taken under the right measure.
  - Gronwall's lemma is applied to a quantity that is known to be finite, and its constant's growth with the horizon is kept.
  - Almost sure, in probability, in mean and in law are not exchanged, nor strong solutions and errors with weak ones.
  - A null set that depends on time is not treated as one null set without regularity of the paths.
  - A limit in law of processes has both tightness and an identified limit, in a named topology.
traps:
  - A nonnegative local martingale with an integrable start is a supermartingale, by Fatou's lemma.
  - The Stratonovich chain rule has no second-order term.
  - The Burkholder-Davis-Gundy inequality holds for every positive exponent when the local martingale is continuous.
manual_checks:
  - question: For each change of measure, which condition makes the density a true martingale, and does it hold for these coefficients?
    when: [Girsanov]
  - question: Do the coefficients meet every hypothesis of the existence and uniqueness theorem that is relied on, as its source states it?
    when: [unique strong solution, unique weak solution, pathwise uniqueness]
