"""What the pages share: a visitor's state, the sidebar and the live panel's wiring."""
