"""An attribute with no plugin: all that is known of it is learnt from the user's piles of text."""
