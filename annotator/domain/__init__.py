"""The values that every layer shares: papers, schemes, labels and suggestions."""
