"""What earns reposts and likes. docs/engagement.md describes the method."""
