# The GitHub App that the set-up page creates. Editing this file does not change an App that already exists.
name: Factory
description: Label an issue, get a pull request.
public: false

default_permissions:
  actions: read # The log of a job that failed
  checks: write
  contents: write
  issues: write
  metadata: read
  pull_requests: write
  statuses: read

# `check_run` and `check_suite` come with `checks: write`.
default_events:
  - issue_comment
  - issue_dependencies
  - issues
  - pull_request
  - pull_request_review
  - push
  - repository
  - status
  - sub_issues
