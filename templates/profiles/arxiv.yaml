name: arxiv
description: Before posting a preprint, whose source becomes public and whose claims cannot be recalled.
checks: [private_comment]
panel: lean
assessments: [assumptions, proofs, references]
