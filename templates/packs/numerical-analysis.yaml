name: numerical-analysis
description: Consistency, stability and convergence of numerical methods.
signs: [finite element, finite difference, truncation error, mesh, CFL, order of convergence, quadrature, discretization, discretisation, Galerkin, time step, condition number]
checks:
  - Convergence rests on both consistency and stability, in the same norm.
  - Local and global orders are not confused, and boundary, starting and quadrature errors keep the order claimed.
  - The exact solution has the smoothness that each Taylor expansion or interpolation estimate uses.
  - A constant called independent of the mesh, the step or a small parameter hides none of them, as an inverse inequality or a discrete Gronwall lemma would make it do.
  - Each restriction on the step or the mesh that the proof uses is in the theorem, and the experiments obey it.
  - An implicit or saddle-point scheme is shown to be solvable.
  - The scheme that is analysed is the one that is run, with its inexact solves and stopping rules.
  - Observed orders, recomputed from the errors and the ratio of the meshes, match the claim, in the theorem's norm.
  - A count of cost includes set-up, and the growth of iterations under refinement.
traps:
  - An observed order above the proved one does not contradict an upper bound on the error.
  - Errors level off at round-off, and coarse meshes may miss the asymptotic rate.
  - A lower order of truncation at the boundary need not lower the global order.
manual_checks:
  - question: Is the reference solution accurate enough that refining it further leaves the reported errors unchanged?
    when: [reference solution]
