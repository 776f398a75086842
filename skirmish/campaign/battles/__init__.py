"""From a scene to a battle on the table, and from the battle back to the story."""
