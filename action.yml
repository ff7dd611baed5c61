name: Kairos Hive
description: Keep a Kairos Hive workspace's index of each branch and pull request current.
branding:
  icon: map
  color: yellow

inputs:
  url:
    description: The workspace's address, such as https://hive.example.com.
    required: true
  token:
    description: "A token with the role ci. Leave it out to sign in through OIDC, which needs `id-token: write`."
    required: false
  project:
    description: The project's id. By default the one in kairos.toml, else the repository's name.
    required: false
  path:
    description: The project's root, from the job's workspace.
    required: false
    default: "."
  label:
    description: On `issues` events, the label of the issues that become tasks.
    required: false
    default: kairos

outputs:
  outcome:
    description: One of indexed, dropped, tracked, superseded and skipped.
  project:
    description: The project's id.
  ref:
    description: The branch, or pr/N.
  commit:
    description: The commit that was indexed.
  total:
    description: The number of files in the index.
  new:
    description: The number of files that were added.
  changed:
    description: The number of files that changed.
  removed:
    description: The number of files that were removed.
  closed-tasks:
    description: The ids of the tasks that the push, merge or closed issue finished, as a JSON list.
  tests:
    description: The test files that the branch's changes may break, best first, as a JSON list. Empty text on the default branch, or when there is no report.

runs:
  using: node24
  main: scripts/action.mjs
