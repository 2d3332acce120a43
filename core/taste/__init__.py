"""What a person likes, learned from what they chose: one user model for readers and for editors."""
