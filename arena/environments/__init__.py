"""This package holds the environments for reinforcement learning."""
