# Tau and Pi on the same tasks with the same model. docs/headless.md has the command.
agents:
  - import_path: tau_harbor:Tau
    model_name: &model anthropic/claude-sonnet-5
    kwargs: { thinking: &thinking medium }
  - name: pi
    model_name: *model
    kwargs: { thinking: *thinking, version: 1.11.0 }
