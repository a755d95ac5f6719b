"""Results, their explanations, and studies of them."""
