name: standard
description: Before submitting. The panel, and the assessments of reasoning, evidence and citations.
panel: lean
assessments: [experiments, inference, methods, references, sources]
