name: editorial
description: Presentation and language only. The panel does not sit, so this cannot make a paper ready.
checks: [missing_tie, typed_float_number]
assessments: [abbreviations, active-voice, concision, figures-tables, headings, tone]
