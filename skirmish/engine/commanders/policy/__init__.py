"""What the veteran has learned by self-play: small networks that correct the plain evaluation at each choice."""
