"""The sixteen sentiment networks of Gupta et al., with and without rule distillation."""
