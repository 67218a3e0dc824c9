"""How tokenization works, computed live. Nothing on the counting path imports this."""
