name: optimization
description: Optimality conditions, duality and the convergence of algorithms.
signs: [strongly convex, step size, stationary point, KKT, subgradient, proximal, Lagrangian, duality gap, gradient descent, line search, feasible set]
checks:
  - A minimiser exists where one is named, and is unique where it is called the minimiser.
  - Convexity, strong convexity and smoothness are each assumed where used, on a set that holds the iterates, in matching norms.
  - The range of step sizes in the theorem makes every coefficient in the proof have the sign that is needed.
  - Bounded gradients and strong convexity are not both assumed on an unbounded set.
  - The claim is about what the proof bounds, be it values, iterates or gradients, and the last, best or averaged iterate.
  - A stationary point is not called a minimum, nor the convergence of a subsequence that of the sequence.
  - Necessity of the KKT conditions, and strong duality, have a constraint qualification.
  - A stochastic gradient is unbiased given the past, and a step size that depends on it is not taken out of the expectation.
  - A rate converts to the stated complexity, with inner loops, batch sizes and the condition number counted.
traps:
  - Affine constraints need no further constraint qualification.
  - The descent lemma needs smoothness but not convexity.
  - Accelerated and subgradient methods need not decrease the objective at each step.
  - Linear convergence means that the error falls geometrically.
manual_checks:
  - question: Does the cited lower bound hold for the same class of functions, oracle and measure of error as the rate that is called optimal?
    when: [optimal rate, optimal complexity, matches the lower bound]
