# Both always run, since pre-commit passes no deleted file, and a deleted lock or output is what they must catch.
- id: topogitops-validate
  name: topogitops validate
  description: Check the schemas, references and canonical form of a topology repository.
  entry: topogitops validate
  language: python
  pass_filenames: false
  always_run: true

- id: topogitops-compile-check
  name: topogitops compile --check
  description: Check that the lock and the outputs follow from cluster.yaml and the snapshots.
  entry: topogitops compile --check
  language: python
  pass_filenames: false
  always_run: true
