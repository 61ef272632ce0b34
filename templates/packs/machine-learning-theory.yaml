name: machine-learning-theory
description: Generalisation bounds, sample complexity and regret.
signs: [generalization bound, generalisation bound, sample complexity, Rademacher, VC dimension, regret, PAC, hypothesis class, excess risk, empirical risk, union bound, sub-Gaussian]
checks:
  - A concentration bound for a fixed hypothesis is not applied to one that was chosen from the same data.
  - Each concentration inequality has the independence and the boundedness or tails that it needs, also under adaptive sampling.
  - Failure probabilities add up over every event, round and arm to what the theorem states.
  - A bound in expectation is not reported as one with high probability, and it is clear what is random.
  - A prior, a margin or a tuning parameter does not depend on the sample, or on what the learner cannot know, unless that is paid for.
  - The order notation hides no dependence on dimension, depth, norms or horizon that the paper claims to avoid.
  - The loss is bounded or Lipschitz where the proof needs it, which squared loss and cross-entropy are not in general.
  - A lower bound and the upper bound that it is said to match share their class, noise and quantifiers.
  - That a good model exists is not taken to show that training finds it.
  - The bound says something for the sizes at which the paper interprets it.
traps:
  - A union bound needs no independence, and nor does the linearity of expectation.
  - A bound that is uniform over a class does hold for a member chosen from the data.
  - A PAC-Bayes posterior may depend on the sample.
  - Rescaling the failure probability by a constant changes only constants.
manual_checks:
  - question: Does the cited lower bound hold for the same class, noise model and loss as the bound that is called optimal?
    when: [minimax optimal, matches the lower bound, matching lower bound]
