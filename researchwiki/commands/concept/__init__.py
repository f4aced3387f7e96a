"""`concept`: the reader's decisions on concepts, and a model's explanations of them."""
