name: full
description: The thorough panel and every assessment.
checks: [missing_tie, private_comment, typed_float_number]
panel: thorough
assessments:
  - abbreviations
  - active-voice
  - assumptions
  - concision
  - experiments
  - figures-tables
  - headings
  - inference
  - methods
  - notation
  - novelty
  - proofs
  - recommendations
  - references
  - reviewer-2
  - sources
  - tone
