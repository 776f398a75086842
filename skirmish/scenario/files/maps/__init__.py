"""Making a scenario of a battle map: a Universal VTT file, or a plain picture."""
