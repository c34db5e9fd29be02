"""What a config may say, and YAML with line numbers."""
