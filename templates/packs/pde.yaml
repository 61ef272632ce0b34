name: pde
description: Existence, regularity and estimates for partial differential equations.
signs: [Sobolev, weak solution, boundary condition, elliptic, parabolic, maximum principle, viscosity solution, energy estimate, test function, partial differential equation]
checks:
  - One notion of solution is used throughout, and uniqueness is proved in the class in which existence is.
  - Each test function is admissible, and each integration by parts has the regularity and the boundary terms that it needs.
  - Each embedding holds for this dimension, exponent and domain, the endpoint included, and is compact where compactness is used.
  - Poincaré's inequality has a boundary or mean condition and a suitable domain.
  - An estimate that is passed to a limit is uniform in the parameter of the approximation.
  - A limit in a nonlinear term has strong convergence, monotonicity or convexity behind it, and not weak convergence alone.
  - A maximum or comparison principle has the right sign of the zeroth-order term, and a growth condition on an unbounded domain.
  - Regularity up to the boundary has a smooth enough boundary and compatible data.
  - A local solution is called global only with a bound in the norm that controls its continuation.
  - Both sides of each estimate scale alike.
traps:
  - A formal a priori estimate is sound when the paper says which approximation justifies it.
  - Passing to a subsequence without renaming it is usual, and a unique limit gives the whole sequence.
  - Boundary terms vanish for periodic or compactly supported functions.
manual_checks:
  - question: Do the domain, the coefficients and the data meet the hypotheses of the regularity theorem that is cited, as its source states them?
    when: [elliptic regularity, parabolic regularity, maximal regularity, Schauder estimate]
