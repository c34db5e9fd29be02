"""What the environments for reinforcement learning share."""
