"""From a GraphDef to ops."""
