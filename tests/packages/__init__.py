"""Programs that test a built package from outside. pytest does not collect them."""
