"""What a release says about itself: its data card, methods paragraph and checksums."""
