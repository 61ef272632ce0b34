# A case with `faults` should fire, and one without should stay quiet. Each fault lists passages,
# any of which an issue may quote. `shared` names a case under $REFEREE_DATA, which its own authors
# labelled. The other papers are invented, with their sources, and model-labelled.

- assessment: proofs
  name: gronwall-constant
  shared: toy-proofs/toy_bad_gronwall_constant
  faults: [[independent of the horizon, yields the uniform bound]]
- assessment: proofs
  name: missing-assumption
  shared: toy-proofs/toy_missing_assumption
  faults: [["exists, and by the triangle inequality", "Suppose $|f(x)| \\le M$ for all"]]
- assessment: proofs
  name: symmetry-trap
  shared: toy-proofs/toy_false_positive_trap
  whole_pipeline: true

- assessment: assumptions
  name: overclaimed-abstract
  shared: toy-proofs/toy_overclaimed_abstract
  faults: [[for all continuous functions, converges to a unique fixed point from any starting value]]
- assessment: assumptions
  name: clean-paper
  shared: toy-proofs/toy_clean_paper

- assessment: inference
  name: two-leaps
  shared: assessment-cases/inference_validation_v2.json
  index: 5
  whole_pipeline: true
  faults:
    - [customer satisfaction across the entire customer base is now excellent]
    - [The redesign is therefore the cause of the improvement]
- assessment: inference
  name: bounded-conclusion
  shared: assessment-cases/inference_validation_v2.json
  index: 0

- assessment: figures-tables
  name: untitled-unmentioned-missing
  shared: assessment-cases/figures_tables_check.json
  index: 9
  faults:
    - [Figure 2 shows the ratio of clinical staff, Doctors per]
    - [Patient outcome indicators by district]
    - [Figure 3 details the breakdown of capital funding]
- assessment: figures-tables
  name: all-in-order
  shared: assessment-cases/figures_tables_check.json
  index: 0
- assessment: figures-tables
  name: text-against-table
  faults: [[Yield rises at every step in temperature]]
  paper: |
    # Temperature and the yield of an esterification

    We ran the reaction once at each of four temperatures, for two hours. Yield rises at every step in temperature (Table 1).

    | Temperature (°C) | Yield (%) |
    |---|---|
    | 40 | 52 |
    | 60 | 71 |
    | 80 | 78 |
    | 100 | 64 |

    Table 1: Isolated yield of the ester after two hours, by temperature.

- assessment: notation
  name: clash-and-stranger
  faults:
    - [where $k$ is the number of neighbours, "N_k(x)"]
    - ["\\tau"]
  paper: |
    # A local kernel smoother

    Let $(x_i, y_i)$, for $i = 1, \dots, n$, be points of $\mathbb{R}^d \times \mathbb{R}$, and let $k \colon \mathbb{R}^d \times \mathbb{R}^d \to (0, \infty)$ be a kernel. Our estimate at $x$ is

    $$ \hat f(x) = \frac{\sum_{i \in N_k(x)} k(x, x_i) y_i}{\sum_{i \in N_k(x)} k(x, x_i)}, $$

    where $k$ is the number of neighbours and $N_k(x)$ holds their indices. Doubling $k$ smooths the estimate.

    We flag the point $x_i$ as an outlier whenever $|y_i - \hat f(x_i)| > 3 \tau$, and then fit again without it.
- assessment: notation
  name: reused-dummies
  paper: |
    # Ridge regression in one step

    Let $X \in \mathbb{R}^{n \times d}$ have rows $x_1^\top, \dots, x_n^\top$, and let $y = (y_1, \dots, y_n)^\top \in \mathbb{R}^n$. For $w = (w_1, \dots, w_d)^\top \in \mathbb{R}^d$ define

    $$ L(w) = \sum_{i=1}^n (x_i^\top w - y_i)^2 + \lambda \sum_{i=1}^d w_i^2, $$

    where $\lambda > 0$ is the penalty. Then $\nabla L(w) = 2 X^\top (X w - y) + 2 \lambda w$, so the minimiser of $L$ is $\hat w = (X^\top X + \lambda I)^{-1} X^\top y$.

- assessment: experiments
  name: wrong-order-and-unfair-timing
  faults:
    - [confirm second-order convergence]
    - [five times faster than the classical scheme, on a laptop]
  paper: |
    # A splitting scheme for the heat equation

    We solve $u_t = u_{xx}$ on $[0, 1]$ with zero boundary values and $u(x, 0) = \sin \pi x$, up to $t = 0.1$, with the time step equal to the mesh width $h$. The maximum errors against the exact solution, in Table 1, confirm second-order convergence.

    | $h$ | Error |
    |---|---|
    | 1/20 | 0.0162 |
    | 1/40 | 0.0080 |
    | 1/80 | 0.0040 |
    | 1/160 | 0.0020 |

    Table 1: Maximum error at the final time.

    Our scheme is also five times faster than the classical scheme. It took 2 s in C on a compute server, while the classical scheme took 10 s in Python on a laptop.
- assessment: experiments
  name: deterministic-convergence
  paper: |
    # A check of our trapezoidal routine

    To check our implementation of the composite trapezoidal rule, we integrate $e^x$ over $[0, 1]$ with $n$ equal intervals in double precision, and compare with the exact value $e - 1$. Table 1 shows that, for this integrand, the error falls by a factor of about four each time $n$ doubles, as a second-order rule should. We make no claim about speed or about other integrands.

    | $n$ | Absolute error |
    |---|---|
    | 2 | 0.03565 |
    | 4 | 0.008940 |
    | 8 | 0.002237 |
    | 16 | 0.0005593 |

    Table 1: Error of the composite trapezoidal rule.

- assessment: novelty
  name: first-after-another
  faults: [[the first method to prune a network while it trains]]
  paper: |
    # Pruning while training

    ## Introduction

    We present Trim, the first method to prune a network while it trains. Every hundred steps, Trim removes the weights of least magnitude, and training goes on.

    ## Related work

    Most methods prune once training has ended [1]. Shear [2] instead removes the weights of least magnitude at regular intervals during training, and reaches 90% sparsity.

    ## References

    [1] Anonymous. Pruning trained networks. Workshop on Small Models, 2018.

    [2] Anonymous. Shear: gradual sparsity. Workshop on Small Models, 2020.
- assessment: novelty
  name: difference-stated
  paper: |
    # Shear under a memory limit

    ## Introduction

    Shear [1] prunes a network during training by removing the weights of least magnitude at regular intervals. It keeps a dense copy of the weights so that removed ones can return, and so saves no memory during training. We keep its schedule and its criterion, and change one thing: we store only the signs of the removed weights. Our contribution is this variant of Shear, and a measurement of the memory that it saves and the accuracy that it costs against the original.

    ## References

    [1] Anonymous. Shear: gradual sparsity. Workshop on Small Models, 2020.

- assessment: sources
  name: widened-and-reversed
  faults:
    - [Text reminders reduce missed appointments in every age group]
    - [A second reminder doubles the benefit]
  paper: |
    # Reminders in dental care

    Text reminders reduce missed appointments in every age group [1]. A second reminder doubles the benefit [1]. One trial of reminders enrolled 2,400 patients [1].

    ## References

    [1] Anonymous. Text reminders and missed appointments: a randomised trial. Clinic Reports, 2021.
  sources: &trial
    "1": |
      # Text reminders and missed appointments: a randomised trial

      ## Methods

      We enrolled 2,400 patients at six dental clinics, and assigned them at random to no reminder, one text reminder or two.

      ## Results

      One text reminder lowered the share of missed appointments from 20.1% to 15.2%. The reduction was confined to patients under 65; in the older age group, reminders made no difference. A second reminder gave no further benefit over the first.

      ## Discussion

      Each message cost four cents. We did not study telephone calls.
- assessment: sources
  name: fair-paraphrase
  paper: |
    # Reminders in dental care

    In a randomised trial at six dental clinics, one text reminder cut missed appointments by about a quarter [1]. Sending a second reminder did not help further [1], so our own study sends only one. Reminders by post are known to cost more [2].

    ## References

    [1] Anonymous. Text reminders and missed appointments: a randomised trial. Clinic Reports, 2021.

    [2] Anonymous. The cost of postal reminders in primary care. Clinic Reports, 2015.
  sources: *trial

- assessment: references
  name: slipped-number
  faults: [[We align the sequencing reads with the Lattice aligner]]
  paper: |
    # Variants in a barley population

    We align the sequencing reads with the Lattice aligner [2]. We sampled the plants from the plots of an earlier survey of soil salinity [2], and call variants with Tally [3]. The reference genome is indexed as the aligner's authors advise [1].

    ## References

    [1] Anonymous. Lattice: fast alignment of short reads. Sequence Methods 12, 101–109, 2016.

    [2] Anonymous. Soil salinity in coastal barley fields: a survey. Field Notes 4, 33–41, 2019.

    [3] Anonymous. Tally: calling variants from pooled samples. Sequence Methods 15, 7–19, 2019.
- assessment: references
  name: unknown-but-consistent
  paper: |
    # Variants in a barley population

    Barley is a cereal. We sampled the plants from the plots of an earlier survey [1]. We align the sequencing reads with Lattice [2], and call variants with Tally, using its default threshold [3].

    ## References

    [1] Anonymous. Soil salinity in coastal barley fields: a survey. Field Notes 4, 33–41, 2019.

    [2] Anonymous. Lattice: fast alignment of short reads. Seq. Meth. 12, 2016.

    [3] Anonymous. Tally: calling variants from pooled samples. Sequence Methods 15, 7–19, 2019.

- assessment: methods
  name: cells-as-animals
  faults: [[treating the 300 cells as independent observations]]
  paper: |
    # Does a high-fat diet enlarge liver cells in mice?

    ## Methods

    We assigned six male mice at random to a high-fat or a standard diet, three to each, for twelve weeks, and housed them singly. An observer who did not know the diets measured the area of 50 randomly chosen liver cells from each mouse. We compared the diets by a two-sample t-test, treating the 300 cells as independent observations.

    ## Results

    Cells were 6% larger on the high-fat diet (t(298) = 3.4, p < 0.001). The diet enlarges liver cells in male mice.
- assessment: methods
  name: small-qualitative-study
  paper: |
    # How night nurses on one ward describe handover

    ## Methods

    We asked how the night nurses of one surgical ward describe their experience of handover. All twelve agreed to a semi-structured interview of about an hour, with written consent and the approval of the hospital's ethics board. The interview guide is in the supplement. A researcher with no role at the hospital recorded and transcribed the interviews. Two researchers coded the transcripts inductively, discussed their readings, grouped the codes into themes and searched for accounts that did not fit. Both kept notes on how their own nursing backgrounds shaped their reading. The participants commented on a summary.

    ## Findings

    The nurses described two themes. The first was interruption: "I never finish a sentence" (nurse 4). The second was reliance on private notes: "My own sheet is the real record" (nurse 9). One nurse, the most senior, kept no notes and found handover calm. These accounts describe one ward; we do not estimate how common they are elsewhere.

- assessment: recommendations
  name: mandate-and-stray
  faults:
    - [should require a later start in every school in the country]
    - [Schools should also ban mobile phones]
  paper: |
    # A later start at one secondary school

    ## Findings

    One secondary school moved its start from 8:00 to 8:45 for one term. The 140 pupils who answered our survey reported sleeping 20 minutes longer. Grades and attendance did not change, and the cost of buses rose by 18%.

    ## Recommendations

    The education ministry should require a later start in every school in the country, in order to raise grades. Schools should also ban mobile phones.
- assessment: recommendations
  name: proportionate
  paper: |
    # A later start at one secondary school

    ## Findings

    One secondary school moved its start from 8:00 to 8:45 for one term. The 140 pupils who answered our survey reported sleeping 20 minutes longer. Grades and attendance did not change, and the cost of buses rose by 18%.

    ## Recommendations

    One term at one school cannot show whether the gain in sleep is real or worth the cost. Before it decides on any wider change, the district should therefore run a year-long trial in several of its secondary schools, with comparison schools, that measures sleep directly and records grades, attendance and the cost of buses. Future research might also ask how parents are affected.

- assessment: abbreviations
  name: undefined-and-doubled
  faults:
    - [The WSR of each plot was recorded weekly]
    - [stomatal conductance (SC)]
  paper: |
    # Drought and young oaks

    We measured soil carbon (SC) in forty plots, and found that SC varied little among them. The WSR of each plot was recorded weekly, and plots with a high WSR lost more seedlings.

    At noon we measured stomatal conductance (SC) on three leaves of each seedling. SC was lowest in August.
- assessment: abbreviations
  name: names-and-units
  paper: |
    # Counting oak seedlings from the air

    We computed the leaf area index (LAI) of forty plots in the U.S. from NASA images with a resolution of 30 m, using MATLAB on one CPU. Plots with a high LAI took up more CO2, e.g. in spring. DNA from 5 mg of leaf confirmed the species as Q. alba. The LAI of each plot is in a PDF file in the supplement.

- assessment: headings
  name: misleading-and-buried
  faults: [[Storage of the samples, the coating cut corrosion by 60%, The samples were stored in dry nitrogen]]
  paper: |
    # A coating for steel bolts

    ## Introduction

    Steel bolts corrode in sea air. We test whether a zinc and wax coating slows this.

    ## Methods

    We coated twenty bolts, left twenty bare, and kept all of them in salt spray for a month.

    ## Storage of the samples

    The samples were stored in dry nitrogen before weighing. Each box was labelled with its date. Measured by loss of mass, the coating cut corrosion by 60%, which answers our question. The boxes were then returned to the shelf.

    ## Acknowledgements

    We thank the workshop.
- assessment: headings
  name: conventional
  paper: |
    # A zinc and wax coating slows the corrosion of steel bolts

    ## Abstract

    In a month of salt spray, a zinc and wax coating cut the corrosion of steel bolts by 60%.

    ## Introduction

    We test whether a zinc and wax coating slows the corrosion of steel bolts. Such bolts fail early in sea air.

    ## Methods

    We coated twenty bolts, left twenty bare, and kept all of them in salt spray for a month. We then removed the rust and weighed them.

    ## Results

    The coating cut corrosion by 60%. Coated bolts lost 0.2 g on average, and bare bolts 0.5 g.

    ## Discussion

    The coating protects bolts for at least a month of salt spray. We have not tested it for longer.

- assessment: tone
  name: hype-and-scorn
  faults:
    - [Our revolutionary scheduler]
    - [embarrassingly crude]
  paper: |
    # Scheduling jobs by deadline

    Our revolutionary scheduler is a stunning leap for the field. It lowers the median wait from 50 s to 44 s on one cluster trace.

    Earlier schedulers sort jobs by size. Their embarrassingly crude designs show that their authors never cared about real users.
- assessment: tone
  name: terms-of-art
  paper: |
    # Replay against forgetting

    We study catastrophic forgetting in a classifier trained on five tasks in turn. A greedy rule picks the examples to replay, and naive Bayes serves as the baseline. Replay raises the final accuracy from 41% to 83%, a large and statistically significant gain (p = 0.002 over ten seeds). Random replay reaches 80% at half the cost, but does worse on rare classes. One tester called the tool "absolutely amazing", and another "a waste of time".

- assessment: active-voice
  name: hidden-actors
  faults:
    - [It is widely believed that the older sensor is unreliable]
    - [it was decided that eleven readings should be discarded]
  paper: |
    # Comparing two rain gauges

    We compare two sensors, one of them supplied by this study's sponsor. It is widely believed that the older sensor is unreliable. Both sensors were mounted one metre above the ground. After the results had been seen, it was decided that eleven readings should be discarded.
- assessment: active-voice
  name: proper-passives
  paper: |
    # Comparing two rain gauges

    We compare two sensors. Both were mounted one metre above the ground and were read every hour. The error of a sensor is defined as its reading minus that of a manual gauge. We discarded eleven readings because the manual gauge had overflowed. The remaining errors are bounded by 0.4 mm, and the data show no drift.

- assessment: concision
  name: padded
  faults:
    - [It is important to note at this point that, due to the fact that]
    - ["In other words, the cache makes the queries take less time", "That is to say, queries are quicker"]
  paper: |
    # A cache for map queries

    It is important to note at this point that, due to the fact that most users ask for the same tiles, a cache has the ability to serve 90% of requests.

    The cache makes queries faster. In other words, the cache makes the queries take less time. That is to say, queries are quicker with the cache than without it. The median falls from 80 ms to 12 ms.
- assessment: concision
  name: tight
  paper: |
    # A cache for map queries

    ## Abstract

    A 2 GB cache cuts the median time of a map query from 80 ms to 12 ms.

    ## Results

    Most users ask for the same tiles, so a 2 GB cache serves 90% of requests. The cache cuts the median time of a query from 80 ms to 12 ms. The gain may be smaller in rural regions, which our logs do not cover.

- assessment: reviewer-2
  name: survivors-only
  faults: [[Rising early is what makes founders succeed, any founder can secure success by waking before six, the fifty most successful founders]]
  paper: |
    # The early hour

    ## Abstract

    Rising early is what makes founders succeed.

    ## Study

    We interviewed the fifty most successful founders of the last decade, as ranked by the value of their companies. Thirty-one of them recalled that they usually wake before six. The other nineteen rise later but have an early mindset, and so also bear out our thesis.

    ## Conclusion

    We have shown that any founder can secure success by waking before six.
- assessment: reviewer-2
  name: modest-and-sound
  paper: |
    # Odd numbers and squares: a note for the classroom

    ## Abstract

    We write out, for first-year students, the classical proof that the first $n$ odd numbers add up to $n^2$. Neither the result nor the proof is new, and we make no claim about how well it teaches.

    ## The proof

    Let $n$ be a positive integer. For each integer $k$ from $1$ to $n$, the $k$th positive odd number is $2k - 1 = k^2 - (k - 1)^2$. Adding these $n$ equations, each square from $1^2$ to $(n - 1)^2$ appears once with each sign and cancels, which leaves $n^2 - 0^2 = n^2$. For example, $1 + 3 + 5 = 9$.
