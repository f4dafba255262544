"""The public functions, one for each command. `byhand` exports them."""
