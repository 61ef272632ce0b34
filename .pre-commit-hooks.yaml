# A paper is checked as a whole, so the hook takes the paper in `args`, not the changed files.
- id: referee
  name: referee check
  description: Lint a research paper; a blocker or a major finding stops the commit.
  entry: referee check
  args: [.]
  language: python
  pass_filenames: false
  always_run: true
