"""The op families. Each op has its shape rule, lowering and gradient in one place."""
