"""The Graph and what every op is made with: tensors, shapes, scopes, conversion, the registry and gradients."""
