- id: c7score
  name: c7score
  description: Stop a commit that edits or loses a pinned answer, or makes the docs score worse.
  language: python
  entry: c7score score --judge none
  args: [docs, --baseline-ref, HEAD]
  # pre-commit lists no deleted files, and deleting a page is the commonest way to lose an answer.
  always_run: true
  pass_filenames: false
- id: c7score-check
  name: c7score check
  description: Stop a commit that leaves an example misusing the library's API.
  language: python
  entry: c7score check
  args: [docs]
  # A change to the code breaks examples as often as a change to the docs does.
  always_run: true
  pass_filenames: false
