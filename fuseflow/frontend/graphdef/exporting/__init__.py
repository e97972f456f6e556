"""From ops to a GraphDef."""
