"""Format-neutral blocks, and the builders that arrange a solution in them."""
