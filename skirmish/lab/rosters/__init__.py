"""Studies of rosters rather than of one scenario: tournaments, the strongest lists and fair prices."""
